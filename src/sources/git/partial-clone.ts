import { chunk, memoize, uniq } from 'es-toolkit';
import type { Git } from './git.js';

/** The remote from which a clone made with `--filter` fetches what it lacks. Undefined for any other clone. */
export const promisorRemote = memoize(async (git: Git): Promise<string | undefined> => {
  const settings = await git.lookUp(['config', '--get-regexp', String.raw`^remote\..*\.promisor$`]);
  return /^remote\.(\w.*)\.promisor true$/m.exec(settings ?? '')?.[1];
});

/** In a partial clone, fetches the absent ones of these objects in one request. Git would make a request for each. */
export async function fetchAbsentObjects(git: Git, ids: readonly string[]): Promise<void> {
  const remote = await promisorRemote(git);
  if (remote === undefined) return;
  // With `--missing`, git looks for an object without fetching it.
  const listing = ['rev-list', '--objects', '--no-walk', '--missing=allow-any', '--ignore-missing', '--stdin'];
  const rows = await git.records(listing, '\n', { input: ids });
  const present = new Set(rows.map((row) => row.trimEnd()));
  const absent = uniq(ids).filter((id) => !present.has(id));
  if (absent.length === 0) return;
  const fetch = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--recurse-submodules=no', '--stdin'];
  // Told which commits are here, the server would take their files to be here too.
  await git.text(['-c', 'fetch.negotiationAlgorithm=noop', ...fetch, '--filter=blob:none', remote], { input: absent });
}

/** For fewer commits, git's own fetches cost less than the search for what is missing. */
const leastCommitsToFetch = 20;

/** The same for the files of these commits. */
export async function fetchFilesOf(git: Git, commits: readonly string[]): Promise<void> {
  if (commits.length < leastCommitsToFetch || (await promisorRemote(git)) === undefined) return;
  const listing = ['rev-list', '--objects', '--missing=print', '--quiet', '--no-walk', '--stdin'];
  const rows = await git.records(listing, '\n', { input: commits });
  const absent = rows.flatMap((row) => (row.startsWith('?') ? row.slice(1) : []));
  if (absent.length > 0) await fetchAbsentObjects(git, absent);
}

/** Fetches only what these commits changed, before and after, in the files that are `wanted`. */
export async function fetchChangedFiles(
  git: Git,
  commits: readonly string[],
  wanted: (path: string) => boolean = () => true,
): Promise<void> {
  if (commits.length < 2 || (await promisorRemote(git)) === undefined) return;
  const diff = ['diff-tree', '--stdin', '--no-commit-id', '-r', '-z', '-m', '--root', '--no-renames'];
  const fields = await git.records(diff, '\0', { input: commits });
  const blobs = chunk(fields, 2).flatMap(([summary = '', path = '']) => {
    const [oldMode = '', newMode = '', before = '', after = ''] = summary.slice(1).split(' ');
    // Only a regular file's mode starts with 100. A side that is absent, or a submodule, has no blob to fetch.
    return wanted(path) ? [oldMode.startsWith('100') ? before : [], newMode.startsWith('100') ? after : []].flat() : [];
  });
  if (blobs.length > 0) await fetchAbsentObjects(git, blobs);
}
