import { isEqual } from 'es-toolkit';
import { z } from 'zod';
import { ignoring, UsageError } from '../../../core/errors.js';
import { encodeStored, readStored, type StoredFormat } from '../../../state/stored-file.js';
import type { Context } from '../../../project/context.js';
import { fingerprintMeasurements, readRecord } from './contents.js';
import { NamedFolder, type Contents } from '../../../sources/files/named-folder.js';
import { isKnownName, readContents } from './folder.js';
import { fileNames, type PlanRecord } from './formats.js';

/** The action's folder is gone after each job, so it keeps the files in Hindsight's state. The CLI only reads them. */
export type Storage = 'folder' | 'state';

const storedPath = 'test-optimizer/files.json.gz';
const storedFormat: StoredFormat<Record<string, string>> = {
  version: 1,
  schema: z.record(z.string().refine(isKnownName), z.base64()),
};

export interface OptimizerWorkspace {
  folder: NamedFolder;
  /** The folder's files, filled up from the state. */
  contents: Contents;
  /** The state holds other measurements than the folder, whose own come first. */
  differsFromStored: boolean;
  /** What the action last planned, whatever the folder holds. */
  storedRecord: PlanRecord | undefined;
  /** Writes the folder and, in the action, the state. Returns why the state was not written. */
  save(contents: Contents): Promise<string | undefined>;
  /** Writes the folder alone. */
  fill(contents: Contents): void;
}

export async function openWorkspace(context: Context, dir: string, storage: Storage): Promise<OptimizerWorkspace> {
  const folder = new NamedFolder(context.root, dir);
  const onDisk = await readContents(folder);
  const stored = storage === 'state' || !onDisk.has(fileNames.record) ? await readState(context) : undefined;
  const differsFromStored =
    stored !== undefined && onDisk.size > 0 && fingerprintMeasurements(onDisk) !== fingerprintMeasurements(stored);
  const fill = (wanted: Contents): void => {
    folder.update(onDisk, wanted);
  };
  return {
    folder,
    contents: stored && !differsFromStored ? withStoredPlan(onDisk, stored) : onDisk,
    storedRecord: storage === 'state' && stored ? readRecord(folder, stored) : undefined,
    differsFromStored,
    fill,
    async save(wanted) {
      fill(wanted);
      const refusal = storage === 'state' ? await store(context, wanted) : undefined;
      if (refusal !== undefined) context.caveats.note(`Nothing was kept for later runs. ${refusal}`);
      return refusal;
    },
  };
}

function withStoredPlan(onDisk: Contents, stored: Contents): Contents {
  const planned = [...stored].filter(([name]) => name === fileNames.plan || name === fileNames.record);
  return new Map([...stored, ...onDisk, ...planned]);
}

async function readState(context: Context): Promise<Contents | undefined> {
  // Outside a git repository there is no state, and none is needed.
  const state = await context.state().catch(ignoring(UsageError));
  const file = state && (await readStored(await state.snapshot(), storedPath, storedFormat));
  if (file && 'problem' in file) context.caveats.note(file.problem);
  if (file?.status !== 'ok') return undefined;
  return new Map(Object.entries(file.data).map(([name, text]) => [name, Buffer.from(text, 'base64')]));
}

async function store(context: Context, contents: Contents): Promise<string | undefined> {
  if (!context.run.onDefaultBranch) return 'Only runs on the default branch store measurements, plans and approvals.';
  const data = Object.fromEntries([...contents].map(([name, bytes]) => [name, bytes.toString('base64')]));
  let problem: string | undefined;
  const update = await (
    await context.state()
  ).update(async (current) => {
    const file = await readStored(current, storedPath, storedFormat);
    problem = 'problem' in file ? file.problem : undefined;
    const isSame = file.status === 'ok' && isEqual(file.data, data);
    if (problem !== undefined || isSame) return undefined;
    const write = new Map([[storedPath, encodeStored(storedPath, storedFormat, data)]]);
    return { summary: 'Keep the test speed plan', write };
  });
  return update.outcome === 'refused' ? update.reason : problem;
}
