import { uniq, uniqBy } from 'es-toolkit';
import { compareText, groupBy, keepHighest } from '../core/collections.js';
import { fingerprint } from '../core/plain-data.js';
import { attemptsOf, slotKey, unionOfFailures, type Attempt } from './attempts.js';
import type { Build, CaseFailure, Part, RecordedRun, Results } from './build.js';
import { findFlakes } from './flakes.js';

/** Adds what another job, leg or attempt of the same run reported. Results that are recorded again add nothing. */
export function mergeRuns(stored: RecordedRun, added: RecordedRun): RecordedRun {
  const { changed, renamed, closeness } = stored.changed === undefined ? added : stored;
  const parts = uniqBy([...stored.parts, ...added.parts], digestOfPart).sort(
    (a, b) => compareText(slotKey(a), slotKey(b)) || a.attempt - b.attempt,
  );
  return { ...stored, changed, renamed, closeness, parts };
}

/** Equal for a part and its stored form. */
export function digestOfPart(part: Part): string {
  const cases = (failed: Map<string, CaseFailure[]>): unknown =>
    [...failed].map(([test, failures]) => [test, failures.map(({ name, row, kind }) => [name, row, kind])]);
  return fingerprint([
    [slotKey(part), part.attempt, part.testedCommit],
    [part.tests, part.durations.map((ms) => Math.max(1, Math.round(ms))), [...part.skipped]],
    [cases(part.failed), cases(part.flaky)],
  ]);
}

/** A test fails if it fails on any leg, in the last attempt of that leg that ran it. */
export function buildOf(run: RecordedRun): Build {
  const [first] = run.parts;
  const { tests, durations, skipped, unmapped, failed, flaky } =
    first && run.parts.length === 1 ? first : mergeParts(run);
  return { ...run, revision: revisionOf(run.parts), tests, durations, skipped, unmapped, failed, flaky };
}

function revisionOf(parts: readonly Part[]): string | undefined {
  const [commit, ...others] = uniq(parts.map(({ testedCommit }) => testedCommit));
  return commit === undefined || others.length > 0 ? undefined : fingerprint([commit, parts.map(slotKey)]).slice(0, 8);
}

function mergeParts(run: RecordedRun): Results {
  const slots = [...groupBy(attemptsOf(run.parts), ([part]) => slotKey(part)).values()].map(latestResults);
  const durations = longestDurations(slots);
  const flakes = groupBy(findFlakes([run]), ({ test }) => test);
  return {
    ...columnsOf(durations),
    skipped: new Set(run.parts.flatMap(({ skipped }) => [...skipped].filter((id) => !durations.has(id)))),
    unmapped: new Set(run.parts.flatMap(({ unmapped }) => [...unmapped])),
    failed: allFailures(slots),
    flaky: flakes,
  };
}

type Outcomes = Pick<Results, 'tests' | 'durations' | 'failed'>;

/** A later attempt replaces an earlier one test by test, so a test that it did not reach keeps its result. */
function latestResults(attempts: readonly Attempt[]): Outcomes {
  const durations = new Map<string, number>();
  const failed = new Map<string, CaseFailure[]>();
  for (const parts of attempts) {
    for (const [id, durationMs] of longestDurations(parts)) {
      durations.set(id, durationMs);
      failed.delete(id);
    }
    for (const [id, failures] of allFailures(parts)) failed.set(id, failures);
  }
  return { tests: [...durations.keys()], durations: [...durations.values()], failed };
}

function longestDurations(legs: readonly Outcomes[]): Map<string, number> {
  const longest = new Map<string, number>();
  for (const { tests, durations } of legs) {
    for (const [index, id] of tests.entries()) keepHighest(longest, id, durations[index] ?? 0);
  }
  return longest;
}

function allFailures(legs: readonly Outcomes[]): Map<string, CaseFailure[]> {
  const ids = uniq(legs.flatMap(({ failed }) => [...failed.keys()]));
  return new Map(ids.map((id) => [id, unionOfFailures(legs.map(({ failed }) => failed.get(id) ?? []))]));
}

export function columnsOf(durations: ReadonlyMap<string, number>): Pick<Results, 'tests' | 'durations'> {
  const tests = [...durations.keys()].sort();
  return { tests, durations: tests.map((id) => durations.get(id) ?? 0) };
}
