import { groupBy } from '../../core/collections.js';
import type { PastCommit } from '../history/timeline.js';

const rebaseSeconds = 10;
/** Where a few series would hold everything, the history was rewritten as a whole. */
const leastSeries = 20;

/** The commits that reached the branch together: by one merge, or as one rebased series. Oldest first. */
export function landingsOf(commits: readonly PastCommit[]): PastCommit[][] {
  const merged = [...groupBy(commits, ({ landedWith }) => landedWith).values()];
  const series: PastCommit[][] = [];
  for (const own of merged) {
    const open = series.at(-1);
    if (open && isOneSeries(open.at(-1), own[0])) open.push(...own);
    else series.push([...own]);
  }
  return series.length < leastSeries ? merged : series;
}

/** A rebase commits one author's earlier work all at once. */
function isOneSeries(first: PastCommit | undefined, second: PastCommit | undefined): boolean {
  if (!first || first.author !== second?.author || second.time - first.time > rebaseSeconds) return false;
  return [first, second].every(
    ({ sha, landedWith, time, authoredAt }) => sha === landedWith && time - authoredAt > rebaseSeconds,
  );
}
