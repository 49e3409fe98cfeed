/* Assertions that a commit removes, loosens or skips while it changes their code. */
import { difference, intersection, sum } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { count, shortSha } from '../../../core/wording.js';
import type { Finding } from '../../../report/findings.js';
import { isProductCode, isTestFile, testSubjectOf } from '../../../project/roles.js';
import { withoutComments } from '../../../project/code/source-text.js';
import type { Range } from '../../../project/code/model.js';
import type { Code } from '../../../project/code/read-code.js';
import { readCodeEdits, type CommitEdits, type Edit } from './versions.js';

interface TestBody {
  title: string;
  name: string;
  line: number;
  skipped: boolean;
  /** Its lines of code, trimmed and without comments. */
  statements: string[];
  assertions: string[];
}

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

export async function findWeakenedTests({ commit, edits }: CommitEdits): Promise<Finding[]> {
  const topics = edits.filter(({ path }) => isProductCode(path)).map(({ path }) => testSubjectOf(path));
  if (topics.length === 0 || /^revert\b/i.test(commit.message)) return [];
  const removesFeature = /^(?:[^:\n]{1,30}: )?(?:remove|drop|delete)/i.test(commit.message);
  const files = (await readCodeEdits(edits.filter(({ path }) => isTestFile(path)))).map(({ edit, before, after }) => ({
    edit,
    before: bodiesOf(before),
    after: bodiesOf(after),
  }));
  const assertionsIn = (bodies: TestBody[]): number => sum(bodies.map(({ assertions }) => assertions.length));
  const lostOverall = sum(files.map(({ before, after }) => assertionsIn(before) - assertionsIn(after))) > 0;
  const dropped = namesDropped(edits.filter(({ path }) => isProductCode(path)));

  return files
    .filter(({ edit }) => topics.some((topic) => isOf(edit, topic)))
    .flatMap(({ edit, before, after }) => {
      const byTitle = groupBy(before, ({ title }) => title);
      return after.flatMap((now): Finding | [] => {
        const namesakes = byTitle.get(now.title) ?? [];
        const [was] = namesakes;
        const weakening = was && namesakes.length === 1 ? describeWeakening(was, now, lostOverall, dropped) : undefined;
        if (!weakening || (removesFeature && weakening[0] === 'assertion-removed')) return [];
        const [rule, what] = weakening;
        const message = `Commit ${shortSha(commit.sha)} ${what} \`${now.name}\` while it changes the code under test.`;
        return { rule, level: 'warning', message, path: edit.path, line: now.line, commit: commit.sha };
      });
    });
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

function bodiesOf({ source, tests, assertions }: Code): TestBody[] {
  const byTest = groupBy(assertions, ({ test }) => test);
  const onOneLine = (range: Range): string =>
    withoutComments(source, range)
      .replace(/\s+/g, ' ')
      .replace(/(?<=[([{]) |,? (?=[)\]}])| (?=\.)/g, '');
  return tests.flatMap((test, index) => {
    if (test.kind !== 'test') return [];
    return {
      title: test.titles.join('\n'),
      name: test.name,
      line: test.line,
      skipped: test.skipped || test.marks.some(({ kind }) => kind === 'expectedFailure'),
      statements: withoutComments(source, test)
        .split(/[\n;]/)
        .flatMap((line) => line.trim() || []),
      assertions: (byTest.get(index) ?? []).map((assertion) => onOneLine(assertion).slice(0, 300)),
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

  const gone = difference(was.assertions, now.assertions);
  const fresh = difference(now.assertions, was.assertions);
  const noLongerExact = difference(subjectsOf(gone, exactForms), subjectsOf(fresh, exactForms));
  const [loosened] = intersection(noLongerExact, subjectsOf(fresh, looseForms));
  if (loosened !== undefined && fresh.length <= gone.length)
    return ['assertion-loosened', `loosens the assertion on \`${loosened}\` in`];

  // A test that gains other lines was rewritten, perhaps around a helper that asserts.
  const isOnlyCut = difference(now.statements, was.statements).length === 0;
  const lost = gone.filter((line) => !line.match(/\w{4,}/g)?.some((word) => dropped.has(word)));
  if (!lostOverall || !isOnlyCut || lost.length === 0) return undefined;
  return ['assertion-removed', `removes ${count(lost.length, 'assertion')} from`];
}

function subjectsOf(assertions: readonly string[], forms: readonly RegExp[]): string[] {
  return assertions.flatMap((line) => forms.flatMap((form) => form.exec(line)?.[1] ?? []));
}
