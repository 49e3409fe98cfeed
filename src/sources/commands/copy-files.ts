import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { isInside } from '../files/containment.js';

/** Two real paths. Every other path here is relative to both. */
export interface Folders {
  checkout: string;
  copy: string;
}

const disposable =
  /^(\.git|__pycache__|\.(pytest|mypy|ruff)_cache|\.tox|\.nox|\.cache|\.vite(-temp)?|\.pytest-optimizer)$/;

/** Copies a file or folder, less its caches and the paths to skip. Installed dependencies are linked. */
export function copyEntry(folders: Folders, path: string, skipped: ReadonlySet<string> = new Set()): void {
  const [from, to] = [join(folders.checkout, path), join(folders.copy, path)];
  const entry = lstatSync(from, { throwIfNoEntry: false });
  if (!entry || skipped.has(path) || (path !== '' && disposable.test(basename(path)))) return;
  // The temporary folder may itself lie in the project.
  if (from === dirname(folders.copy)) return;

  if (basename(path) === 'node_modules' && existsSync(from)) linkPackages(folders, path);
  else if (entry.isSymbolicLink()) copyLink(folders, path);
  else if (entry.isFile()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
  else if (path !== '' && isEnvironment(from)) link(from, to);
  else if (entry.isDirectory()) {
    mkdirSync(to, { recursive: true });
    for (const name of readdirSync(from)) copyEntry(folders, join(path, name), skipped);
  }
}

export function holdsDependencies(path: string): boolean {
  return basename(path) === 'node_modules' || isEnvironment(path);
}

/** Whether copying it would take more than `limit` bytes. Small files count as a block of the disk each. */
export function isLargerThan(path: string, limit: number): boolean {
  const waiting = [path];
  let bytes = 0;
  for (const next of waiting) {
    const entry = lstatSync(next, { throwIfNoEntry: false });
    if (!entry || disposable.test(basename(next))) continue;
    bytes += Math.max(entry.size, 4096);
    if (bytes > limit) return true;
    if (entry.isDirectory() && !holdsDependencies(next))
      for (const name of readdirSync(next)) waiting.push(join(next, name));
  }
  return false;
}

function isEnvironment(folder: string): boolean {
  return existsSync(join(folder, 'pyvenv.cfg')) || existsSync(join(folder, 'conda-meta'));
}

/** One link per package, so that those of the workspace can lead into the copy, and new caches land there too. */
function linkPackages(folders: Folders, path: string): void {
  mkdirSync(join(folders.copy, path), { recursive: true });
  for (const entry of readdirSync(join(folders.checkout, path), { withFileTypes: true })) {
    const inner = join(path, entry.name);
    if (!entry.isDirectory() || disposable.test(entry.name)) copyEntry(folders, inner);
    else if (entry.name === '.bin' || entry.name.startsWith('@')) linkPackages(folders, inner);
    else link(join(folders.checkout, inner), join(folders.copy, inner));
  }
}

function copyLink({ checkout, copy }: Folders, path: string): void {
  const [from, to] = [join(checkout, path), join(copy, path)];
  if (!existsSync(from)) {
    symlinkSync(readlinkSync(from), to);
    return;
  }
  const target = realpathSync.native(from);
  const way = relative(checkout, target);
  const isOwnSource = isInside(checkout, target) && !way.split(sep).includes('node_modules');
  link(target, to, isOwnSource ? join(copy, way) : target);
}

/** On Windows a junction needs no privilege, unlike a link to a folder. */
function link(original: string, at: string, target = original): void {
  symlinkSync(target, at, statSync(original).isDirectory() ? 'junction' : 'file');
}
