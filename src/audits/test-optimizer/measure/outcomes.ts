import { groupBy } from '../../../core/collections.js';
import { storableFailure, type FailureTextMode } from '../../../core/failure-text.js';
import { maskName } from '../../../core/secrets.js';
import { count, enumerate, shorten } from '../../../core/wording.js';
import type { SuiteRun, TestResult } from './suite.js';

export function failedIn({ tests = [] }: SuiteRun): string[] {
  return tests.filter(({ outcome }) => outcome === 'failed').map(({ id }) => id);
}

export function nameTests(ids: readonly string[]): string {
  return enumerate(
    ids.map((id) => `\`${shorten(maskName(id), 150)}\``),
    3,
  );
}

/** What went wrong, as a clause. Undefined for a green run. It is stored, so values are redacted by default. */
export function failureOf(run: SuiteRun, mode: FailureTextMode = 'redacted'): string | undefined {
  const failed = failedIn(run);
  if (failed.length > 0) return `${nameTests(failed)} failed`;
  if (run.exitCode === 0) return undefined;
  if (run.exitCode === undefined) return 'the suite hung, or was killed';
  const lines = run.output.trim().split('\n').slice(-20);
  const errorLine = lines.findLast((line) => /error|not found|no module/i.test(line)) ?? lines.at(-1) ?? '';
  const said = shorten(storableFailure(errorLine.slice(0, 2000), mode).replaceAll('`', "'").trim(), 200);
  return `the command exited with ${run.exitCode}${said && `: \`${said}\``}`;
}

/** How the tests that ran differ from those expected, as a clause. Order plays no part. */
export function differenceFrom(
  expected: readonly TestResult[],
  tests: readonly TestResult[],
  ignoreParameters: boolean,
): string | undefined {
  const keyOf = ({ id }: TestResult): string => (ignoreParameters ? (id.split('[')[0] ?? id) : id);
  const passedIn = (results: readonly TestResult[]): Map<string, TestResult[]> =>
    groupBy(
      results.filter(({ outcome }) => outcome === 'passed'),
      keyOf,
    );
  const surplus = (a: Map<string, TestResult[]>, b: Map<string, TestResult[]>): string[] =>
    [...a].flatMap(([key, results]) => results.slice(b.get(key)?.length ?? 0).map(({ id }) => id));
  const [before, after] = [passedIn(expected), passedIn(tests)];
  const [lost, gained] = [surplus(before, after), surplus(after, before)];
  if (lost.length > 0) return `${count(lost.length, 'test')} no longer ran: ${nameTests(lost)}`;
  return gained.length > 0 ? `${count(gained.length, 'other test')} ran: ${nameTests(gained)}` : undefined;
}

/** The first test that two of these runs collected differently. Only pytest tells the order of collection. */
export function unstablyCollected(runs: readonly SuiteRun[]): string | undefined {
  const [first = [], ...others] = runs
    .map(({ collected, tests = [] }) => collected ?? tests.map(({ id }) => id).sort())
    .filter((ids) => ids.length > 0);
  return others
    .map((ids) => first.find((id, index) => id !== ids[index]) ?? ids[first.length])
    .find((id) => id !== undefined);
}
