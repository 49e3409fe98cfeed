import { memoize, uniq } from 'es-toolkit';
import { UsageError } from '../core/errors.js';
import type { Context } from '../project/context.js';
import { languageOf } from '../project/imports/read-imports.js';
import { listPaths, readTexts } from '../sources/files/file-tree.js';
import { folderOf, upwardsFrom } from '../sources/files/paths.js';
import { decodeText } from '../sources/files/text.js';
import { editedScopes, type Scope } from './functions.js';
import type { Measurement } from './measurement.js';
import type { ScopedEdit } from './reach-index.js';

export interface ChangedFiles {
  paths: readonly string[];
  /** Those that the user named, of which any part is taken to have changed. */
  named: readonly string[];
}

type EditContext = Pick<Context, 'workTree' | 'files' | 'change' | 'history'>;

/** Beyond this, files are compared whole, since parsing them would take longer than it could save. */
const mostFilesParsed = 300;
const wholeFile: Scope[] = [[]];

/**
 * Gives what differs from a measurement: the change, and whatever else its tests reached that has been edited since,
 * because a test that ran the old code may now go another way.
 */
export async function editReader(
  context: EditContext,
  { paths, named }: ChangedFiles,
  measurements: readonly Measurement[],
): Promise<(measurement: Measurement) => Promise<ScopedEdit[]>> {
  const { workTree, files, change } = context;
  const blobs = new Map((await workTree.list()).map(({ path, blob }) => [path, blob]));
  const atBase = change && new Set(await listPaths(change.baseFiles));
  const foldersNow = foldersOf(blobs.keys());
  const outdated = (measurement: Measurement): Measurement['files'] =>
    measurement.files.filter(({ path, blob }) => !path.startsWith('../') && (!blob || blob !== blobs.get(path)));

  const parsed = (list: readonly string[]): string[] => uniq(list).filter(languageOf).slice(0, mostFilesParsed);
  const drifted = measurements.flatMap(outdated);
  const current = await readTexts(workTree, parsed([...paths, ...drifted.map(({ path }) => path)]));
  const measured = await oldTexts(
    context,
    drifted.flatMap(({ path, blob }) => (current.has(path) && blob) || []),
  );
  const [base, head] = change
    ? await Promise.all([change.baseFiles, files].map((tree) => readTexts(tree, parsed(paths))))
    : [];
  const compare = async (path: string, before?: string, after?: string): Promise<Scope[]> =>
    before === undefined || after === undefined ? wholeFile : editedScopes(path, before, after);
  const inChange = memoize((path: string) => compare(path, base?.get(path), head?.get(path)));

  return async (measurement) => {
    const known = new Set(measurement.files.map(({ path }) => path));
    const foldersBefore = foldersOf(atBase ?? known);
    const edits = new Map<string, Scope[]>();
    for (const { path, blob = '' } of outdated(measurement)) {
      const [before, after] = [measured.get(blob), current.get(path)];
      const isTheChange = before !== undefined && before === base?.get(path) && after === head?.get(path);
      edits.set(path, await (isTheChange ? inChange(path) : compare(path, before, after)));
    }
    for (const path of paths) {
      const sinceMeasured = edits.get(path);
      if (named.includes(path) || !(change || sinceMeasured)) edits.set(path, wholeFile);
      else if (change) edits.set(path, [...(sinceMeasured ?? []), ...(await inChange(path))]);
    }
    return [...edits].map(([path, scopes]) => {
      const existed = atBase ? atBase.has(path) : known.has(path);
      const folders = upwardsFrom(folderOf(path)).filter((at) => !foldersBefore.has(at) || !foldersNow.has(at));
      return { path, scopes, changesListing: !existed || !blobs.has(path), folders };
    });
  };
}

function foldersOf(paths: Iterable<string>): Set<string> {
  return new Set(uniq(Array.from(paths, folderOf)).flatMap(upwardsFrom));
}

/** A version that git no longer has is absent, and its file then counts as changed throughout. */
async function oldTexts(context: EditContext, blobs: readonly string[]): Promise<Map<string, string>> {
  if (blobs.length === 0) return new Map();
  try {
    const contents = await (await context.history()).history.readBlobs(uniq(blobs));
    return new Map([...contents].map(([blob, content]) => [blob, decodeText(content)]));
  } catch (error) {
    if (error instanceof UsageError) return new Map();
    throw error;
  }
}
