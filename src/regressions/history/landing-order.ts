import type { Commit } from '../../sources/history/history.js';

export interface Landed<Entry> {
  commit: Entry;
  /** The commit of the first-parent line that brought it in: its merge, or itself. */
  landedWith: string;
}

/**
 * The commits that `head` reaches, in the order in which they reached its branch. Parents come before children, and
 * later commits only ever add to the end, whatever their dates.
 */
export function landingOrder<Entry extends Commit>(commits: ReadonlyMap<string, Entry>, head: string): Landed<Entry>[] {
  const unplaced = new Map(commits);
  const take = (sha: string | undefined): Entry | undefined => {
    const commit = unplaced.get(sha ?? '');
    unplaced.delete(sha ?? '');
    return commit;
  };
  const mainLine: Entry[] = [];
  for (let commit = take(head); commit; commit = take(commit.parents[0])) mainLine.push(commit);

  const order: Landed<Entry>[] = [];
  for (const landing of mainLine.reverse()) {
    const path = [landing];
    for (let commit = path.at(-1); commit; commit = path.at(-1)) {
      const parent = take(commit.parents.find((sha) => unplaced.has(sha)));
      if (parent) path.push(parent);
      else {
        order.push({ commit, landedWith: landing.sha });
        path.pop();
      }
    }
  }
  return order;
}
