import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isSourceFile } from '../../../project/roles.js';
import type { Context } from '../../../project/context.js';

/** Returns a function that names a file that has been edited or removed since. */
export async function watchWorkTree({ root, workTree }: Context): Promise<() => string | undefined> {
  const stampOf = (path: string): number | undefined => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs;
  // A log that the measurement's own output is sent to may change freely.
  const stamps = (await workTree.list())
    .filter(({ path, blob }) => blob !== undefined || isSourceFile(path))
    .map(({ path }) => ({ path, stamp: stampOf(path) }));
  return () => stamps.find(({ path, stamp }) => stampOf(path) !== stamp)?.path;
}
