import { compareText, highestOf } from '../../core/collections.js';
import { isOwnMessage } from '../../core/identity.js';
import { withLineFeeds } from '../files/text.js';
import type { Commit } from './history.js';

export function subjectOf(message: string): string {
  const end = message.indexOf('\n');
  return end === -1 ? message : message.slice(0, end);
}

export function tidyMessage(message: string): string {
  return withLineFeeds(message).trim();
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
  const sorted = commits.toSorted((a, b) => b.committedAt - a.committedAt);
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (sorted[end]?.committedAt === sorted[start]?.committedAt) end++;
    if (!isLine(sorted, start, end))
      childrenFirst(sorted.slice(start, end)).forEach((commit, index) => (sorted[start + index] = commit));
  }
  return sorted;
}

/** Whether each commit in the range is the first parent of the one before, as a rebase leaves them. */
function isLine(commits: readonly Commit[], start: number, end: number): boolean {
  for (let index = start + 1; index < end; index++)
    if (commits[index - 1]?.parents[0] !== commits[index]?.sha) return false;
  return true;
}

/** Orders commits by the length of their longest line of ancestors among each other. */
function childrenFirst(commits: Commit[]): Commit[] {
  const nodes = new Map(commits.map((commit) => [commit.sha, { commit, depth: -1 }]));
  const pending = [...nodes.values()];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const parents = node.commit.parents.map((sha) => nodes.get(sha)).filter((parent) => parent !== undefined);
    const unmeasured = parents.find(({ depth }) => depth === -1);
    if (unmeasured) pending.push(node, unmeasured);
    else node.depth = highestOf(parents, ({ depth }) => depth + 1);
  }
  return [...nodes.values()]
    .sort((a, b) => b.depth - a.depth || compareText(a.commit.sha, b.commit.sha))
    .map(({ commit }) => commit);
}
