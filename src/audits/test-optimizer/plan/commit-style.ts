import { groupBy } from '../../../core/collections.js';
import type { CommitStyle } from '../files/formats.js';

export const defaultStyle: CommitStyle = {
  form: 'no-colon',
  type: 'test',
  capitalised: false,
  source: "the workflow's default style",
};

const typeWord = /^(feat|fix|docs|tests?|chore|perf|refactor|build|ci|style|type)\b/i;
const prefixed = /^([\w./-]{1,30})(?:\(([^()\n]{1,60})\))?!?(:)? +(\S)/;
const subjectInProse = /(?:^[\s>*-]{0,12}|[`"'])(\w{2,20}(?:\([^()\n]{1,60}\)|(?=:))[^`"'\n]{0,80})/gm;
const refusesConventional = /(\b(no|not|never|avoid)|n['’]t)\W{1,4}((use|using|follow) )?conventional[ -]?commits?/i;
const fewestPlainCommits = 5;

/** The style that instructions for contributors prescribe, or show in their examples. */
export function styleInInstructions(path: string, text: string): CommitStyle | undefined {
  if (!/commit/i.test(text)) return undefined;
  if (refusesConventional.test(text)) return { ...defaultStyle, form: 'plain', capitalised: true, source: path };
  const samples = [...text.replace(/<(type|scope)>|\[optional scope\]/gi, '$1').matchAll(subjectInProse)]
    // A template may stop at its prefix.
    .map(([, sample = '']) => (/\):?$/.test(sample) ? `${sample} x` : sample))
    .filter((sample) => parse(sample).type !== undefined);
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

interface Subject {
  form: CommitStyle['form'];
  /** Undefined where the prefix has none of the usual ones, as in `py(deps) Bump`. */
  type?: string;
  scopeFirst?: boolean;
  capitalised: boolean;
}

function parse(subject: string): Subject {
  const [, outer = '', inner, colon, initial = ''] = prefixed.exec(subject) ?? [];
  const [outerType, innerType] = [outer, inner ?? ''].map((word) => typeWord.exec(word)?.[0]);
  if (inner === undefined && !(colon && outerType)) return { form: 'plain', capitalised: /^\p{Lu}/u.test(subject) };
  return {
    form: colon ? 'colon' : 'no-colon',
    type: outerType ?? innerType,
    // `tests(fix)` could be either.
    scopeFirst: !outerType === !innerType ? undefined : !outerType,
    capitalised: /\p{Lu}/u.test(initial),
  };
}

function commonestStyle(subjects: readonly string[], source: string): CommitStyle | undefined {
  const [alike] = [...groupBy(subjects.map(parse), ({ form }) => form).values()].sort((a, b) => b.length - a.length);
  if (!alike?.[0]) return undefined;
  const howMany = (holds: (subject: Subject) => boolean): number => alike.filter(holds).length;
  const mostly = (holds: (subject: Subject) => boolean): boolean => howMany(holds) > alike.length / 2;
  const uses = (word: string): number => howMany(({ type }) => type?.toLowerCase() === word);
  const initial = mostly(({ type = '' }) => /^[A-Z][a-z]/.test(type)) ? 'T' : 't';
  return {
    form: alike[0].form,
    type: initial + (uses('tests') > uses('test') ? 'ests' : 'est'),
    scopeFirst: howMany(({ scopeFirst }) => scopeFirst === true) > howMany(({ scopeFirst }) => scopeFirst === false),
    capitalised: mostly(({ capitalised }) => capitalised),
    source,
  };
}
