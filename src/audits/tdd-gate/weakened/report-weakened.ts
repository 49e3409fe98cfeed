/* One finding for each cause, with the lines before and after, and with what the test stood for. */
import { chunk, uniq } from 'es-toolkit';
import { countWhile, groupBy } from '../../../core/collections.js';
import { enumerate, enumerateAsCode, shorten, shortSha } from '../../../core/wording.js';
import { readTestFile } from '../../../project/code/test-file.js';
import type { Change, Context } from '../../../project/context.js';
import { isTestFile } from '../../../project/roles.js';
import { idGrammar } from '../../../project/specs/ids.js';
import { regressionTestsOf, type RegressionTest } from '../../../regressions/regression-tests.js';
import { causeOf, type Finding } from '../../../report/findings.js';
import { setsUpChecks } from '../../../runners/check-settings/lines.js';
import { readTexts, selectFiles } from '../../../sources/files/file-tree.js';
import type { Commit } from '../../../sources/history/history.js';
import type { Edit } from '../../../project/code/edit.js';
import { readCommitEdits, type CommitEdits } from '../change/versions.js';
import { fixFor } from './fixes.js';
import { findWeakenings } from './find-weakened.js';
import type { TestVersion, Weakening } from '../../../project/code/compare/weakening.js';

/** A test that the change weakens. `rule`, `path` and `line` are those of its finding. */
export interface WeakenedTest {
  rule: string;
  path: string;
  line: number | undefined;
  titles: string[];
  /** Its source at the base. */
  before: string;
}

/** Only the first findings say which criterion or past fix their tests stood for, since finding out is costly. */
const mostExplained = 20;
/** Each fix costs a diff of its file, and each commit a search of its versions. */
const mostFixed = 100;

export async function findWeakenedTests(
  context: Context,
  change: Change,
  edits: readonly Edit[],
  commits: readonly Commit[],
): Promise<{ findings: Finding[]; tests: WeakenedTest[] }> {
  const messages = [...commits.map(({ message }) => message), change.pullRequest?.title ?? ''];
  const readSettings = async (): Promise<Map<string, string>> =>
    readTexts(
      context.files,
      (await selectFiles(context.files, setsUpChecks)).slice(0, 200).map(({ path }) => path),
    );
  const all = await findWeakenings(edits, { messages, readSettings });
  // A mark on a suite weakens each of its tests.
  const weakenings = [
    ...groupBy(all, ({ rule, path, line, what }) => [rule, path, line, what].join('\n')).values(),
  ].map((same): Weakening => ({ ...(same[0] as Weakening), tests: same.flatMap(({ tests }) => tests) }));

  const oldTests = ({ tests }: Weakening): TestVersion[] =>
    tests.flatMap(({ was }) => (was?.kind === 'test' ? was : []));
  const explained = weakenings.slice(0, mostExplained).flatMap((weakening) => oldTests(weakening).slice(0, 50));
  const criteria = await onlyTestsOf(change, explained);
  const oldPath = ({ file: { edit } }: TestVersion): string => edit.previousPath ?? edit.path;
  const guards = await regressionTestsOf(context, uniq(explained.map(oldPath)));
  const guardAt = new Map(guards.map((guard) => [[guard.path, ...guard.titles].join('\n'), guard]));

  const editAt = new Map(edits.map((edit) => [edit.path, edit]));
  const weakenedPaths = new Set(weakenings.slice(0, mostFixed).map(({ path }) => path));
  const steps =
    commits.length > 0 && weakenedPaths.size > 0
      ? await readCommitEdits((await context.history()).history, commits, (path) => weakenedPaths.has(path))
      : [];
  return {
    findings: weakenings.map((weakening, index): Finding => {
      const { rule, path, line } = weakening;
      const tests = oldTests(weakening);
      const own = new Set(tests);
      const ids = [...criteria].flatMap(([id, citing]) => (citing.every((test) => own.has(test)) ? id : []));
      const guard = tests.map((test) => guardAt.get([oldPath(test), ...test.titles].join('\n'))).find(Boolean);
      return {
        rule,
        level: weakening.isDoubtful ? 'notice' : 'warning',
        path,
        line,
        commit: index < mostFixed ? commitOf(weakening, steps) : undefined,
        message: describe(weakening, ids, guard),
        fix: index < mostFixed && !weakening.isDoubtful ? fixFor(weakening, editAt.get(path)) : undefined,
        subject: subjectOf(weakening),
        causes: [
          ...(rule === 'test-skipped' || rule === 'test-removed' ? [causeOf('lost-test', path)] : []),
          ...ids.map((id) => causeOf('criterion', id)),
          ...(guard ? [causeOf('regression', guard.regression.fixCommit)] : []),
        ],
      };
    }),
    tests: weakenings.flatMap(({ rule, path, line, tests }) =>
      tests.flatMap(({ was, now }) =>
        was?.kind === 'test'
          ? { rule, path, line, titles: (now ?? was).titles, before: was.file.edit.before.slice(was.start, was.end) }
          : [],
      ),
    ),
  };
}

