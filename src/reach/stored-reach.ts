import { z } from 'zod';
import { secondsPerDay } from '../core/time.js';
import type { Context } from '../project/context.js';
import type { StateUpdate } from '../state/state-store.js';
import { encodeStored, longArray, manyStrings, readStored, type StoredFormat } from '../state/stored-file.js';
import { restrict, type Measurement } from './measurement.js';

export const reachPath = 'tests/reach.json.gz';

const namedSets = longArray<[string, number]>(
  (entry) => Array.isArray(entry) && typeof entry[0] === 'string' && Number.isInteger(entry[1]),
);
const file = z.object({
  path: z.string(),
  blob: z
    .string()
    .regex(/^[\da-f]+$/)
    .optional(),
});

const format: StoredFormat<Measurement[]> = {
  version: 1,
  schema: z.array(
    z.object({
      commit: z.string(),
      measuredAt: z.number(),
      source: z.string(),
      isShard: z.boolean(),
      tests: manyStrings,
      sets: manyStrings,
      files: z.array(file.extend({ loaded: z.int(), read: z.int(), functions: namedSets })),
      listed: namedSets,
      built: namedSets,
      opaque: z.int(),
      settings: z.array(file),
    }),
  ),
};

/** After this, dependencies that no lockfile pins may have changed what a test reaches. */
export const daysUntilStale = 30;

export function encodeReach(measurements: Measurement[]): Buffer {
  return encodeStored(reachPath, format, measurements);
}

/** None where the file cannot be read, and a note says why. */
export async function readMeasurements({ state, caveats }: Pick<Context, 'state' | 'caveats'>): Promise<Measurement[]> {
  const stored = await readStored(await (await state()).snapshot(), reachPath, format);
  if ('problem' in stored) caveats.note(stored.problem);
  return stored.status === 'ok' ? stored.data : [];
}

export async function storeMeasurement(
  { state, caveats, workTree }: Pick<Context, 'state' | 'caveats' | 'workTree'>,
  measurement: Measurement,
): Promise<StateUpdate> {
  const existing = new Set((await workTree.list()).map(({ path }) => path));
  return (await state()).update(async (snapshot) => {
    const stored = await readStored(snapshot, reachPath, format);
    if ('problem' in stored) {
      caveats.note(stored.problem);
      return undefined;
    }
    const all = withMeasurement(stored.status === 'ok' ? stored.data : [], measurement, existing);
    return { summary: 'Record what the tests reach', write: new Map([[reachPath, encodeReach(all)]]) };
  });
}

/**
 * The legs of a matrix run the same tests through different code, so each keeps its own measurement. A test's older one
 * goes when the same leg measures it again, when it has moved to another shard, or when that leg has been silent a day.
 */
export function withMeasurement(
  older: Measurement[],
  added: Measurement,
  existing: ReadonlySet<string>,
): Measurement[] {
  const measured = new Set(added.tests);
  const daysOld = ({ measuredAt }: Measurement): number => (added.measuredAt - measuredAt) / secondsPerDay;
  const kept = older
    .filter((old) => daysOld(old) <= daysUntilStale)
    .map((old) => {
      const isReplaced =
        old.source === added.source ||
        (old.commit !== added.commit && ((old.isShard && added.isShard) || daysOld(old) > 1));
      return restrict(old, (test) => existing.has(test) && !(isReplaced && measured.has(test)));
    });
  return [...kept, added].filter(({ tests }) => tests.length > 0);
}
