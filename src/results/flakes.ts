/* The flakes that a list of runs shows. They are derived and never stored, so a result that arrives later corrects them. */
import { sum, uniq } from 'es-toolkit';
import { groupBy } from '../core/collections.js';
import { secondsPerDay } from '../core/time.js';
import {
  attemptsOf,
  caseKey,
  casesThatPassed,
  indexOfTest,
  outcomeOf,
  slotKey,
  type Attempt,
  type TestOutcome,
} from './attempts.js';
import type { CaseFailure, RecordedRun } from './build.js';

/** One time that a case failed on code on which it also passed. */
export interface Flake extends CaseFailure {
  test: string;
  /** The run in which it failed. */
  run: RecordedRun;
  /** Equal for the flakes of one attempt at one job. */
  attempt: number;
  /** It passed on the runner's own retry, in another attempt on its commit, or before and after with only documents changed. */
  proof: 'retry' | 'attempt' | 'same-code';
  /** The test's duration for a retry, and otherwise that of all the tests in the job that failed. */
  lostMs: number;
  /** The case has since failed twice in a row on one commit, so this flake excuses nothing. */
  lapsed: boolean;
}

/** A case that has been steady for this long is no longer known to be flaky. */
export const flakeLifetimeSeconds = 30 * secondsPerDay;

interface PlacedAttempt {
  run: RecordedRun;
  parts: Attempt;
  /** Its place among the attempts of all runs. */
  order: number;
  /** Equal for attempts that are known to have tested one commit. */
  commit: string;
}

type Execution = PlacedAttempt & TestOutcome;

/** `runs` is in the order in which they were recorded, and so is the result. */
export function findFlakes(runs: readonly RecordedRun[]): Flake[] {
  const attempts = runs
    .flatMap((run) => attemptsOf(run.parts).map((parts) => ({ run, parts })))
    .map(({ run, parts }, order): PlacedAttempt => {
      // The attempts of one run check out the same commit, even where it is not known which.
      const commit = parts[0].testedCommit ?? (run.edited ? `attempt ${order}` : `run ${run.id}`);
      return { run, parts, order, commit };
    });
  const log = new FlakeLog();
  for (const attempt of attempts) log.addRetries(attempt);
  const casesThatRecovered = recoveryFinder(attempts);

  for (const [test, executions] of failingSeries(attempts, (commit) => commit)) {
    executions.forEach((now, index) => {
      const before = executions[index - 1];
      if (!before) return;
      log.add(test, before, casesThatRecovered(test, before, now), 'attempt', now.order);
      log.add(test, now, casesThatRecovered(test, now, before), 'attempt', now.order);
      const failedBefore = new Set(before.failures.map(caseKey));
      for (const failure of now.failures) if (failedBefore.has(caseKey(failure))) log.lapse(test, failure, now.order);
    });
  }

  for (const [test, executions] of failingSeries(attempts, firstCommitWithSameCode(runs))) {
    executions.forEach((now, index) => {
      const [before, after] = [executions[index - 1], executions[index + 1]];
      if (!before || !after) return;
      const passedBefore = new Set(casesThatRecovered(test, now, before));
      const flaky = casesThatRecovered(test, now, after).filter(
        (failure) => passedBefore.has(failure) && !concernsDocument(test, failure, now.run.changed),
      );
      log.add(test, now, flaky, 'same-code', after.order);
    });
  }
  return log.flakes();
}

/**
 * Legs without names share a slot, so where one is absent from an attempt, the leg that passed need not be the one that
 * failed. Where it is known that they may, nothing is proved. Elsewhere, the slot's other attempts show how many there are.
 */
