/*
 * The stored form of one or more runs. Each path is written once, in `names`. A list of paths is written as the steps
 * from each one's index to the next, and a duration that has not changed as 0. Both compress to almost nothing.
 */
import { z } from 'zod';
import { decodeStored, encodeStored, longArray, manyStrings, type Stored } from '../state/stored-file.js';
import type { Failure, Part, RecordedRun } from './build.js';
import { partName } from './merge.js';

const integers = longArray<number>(Number.isInteger);
const failures = z.array(
  z.object({ test: z.int(), cases: z.array(z.object({ name: z.string(), message: z.string() })) }),
);

const storedPart = z
  .object({
    job: z.string(),
    leg: z.string(),
    attempt: z.int(),
    tests: integers,
    /** At least 1, or 0 for the same as this job and leg's last run of the test in this file. */
    ms: integers,
    skipped: integers,
    unmapped: integers,
    failed: failures,
    flaky: failures,
  })
  .refine(({ tests, ms }) => tests.length === ms.length);

const storedRun = z.object({
  id: z.string(),
  time: z.number(),
  ref: z.string().optional(),
  commit: z.string().optional(),
  edited: z.boolean(),
  onDefaultBranch: z.boolean(),
  changed: integers.optional(),
  renamed: z.array(z.object({ from: z.string(), to: z.string() })),
  closeness: z.object({ tests: integers, percent: integers }),
  parts: z.array(storedPart),
});

const format = { version: 1, schema: z.object({ names: manyStrings, runs: z.array(storedRun) }) };

type StoredPart = z.output<typeof storedPart>;

export function encodeRuns(runs: readonly RecordedRun[]): Buffer {
  const indexes = new Map<string, number>();
  const indexOf = (name: string): number => indexes.get(name) ?? indexes.set(name, indexes.size).size - 1;
  const stepsOf = (names: Iterable<string>): number[] =>
    Array.from(names, indexOf).map((index, position, all) => index - (position > 0 ? (all[position - 1] ?? 0) : 0));
  const failuresOf = (failed: Map<string, Failure[]>): StoredPart['failed'] =>
    [...failed].map(([id, cases]) => ({ test: indexOf(id), cases }));
  const lastDurations = perLeg<Map<string, number>>(() => new Map());

  const encodePart = (part: Part): StoredPart => {
    const last = lastDurations(part);
    const ms = part.tests.map((id, position) => {
      const durationMs = Math.max(1, Math.round(part.durations[position] ?? 0));
      if (last.get(id) === durationMs) return 0;
      last.set(id, durationMs);
      return durationMs;
    });
    return {
      job: part.job,
      leg: part.leg,
      attempt: part.attempt,
      tests: stepsOf(part.tests),
      ms,
      skipped: stepsOf(part.skipped),
      unmapped: stepsOf(part.unmapped),
      failed: failuresOf(part.failed),
      flaky: failuresOf(part.flaky),
    };
  };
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
  const failuresOf = (failed: StoredPart['failed']): Map<string, Failure[]> =>
    new Map(failed.map(({ test, cases }) => [nameAt(test), cases]));
  const lastDurations = perLeg(() => new Float64Array(names.length));

  const decodePart = ({ job, leg, attempt, ms, ...part }: StoredPart): Part => {
    const last = lastDurations({ job, leg });
    const indexes = indexesOf(part.tests);
    return {
      job,
      leg,
      attempt,
      tests: indexes.map(nameAt),
      durations: indexes.map((index, position) => (last[index] = ms[position] || last[index] || 1)),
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
    parts: parts.map(decodePart),
  }));
  return { status: 'ok', data };
}

/** Durations are mostly noise, and noise does not compress. One within a fifth of the last that was kept repeats it. */
export function withSteadyDurations(runs: readonly RecordedRun[]): RecordedRun[] {
  const keptDurations = perLeg<Map<string, number>>(() => new Map());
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

function indexesOf(steps: readonly number[]): number[] {
  let index = 0;
  return steps.map((step) => (index += step));
}

function perLeg<Value>(create: () => Value): (part: Pick<Part, 'job' | 'leg'>) => Value {
  const values = new Map<string, Value>();
  return (part) => {
    const value = values.get(partName(part)) ?? create();
    values.set(partName(part), value);
    return value;
  };
}
