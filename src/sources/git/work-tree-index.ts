import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { escapedNameBytes } from '../files/file-names.js';
import { linkMode } from '../files/symbolic-links.js';
import type { Git } from './git.js';

/** A file of the work tree, as git's index knows it. */
export interface IndexedFile {
  /** From the repository's root. */
  path: string;
  /** Absent where the file is untracked, or differs from the index. */
  blob?: string;
  isLink?: boolean;
}

const rowPattern = /^(.) (?:(\d+) (\w+) \d\t)?(.+)$/s;

/** The files under `prefix` that git does not ignore. Those that a sparse checkout leaves off the disk are included. */
export async function listWorkTree(git: Git, prefix: string): Promise<IndexedFile[]> {
  const listing = ['-z', '-v', '--stage', '--cached', '--modified', '--deleted', '--others', '--exclude-standard'];
  const files = new Map<string, IndexedFile>();
  const deleted: string[] = [];
  const unwatched: IndexedFile[] = [];
  for (const row of await git.records(['ls-files', ...listing, '--', prefix || '.'], '\0')) {
    const [, state = '', mode = '100', blob, path = ''] = rowPattern.exec(row) ?? [];
    if (state === 'R' || state === 'r') deleted.push(path);
    if (path.endsWith('/') || !(mode.startsWith('100') || mode === linkMode)) continue;
    // A changed file is listed a second time, and then the index's blob is no longer its content.
    const file: IndexedFile = 'HhSs'.includes(state) ? { path, blob } : { path };
    if (mode === linkMode) file.isLink = true;
    else if ('hSs'.includes(state)) unwatched.push(file);
    files.set(path, file);
  }
  for (const path of deleted) files.delete(path);
  await dropOutdatedBlobs(git, unwatched);
  return [...files.values()];
}

/** Git does not look at a file that is marked `--assume-unchanged` or `--skip-worktree`, so it may have any content. */
async function dropOutdatedBlobs(git: Git, files: readonly IndexedFile[]): Promise<void> {
  const isOnDisk = (path: string): boolean => existsSync(join(git.directory, path));
  const hashed: IndexedFile[] = [];
  for (const file of files) {
    const fitsOneLine = !/^"|[\r\n]/.test(file.path);
    if (fitsOneLine && isOnDisk(file.path)) hashed.push(file);
    else if (isOnDisk(file.path) || isOnDiskEscaped(git, file.path)) delete file.blob;
  }
  if (hashed.length === 0) return;
  const input = hashed.map(({ path }) => path);
  const blobs = await git.records(['hash-object', '--stdin-paths'], '\n', { input });
  for (const [index, file] of hashed.entries()) if (file.blob !== blobs[index]) delete file.blob;
}

function isOnDiskEscaped(git: Git, path: string): boolean {
  const bytes = escapedNameBytes(join(git.directory, path));
  return bytes !== undefined && existsSync(bytes);
}

/** The tracked files, in the whole repository, that git changes by more than their line ends when it checks them out. */
export async function listFilteredFiles(git: Git): Promise<Set<string>> {
  const unfiltered = ':(exclude,attr:!filter !ident !working-tree-encoding)';
  return new Set(await git.records(['--no-literal-pathspecs', 'ls-files', '-z', '--', unfiltered], '\0'));
}

/** The blob of each regular file that a sparse checkout may have left off the disk, in the whole repository. */
export async function listSparseFiles(git: Git): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  await git.eachRecord(['ls-files', '-z', '-t', '--stage'], '\0', (row) => {
    if (!row.startsWith('S 100')) return;
    const [, , , blob = '', path = ''] = rowPattern.exec(row) ?? [];
    blobs.set(path, blob);
  });
  return blobs;
}
