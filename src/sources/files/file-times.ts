import { statSync } from 'node:fs';
import { resolve } from 'node:path';

/** When a file was last written, in seconds since the epoch. Undefined if there is no such file. */
export function modifiedAt(root: string, path: string): number | undefined {
  const entry = statSync(resolve(root, path), { throwIfNoEntry: false });
  return entry && entry.mtimeMs / 1000;
}
