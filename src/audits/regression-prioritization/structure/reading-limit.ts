import { memoize } from 'es-toolkit';
import { mebibyte } from '../../../sources/files/limits.js';
import { folderOf, upwardsFrom } from '../../../sources/files/paths.js';
import type { ReadingLimit } from '../../../project/imports/read-imports.js';

/**
 * Keeps a run without a cache to about a second. The changed files are read first, and then those that are named most
 * like them or lie deepest in their folders.
 */
export function readingLimit(
  changedPaths: readonly string[],
  testCount: number,
  likeness: (path: string) => number,
): ReadingLimit {
  const changed = new Set(changedPaths);
  const changedFolders = new Set(changedPaths.flatMap((path) => upwardsFrom(folderOf(path))));
  const sharedDepth = memoize(
    (folder: string) => upwardsFrom(folder).filter((above) => changedFolders.has(above)).length,
  );
  return {
    // The larger the suite, the more of that time goes to opening files and to ranking them.
    bytes: Math.max(16 * mebibyte, 64 * mebibyte - 2500 * testCount),
    priority: (path) => (changed.has(path) ? Number.MAX_VALUE : likeness(path) + 0.1 * sharedDepth(folderOf(path))),
  };
}
