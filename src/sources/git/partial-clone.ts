import { compact, difference, limitAsync, memoize, uniq, uniqBy } from 'es-toolkit';
import type { Git } from './git.js';

const filterSettings = memoize(
  async (git: Git): Promise<string> =>
    (await git.lookUp(['config', '--get-regexp', String.raw`^remote\..*\.(promisor|partialclonefilter)$`])) ?? '',
);

/** The remote from which a clone made with `--filter` fetches what it lacks. Undefined for any other clone. */
export async function promisorRemote(git: Git): Promise<string | undefined> {
  return /^remote\.(\w.*)\.promisor true$/m.exec(await filterSettings(git))?.[1];
}

/** In a partial clone, fetches the absent ones of these objects in one request. Git would make a request for each. */
export async function fetchAbsentObjects(git: Git, ids: readonly string[]): Promise<void> {
  const remote = ids.length > 0 ? await promisorRemote(git) : undefined;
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

/** Calls take turns, so that audits that run side by side do not each fetch the same objects. */
const fetchMissing = limitAsync(async (git: Git, revisions: readonly string[], options: string[]): Promise<void> => {
  const listing = ['rev-list', '--objects', '--missing=print', '--quiet', '--stdin', ...options];
  const rows = await git.records(listing, '\n', { input: revisions });
  const absent = rows.flatMap((row) => (row.startsWith('?') ? row.slice(1) : []));
  await fetchAbsentObjects(git, absent);
}, 1);

/** In a clone made with `--filter=tree:0`, fetches the trees of all the commits that `git log` would list. */
export async function fetchTrees(git: Git, revisions: readonly string[], logOptions: string[] = []): Promise<void> {
  if (/ (?:combine:.*)?tree:/.test(await filterSettings(git)))
    await fetchMissing(git, revisions, ['--filter=blob:none', ...logOptions]);
}

function fetchTreesToCompare(git: Git, commits: readonly string[]): Promise<void> {
  const withParents = commits.flatMap((sha) => [sha, `${sha}^@`]);
  return fetchTrees(git, withParents, ['--no-walk']);
}

/** For fewer commits, git's own fetches cost less than the search for what is missing. */
const leastCommitsToFetch = 20;

/** Fetches every file of these commits. */
export async function fetchFilesOf(git: Git, commits: readonly string[]): Promise<void> {
  if (commits.length < leastCommitsToFetch || (await promisorRemote(git)) === undefined) return;
  await fetchTreesToCompare(git, commits);
  await fetchMissing(git, commits, ['--no-walk']);
}

/** Fetches only what these commits changed, before and after, in the files that are `wanted`. */
export async function fetchChangedFiles(
  git: Git,
  commits: readonly string[],
  wanted: (path: string) => boolean = () => true,
): Promise<void> {
  const files = (await diffsToFetch(git, commits)).flatMap(({ files }) => files).filter(({ path }) => wanted(path));
  await fetchAbsentObjects(git, compact(files.flatMap(({ before, after }) => [before, after])));
}

/** Fetches the files that git compares to tell whether these commits renamed and edited one. */
export async function fetchRenameCandidates(git: Git, commits: readonly string[]): Promise<void> {
  const againstFirstParents = uniqBy(await diffsToFetch(git, commits), ({ commit }) => commit);
  const blobs = againstFirstParents.flatMap(({ files }) => {
    const removed = compact(files.map(({ before, after }) => !after && before));
    const added = compact(files.map(({ before, after }) => !before && after));
    // A file that was moved as it is needs no comparing.
    const [sources, targets] = [difference(removed, added), difference(added, removed)];
    return sources.length > 0 && targets.length > 0 ? [...sources, ...targets] : [];
  });
  await fetchAbsentObjects(git, blobs);
}

interface ChangedBlobs {
  commit: string;
  files: { path: string; before: string | undefined; after: string | undefined }[];
}

/** The blobs that each commit exchanged, against each parent. Empty where git has them all, or needs one request. */
async function diffsToFetch(git: Git, commits: readonly string[]): Promise<ChangedBlobs[]> {
  if (commits.length < 2 || (await promisorRemote(git)) === undefined) return [];
  await fetchTreesToCompare(git, commits);
  const command = ['diff-tree', '--stdin', '-r', '-z', '-m', '--root', '--no-renames'];
  const fields = await git.records(command, '\0', { input: commits });
  // Only a regular file's mode starts with 100. A side that is absent, or a submodule, has no blob to fetch.
  const blobOf = (mode = '', id?: string): string | undefined => (mode.startsWith('100') ? id : undefined);
  const diffs: ChangedBlobs[] = [];
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] ?? '';
    if (!field.startsWith(':')) {
      diffs.push({ commit: field, files: [] });
      continue;
    }
    const [oldMode, newMode, before, after] = field.slice(1).split(' ');
    const path = fields[++index] ?? '';
    diffs.at(-1)?.files.push({ path, before: blobOf(oldMode, before), after: blobOf(newMode, after) });
  }
  return diffs;
}
