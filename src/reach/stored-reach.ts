import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { messageOf } from '../core/errors.js';
import { secondsPerDay } from '../core/time.js';
import type { Context } from '../project/context.js';
import { listPaths } from '../sources/files/file-tree.js';
import { readNamedFile } from '../sources/files/named-files.js';
import type { StateChange, StateSnapshot } from '../state/state-store.js';
import {
  decodeStored,
  encodeStored,
  longArray,
  manyStrings,
  readStored,
  type StoredFormat,
} from '../state/stored-file.js';
import { restrict, type Measurement } from './measurement.js';

export const reachFileName = 'reach.json.gz';
export const reachPath = `tests/${reachFileName}`;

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
      checked: namedSets.default([]),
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

/** What `mode: test` left beside its reports for this job to store. Only a run of the default branch may add any. */
export function measurementsBeside({ root, run, change, caveats }: Context, reports: readonly string[]): Measurement[] {
  if (!run.onDefaultBranch || change) return [];
  const paths = uniq(reports.map((report) => resolve(root, dirname(report), reachFileName))).filter(existsSync);
  return paths.flatMap((path) => {
    const handed = readNamedFile(path, (bytes) => decodeStored(reachFileName, bytes, format));
    if (handed.status === 'ok') return handed.data.filter(({ commit }) => commit === (run.testedCommit ?? run.commit));
    caveats.note(`The ${reachFileName} beside the reports is damaged or of a newer release, and was not stored.`);
    return [];
  });
}

/** The verdict on the tests does not depend on this, so a failure is only noted. */
export async function storeMeasurements(
  { state, caveats, files }: Pick<Context, 'state' | 'caveats' | 'files'>,
  measurements: readonly Measurement[],
): Promise<void> {
  if (measurements.length === 0) return;
  const existing = new Set(await listPaths(files));
  const plan = async (snapshot: StateSnapshot): Promise<StateChange | undefined> => {
    const stored = await readStored(snapshot, reachPath, format);
    if ('problem' in stored) throw new Error(stored.problem);
    const all = measurements.reduce(
      (older, added) => withMeasurement(older, added, existing),
      stored.status === 'ok' ? stored.data : [],
    );
    return { summary: 'Record what the tests reach', write: new Map([[reachPath, encodeReach(all)]]) };
  };
  try {
    await (await state()).update(plan);
  } catch (error) {
    caveats.note(`What the tests reach was not stored. ${messageOf(error)}`);
  }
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
