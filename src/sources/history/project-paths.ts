import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import type { FileChange } from './history.js';

/** A project's path as the repository spells it. The root itself is the empty string. */
export function repositoryPath(prefix: string, path: string): string {
  return posix.join('/', prefix, path).replace(/^\/|\/$/g, '');
}

/** The entries that lie in the project, with paths relative to it. */
export function withinProject<Entry extends { path: string }>(prefix: string, entries: Entry[]): Entry[] {
  if (prefix === '') return entries;
  return entries.flatMap((entry) =>
    entry.path.startsWith(prefix) ? { ...entry, path: entry.path.slice(prefix.length) } : [],
  );
}

/** To the project, a file that moves in is added, and one that moves out is removed. */
export function changesWithinProject(prefix: string, changes: FileChange[]): FileChange[] {
  if (prefix === '') return changes;
  return withinProject(
    prefix,
    changes.map(({ previousPath, ...change }): FileChange => {
      if (previousPath === undefined) return change;
      if (!previousPath.startsWith(prefix)) return { ...change, status: 'added' };
      if (!change.path.startsWith(prefix)) return { ...change, path: previousPath, status: 'removed' };
      return { ...change, previousPath: previousPath.slice(prefix.length) };
    }),
  );
}

/** Each changed path once, with the path that a renamed file had before. */
export function pathsTouchedBy(changes: readonly FileChange[]): string[] {
  return uniq(changes.flatMap(({ path, previousPath = path }) => [path, previousPath]));
}
