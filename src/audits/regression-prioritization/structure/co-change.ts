import { append, addTo } from '../../../core/collections.js';
import { readRecentHistory } from '../../../project/history/read-history.js';

export interface CoChange {
  /** From 0 to 1: about the share of the file's commits that also changed the test. */
  strength: number;
  path: string;
  together: number;
  commits: number;
}

const mostPathsAsked = 50;
/** A larger commit, such as a reformatting, ties nothing together. */
const largestCommit = 30;

/** For each file of their recent commits, the changed file that it has most often changed with. */
export async function findCoChanges(root: string, changedPaths: readonly string[]): Promise<Map<string, CoChange>> {
  const paths = changedPaths.slice(0, mostPathsAsked);
  const history = await readRecentHistory(root, paths);
  const byCommit = new Map<number, string[]>();
  for (const path of history.paths) for (const { age } of history.editsOf(path)) append(byCommit, age, path);

  const best = new Map<string, CoChange>();
  for (const path of paths) {
    const own = [...byCommit.values()].filter((files) => files.length <= largestCommit && files.includes(path));
    const counts = new Map<string, number>();
    for (const other of own.flat()) if (other !== path) addTo(counts, other);
    for (const [other, together] of counts) {
      // Smoothing by two commits keeps a single coincidence from looking certain.
      const strength = together / (own.length + 2);
      if (strength > (best.get(other)?.strength ?? 0))
        best.set(other, { strength, path, together, commits: own.length });
    }
  }
  return best;
}
