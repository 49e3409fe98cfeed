import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { messageOf, UsageError } from '../../../core/errors.js';
import { isInside, writeProjectFile } from '../../../sources/files/containment.js';

/** Writes into a folder that was named on the command line, and so may lie outside the project. */
export function writeOutput(root: string, folder: string, name: string, content: string | Buffer): void {
  const target = resolve(folder, name);
  if (isInside(root, target)) {
    writeProjectFile(root, relative(root, target), content);
    return;
  }
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
  } catch (error) {
    throw new UsageError(`${target} cannot be written: ${messageOf(error)}.`, 'Check the folder and its permissions.');
  }
}
