import { compareText } from '../../core/collections.js';
import { isOwnMessage } from '../../core/own-commits.js';
import type { Commit } from './history.js';

export function subjectOf(message: string): string {
  const end = message.indexOf('\n');
  return end === -1 ? message : message.slice(0, end);
}

export function tidyMessage(message: string): string {
  return (message.includes('\r') ? message.replace(/\r\n?/g, '\n') : message).trim();
}

export function isMerge(commit: Commit): boolean {
  return commit.parents.length > 1;
}

/** A commit that Hindsight made, or the squash of one. These count in no audit. */
export function isOwnCommit(commit: Pick<Commit, 'message'>): boolean {
  return isOwnMessage(commit.message);
}

/**
 * The one order that both history sources give, whatever order they read in: by commit time, and within one second
 * each commit before its parents.
 */
export function newestFirst(commits: readonly Commit[]): Commit[] {
  const depths = depthsWithinSecond(commits);
  const depthOf = (commit: Commit): number => depths.get(commit) ?? 0;
  return commits.toSorted(
    (a, b) => b.committedAt - a.committedAt || depthOf(b) - depthOf(a) || compareText(a.sha, b.sha),
  );
}

/** For each commit, the length of its longest line of ancestors that were made in the same second. */
function depthsWithinSecond(commits: readonly Commit[]): Map<Commit, number> {
  const bySha = new Map(commits.map((commit) => [commit.sha, commit]));
  const depths = new Map<Commit, number>();
  const pending = [...commits];
  for (let commit = pending.pop(); commit; commit = pending.pop()) {
    let depth = 0;
    let waitsFor: Commit | undefined;
    for (const sha of commit.parents) {
      const parent = bySha.get(sha);
      if (parent?.committedAt !== commit.committedAt) continue;
      const parentDepth = depths.get(parent);
      if (parentDepth === undefined) waitsFor = parent;
      else depth = Math.max(depth, parentDepth + 1);
    }
    if (waitsFor) pending.push(commit, waitsFor);
    else depths.set(commit, depth);
  }
  return depths;
}
