/*
 * The stored form of one or more runs. Each path is written once, in `names`. A list of paths is written as the steps
 * from each one's index to the next, and a duration that has not changed as 0. Both compress to almost nothing.
 */
import { z } from 'zod';
import { getOrAdd } from '../core/collections.js';
import { withoutEvidentValues } from '../core/failure-text.js';
import { decodeStored, encodeStored, longArray, manyStrings, type Stored } from '../state/stored-file.js';
import { slotKey } from './attempts.js';
import type { CaseFailure, Part, RecordedRun, Slot } from './build.js';

const integers = longArray<number>(Number.isInteger);
const failure = z.object({
  name: z.string(),
  row: z.int().optional(),
  kind: z.string().optional(),
  message: z.string(),
  repeated: z.boolean().optional(),
  orderDependent: z.boolean().optional(),
});
const failures = z.array(z.object({ test: z.int(), cases: z.array(failure) }));

const storedPart = z
  .object({
    /** Version 1 has none of the optional fields. */
    workflow: z.string().optional(),
    job: z.string(),
    leg: z.string(),
    attempt: z.int(),
    unnamed: z.boolean().optional(),
    testedCommit: z.string().optional(),
    tests: integers,
    /** At least 1, or 0 for the same as this job and leg's last run of the test in this file. */
    ms: integers,
    /** The number of cases that ran, or 0 for the same as last time. */
    cases: integers.optional(),
    skipped: integers,
    unmapped: integers,
    failed: failures,
    flaky: failures,
  })
  .refine(({ tests, ms, cases = ms }) => tests.length === ms.length && tests.length === cases.length);

const storedRun = z.object({
  id: z.string(),
  time: z.number(),
  ref: z.string().optional(),
  commit: z.string().optional(),
  edited: z.boolean(),
  onDefaultBranch: z.boolean(),
  late: z.boolean().optional(),
  sameCodeAs: z.string().optional(),
  changed: integers.optional(),
  renamed: z.array(z.object({ from: z.string(), to: z.string() })),
  closeness: z.object({ tests: integers, percent: integers }),
  parts: z.array(storedPart),
});

const format = { version: 2, schema: z.object({ names: manyStrings, runs: z.array(storedRun) }) };

type StoredPart = z.output<typeof storedPart>;
type StoredRun = Pick<RecordedRun, 'ref' | 'commit' | 'edited'>;

export function encodeRuns(runs: readonly RecordedRun[]): Buffer {
  const indexes = new Map<string, number>();
  const indexOf = (name: string): number => indexes.get(name) ?? indexes.set(name, indexes.size).size - 1;
  const stepsOf = (names: Iterable<string>): number[] =>
    Array.from(names, indexOf).map((index, position, all) => index - (position > 0 ? (all[position - 1] ?? 0) : 0));
  const failuresOf = (failed: Map<string, CaseFailure[]>): StoredPart['failed'] =>
    [...failed].map(([id, cases]) => ({ test: indexOf(id), cases }));
  const [durationColumn, caseColumn] = [columnEncoder(), columnEncoder()];

  const encodePart = (part: Part): StoredPart => ({
    workflow: part.workflow,
    job: part.job,
    leg: part.leg,
    attempt: part.attempt,
    unnamed: part.unnamed,
    testedCommit: part.testedCommit,
    tests: stepsOf(part.tests),
    ms: durationColumn(part, part.durations),
    cases: part.caseCounts && caseColumn(part, part.caseCounts),
    skipped: stepsOf(part.skipped),
    unmapped: stepsOf(part.unmapped),
    failed: failuresOf(part.failed),
    flaky: failuresOf(part.flaky),
  });
  const stored = runs.map((run) => ({
    ...run,
    parts: run.parts.map(encodePart),
    changed: run.changed && stepsOf(run.changed),
    closeness: {
      tests: stepsOf(run.closeness.keys()),
      percent: Array.from(run.closeness.values(), (value) => Math.round(100 * value)),
    },
  }));
  return encodeStored('runs.json.gz', format, { names: [...indexes.keys()], runs: stored });
}

