import { memoize } from 'es-toolkit';
import type { History } from '../history/history.js';
import { decodeText } from './text.js';

export interface TreeFile {
  /** Relative to the project's root, with forward slashes. */
  path: string;
  /** Git's id for the content, which makes a good cache key. Absent for a file with uncommitted changes. */
  blob?: string;
}

/** The project's files at one moment: in the work tree, or at a commit. */
export interface FileTree {
  /** Sorted by path. Files that git ignores are not listed. */
  list(): Promise<TreeFile[]>;
  /** A path that is missing, or that leads out of the repository, is absent from the result. */
  read(paths: readonly string[]): Promise<Map<string, Buffer>>;
}

export async function readTexts(tree: FileTree, paths: readonly string[]): Promise<Map<string, string>> {
  return new Map([...(await tree.read(paths))].map(([path, bytes]) => [path, decodeText(bytes)]));
}

export async function readText(tree: FileTree, path: string): Promise<string | undefined> {
  return (await readTexts(tree, [path])).get(path);
}

/** A commit's files, read as data: nothing is checked out. */
export function commitTree(openHistory: () => Promise<History>, commit: string): FileTree {
  const list = memoize(async () => (await openHistory()).listFiles(commit));
  const blobsByPath = memoize(async () => new Map((await list()).map(({ path, blob }) => [path, blob])));
  return {
    list,
    async read(paths) {
      const blobs = await blobsByPath();
      const contents = await (await openHistory()).readBlobs(paths.flatMap((path) => blobs.get(path) ?? []));
      return new Map(
        paths.flatMap((path) => {
          const content = contents.get(blobs.get(path) ?? '');
          return content ? [[path, content]] : [];
        }),
      );
    },
  };
}
