import type { TreeFile } from '../files/file-tree.js';
import type { Repository } from '../git/checkout.js';
import type { Commit, FileChange, History } from './history.js';
import { repositoryPath } from './project-paths.js';

/** Stands for the content of a file that git has not stored yet. */
export const unstoredBlob = 'unstored';

export interface FileRevision {
  path: string;
  /** Undefined before the file was added. */
  before: string | undefined;
  /** Undefined once it was removed. */
  after: string | undefined;
}

export interface Revision {
  sha: string;
  /** Seconds since the epoch. `readRevisions` leaves an impossible date as it is, so that its result can be cached. */
  committedAt: number;
  files: FileRevision[];
}

/**
 * The blobs that each commit exchanged under these files and folders, from one pass that opens none of them. Newest
 * first, each commit before its parents, without merges.
 */
export async function readRevisions(
  { git, prefix }: Repository,
  heads: string | readonly string[],
  places: readonly string[],
  logOptions: readonly string[] = [],
): Promise<Revision[]> {
  const blobOf = (id: string | undefined): string | undefined => (/^0*$/.test(id ?? '') ? undefined : id);
  const revisions: Revision[] = [];
  let pending: string[] | undefined;
  await git.eachRecord(
    [
      'log',
      '--stdin',
      '-z',
      '--raw',
      '--no-renames',
      '--no-abbrev',
      '--no-merges',
      '--date-order',
      '--format=%H %ct',
      ...logOptions,
    ],
    '\0',
    (record) => {
      if (pending) {
        const path = record.slice(prefix.length);
        if (record.startsWith(prefix))
          revisions.at(-1)?.files.push({ path, before: blobOf(pending[2]), after: blobOf(pending[3]) });
        pending = undefined;
        return;
      }
      const fields = record.trimStart().split(' ');
      const [first = '', time] = fields;
      if (first.startsWith(':')) pending = fields;
      else if (first !== '') revisions.push({ sha: first, committedAt: Number(time), files: [] });
    },
    { input: selectionOf([heads].flat(), prefix, places) },
  );
  return revisions;
}

/** The same, where the revisions of another head are `known`. Listing commits is far quicker than comparing their trees. */
export async function updateRevisions(
  repository: Repository,
  head: string,
  places: readonly string[],
  known: readonly Revision[],
): Promise<Revision[]> {
  const input = selectionOf([head], repository.prefix, places);
  const order = await repository.git.records(['rev-list', '--no-merges', '--date-order', '--stdin'], '\n', { input });
  const bySha = new Map(known.map((revision) => [revision.sha, revision]));
  const unknown = order.filter((sha) => !bySha.has(sha));
  const added = unknown.length > 0 ? await readRevisions(repository, unknown, places, ['--no-walk']) : [];
  for (const revision of added) bySha.set(revision.sha, revision);
  return order.flatMap((sha) => bySha.get(sha) ?? []);
}

/** Whether `head` is `older` followed by at most so many commits, none of them a merge. */
export async function followsInLine({ git }: Repository, head: string, older: string, most: number): Promise<boolean> {
  const rows = await git.records(['rev-list', '--first-parent', '--parents', `--max-count=${most}`, head], '\n');
  const end = rows
    .map((row) => row.split(' ').slice(1))
    .find((parents) => parents.length !== 1 || parents[0] === older);
  return end?.length === 1;
}

function selectionOf(commits: readonly string[], prefix: string, places: readonly string[]): string[] {
  const lines = [...commits, '--', ...places.map((place) => repositoryPath(prefix, place) || '.')];
  return lines.filter((line) => !line.includes('\n'));
}

/** The same for a few commits of any {@link History}, by comparing each one's files with its parent's. */
export async function revisionsFromTrees(history: History, commits: readonly Commit[]): Promise<Revision[]> {
  const trees = new Map<string | undefined, TreeFile[]>([[undefined, []]]);
  for (const sha of commits.flatMap((commit) => [commit.sha, ...commit.parents])) {
    if (!trees.has(sha)) trees.set(sha, await history.listFiles(sha));
  }
  return commits.map(({ sha, parents, committedAt }) => ({
    sha,
    committedAt,
    files: compareTrees(trees.get(parents[0]) ?? [], trees.get(sha) ?? []),
  }));
}

export function compareTrees(older: readonly TreeFile[], newer: readonly TreeFile[]): FileRevision[] {
  const before = new Map(older.map(({ path, blob }) => [path, blob]));
  const changed = newer.flatMap(({ path, blob = unstoredBlob }) => {
    const earlier = before.get(path);
    before.delete(path);
    return earlier === blob ? [] : { path, before: earlier, after: blob };
  });
  return [...changed, ...[...before].map(([path, blob]) => ({ path, before: blob, after: undefined }))];
}

export function statusOfRevision({ before, after }: FileRevision): FileChange['status'] {
  return before === undefined ? 'added' : after === undefined ? 'removed' : 'modified';
}
