import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { messageOf, UsageError } from '../../core/errors.js';
import { forwardSlashes } from './paths.js';
import { replaceFile } from './replace-file.js';

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Whether a path or glob, relative to the project at `prefix`, could match something outside the repository. */
export function leavesRepository(prefix: string, pattern: string): boolean {
  const path = forwardSlashes(pattern);
  // `**` may match no folder at all, and an alternative in braces may be any path.
  const hidesWayOut = /[{(,|](?:\.\.|\/)|\*\*.*\.\.\//.test(path);
  return hidesWayOut || /^(?:\/|~|[a-z]:)/i.test(path) || posix.join(prefix, path).split('/')[0] === '..';
}

/** A path that a user typed, as reports spell it: relative to `root`, with forward slashes. It must stay inside. */
export function projectPath(root: string, typed: string): string {
  const way = isAbsolute(typed) ? relative(root, typed) : typed;
  const path = posix.normalize(forwardSlashes(way));
  if (path.split('/')[0] === '..' || isAbsolute(path) || /(^|\/)\.git(\/|$)/i.test(path)) {
    throw new UsageError(
      `${typed} is outside the project's files.`,
      'Give a path inside the project, relative to its root.',
    );
  }
  return path;
}

/** Writes a file in the project, making its folders. No symbolic link may lead the write elsewhere. */
export function writeProjectFile(root: string, path: string, content: string | Buffer): void {
  const target = resolve(root, projectPath(root, path));
  let existing = target;
  while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
  if (!existsSync(existing) || !isInside(realpathSync.native(root), realpathSync.native(existing))) {
    throw new UsageError(
      `${path} leads out of the project through a symbolic link.`,
      'Remove the link, or choose another path.',
    );
  }
  try {
    replaceFile(target, content);
  } catch (error) {
    throw new UsageError(`${path} cannot be written: ${messageOf(error)}.`, 'Check the path and its permissions.');
  }
}
