import { groupBy } from '../../../core/collections.js';
import type { CommitStyle } from '../files/formats.js';

export const defaultStyle: CommitStyle = {
  form: 'no-colon',
  type: 'test',
  capitalised: false,
  source: "the workflow's default style",
};

const types = 'feat|fix|docs|tests?|chore|perf|refactor|build|ci|style';
const prefixed = new RegExp(`^(${types}|type)(?:(?:\\([^()\\n]{1,60}\\))?!?(:)|\\([^()\\n]{1,60}\\)) +(\\S)`, 'i');
const inProse = /(?:^[\s>*-]{0,12}|[`"'])((?:\w{2,8})(?:\([^()\n]{1,60}\)|(?=:))[^`"'\n]{0,80})/gm;
const refusesConventional = /(\b(no|not|never|avoid)|n['’]t)\W{1,4}((use|using|follow) )?conventional[ -]?commits?/i;
const fewestPlainCommits = 5;

/** The style that instructions for contributors prescribe, or show in their examples. */
export function styleInInstructions(path: string, text: string): CommitStyle | undefined {
  if (!/commit/i.test(text)) return undefined;
  if (refusesConventional.test(text)) return { ...defaultStyle, form: 'plain', capitalised: true, source: path };
  const samples = [...text.replace(/<(type|scope)>|\[optional scope\]/gi, '$1').matchAll(inProse)]
    // A template may stop at its prefix.
    .map(([, sample = '']) => (/\):?$/.test(sample) ? `${sample} x` : sample))
    .map((sample) => sample.replace(/^scope\(type[^)]*\)/i, 'type(scope)'))
    .filter((sample) => prefixed.test(sample));
  // Without a scope, `test: npm test` is as likely a list of commands as a subject.
  const scoped = samples.filter((sample) => /^\w+\(/.test(sample));
  if (scoped.length > 0) return commonestStyle(scoped, path);
  const isConventional =
    /conventional[ -]?commits?/i.test(text) || samples.some((sample) => /^(feat|chore):/.test(sample));
  return isConventional ? { ...defaultStyle, form: 'colon', source: path } : undefined;
}

export function styleOfSubjects(subjects: readonly string[]): CommitStyle | undefined {
  const style = commonestStyle(subjects, 'recent commits');
  return style?.form === 'plain' && subjects.length < fewestPlainCommits ? undefined : style;
}

function commonestStyle(subjects: readonly string[], source: string): CommitStyle | undefined {
  const parsed = subjects.map((subject) => {
    const [, type, colon, initial = subject.charAt(0)] = prefixed.exec(subject) ?? [];
    const form: CommitStyle['form'] = type === undefined ? 'plain' : colon ? 'colon' : 'no-colon';
    return { form, type, capitalised: /\p{Lu}/u.test(initial) };
  });
  const [[form, alike] = []] = [...groupBy(parsed, (style) => style.form)].sort(([, a], [, b]) => b.length - a.length);
  if (!form || !alike) return undefined;
  const uses = (word: string): number => alike.filter(({ type }) => type?.toLowerCase() === word).length;
  const mostly = (holds: (style: (typeof parsed)[number]) => boolean): boolean =>
    alike.filter(holds).length > alike.length / 2;
  const initial = mostly(({ type = '' }) => /^[A-Z][a-z]/.test(type)) ? 'T' : 't';
  return {
    form,
    type: initial + (uses('tests') > uses('test') ? 'ests' : 'est'),
    capitalised: mostly(({ capitalised }) => capitalised),
    source,
  };
}