function recoveryFinder(
  attempts: readonly PlacedAttempt[],
): (test: string, red: Execution, other: Execution) => CaseFailure[] {
  const withSeveralLegs = groupBy(
    attempts.filter(({ parts }) => parts.length > 1),
    ({ parts }) => slotKey(parts[0]),
  );
  return (test, red, other) => {
    if ([...red.parts, ...other.parts].some(({ unnamed }) => unnamed)) return [];
    const passed = casesThatPassed(red, other);
    const hasMoreLegs = ({ run, parts }: PlacedAttempt): boolean =>
      Math.abs(run.time - red.run.time) <= flakeLifetimeSeconds && (outcomeOf(parts, test)?.legs ?? 0) > red.legs;
    return passed.length > 0 && withSeveralLegs.get(slotKey(red.parts[0]))?.some(hasMoreLegs) ? [] : passed;
  };
}

/** A doctest or a link checker really can be broken and fixed by editing a document. */
export function concernsDocument(
  test: string,
  { name, message }: CaseFailure,
  documents: readonly string[] = [],
): boolean {
  return documents.some((path) => `${test} ${name} ${message}`.includes(path));
}

/** For each slot, version of the code and test that failed on it: the test's executions, in order. */
function* failingSeries(
  attempts: readonly PlacedAttempt[],
  codeOf: (commit: string) => string,
): Generator<[string, Execution[]]> {
  for (const series of groupBy(attempts, ({ parts, commit }) => slotKey(parts[0]) + codeOf(commit)).values()) {
    if (series.length < 2) continue;
    for (const test of uniq(series.flatMap(({ parts }) => parts.flatMap(({ failed }) => [...failed.keys()])))) {
      const executions = series.flatMap((attempt) => {
        const outcome = outcomeOf(attempt.parts, test);
        return outcome ? { ...attempt, ...outcome } : [];
      });
      yield [test, executions];
    }
  }
}

function firstCommitWithSameCode(runs: readonly RecordedRun[]): (commit: string) => string {
  const first = new Map<string, string>();
  for (const { commit, sameCodeAs } of runs) {
    if (commit !== undefined && sameCodeAs !== undefined) first.set(commit, first.get(sameCodeAs) ?? sameCodeAs);
  }
  return (commit) => first.get(commit) ?? commit;
}

class FlakeLog {
  readonly #found = new Map<string, { flake: Omit<Flake, 'lapsed'>; provedAt: number }>();
  readonly #lapsedAt = new Map<string, number>();

  addRetries(attempt: PlacedAttempt): void {
    for (const part of attempt.parts) {
      for (const [test, failures] of part.flaky) {
        this.add(test, attempt, failures, 'retry', attempt.order, part.durations[indexOfTest(part, test)] ?? 0);
      }
      for (const [test, failures] of part.failed) {
        for (const failure of failures) if (failure.repeated) this.lapse(test, failure, attempt.order);
      }
    }
  }

  add(
    test: string,
    { run, parts, order }: PlacedAttempt,
    failures: readonly CaseFailure[],
    proof: Flake['proof'],
    provedAt: number,
    testMs?: number,
  ): void {
    if (failures.length === 0) return;
    const lostMs = testMs ?? Math.max(...parts.map(({ durations }) => sum(durations)));
    for (const failure of failures) {
      const key = JSON.stringify([order, test, caseKey(failure), failure.kind]);
      const flake = this.#found.get(key)?.flake ?? { ...failure, test, run, attempt: order, proof, lostMs };
      this.#found.set(key, { flake, provedAt });
    }
  }

  lapse(test: string, { name }: CaseFailure, order: number): void {
    this.#lapsedAt.set(`${test}\0${name}`, Math.max(order, this.#lapseOf(test, name)));
  }

  flakes(): Flake[] {
    return [...this.#found.values()]
      .sort((a, b) => a.provedAt - b.provedAt)
      .map(({ flake, provedAt }) => ({ ...flake, lapsed: provedAt <= this.#lapseOf(flake.test, flake.name) }));
  }

  #lapseOf(test: string, name: string): number {
    return this.#lapsedAt.get(`${test}\0${name}`) ?? -1;
  }
}
