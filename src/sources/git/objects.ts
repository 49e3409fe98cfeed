import { memoize, uniq } from 'es-toolkit';
import { linkMode, type StoredTree } from '../files/symbolic-links.js';
import type { Git } from './git.js';
import { fetchAbsentObjects } from './partial-clone.js';

/** For fewer blobs, git's own fetches cost less than the search for what is absent. */
const fewestToPrefetch = 4;

/** Reads blobs by SHA or by `commit:path`, in one process. Names that give no blob are absent from the result. */
export async function readBlobs(git: Git, names: readonly string[]): Promise<Map<string, Buffer>> {
  const wanted = uniq(names).filter((name) => !name.includes('\n'));
  const blobs = new Map<string, Buffer>();
  if (wanted.length === 0) return blobs;
  const ids = wanted.filter((name) => !name.includes(':'));
  if (ids.length >= fewestToPrefetch) await fetchAbsentObjects(git, ids);

  const output = await git.bytes(['cat-file', '--batch', '--buffer'], { input: wanted });
  let position = 0;
  for (const name of wanted) {
    const start = output.indexOf('\n', position) + 1;
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(output.toString('utf8', position, start)) ?? [];
    position = size === undefined ? start : start + Number(size) + 1;
    if (type === 'blob') blobs.set(name, output.subarray(start, position - 1));
  }
  return blobs;
}

/** Enough for the base and the head of a change, which every audit lists. */
const mostTreesKept = 4;
const treesOf = memoize<(git: Git) => Map<string, StoredTree>>(() => new Map());

/** The files and links under a folder of a commit. Callers share the result, and must not change it. */
export async function listTree(git: Git, commit: string, folder: string): Promise<StoredTree> {
  const [trees, key] = [treesOf(git), `${commit}:${folder}`];
  const known = trees.get(key);
  if (known) return known;
  const tree: StoredTree = { files: [], links: [] };
  await git.eachRecord(['ls-tree', '-r', '-z', commit, '--', folder || '.'], '\0', (row) => {
    const [, mode, blob, path] = /^(\d+) blob (\w+)\t(.+)$/s.exec(row) ?? [];
    if (blob !== undefined && path !== undefined) (mode === linkMode ? tree.links : tree.files).push({ path, blob });
  });
  // Any other name may come to mean another commit.
  if (/^[\da-f]{40,}$/.test(commit)) trees.set(key, tree);
  for (const old of [...trees.keys()].slice(0, -mostTreesKept)) trees.delete(old);
  return tree;
}

export function resolveCommit(git: Git, revision: string): Promise<string | undefined> {
  return git.lookUp(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
}
