/* Deleting a document must not lift a no-go, so a feature is also judged with what the change deleted put back. */
import { posix } from 'node:path';
import { enumerateAsCode } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import { selectFiles } from '../../../sources/files/file-tree.js';
import type { GateFeature } from '../documents/feature.js';
import { pathLeftBy } from '../documents/find-documents.js';
import { readFeatures } from '../documents/read-features.js';
import type { Judgement } from './decision.js';
import { objection } from './objection.js';

export interface RestoredFeature {
  feature: GateFeature;
  deleted: string[];
}

/** `texts` is the Markdown that the change leaves, and `features` is what that holds. */
export async function restoreDeletedDocuments(
  { change, files }: Context,
  { texts, former }: Record<'texts' | 'former', ReadonlyMap<string, string>>,
  features: readonly GateFeature[],
  isDocument: (path: string) => boolean,
): Promise<RestoredFeature[]> {
  if (!change || former.size === 0) return [];
  const present = new Set((await selectFiles(files, (path) => former.has(path))).map(({ path }) => path));
  const changes = await change.changedFiles();
  const inUse = new Set(features.flatMap(({ paths }) => paths));
  const added = new Set(changes.flatMap(({ path, status }) => (status === 'added' && inUse.has(path) ? path : [])));
  // Git sees no rename where a file is moved and much edited, or is not yet committed.
  const addedNames = new Set([...added].map(nameInFolder));
  // A document that is moved to where it no longer counts is as good as deleted, unless `documents` excludes that place.
  const gone = changes
    .filter(({ path }) => !inUse.has(path) && (isDocument(path) || !path.endsWith('.md')))
    .flatMap(pathLeftBy)
    .filter((path) => !present.has(path) && !addedNames.has(nameInFolder(path)));
  const old = new Map(gone.flatMap((path) => (former.has(path) ? [[path, former.get(path) ?? '']] : [])));
  const restore = (): GateFeature[] => (old.size === 0 ? [] : readFeatures(new Map([...texts, ...old])).features);

  const withAll = restore();
  // A new document of the same phase takes the place of an old one.
  const replaced = withAll
    .flatMap(({ documents }) => [...documents.values()])
    .flatMap((paths) => (paths.some((path) => added.has(path)) ? paths.filter((path) => old.has(path)) : []));
  for (const path of replaced) old.delete(path);
  return (replaced.length > 0 ? restore() : withAll)
    .map((feature) => ({
      feature,
      deleted: feature.paths.filter((path) => old.has(path) && path !== feature.reportPath),
    }))
    .filter(({ deleted }) => deleted.length > 0);
}

function nameInFolder(path: string): string {
  return posix.join(posix.basename(posix.dirname(path)), posix.basename(path));
}

export function withDeletion(judgement: Judgement, deleted: readonly string[]): Judgement {
  const message = `The change deletes ${enumerateAsCode(deleted, 3)}. That does not lift a no-go, so the feature was judged with what was deleted.`;
  const place = { path: judgement.feature.paths.find((path) => !deleted.includes(path)) ?? deleted[0] ?? '', line: 1 };
  return {
    ...judgement,
    objections: [...judgement.objections, objection('document-deleted', 'warning', place, message, 1)],
  };
}