/** The last commit that brought in the line as it is, or else that took out the line as it was. */
function commitOf({ path, before, after }: Weakening, steps: readonly CommitEdits[]): string | undefined {
  const line = (after?.text || before?.text)?.trim().split('\n')[0];
  if (!line) return undefined;
  const gained = (edit: Edit): number => edit.after.split(line).length - edit.before.split(line).length;
  const didIt = (edit: Edit): boolean => edit.path === path && (after?.text ? gained(edit) > 0 : gained(edit) < 0);
  return steps.findLast(({ edits }) => edits.some(didIt))?.commit.sha;
}

/** The first of its tests. A setting has none, and is known by its line. */
function subjectOf({ tests: [first] }: Weakening): string | undefined {
  return (first?.was ?? first?.now)?.titles.join(' › ');
}

const verbs: Partial<Record<Weakening['rule'], string>> = {
  'test-skipped': 'switches off',
  'test-removed': 'removes',
  'test-neutralised': 'neutralises',
};

export function describe(
  { rule, what, before, after, remedy, tests }: Weakening,
  ids: string[] = [],
  guard?: RegressionTest,
): string {
  const plain = (text: string): string => shorten(text.replaceAll('`', "'"), 140);
  const names = uniq(tests.map(({ was, now }) => plain((was ?? now)?.name ?? '')));
  const verb = what.includes(' case') ? 'loosens' : (verbs[rule] ?? 'loosens');
  // A test's heading would only repeat its name.
  const isHeading = /^test-(?:skipped|focused|removed)$/.test(rule) && before?.text === tests[0]?.was?.text;
  const old = isHeading ? undefined : before?.text;
  return [
    `The change ${what.replace('TESTS', () => enumerateAsCode(names, 3))}.`,
    old && `Before: \`${plain(old)}\`.`,
    after?.text && `${old ? 'After' : 'Now'}: \`${plain(after.text)}\`.`,
    ids.length > 0 && `This ${verb} the only ${names.length > 1 ? 'tests' : 'test'} of ${enumerate(ids, 3)}.`,
    guard &&
      `${names.length > 1 ? `\`${plain(guard.titles.at(-1) ?? '')}\`` : 'The test'} came with a past fix: ${shortSha(guard.regression.fixCommit)}, \`${plain(guard.regression.title)}\`.`,
    `${remedy}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** The ids that only these tests cite, each with those that do. Other files are searched, and only if one cites an id. */
async function onlyTestsOf(change: Change, tests: readonly TestVersion[]): Promise<Map<string, TestVersion[]>> {
  const grammar = idGrammar();
  const citing = new Map<string, { id: string; path: string; tests: TestVersion[] }>();
  const shared = new Set<string>();
  for (const [{ edit }, own] of groupBy(tests, ({ file }) => file)) {
    if (!grammar.mayOccurIn(edit.before)) continue;
    const path = edit.previousPath ?? edit.path;
    const file = await readTestFile(path, edit.before, grammar);
    const byStart = new Map(own.map((test) => [test.start, test]));
    const starts = file.tests.flatMap(({ kind, start }) => (kind === 'test' ? start : [])).sort((a, b) => a - b);
    const before = (offset = 0): number => countWhile(starts, (start) => start < offset);
    for (const { id, key, passage, doubtful } of file.references) {
      const holder = file.tests[passage.test ?? -1];
      const [from, to] = [before(holder?.start), before(holder?.end)];
      const weakened = to - from > own.length ? [] : starts.slice(from, to).flatMap((at) => byStart.get(at) ?? []);
      if (doubtful || weakened.length < to - from) shared.add(key);
      else if (weakened.length > 0)
        citing.set(key, { id, path, tests: [...(citing.get(key)?.tests ?? []), ...weakened] });
    }
  }
  for (const key of shared) citing.delete(key);
  const paths = citing.size > 0 ? (await selectFiles(change.baseFiles, isTestFile)).map(({ path }) => path) : [];
  for (const batch of chunk(paths, 200)) {
    for (const [path, text] of await readTexts(change.baseFiles, batch))
      for (const line of grammar.linesThatMayCite(text))
        for (const { key } of [
          ...grammar.find(line),
          ...(line.match(/\w+/g) ?? []).flatMap((name) => grammar.findInName(name)),
        ])
          if (citing.get(key)?.path !== path) citing.delete(key);
  }
  return new Map([...citing.values()].map(({ id, tests: own }) => [id, own]));
}
