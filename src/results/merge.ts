import { uniq } from 'es-toolkit';
import { compareText } from '../core/collections.js';
import { fingerprint } from '../core/plain-data.js';
import { mostCasesKept, type Build, type Failure, type Part, type RecordedRun, type Results } from './build.js';

/** Adds what another job, leg or attempt of the same run reported. */
export function mergeRuns(stored: RecordedRun, added: RecordedRun): RecordedRun {
  const sameCode = stored.commit === added.commit && !stored.edited && !added.edited;
  const parts = new Map(stored.parts.map((part) => [partName(part), part]));
  for (const part of added.parts) {
    const other = parts.get(partName(part));
    if (!other) parts.set(partName(part), part);
    else if (other.attempt > part.attempt) parts.set(partName(part), mergeAttempts(part, other, sameCode));
    else parts.set(partName(part), mergeAttempts(other, part, sameCode));
  }
  const { changed, renamed, closeness } = stored.changed === undefined ? added : stored;
  const sorted = [...parts].sort(([a], [b]) => compareText(a, b)).map(([, part]) => part);
  return { ...stored, changed, renamed, closeness, parts: sorted };
}

export function partName({ job, leg }: Pick<Part, 'job' | 'leg'>): string {
  return JSON.stringify([job, leg]);
}

/** The later attempt replaces the earlier one test by test, so a test that it did not reach keeps its result. */
function mergeAttempts(earlier: Part, later: Part, sameCode: boolean): Part {
  const durations = durationsOf(earlier);
  const failed = new Map(earlier.failed);
  const flaky = mergeFailures([earlier.flaky, later.flaky]);
  later.tests.forEach((id, index) => {
    const [before = [], now = []] = [earlier.failed.get(id), later.failed.get(id)];
    if (sameCode && durations.has(id) && before.length + now.length > 0) {
      const differing = inOnlyOne(namesOf(before), namesOf(now));
      const cases = [...before, ...now].filter(({ name }) => differing.includes(name));
      if (cases.length > 0) addFailures(flaky, id, cases);
    }
    durations.set(id, later.durations[index] ?? 0);
    if (later.failed.has(id)) failed.set(id, now);
    else failed.delete(id);
  });
  return {
    ...later,
    ...columnsOf(durations),
    skipped: skippedBy([earlier, later], durations),
    unmapped: new Set([...earlier.unmapped, ...later.unmapped]),
    failed,
    flaky,
  };
}

/** A test fails if it fails on any leg. Legs differ, so that is no sign of flakiness. */
export function buildOf({ parts, ...header }: RecordedRun): Build {
  const known = header.commit !== undefined && !header.edited;
  const revision = known ? fingerprint([header.commit, parts.map(partName)]).slice(0, 8) : undefined;
  const [first] = parts;
  const { tests, durations, skipped, unmapped, failed, flaky } = first && parts.length === 1 ? first : mergeLegs(parts);
  return { ...header, revision, tests, durations, skipped, unmapped, failed, flaky };
}

function mergeLegs(parts: readonly Part[]): Results {
  const longest = new Map<string, number>();
  for (const { tests, durations } of parts) {
    tests.forEach((id, index) => longest.set(id, Math.max(longest.get(id) ?? 0, durations[index] ?? 0)));
  }
  return {
    ...columnsOf(longest),
    skipped: skippedBy(parts, longest),
    unmapped: new Set(parts.flatMap(({ unmapped }) => [...unmapped])),
    failed: mergeFailures(parts.map(({ failed }) => failed)),
    flaky: mergeFailures(parts.map(({ flaky }) => flaky)),
  };
}

function skippedBy(parts: readonly Part[], ran: ReadonlyMap<string, number>): Set<string> {
  return new Set(parts.flatMap(({ skipped }) => [...skipped].filter((id) => !ran.has(id))));
}

function mergeFailures(sources: readonly Map<string, Failure[]>[]): Map<string, Failure[]> {
  const merged = new Map<string, Failure[]>();
  for (const source of sources) for (const [id, cases] of source) addFailures(merged, id, cases);
  return merged;
}

function addFailures(failures: Map<string, Failure[]>, id: string, cases: readonly Failure[]): void {
  const known = failures.get(id) ?? [];
  failures.set(id, [...known, ...cases.filter(({ name }) => !namesOf(known).includes(name))]);
}

function namesOf(cases: readonly Failure[]): string[] {
  return cases.map(({ name }) => name);
}

/** The cases that failed in one of two runs of a test and not in the other. */
export function inOnlyOne(first: readonly string[] = [], second: readonly string[] = []): string[] {
  // A list that was cut short does not show which cases passed.
  if (Math.max(first.length, second.length) >= mostCasesKept && Math.min(first.length, second.length) > 0) return [];
  return uniq([...first, ...second]).filter((name) => first.includes(name) !== second.includes(name));
}

function durationsOf({ tests, durations }: Results): Map<string, number> {
  return new Map(tests.map((id, index) => [id, durations[index] ?? 0]));
}

export function columnsOf(durations: ReadonlyMap<string, number>): Pick<Results, 'tests' | 'durations'> {
  const tests = [...durations.keys()].sort();
  return { tests, durations: tests.map((id) => durations.get(id) ?? 0) };
}
