import { countWhile, groupBy } from '../../core/collections.js';
import type { TestCase } from '../../sources/junit/test-case.js';
import { matchCases, type Declared } from '../../project/code/outcomes.js';
import type { Link } from './attribution/link.js';
import type { TestDigest } from '../../project/specs/test-digest.js';
import { wholeFile } from '../../project/code/undeclared-tests.js';

/** The results of the tests that a reference applies to. */
export type Result =
  { outcome: 'referenced' | 'passed' | 'skipped' | 'no test' } | { outcome: 'failed'; failure: TestCase };

type Tests = TestDigest['tests'];

/** Without `cases`, a test is only ever referenced, or skipped by a mark in its source. */
export function resultsOf(
  links: readonly Link[],
  digests: ReadonlyMap<string, TestDigest>,
  cases: readonly TestCase[],
): Map<Link, Result> {
  const ran =
    cases.length > 0
      ? matchCases(new Map([...digests].map(([path, { tests }]) => [path, tests])), cases)
      : new Map<Declared, TestCase[]>();
  const matched = new Set([...ran.values()].flat());
  const unmatchedCases = groupBy(
    cases.filter((testCase) => !matched.has(testCase)),
    ({ file }) => file,
  );

  const results = new Map<Link, Result>();
  for (const [path, own] of groupBy(links, (link) => link.path)) {
    const { tests = [], withUndeclaredTests = [] } = digests.get(path) ?? {};
    const keysByTest = new Map(
      [...groupBy(own, ({ test }) => tests[test ?? -1])].map(([test, held]) => [test, held.map(({ key }) => key)]),
    );
    const looseLines = own
      .filter((link) => isLoose(link, tests))
      .map(({ line }) => line)
      .sort((a, b) => a - b);
    for (const link of own) {
      const reached = reachOf(link, tests, looseLines);
      // A comment above many tests does not fail with one that cites something else.
      const ours = isLoose(link, tests)
        ? reached.filter((test) => keysByTest.get(test)?.includes(link.key) ?? true)
        : reached;
      const byName = (unmatchedCases.get(path) ?? []).filter(
        ({ name }) => tests.length === 0 || mentions(name, link.id),
      );
      const runs = [
        ...reached.flatMap((test) =>
          (ran.get(test) ?? []).filter(({ outcome }) => outcome !== 'failed' || ours.includes(test)),
        ),
        ...byName,
      ];
      results.set(link, resultFrom(runs, reached.length > 0 ? reached : testsAround(link, tests, withUndeclaredTests)));
    }
  }
  return results;
}

function resultFrom(runs: readonly TestCase[], tests: readonly { skipped: boolean }[]): Result {
  const failure = runs.find(({ outcome }) => outcome === 'failed');
  if (failure) return { outcome: 'failed', failure };
  if (runs.some(({ outcome }) => outcome !== 'skipped')) return { outcome: 'passed' };
  if (runs.length + tests.length === 0) return { outcome: 'no test' };
  return { outcome: runs.length > 0 || tests.every(({ skipped }) => skipped) ? 'skipped' : 'referenced' };
}

/** All that can run in the suite or file that holds a reference. */
function testsAround({ test }: Link, tests: Tests, withUndeclaredTests: readonly number[]): { skipped: boolean }[] {
  if (withUndeclaredTests.includes(wholeFile)) return [{ skipped: false }];
  const end = indexAfter(tests, tests[test ?? -1]?.lastLine ?? Infinity);
  return tests.filter(
    ({ kind }, index) =>
      index >= (test ?? 0) && index < end && (kind === 'test' || withUndeclaredTests.includes(index)),
  );
}

/** Whether a reference stands between tests, and not in the title or description of one. */
function isLoose({ test, line }: Link, tests: Tests): boolean {
  const holder = tests[test ?? -1];
  return !holder || (holder.kind === 'suite' && line > holder.line + 1);
}

/** The tests in a reference's test or suite or, for a loose one, those down to the next loose one. */
function reachOf(link: Link, tests: Tests, looseLines: readonly number[]): Tests {
  const holder = tests[link.test ?? -1];
  const loose = isLoose(link, tests);
  const first = loose ? indexAfter(tests, link.line) : (link.test ?? 0);
  const start = tests[first]?.line ?? Infinity;
  const nextLoose = loose ? looseLines[countWhile(looseLines, (line) => line <= start)] : undefined;
  const end = indexAfter(tests, Math.min(holder?.lastLine ?? Infinity, nextLoose ?? Infinity));
  // Other tests may start on the line where its own ends.
  let own = holder && !loose ? Math.max(first + 1, indexAfter(tests, holder.lastLine - 1)) : end;
  while (own < end && (tests[own]?.parent ?? -1) >= first) own++;
  return tests.slice(first, Math.min(own, end)).filter(({ kind }) => kind === 'test');
}

function indexAfter(tests: Tests, line: number): number {
  return countWhile(tests, (test) => test.line <= line);
}

function mentions(name: string, id: string): boolean {
  const start = name.indexOf(id);
  return start !== -1 && !/\w/.test(name.charAt(start - 1) + name.charAt(start + id.length));
}
