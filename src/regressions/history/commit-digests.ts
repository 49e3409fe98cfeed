import { limitAsync } from 'es-toolkit';
import { fingerprint } from '../../core/plain-data.js';
import { count } from '../../core/wording.js';
import type { Context } from '../../project/context.js';
import type { Repository } from '../../sources/git/checkout.js';
import { fetchFilesOf } from '../../sources/git/partial-clone.js';
import type { Commit } from '../../sources/history/history.js';
import { runOnSecondThread } from '../../sources/second-thread.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import { readDigests, type CommitDigest, type Digests } from './read-digests.js';

export type CommitHeader = Pick<Commit, 'sha' | 'parents' | 'message'>;
export type HistoryContext = Pick<Context, 'cache' | 'caveats' | 'commitRules' | 'log'>;

const digestFormat = '4';
/** Fewer are read in about the time that a thread takes to start and warm up. */
const leastCommitsForThread = 1000;

/**
 * Reads the patches of the commits that the cache does not know, in one pass. Calls take turns, so that of two audits
 * that run side by side the second finds what the first has read.
 */
export const digestCommits = limitAsync(digestUncached, 1);

async function digestUncached(
  { cache, caveats, log }: HistoryContext,
  repository: Repository,
  commits: readonly CommitHeader[],
  isFix: (commit: CommitHeader) => boolean,
): Promise<(commit: CommitHeader) => CommitDigest> {
  const known = new KeyedCache<CommitDigest>(cache, `commit-digests.${fingerprint(repository.prefix)}`, digestFormat);
  const unread = commits.filter((commit) => {
    const digest = known.get(commit.sha);
    return !digest || (!digest.analysis && isFix(commit));
  });
  const { complete, incomplete } = await read(repository, unread, isFix, (done) => {
    log.progress(`Reading history: ${Math.floor((100 * done) / unread.length)}% of ${count(unread.length, 'commit')}`);
  });
  for (const [sha, digest] of complete) known.set(sha, digest);
  known.save();

  if (incomplete.size > 0) {
    const [first = ''] = [...incomplete.keys()].sort();
    caveats.leftOut(
      `This result is partial: the clone lacks git objects of ${count(incomplete.size, 'commit')}, such as ${first.slice(0, 10)}, so their sizes and lines are unknown. Check the clone with \`git fsck\`, or clone it again.`,
    );
  }
  return (commit) => {
    const { files = [], analysis } = incomplete.get(commit.sha) ?? known.get(commit.sha) ?? {};
    // The cache may hold the analysis of a commit that was a fix under other settings.
    return { files, analysis: isFix(commit) ? analysis : undefined };
  };
}

async function read(
  { git, prefix }: Repository,
  commits: readonly CommitHeader[],
  isFix: (commit: CommitHeader) => boolean,
  onProgress: (commitsRead: number) => void,
): Promise<Digests> {
  await fetchFilesOf(
    git,
    commits.map(({ sha }) => sha),
  );
  const request = {
    gitFields: git.fields,
    prefix,
    // Git stores old versions as deltas of new ones, so newest first is the cheap way through.
    commits: commits.map(({ sha, parents }) => ({ sha, parents })).reverse(),
    fixes: new Map(commits.filter(isFix).map(({ sha, message }) => [sha, message])),
  };
  return commits.length < leastCommitsForThread
    ? readDigests(request, onProgress)
    : runOnSecondThread('history-thread.js', readDigests, request, onProgress);
}