export function decodeRuns(path: string, bytes: Buffer): Stored<RecordedRun[]> {
  const file = decodeStored(path, bytes, format);
  if (file.status !== 'ok') return file;
  const { names, runs } = file.data;
  const nameAt = (index: number): string => names[index] ?? '';
  const failuresOf = (failed: StoredPart['failed']): Map<string, CaseFailure[]> =>
    new Map(failed.map(({ test, cases }) => [nameAt(test), cases.map(withoutValuesOfVersion1)]));
  const [durationColumn, caseColumn] = [columnDecoder(names.length), columnDecoder(names.length)];

  const decodePart = ({ workflow, job, leg, attempt, ms, cases, ...part }: StoredPart, run: StoredRun): Part => {
    const slot = { workflow: workflow ?? '', job, leg };
    const indexes = indexesOf(part.tests);
    return {
      ...slot,
      attempt,
      ...(part.unnamed && { unnamed: true }),
      testedCommit: workflow === undefined ? testedCommitInVersion1(run) : part.testedCommit,
      tests: indexes.map(nameAt),
      durations: durationColumn(slot, indexes, ms),
      caseCounts: cases && caseColumn(slot, indexes, cases),
      skipped: new Set(indexesOf(part.skipped).map(nameAt)),
      unmapped: new Set(indexesOf(part.unmapped).map(nameAt)),
      failed: failuresOf(part.failed),
      flaky: failuresOf(part.flaky),
    };
  };
  const data = runs.map(({ ref, commit, changed, closeness, parts, ...header }) => ({
    ...header,
    ref,
    commit,
    changed: changed && indexesOf(changed).map(nameAt),
    closeness: new Map(
      indexesOf(closeness.tests).map((index, position) => [nameAt(index), (closeness.percent[position] ?? 0) / 100]),
    ),
    parts: parts.map((part) => decodePart(part, { ref, commit, edited: header.edited })),
  }));
  return { status: 'ok', data };
}

/** Durations are mostly noise, and noise does not compress. One within a fifth of the last that was kept repeats it. */
export function withSteadyDurations(runs: readonly RecordedRun[]): RecordedRun[] {
  const keptDurations = perSlot<Map<string, number>>(() => new Map());
  const steady = (part: Part): Part => {
    const kept = keptDurations(part);
    const durations = part.tests.map((id, position) => {
      const [last, now = 0] = [kept.get(id), part.durations[position]];
      if (last !== undefined && Math.abs(now - last) <= Math.max(2, last / 5)) return last;
      kept.set(id, now);
      return now;
    });
    return { ...part, durations };
  };
  return runs.map((run) => ({ ...run, parts: run.parts.map(steady) }));
}

/** Version 1 kept a failure's values, and nobody had asked for that. */
function withoutValuesOfVersion1(failure: CaseFailure): CaseFailure {
  return failure.kind === undefined ? { ...failure, message: withoutEvidentValues(failure.message) } : failure;
}

/** A pull request was tested on a merge commit, which version 1 did not store. */
function testedCommitInVersion1({ ref, commit, edited }: StoredRun): string | undefined {
  return edited || ref?.startsWith('refs/pull/') ? undefined : commit;
}

/** Writes one positive whole number for each test, and 0 where it repeats the test's last in that slot. */
function columnEncoder(): (part: Part, values: readonly number[]) => number[] {
  const lastValues = perSlot(() => new Map<string, number>());
  return (part, values) => {
    const last = lastValues(part);
    return part.tests.map((id, position) => {
      const value = Math.max(1, Math.round(values[position] ?? 0));
      if (last.get(id) === value) return 0;
      last.set(id, value);
      return value;
    });
  };
}

function columnDecoder(names: number): (slot: Slot, indexes: number[], stored: number[]) => number[] {
  const lastValues = perSlot(() => new Float64Array(names));
  return (slot, indexes, stored) => {
    const last = lastValues(slot);
    return indexes.map((index, position) => (last[index] = stored[position] || last[index] || 1));
  };
}

function indexesOf(steps: readonly number[]): number[] {
  let index = 0;
  return steps.map((step) => (index += step));
}

function perSlot<Value>(create: () => Value): (part: Slot) => Value {
  const values = new Map<string, Value>();
  return (part) => getOrAdd(values, slotKey(part), create);
}
