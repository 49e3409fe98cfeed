/* Runs arrive in any order, and clocks can be wrong. Only ancestry says which of two commits is the newer. */
import { addTo } from '../core/collections.js';
import { UsageError } from '../core/errors.js';
import type { Context } from '../project/context.js';
import type { Commit } from '../sources/history/history.js';
import type { Build } from './build.js';

/** Each commit comes before all of its ancestors. */
export function nearestFirst(commits: readonly Pick<Commit, 'sha' | 'parents'>[]): string[] {
  const parentsOf = new Map(commits.map(({ sha, parents }) => [sha, parents]));
  const childrenLeft = new Map<string, number>();
  for (const { parents } of commits) for (const parent of parents) addTo(childrenLeft, parent);
  const order = [...parentsOf.keys()].filter((sha) => !childrenLeft.has(sha));
  for (const sha of order) {
    for (const parent of parentsOf.get(sha) ?? []) {
      addTo(childrenLeft, parent, -1);
      if (childrenLeft.get(parent) === 0) order.push(parent);
    }
  }
  return order;
}

/** Puts the default branch's runs in the order of their commits. Without history, those that came late are left out. */
export async function inAncestryOrder(context: Context, runs: readonly Build[]): Promise<Build[]> {
  // The order matters only around failures.
  if (!runs.some(({ onDefaultBranch, commit, failed }) => onDefaultBranch && commit && failed.size > 0))
    return [...runs];
  let distances: Map<string | undefined, number>;
  try {
    const { history, head } = await context.history();
    // The head may itself be the commit of a late run.
    const newest = runs.findLast(({ onDefaultBranch, late, commit }) => onDefaultBranch && !late && commit)?.commit;
    const commits = await history.commits((newest && (await history.resolve(newest))) ?? head);
    distances = new Map(nearestFirst(commits).map((sha, distance) => [sha, distance]));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return runs.filter(({ late }) => !late);
  }
  const isPlaced = ({ onDefaultBranch, commit }: Build): boolean => onDefaultBranch && distances.has(commit);
  const oldestFirst = runs
    .filter(isPlaced)
    .sort((a, b) => (distances.get(b.commit) ?? 0) - (distances.get(a.commit) ?? 0));
  let next = 0;
  return runs.map((run) => (isPlaced(run) ? (oldestFirst[next++] ?? run) : run));
}
