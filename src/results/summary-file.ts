import { z } from 'zod';
import { decodeStored, encodeStored, manyStrings, type Stored } from '../state/stored-file.js';
import type { RecordedRun } from './build.js';
import { buildOf } from './merge.js';
import { firstWeights } from './model/features.js';
import type { Knowledge } from './model/knowledge.js';
import { learn, noKnowledge } from './model/learn.js';
import { emptyHistory, type TestHistory } from './model/test-history.js';

/** What the model makes of the archived runs. It can always be derived from them again. */
export interface Summary {
  /** Oldest first. */
  runs: { id: string; time: number }[];
  knowledge: Knowledge;
}

/** Part of the file's name, so that a release with another model derives a summary of its own. */
export const modelVersion = 3;

const blank = emptyHistory();
const fields = Object.keys(blank) as (keyof TestHistory)[];

function entries<Value extends z.ZodType>(value: Value): z.ZodArray<z.ZodTuple<[z.ZodString, Value], null>> {
  return z.array(z.tuple([z.string(), value]));
}

const schema = z
  .object({
    runs: z.array(z.object({ id: z.string(), time: z.number() })),
    builds: z.int(),
    failingBuilds: z.int(),
    time: z.number(),
    newestOnDefault: z.object({ time: z.number(), commit: z.string().optional() }).optional(),
    belief: z.object({
      weights: z.array(z.number()).length(firstWeights.length),
      precision: z.array(z.number()).length(firstWeights.length ** 2),
    }),
    tests: manyStrings,
    /** One array for each field of a test's history, in the order of `tests`. */
    columns: z.record(z.string(), z.custom<unknown[]>(Array.isArray)),
    files: entries(z.object({ builds: z.int(), failingBuilds: z.int(), failuresByTest: entries(z.int()) })),
    failingOnDefault: entries(z.array(z.string())),
    failingElsewhere: entries(z.array(z.string())),
    failingByRef: entries(z.array(z.string())),
    skipped: z.array(z.string()),
    flakyCases: entries(entries(z.number())),
  })
  .refine(({ tests, columns }) =>
    fields.every((field) => {
      const kind = typeof blank[field];
      return columns[field]?.length === tests.length && columns[field].every((value) => typeof value === kind);
    }),
  );

const format = { version: 1, schema };

export function encodeSummary(path: string, { runs, knowledge }: Summary): Buffer {
  const histories = [...knowledge.tests.values()];
  return encodeStored(path, format, {
    ...knowledge,
    runs,
    tests: [...knowledge.tests.keys()],
    columns: Object.fromEntries(fields.map((field) => [field, histories.map((history) => history[field])])),
    files: [...knowledge.files].map(([path, file]) => [path, { ...file, failuresByTest: [...file.failuresByTest] }]),
    failingOnDefault: [...knowledge.failingOnDefault],
    failingElsewhere: [...knowledge.failingElsewhere],
    failingByRef: [...knowledge.failingByRef].map(([ref, ids]) => [ref, [...ids]]),
    skipped: [...knowledge.skipped],
    flakyCases: [...knowledge.flakyCases].map(([id, cases]) => [id, [...cases]]),
  } satisfies z.output<typeof schema>);
}

export function decodeSummary(path: string, bytes: Buffer): Stored<Summary> {
  const file = decodeStored(path, bytes, format);
  if (file.status !== 'ok') return file;
  const { runs, columns, ...stored } = file.data;
  const histories = stored.tests.map(emptyHistory);
  for (const field of fields) {
    const column = columns[field] ?? [];
    histories.forEach((history: Record<keyof TestHistory, unknown>, index) => (history[field] = column[index]));
  }
  const knowledge: Knowledge = {
    ...stored,
    newestOnDefault: stored.newestOnDefault,
    tests: new Map(histories.map((history, index) => [stored.tests[index] ?? '', history])),
    files: new Map(
      stored.files.map(([path, file]) => [path, { ...file, failuresByTest: new Map(file.failuresByTest) }]),
    ),
    failingOnDefault: new Map(stored.failingOnDefault),
    failingElsewhere: new Map(stored.failingElsewhere),
    failingByRef: new Map(stored.failingByRef.map(([ref, ids]) => [ref, new Set(ids)])),
    skipped: new Set(stored.skipped),
    flakyCases: new Map(stored.flakyCases.map(([id, cases]) => [id, new Map(cases)])),
  };
  return { status: 'ok', data: { runs, knowledge } };
}

export function emptySummary(): Summary {
  return { runs: [], knowledge: noKnowledge() };
}

export function addToSummary(summary: Summary, run: RecordedRun): void {
  learn(summary.knowledge, buildOf(run));
  summary.runs.push({ id: run.id, time: run.time });
}
