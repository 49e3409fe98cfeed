import { uniq } from 'es-toolkit';
import { HistoryUnavailable } from '../../../core/errors.js';
import { fingerprint } from '../../../core/plain-data.js';
import type { TreeFile } from '../../../sources/files/file-tree.js';
import { GitFailure } from '../../../sources/git/git.js';
import { GitHistory } from '../../../sources/history/git-history.js';
import type { History } from '../../../sources/history/history.js';
import { readRevisions, revisionsFromTrees, type Revision } from '../../../sources/history/revisions.js';
import type { Context } from '../../../project/context.js';
import type { Snapshot } from '../reading/snapshot.js';

export interface Recorded {
  history: Pick<History, 'readBlobs'>;
  /** Newest first. */
  revisions: Revision[];
  /** The files of the head commit. */
  committed: readonly TreeFile[];
}

/** Each commit costs the API up to two requests. */
const mostCommitsFromApi = 40;
const cacheName = 'drift-revisions';
const cacheVersion = 1;

/** The history of the folders that hold specs and tests. Where there is none, it says so in a note. */
export async function openPast(context: Context, snapshots: readonly Snapshot[]): Promise<Recorded | undefined> {
  const paths = snapshots.flatMap(({ specs, tests }) => [...specs.keys(), ...tests.keys()]);
  const places = uniq(paths.map((path) => (path.includes('/') ? path.slice(0, path.indexOf('/')) : '.')));
  try {
    return await fromClone(context, places).catch((error: unknown) => {
      if (error instanceof HistoryUnavailable && context.forge) return fromApi(context, places, error);
      throw error;
    });
  } catch (error) {
    if (!(error instanceof HistoryUnavailable || error instanceof GitFailure)) throw error;
    context.caveats.note(`Staleness is unknown, and so is when a criterion was removed. ${error.message}`);
    return undefined;
  }
}

async function fromClone(context: Context, places: readonly string[]): Promise<Recorded> {
  const repository = await context.repository();
  const history = new GitHistory(repository);
  const key = fingerprint([repository.head, repository.prefix, places]);
  const cached = context.cache.read(cacheName, cacheVersion) as
    ({ key: string } & Omit<Recorded, 'history'>) | undefined;
  if (cached?.key === key) return { history, revisions: cached.revisions, committed: cached.committed };
  const [revisions, committed] = await Promise.all([
    readRevisions(repository, repository.head, places),
    history.listFiles(repository.head),
  ]);
  context.cache.write(cacheName, cacheVersion, { key, revisions, committed });
  return { history, revisions, committed };
}

async function fromApi(context: Context, places: readonly string[], whyNoClone: HistoryUnavailable): Promise<Recorded> {
  const { history, head } = await context.history();
  const commits = await history.commitsTouching(head, places);
  if (commits.length > mostCommitsFromApi) throw whyNoClone;
  return { history, revisions: await revisionsFromTrees(history, commits), committed: await history.listFiles(head) };
}
