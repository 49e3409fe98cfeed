import { memoize, uniqBy } from 'es-toolkit';
import { compareText, lookUpAll } from '../../core/collections.js';
import { enumerateAsCode } from '../../core/wording.js';
import type { FileChange, History } from '../history/history.js';
import type { LinkedFile } from './symbolic-links.js';
import { decodeText } from './text.js';

export interface TreeFile {
  /** Relative to the project's root, with forward slashes. */
  path: string;
  /** Git's id for the content. Absent for a file with uncommitted changes. */
  blob?: string;
  /** Its text need not be the blob's: git filters it on checkout, or it was written after it was listed. */
  mayDiffer?: boolean;
}

/** The project's files at one moment: in the work tree, or at a commit. */
export interface FileTree {
  /** Sorted by path. Files that git ignores are not listed, nor are symbolic links. */
  list(): Promise<TreeFile[]>;
  /** The files that the repository's symbolic links lead to. Use {@link selectFiles}, which gives no file twice. */
  listLinked?(): Promise<LinkedFile[]>;
  /** A path that is missing, or that leads out of the repository, is absent from the result. */
  read(paths: readonly string[]): Promise<Map<string, Buffer>>;
}

/** Stands for what reading the file gives. Undefined where no blob does. */
export function contentId({ blob, mayDiffer }: TreeFile): string | undefined {
  return mayDiffer ? undefined : blob;
}

export async function listPaths(tree: FileTree): Promise<string[]> {
  return (await tree.list()).map(({ path }) => path);
}

/** The files whose path matches, sorted. One that matches only through a symbolic link is given under that path. */
export async function selectFiles(tree: FileTree, matches: (path: string) => boolean): Promise<TreeFile[]> {
  const files = (await tree.list()).filter(({ path }) => matches(path));
  const linked = ((await tree.listLinked?.()) ?? []).filter(
    ({ path, target }) => target !== undefined && matches(path),
  );
  if (linked.length === 0) return files;
  const selected = new Set(files.map(({ path }) => path));
  const byPath = (a: TreeFile, b: TreeFile): number => compareText(a.path, b.path);
  const others = linked.filter(({ target }) => !selected.has(target ?? '')).sort(byPath);
  return [...files, ...uniqBy(others, ({ target }) => target)].sort(byPath);
}

/** A note on the symbolic links that `matches` would select, had they not led out of the repository. */
export async function noteOnUnfollowedLinks(tree: FileTree, matches: (path: string) => boolean): Promise<string[]> {
  const paths = ((await tree.listLinked?.()) ?? []).flatMap(({ path, target }) =>
    target === undefined && matches(path) ? path : [],
  );
  const note = `Symbolic links that lead out of the repository are not followed, so nothing was read from ${enumerateAsCode(paths, 5)}.`;
  return paths.length > 0 ? [note] : [];
}

export async function readBytes(tree: FileTree, path: string): Promise<Buffer | undefined> {
  return (await tree.read([path])).get(path);
}

export async function readTexts(tree: FileTree, paths: readonly string[]): Promise<Map<string, string>> {
  return new Map([...(await tree.read(paths))].map(([path, bytes]) => [path, decodeText(bytes)]));
}

export async function readText(tree: FileTree, path: string): Promise<string | undefined> {
  return (await readTexts(tree, [path])).get(path);
}

/** Each changed file with its two texts. A side is undefined where the file does not exist, or cannot be read. */
export async function readBothSides<File extends FileChange>(
  base: FileTree,
  head: FileTree,
  changes: readonly File[],
): Promise<(File & { before: string | undefined; after: string | undefined })[]> {
  if (changes.length === 0) return [];
  const oldPaths = changes
    .filter(({ status }) => status !== 'added')
    .map(({ path, previousPath = path }) => previousPath);
  const newPaths = changes.filter(({ status }) => status !== 'removed').map(({ path }) => path);
  const [before, after] = await Promise.all([readTexts(base, oldPaths), readTexts(head, newPaths)]);
  return changes.map((file) => ({
    ...file,
    before: before.get(file.previousPath ?? file.path),
    after: after.get(file.path),
  }));
}

/** A commit's files, read as data: nothing is checked out. */
export function commitTree(openHistory: () => Promise<History>, commit: string): FileTree {
  const list = memoize(async () => (await openHistory()).listFiles(commit));
  const blobsByPath = memoize(async () => new Map((await list()).map(({ path, blob }) => [path, blob])));
  const listLinked = memoize(async () => (await openHistory()).listLinkedFiles(commit));
  const linkedBlobs = memoize(async () => new Map((await listLinked()).map(({ path, blob }) => [path, blob])));
  return {
    list,
    listLinked,
    async read(paths) {
      const own = await blobsByPath();
      const linked = paths.every((path) => own.has(path)) ? undefined : await linkedBlobs();
      const blobOf = (path: string): string | undefined => own.get(path) ?? linked?.get(path);
      const contents = await (await openHistory()).readBlobs(paths.flatMap((path) => blobOf(path) ?? []));
      return lookUpAll(paths, (path) => contents.get(blobOf(path) ?? ''));
    },
  };
}
