import { uniq } from 'es-toolkit';
import { countWhile, groupBy } from '../core/collections.js';
import type { CaseFailure, Part, Slot } from './build.js';

/** The parts of one attempt in one slot. It has several where legs cannot be told apart, as in a reusable workflow. */
export type Attempt = [Part, ...Part[]];

/** How one test did in one attempt. */
export interface TestOutcome {
  failures: CaseFailure[];
  /** How many of the attempt's parts ran it. */
  legs: number;
  /** The most cases that one of them ran. Undefined where that was not stored. */
  cases: number | undefined;
}

export function slotKey({ workflow, job, leg }: Slot): string {
  return JSON.stringify([workflow, job, leg]);
}

/** Earliest first. */
export function attemptsOf(parts: readonly Part[]): Attempt[] {
  const groups = groupBy(parts, (part) => `${slotKey(part)} ${part.attempt} ${part.testedCommit ?? ''}`);
  return ([...groups.values()] as Attempt[]).sort(([a], [b]) => a.attempt - b.attempt);
}

/** The test's position in `tests`, or -1. */
export function indexOfTest({ tests }: Pick<Part, 'tests'>, test: string): number {
  const index = countWhile(tests, (id) => id < test);
  return tests[index] === test ? index : -1;
}

/** Undefined where the test did not run. A failure in any part stands. */
export function outcomeOf(attempt: readonly Part[], test: string): TestOutcome | undefined {
  const parts = attempt.filter((part) => indexOfTest(part, test) >= 0);
  if (parts.length === 0) return undefined;
  const counts = parts.flatMap((part) => part.caseCounts?.[indexOfTest(part, test)] ?? []);
  return {
    failures: unionOfFailures(parts.map(({ failed }) => failed.get(test) ?? [])),
    legs: parts.length,
    cases: counts.length === parts.length ? Math.max(...counts) : undefined,
  };
}

/** The cases that failed in `red` and are shown by `other` to pass. */
export function casesThatPassed(red: TestOutcome, other: TestOutcome): CaseFailure[] {
  // Only failures are stored. With fewer legs or cases, the failing one may not have run at all.
  if (other.legs < red.legs || (other.cases ?? Infinity) < (red.cases ?? 0)) return [];
  const passed = new Set(noLongerFailing(red.failures.map(caseKey), other.failures.map(caseKey)));
  return red.failures.filter((failure) => passed.has(caseKey(failure)));
}

/** A failure of another case in `other`, such as a file that did not load, may have kept these from running. */
export function noLongerFailing(red: readonly string[], other: readonly string[]): string[] {
  const [before, after] = [new Set(red), new Set(other)];
  return other.every((key) => before.has(key)) ? uniq(red).filter((key) => !after.has(key)) : [];
}

export function caseKey({ name, row = 0 }: Pick<CaseFailure, 'name' | 'row'>): string {
  return `${row} ${name}`;
}

/** A case that fails alike in several lists appears once. */
export function unionOfFailures(lists: readonly CaseFailure[][]): CaseFailure[] {
  if (lists.length === 1) return lists[0] ?? [];
  const union = new Map<string, CaseFailure>();
  for (const failure of lists.flat()) {
    const key = `${failure.kind ?? ''} ${caseKey(failure)}`;
    if (!union.has(key)) union.set(key, failure);
  }
  return [...union.values()];
}

/** Whether one of the parts ran or skipped the test. */
export function isReportedIn(parts: readonly Part[], test: string): boolean {
  return parts.some((part) => indexOfTest(part, test) >= 0 || part.skipped.has(test));
}
