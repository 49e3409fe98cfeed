/* Files that a user named on the command line or in an input, and that may therefore lie outside the project. */
import { existsSync, readFileSync, statSync, type Stats } from 'node:fs';
import { resolve, relative } from 'node:path';
import { messageOf, UsageError } from '../../core/errors.js';
import { isInside, writeProjectFile } from './containment.js';
import { replaceFile } from './replace-file.js';

/** `label` is what the error calls the file. What `convert` throws counts as a failure to read it. */
export function readNamedFile<Content>(
  path: string,
  convert: (bytes: Buffer) => Content,
  { label = path, remedy = 'Check the path.' } = {},
): Content {
  try {
    return convert(readFileSync(path));
  } catch (error) {
    throw new UsageError(`${label} cannot be read: ${messageOf(error)}.`, remedy);
  }
}

/** `target` is absolute. Inside the project at `root`, no symbolic link may lead the write elsewhere. */
export function writeNamedFile(root: string, target: string, content: string | Buffer): void {
  if (isInside(root, target)) {
    writeProjectFile(root, relative(root, target), content);
    return;
  }
  try {
    replaceFile(target, content);
  } catch (error) {
    throw new UsageError(`${target} cannot be written: ${messageOf(error)}.`, 'Check the folder and its permissions.');
  }
}

/** A relative path may be meant from the current folder or from the project's. */
export function locateNamedFile(root: string, path: string): string {
  return existsSync(path) || !existsSync(resolve(root, path)) ? path : resolve(root, path);
}

/** When a file was last written, in seconds since the epoch. Undefined if there is no such file. */
export function modifiedAt(root: string, path: string): number | undefined {
  const entry = statSync(resolve(root, path), { throwIfNoEntry: false });
  return entry && entry.mtimeMs / 1000;
}

/** Undefined for a path that cannot be looked at, whatever the reason. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
