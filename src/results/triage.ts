/* A failure stands unless stored results prove it old or flaky. */
import { memoize } from 'es-toolkit';
import { groupBy } from '../core/collections.js';
import { attemptsOf, caseKey, isReportedIn, slotKey, type Attempt } from './attempts.js';
import { isImported, type CaseFailure, type Part, type RecordedRun } from './build.js';
import { isSameError, type FreshError } from './error-kind.js';
import { findFlakes, flakeLifetimeSeconds } from './flakes.js';
import { digestOfPart } from './merge.js';

/** A case of the part being judged that failed at least once. */
export interface JudgedCase extends FreshError, Pick<CaseFailure, 'name' | 'row'> {
  test: string;
  /** It passed on a retry. */
  recovered: boolean;
}

export type FailureStatus = 'new' | 'already-failing' | 'known-flaky' | 'passed-on-retry';

export interface TriageInput {
  /** The results being judged. */
  part: Part;
  /** Their run, with `part` and all else that is stored of it. */
  run: RecordedRun;
  /** The other runs, in the order in which they were recorded, and with the tests under their names in `part`. */
  others: readonly RecordedRun[];
  /** The change's base and its ancestors, nearest first. `[undefined]` without a repository. */
  ancestors: readonly (string | undefined)[];
}

export function triage<Case extends JudgedCase>(
  cases: readonly Case[],
  input: TriageInput,
): (Case & { status: FailureStatus })[] {
  const { part, run } = input;
  const baselineOf = baselines(input);
  const flakesOf = activeFlakes(input);

  // Legs that cannot be told apart share one baseline, and each of its failures excuses only one of theirs.
  const sameSlot = run.parts.filter((other) => slotKey(other) === slotKey(part) && other.attempt === part.attempt);
  const own = sameSlot.length > 1 ? digestOfPart(part) : undefined;
  for (const leg of own === undefined ? [] : sameSlot.filter((other) => digestOfPart(other) !== own)) {
    for (const [test, failures] of leg.failed) {
      for (const failure of failures) {
        baselineOf(test).take({ ...failure, kind: failure.kind ?? '', headline: '', output: '' });
      }
    }
  }

  const statusOf = (failed: JudgedCase): FailureStatus => {
    if (failed.recovered) return 'passed-on-retry';
    if (baselineOf(failed.test).take(failed)) return 'already-failing';
    return flakesOf(failed.test).take(failed) ? 'known-flaky' : 'new';
  };
  return cases.map((failed) => ({ ...failed, status: statusOf(failed) }));
}

/** Whether a run says how the default branch stood at its commit. */
export function isBaselineRun(run: RecordedRun): boolean {
  return run.onDefaultBranch && !run.edited && !isImported(run);
}

/** Known failures of one test, each of which excuses one failure. With several lists, it has to be in all of them. */
class KnownFailures {
  readonly #lists: Map<string, CaseFailure[]>[];

  constructor(lists: readonly (readonly CaseFailure[])[]) {
    this.#lists = lists.map((failures) => groupBy(failures, caseKey));
  }

  take(failed: FreshError & Pick<CaseFailure, 'name' | 'row'>): boolean {
    const matches = this.#lists.map((byCase) => {
      const known = byCase.get(caseKey(failed)) ?? [];
      return { known, index: known.findIndex((failure) => isSameError(failed, failure)) };
    });
    if (matches.length === 0 || matches.some(({ index }) => index < 0)) return false;
    for (const { known, index } of matches) known.splice(index, 1);
    return true;
  }
}

/** For each test, its failures on the default branch at the nearest ancestor that has a result for it. */
function baselines({ part, others, ancestors }: TriageInput): (test: string) => KnownFailures {
  const byCommit = groupBy(others.filter(isBaselineRun), ({ commit }) => commit);
  const nearestFirst = ancestors.flatMap((commit) => {
    const runs = byCommit.get(commit);
    return runs ? [runs.flatMap(({ parts }) => attemptsOf(parts))] : [];
  });
  return memoize((test: string) => {
    for (const attempts of nearestFirst) {
      const bySlot = latestFailures(attempts, test);
      const own = bySlot.get(slotKey(part));
      if (bySlot.size > 0) return new KnownFailures(own ? [own] : [...bySlot.values()]);
      // Some entries exist only while they fail, such as a Go package that does not build.
      if (part.unmapped.has(test) && attempts.some(([{ job }]) => job === part.job)) break;
    }
    return new KnownFailures([]);
  });
}

/** By slot, from the last attempt that ran or skipped the test. */
function latestFailures(attempts: readonly Attempt[], test: string): Map<string, CaseFailure[]> {
  const reported = attempts.filter((parts) => isReportedIn(parts, test));
  return new Map(reported.map((parts) => [slotKey(parts[0]), parts.flatMap(({ failed }) => failed.get(test) ?? [])]));
}

function activeFlakes({ run, others }: TriageInput): (test: string) => KnownFailures {
  // The run itself may be the proof that a case is flaky, or that it no longer is.
  const active = findFlakes([...others, run]).filter(
    (flake) =>
      !flake.lapsed &&
      Math.abs(run.time - flake.run.time) <= flakeLifetimeSeconds &&
      // Format version 1 did not keep the results of forks out.
      (flake.kind !== undefined || flake.run.ref?.startsWith('refs/pull/') !== true),
  );
  const byTest = groupBy(active, ({ test }) => test);
  return memoize((test: string) => new KnownFailures([byTest.get(test) ?? []]));
}
