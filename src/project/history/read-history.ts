/* What happened to some files: from the cheapest source that can tell what is asked. */
import { uniq } from 'es-toolkit';
import { HistoryUnavailable } from '../../core/errors.js';
import { fingerprint } from '../../core/plain-data.js';
import type { TreeFile } from '../../sources/files/file-tree.js';
import { findCheckout } from '../../sources/git/checkout.js';
import { GitFailure } from '../../sources/git/git.js';
import { fetchTrees } from '../../sources/git/partial-clone.js';
import { isPlausibleDate } from '../../sources/history/commit-dates.js';
import { newestFirst } from '../../sources/history/commits.js';
import { GitHistory } from '../../sources/history/git-history.js';
import type { Commit, FileChange, FileVersion, History } from '../../sources/history/history.js';
import {
  followsInLine,
  readRevisions,
  revisionsFromTrees,
  updateRevisions,
  type Revision,
} from '../../sources/history/revisions.js';
import type { Context } from '../context.js';
import { FileHistory, followRenames } from './file-history.js';

export interface FolderHistory {
  history: Pick<History, 'readBlobs'>;
  /** Newest first. */
  revisions: Revision[];
  /** The files of the head commit. */
  committed: readonly TreeFile[];
}

interface CachedFolderHistory extends Omit<FolderHistory, 'history'> {
  scope: string;
  head: string;
}

/** Each commit costs the API up to two requests. */
const mostCommitsFromApi = 40;
/** Reading these again is quicker than walking and storing the whole history. */
const mostCommitsUnstored = 30;
const recent = { commitsSearched: 2000, commitsRead: 300 };

/** The history of the top-level folders that hold these files. Throws HistoryUnavailable or GitFailure. */
export async function readFolderHistory(context: Context, paths: readonly string[]): Promise<FolderHistory> {
  const folders = uniq(paths.map((path) => (path.includes('/') ? path.slice(0, path.indexOf('/')) : '.')));
  try {
    return await readFromClone(context, folders);
  } catch (error) {
    if (!(error instanceof HistoryUnavailable && context.forge)) throw error;
    const { history, head } = await context.history();
    const commits = await history.commitsTouching(head, folders);
    if (commits.length > mostCommitsFromApi) throw error;
    return { history, revisions: await revisionsFromTrees(history, commits), committed: await history.listFiles(head) };
  }
}

async function readFromClone(context: Context, folders: readonly string[]): Promise<FolderHistory> {
  const repository = await context.repository();
  const history = new GitHistory(repository);
  const { head } = repository;
  const scope = fingerprint([repository.prefix, folders.toSorted()]);
  const stored = context.cache.read('revisions', 2) as CachedFolderHistory | undefined;
  let read = stored?.scope === scope ? stored : undefined;
  if (read && read.head !== head && (await followsInLine(repository, head, read.head, mostCommitsUnstored))) {
    await fetchTrees(repository.git, [head, `^${read.head}`]);
    const [newer, committed] = await Promise.all([
      readRevisions(repository, head, folders, [`^${read.head}`]),
      history.listFiles(head),
    ]);
    read = { scope, head, revisions: [...newer, ...read.revisions], committed };
  } else if (read?.head !== head) {
    await fetchTrees(repository.git, [head]);
    const [revisions, committed] = await Promise.all([
      read ? updateRevisions(repository, head, folders, read.revisions) : readRevisions(repository, head, folders),
      history.listFiles(head),
    ]);
    read = { scope, head, revisions, committed };
    context.cache.write('revisions', 2, read);
  }
  // After the cache, since a date that lies in the future today will not always.
  if (!read.revisions.every(({ committedAt }) => isPlausibleDate(committedAt))) {
    const dates = new Map((await history.commits(repository.head)).map(({ sha, committedAt }) => [sha, committedAt]));
    for (const revision of read.revisions) revision.committedAt = dates.get(revision.sha) ?? 0;
  }
  return { ...read, history };
}

/**
 * Every edit of the recent commits that changed one of these paths. It makes no request and no fetch, so it gives only
 * what the checkout holds, which at depth 1 is nothing.
 */
export async function readRecentHistory(root: string, paths: readonly string[]): Promise<FileHistory> {
  const checkout = await findCheckout(root);
  if (checkout instanceof HistoryUnavailable || checkout.head === undefined || paths.length === 0)
    return new FileHistory([]);
  try {
    const { head, prefix } = checkout;
    const git = checkout.git.withEnvironment((environment) => ({ ...environment, GIT_NO_LAZY_FETCH: '1' }));
    const tooOld = await git.records(['rev-list', '--max-count=1', `--skip=${recent.commitsSearched}`, head], '\n');
    const options = ['--full-diff', '--min-parents=1', `--max-count=${recent.commitsRead}`];
    return new FileHistory(
      await readRevisions({ git, prefix }, head, paths, [...options, ...tooOld.map((sha) => `^${sha}`)]),
    );
  } catch (error) {
    // A partial clone lacks the old trees.
    if (error instanceof GitFailure) return new FileHistory([]);
    throw error;
  }
}

export interface PastVersion extends FileVersion {
  /** Which of the files that were asked for this is a version of. */
  of: string;
  committedAt: number;
}

/** The versions that commits wrote of these files, newest first, also under earlier paths and across edited renames. */
export async function findVersions(
  history: Pick<History, 'changedFiles'>,
  touching: (paths: readonly string[]) => Promise<Commit[]>,
  paths: readonly string[],
): Promise<PastVersion[]> {
  const followed = new Set(paths);
  const changes = new Map<string, FileChange[]>();
  const found: Commit[] = [];
  const changesOf = ({ sha }: Commit): FileChange[] => changes.get(sha)?.filter(({ path }) => followed.has(path)) ?? [];
  for (let unread = paths; unread.length > 0;) {
    const commits = (await touching(unread)).filter(({ sha }) => !changes.has(sha));
    const read = await history.changedFiles(commits.map(({ sha }) => sha));
    for (const commit of commits) {
      found.push(commit);
      changes.set(commit.sha, read.get(commit.sha) ?? []);
    }
    const earlier = found.flatMap(changesOf).flatMap(({ previousPath }) => previousPath ?? []);
    unread = uniq(earlier).filter((path) => !followed.has(path));
    for (const path of unread) followed.add(path);
  }

  const wanted = new Set(paths);
  const commits = newestFirst(found);
  const tracked = followRenames(commits.map(changesOf).reverse()).reverse();
  return commits.flatMap(({ sha, committedAt }, index) =>
    (tracked[index] ?? []).flatMap(([{ path, status }, file]) => {
      // A path that was asked for keeps all that was written there, even if that file has since moved on.
      const of = [path, ...file.earlierPaths, file.path].find((name) => wanted.has(name));
      return of === undefined || status === 'removed' ? [] : { of, path, commit: sha, committedAt };
    }),
  );
}
