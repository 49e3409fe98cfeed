import { z } from 'zod';
import type { Caveats } from '../core/caveats.js';
import { redactFailure, type FailureTextMode } from '../core/failure-text.js';
import type { StateSnapshot } from '../state/state-store.js';
import { encodeStored, readStored, type StoredFormat } from '../state/stored-file.js';
import type { Context } from '../project/context.js';
import type { Build } from '../results/build.js';
import { poolSchema, type PoolExport } from './pool/shapes.js';
import { episodeSchema, episodeUpdate } from './records/episodes.js';
import { bugFixSchema } from './records/pull-requests.js';

export interface StoredFile<Data> extends StoredFormat<Data> {
  path: string;
  empty: Data;
}

const recordsSchema = z.object({
  ids: z.record(z.string(), z.string()),
  /** Kept here because builds are forgotten sooner than records. */
  episodes: z.array(episodeSchema),
  /** Kept here so that rating a change costs no request. */
  bugFixes: z.array(bugFixSchema).default([]),
  /** The commit of the first build recorded on the default branch. */
  recordedSince: z.string().optional(),
});
export type StoredRecords = z.output<typeof recordsSchema>;

const recordsFile: StoredFile<StoredRecords> = {
  path: 'memory/records.json.gz',
  version: 1,
  schema: recordsSchema,
  empty: { ids: {}, episodes: [], bugFixes: [] },
};

/** Episodes that the first release stored have their failures' values, which are dropped on reading. */
export function recordsFileFor(mode: FailureTextMode): StoredFile<StoredRecords> {
  if (mode === 'full') return recordsFile;
  const redacted = episodeSchema.extend({ message: z.string().overwrite(redactFailure) });
  return { ...recordsFile, schema: recordsSchema.extend({ episodes: z.array(redacted) }) };
}

/** A revision, not a value, since another run may write the state between this one's reading and its writing. */
export type RecordsUpdate = (stored: StoredRecords) => StoredRecords;

/** Adds what the builds tell. */
export function updateFrom(builds: readonly Build[]): RecordsUpdate {
  const updateEpisodes = episodeUpdate(builds);
  const firstRecorded = builds.find(({ onDefaultBranch, commit }) => onDefaultBranch && commit)?.commit;
  return (stored) => ({
    ...stored,
    episodes: updateEpisodes(stored.episodes),
    recordedSince: stored.recordedSince ?? firstRecorded,
  });
}

export const importedPoolFile: StoredFile<PoolExport[]> = {
  path: 'memory/pool/imported.json',
  version: 1,
  schema: z.array(poolSchema),
  empty: [],
};

export const publishedPoolFile: StoredFile<PoolExport> = {
  path: 'memory/pool/published.json',
  version: 1,
  schema: poolSchema,
  empty: { project: '', patterns: [] },
};

/** Undefined, with a note, where the file is damaged or of a newer version. */
export async function readFile<Data>(
  snapshot: StateSnapshot,
  file: StoredFile<Data>,
  caveats: Caveats,
): Promise<Data | undefined> {
  const stored = await readStored(snapshot, file.path, file);
  if (stored.status === 'absent') return file.empty;
  if (stored.status === 'ok') return stored.data;
  caveats.leftOut(stored.problem);
  return undefined;
}

/** Stores what `revise` makes of the file, unless that is the same. Returns why it could not, if so. */
export async function reviseFile<Data>(
  context: Pick<Context, 'state' | 'caveats'>,
  file: StoredFile<Data>,
  revise: (current: Data) => Data,
): Promise<string | undefined> {
  let unreadable: string | undefined;
  const update = await (
    await context.state()
  ).update(async (snapshot) => {
    const current = await readFile(snapshot, file, context.caveats);
    if (current === undefined) {
      unreadable = `The stored file ${file.path} is damaged or of a newer version.`;
      return undefined;
    }
    const revised = revise(current);
    if (JSON.stringify(revised) === JSON.stringify(current)) return undefined;
    return {
      summary: 'Update regression memory',
      write: new Map([[file.path, encodeStored(file.path, file, revised)]]),
    };
  });
  return update.outcome === 'refused' ? update.reason : unreadable;
}
