import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { memoize } from 'es-toolkit';
import { compareText, lookUpAll } from '../../core/collections.js';
import { codeOf, messageOf, UsageError } from '../../core/errors.js';
import type { Checkout, Repository } from '../git/checkout.js';
import { readBlobs } from '../git/objects.js';
import { listFilteredFiles, listSparseFiles, listWorkTree, type IndexedFile } from '../git/work-tree-index.js';
import { GitHistory } from '../history/git-history.js';
import { withinProject } from '../history/project-paths.js';
import { isInside } from './containment.js';
import { decodeFileNames, escapedNameBytes } from './file-names.js';
import { commitTree, type FileTree, type TreeFile } from './file-tree.js';
import { followLinks, type LinkedFile } from './symbolic-links.js';

/** The files on disk in the project's folder. A bare repository has none, and its head commit stands in for them. */
export function workTree(root: string, repository?: Repository & Partial<Checkout>): FileTree {
  if (repository?.bare && repository.head !== undefined)
    return commitTree(() => Promise.resolve(new GitHistory(repository)), repository.head);
  if (repository && !repository.bare) return checkedOutTree(root, repository);
  return {
    list: memoize(() => Promise.resolve().then(() => sortedByPath(repository ? [] : walk(root, '')))),
    read: (paths) => Promise.resolve().then(() => contentsOf(readFromDisk(root, root, paths))),
  };
}

function checkedOutTree(root: string, { git, prefix }: Repository): FileTree {
  const filteredFiles = memoize(() => listFilteredFiles(git));
  let listedAt = Infinity;
  const listUnder = memoize(async (folder: string) => {
    listedAt = Math.min(listedAt, Date.now());
    const [files, filtered] = await Promise.all([listWorkTree(git, folder), filteredFiles()]);
    return files.map((file) => (filtered.has(file.path) ? { ...file, mayDiffer: true } : file));
  });
  const sparseFiles = memoize(() => listSparseFiles(git));
  /** Where git could not make links, as on Windows, each is a file with the target's name. */
  const linkTargets = new Map<string, string>();

  async function listLinked(): Promise<LinkedFile[]> {
    if (!(await listUnder(prefix)).some(({ isLink }) => isLink)) return [];
    const all = await listUnder('');
    const links = all.filter(({ isLink }) => isLink);
    const stored = await readBlobs(
      git,
      links.flatMap(({ blob }) => blob ?? []),
    );
    const textOf = ({ path, blob = '' }: IndexedFile): string =>
      stored.get(blob)?.toString() ?? readLink(join(git.directory, path));
    const files = all.filter(({ isLink }) => !isLink);
    const linked = followLinks(prefix, files, new Map(links.map((link) => [link.path, textOf(link)])));
    for (const { path, target } of linked) if (target !== undefined) linkTargets.set(path, target);
    const filtered = await filteredFiles();
    return linked.map((file) =>
      filtered.has(posix.join(prefix, file.target ?? file.path)) ? { ...file, mayDiffer: true } : file,
    );
  }

  async function readSparse(paths: readonly string[]): Promise<[string, Buffer][]> {
    if (paths.length === 0) return [];
    const sparse = await sparseFiles();
    const wanted = paths.flatMap((path) => {
      const blob = sparse.get(posix.join(prefix, path));
      return blob === undefined ? [] : { path, blob };
    });
    const contents = await readBlobs(
      git,
      wanted.map(({ blob }) => blob),
    );
    return wanted.map(({ path, blob }) => {
      const content = contents.get(blob);
      if (content) return [path, content];
      throw new UsageError(
        `${path} is outside the sparse checkout, and git could not fetch it.`,
        'Run `git sparse-checkout disable`, or check out without `sparse-checkout`.',
      );
    });
  }

  const list = memoize(async () => {
    const files = (await listUnder(prefix)).filter(({ isLink }) => !isLink);
    return sortedByPath(withinProject(prefix, files));
  });
  const linkedFiles = memoize(listLinked);

  /** An editor or a test command may write to a file after it was listed. Its text must not be cached as the old blob's. */
  async function markEdited(edited: ReadonlySet<string>): Promise<void> {
    const files: (TreeFile & Partial<LinkedFile>)[] = [...(await list()), ...(await linkedFiles())];
    for (const file of files) if (edited.has(file.target ?? file.path)) file.mayDiffer = true;
  }

  return {
    list,
    listLinked: linkedFiles,
    async read(paths) {
      const targetOf = (path: string): string => linkTargets.get(path) ?? path;
      const targets = paths.map(targetOf);
      const onDisk = readFromDisk(root, git.directory, targets);
      const edited = [...onDisk].flatMap(([path, { changedAt }]) => (changedAt >= listedAt ? path : []));
      if (edited.length > 0) await markEdited(new Set(edited));
      const found = contentsOf(onDisk);
      for (const [path, content] of await readSparse(targets.filter((path) => !found.has(path))))
        found.set(path, content);
      return lookUpAll(paths, (path) => found.get(targetOf(path)));
    },
  };
}

function sortedByPath(files: TreeFile[]): TreeFile[] {
  return files.sort((a, b) => compareText(a.path, b.path));
}

function walk(root: string, folder: string): TreeFile[] {
  const place = join(root, folder);
  const onDisk = lstatSync(place, { throwIfNoEntry: false }) ? place : (escapedNameBytes(place) ?? place);
  return readdirSync(onDisk, { withFileTypes: true, encoding: 'buffer' }).flatMap((entry) => {
    const name = decodeFileNames(entry.name);
    if (entry.isDirectory()) return ['.git', 'node_modules'].includes(name) ? [] : walk(root, `${folder}${name}/`);
    return entry.isFile() ? { path: folder + name } : [];
  });
}

/** Empty for a link that has been replaced by a file. */
function readLink(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : '';
}

interface FileOnDisk {
  content: Buffer;
  /** In milliseconds since the epoch. */
  changedAt: number;
}

function contentsOf(files: ReadonlyMap<string, FileOnDisk>): Map<string, Buffer> {
  return new Map(Array.from(files, ([path, { content }]) => [path, content]));
}

/** Synchronous reads are several times faster than the thread pool for many small files. */
function readFromDisk(root: string, boundary: string, paths: readonly string[]): Map<string, FileOnDisk> {
  const realBoundary = memoize(() => realpathSync.native(boundary));
  const leadsInside = memoize((path: string | Buffer) => isInside(realBoundary(), realpathSync.native(path)));
  const contents = new Map<string, FileOnDisk>();
  for (const path of paths) {
    const place = join(root, path);
    const bytes = escapedNameBytes(place);
    const content =
      readContained(place, dirname(place), leadsInside) ?? (bytes && readContained(bytes, bytes, leadsInside));
    if (content) contents.set(path, content);
  }
  return contents;
}

/** For a regular file it is enough to check `folder`, which many files share. */
function readContained(
  path: string | Buffer,
  folder: string | Buffer,
  leadsInside: (path: string | Buffer) => boolean,
): FileOnDisk | undefined {
  try {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (!entry || !leadsInside(entry.isSymbolicLink() ? path : folder)) return undefined;
    const stats = entry.isSymbolicLink() ? statSync(path) : entry;
    return stats.isFile() ? { content: readFileSync(path), changedAt: stats.ctimeMs } : undefined;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'].includes(codeOf(error) ?? ''))
      return undefined;
    throw new UsageError(`${path.toString()} cannot be read: ${messageOf(error)}.`, 'Check its size and permissions.');
  }
}
