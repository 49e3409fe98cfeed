import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { lookUpAll } from '../core/collections.js';
import { pathsUnder } from './snapshots.js';
import type { StateSnapshot } from './state-store.js';

export const stateBranch = 'hindsight/state';

export interface BranchFile {
  /** From the root of the branch. */
  path: string;
  blob: string;
}

const readme = {
  path: 'README.md',
  text: `# Hindsight's state

Hindsight keeps test results and regression records on this branch, and replaces its history from time to time.
Do not merge it. If you delete it, Hindsight starts to learn anew.
`,
};

/** Vercel deploys every branch whatever its commits say, unless the branch itself says not to. */
const noDeployment = { path: 'vercel.json', text: '{ "git": { "deploymentEnabled": false } }\n' };

/** The files at the branch's root, which belong to no project. */
export const fixedFiles = [readme, noDeployment];

/** The API gives many text files in one request, but binary files only one by one. Git compresses the overhead away. */
const encodedSuffix = '.base64';

/** Where the project at `prefix` in the repository has its files on the branch. */
export function folderOnBranch(prefix: string): string {
  return prefix === '' ? 'root/' : `projects/${encodeURIComponent(prefix.replace(/\/$/, ''))}/`;
}

export function isOwnPath(path: string): boolean {
  return fixedFiles.some((file) => file.path === path) || /^(root|projects)\//.test(path);
}

/** A stored file as it is on the branch, where every file is text. */
export function onBranch(folder: string, path: string, content: Buffer): { path: string; text: string } {
  const isText = isUtf8(content) && !content.includes(0) && !path.endsWith(encodedSuffix);
  return isText
    ? { path: folder + path, text: content.toString() }
    : { path: folder + path + encodedSuffix, text: content.toString('base64') };
}

/** Git's id for a file with this text. */
export function blobOf(text: string): string {
  return createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0`)
    .update(text)
    .digest('hex');
}

/** One project's files, by the paths that audits know them by. */
export function projectFiles(folder: string, files: readonly BranchFile[]): Map<string, BranchFile> {
  const storedPath = ({ path }: BranchFile): string =>
    path.slice(folder.length, path.endsWith(encodedSuffix) ? -encodedSuffix.length : undefined);
  return new Map(files.filter(({ path }) => path.startsWith(folder)).map((file) => [storedPath(file), file]));
}

export function branchSnapshot(
  files: ReadonlyMap<string, BranchFile>,
  readBlobs: (blobs: string[]) => Promise<ReadonlyMap<string, Buffer>>,
): StateSnapshot {
  return {
    list: (folder) => Promise.resolve(pathsUnder(folder, files.keys())),
    async read(paths) {
      const blobs = await readBlobs(paths.flatMap((path) => files.get(path)?.blob ?? []));
      return lookUpAll(paths, (path) => {
        const file = files.get(path);
        const blob = file && blobs.get(file.blob);
        return blob && file.path.endsWith(encodedSuffix) ? Buffer.from(blob.toString(), 'base64') : blob;
      });
    },
  };
}
