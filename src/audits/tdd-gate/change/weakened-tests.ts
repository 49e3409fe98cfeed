/* Assertions that a commit removes, loosens or skips while it changes their code. */
import { sum } from 'es-toolkit';
import { count, shortSha } from '../../../core/wording.js';
import type { Finding } from '../../../report/findings.js';
import { isProductCode, isTestFile, testSubjectOf } from '../../../project/roles.js';
import { sliceLines } from '../../../project/code/source-text.js';
import { readTestSource } from '../test-source.js';
import type { CommitEdits, Edit } from './versions.js';

interface TestBody {
  title: string;
  name: string;
  line: number;
  skipped: boolean;
  /** Its lines of code, trimmed and without comments. */
  statements: string[];
  assertions: string[];
}

const assertion =
  /\b(?:expect|assert\w*|require\.[A-Z]\w+|should|verify|raises|t\.(?:assert|equal|same|strict\w+|ok|is|deepEqual|throws|Errorf?|Fatalf?))\b/;
/** Each pair captures the value under test: in an exact assertion, and in one that nearly anything satisfies. */
const exactForms = [
  /\bexpect\((.+)\)\.(?:to(?:Be|Equal|StrictEqual|HaveLength)|to\.(?:deep\.)?(?:equal|eql))\((?!true\)|false\)|.*expect\.any)/,
  /^assert (.+?) == (?!True\b)/,
  /\b(?:assert\.(?:strictEqual|equal|deepStrictEqual|deepEqual)|assertEquals?)\((.+?), /,
  /\b(?:assert|require)\.Equal\(t, [^,]+, (.+)\)/,
];
const looseForms = [
  /\bexpect\((.+)\)\.(?:toBe(?:Defined|Truthy|(?:Greater|Less)Than(?:OrEqual)?)\(|not\.toBe(?:Null|Undefined)\(|to(?:Strict)?Equal\(expect\.any|to\.(?:exist|be\.ok))/,
  /^assert (.+?)(?: is not None| [<>]=? .+)?$/,
  /\b(?:assert(?:\.ok)?|assert(?:True|IsNotNone|NotNull))\((.+?)(?: [<>]=? .+)?\)[;)]*$/,
  /\b(?:assert|require)\.Not(?:Nil|Empty|Zero)\(t, (.+)\)/,
];

export function findWeakenedTests({ commit, edits }: CommitEdits): Finding[] {
  const topics = edits.filter(({ path }) => isProductCode(path)).map(({ path }) => testSubjectOf(path));
  if (topics.length === 0 || /^revert\b/i.test(commit.message)) return [];
  const removesFeature = /^(?:[^:\n]{1,30}: )?(?:remove|drop|delete)/i.test(commit.message);
  const files = edits
    .filter(({ path }) => isTestFile(path))
    .map((edit) => ({ edit, before: bodiesOf(edit.path, edit.before), after: bodiesOf(edit.path, edit.after) }));
  const assertionsIn = (bodies: TestBody[]): number => sum(bodies.map(({ assertions }) => assertions.length));
  const lostOverall = sum(files.map(({ before, after }) => assertionsIn(before) - assertionsIn(after))) > 0;
  const dropped = namesDropped(edits.filter(({ path }) => isProductCode(path)));

  return files
    .filter(({ edit }) => topics.some((topic) => isOf(edit, topic)))
    .flatMap(({ edit, before, after }) =>
      after.flatMap((now): Finding | [] => {
        const namesakes = before.filter(({ title }) => title === now.title);
        const [was] = namesakes;
        const weakening = was && namesakes.length === 1 ? describeWeakening(was, now, lostOverall, dropped) : undefined;
        if (!weakening || (removesFeature && weakening[0] === 'assertion-removed')) return [];
        const [rule, what] = weakening;
        const message = `Commit ${shortSha(commit.sha)} ${what} \`${now.name}\` while it changes the code under test.`;
        return { rule, level: 'warning', message, path: edit.path, line: now.line, commit: commit.sha };
      }),
    );
}

/** The test file is named after the code, or imports it. */
function isOf({ path, after }: Edit, topic: string): boolean {
  const imports = after.split('\n').filter((line) => /\b(?:import|require|from|use)\b/.test(line));
  return (
    testSubjectOf(path) === topic ||
    imports.some((line) => line.replace(/[-_]/g, '').toLowerCase().split(/\W+/).includes(topic))
  );
}

/** The words that the commit takes out of the source. An assertion about one of them goes with its feature. */
function namesDropped(edits: readonly Edit[]): Set<string> {
  const kept = new Set(edits.flatMap(({ after }) => after.match(/\w{4,}/g) ?? []));
  return new Set(edits.flatMap(({ before }) => before.match(/\w{4,}/g) ?? []).filter((word) => !kept.has(word)));
}

function bodiesOf(path: string, text: string): TestBody[] {
  const { source, declarations } = readTestSource(path, text);
  return declarations
    .filter(({ kind }) => kind === 'test')
    .map(({ titles, name, line, lastLine, skipped }) => {
      const lines = Array.from({ length: lastLine - line + 1 }, (_, index) => line + index)
        .map((number) => ({
          code: sliceLines(source, 'code', number).trimEnd(),
          text: sliceLines(source, 'text', number),
        }))
        .filter(({ code }) => code.trim() !== '')
        .map(({ code, text }) => ({
          code,
          text: (code.endsWith('"') ? text : text.slice(0, code.length)).trim().slice(0, 300),
        }));
      const assertions = lines.filter(({ code }) => assertion.test(code)).map(({ text }) => text);
      const opening = sliceLines(source, 'code', Math.max(1, line - 3), line);
      const isOff = skipped || /@pytest\.mark\.xfail\b/.test(opening.slice(opening.lastIndexOf('\n\n') + 1));
      return {
        title: titles.join('\n'),
        name,
        line,
        skipped: isOff,
        statements: lines.map(({ text }) => text),
        assertions,
      };
    });
}

function describeWeakening(
  was: TestBody,
  now: TestBody,
  lostOverall: boolean,
  dropped: ReadonlySet<string>,
): [rule: string, what: string] | undefined {
  if (was.skipped) return undefined;
  if (now.skipped) return ['test-skipped', 'skips'];

  const gone = was.assertions.filter((line) => !now.assertions.includes(line));
  const fresh = now.assertions.filter((line) => !was.assertions.includes(line));
  const stillExact = subjectsOf(fresh, exactForms);
  const loosened = subjectsOf(gone, exactForms).find(
    (subject) => !stillExact.includes(subject) && subjectsOf(fresh, looseForms).includes(subject),
  );
  if (loosened !== undefined && fresh.length <= gone.length)
    return ['assertion-loosened', `loosens the assertion on \`${loosened}\` in`];

  // A test that gains other lines was rewritten, perhaps around a helper that asserts.
  const isOnlyCut = now.statements.every((line) => was.statements.includes(line));
  const lost = gone.filter((line) => !line.match(/\w{4,}/g)?.some((word) => dropped.has(word)));
  if (!lostOverall || !isOnlyCut || lost.length === 0) return undefined;
  return ['assertion-removed', `removes ${count(lost.length, 'assertion')} from`];
}

function subjectsOf(assertions: readonly string[], forms: readonly RegExp[]): string[] {
  return assertions.flatMap((line) => forms.flatMap((form) => form.exec(line)?.[1] ?? []));
}
