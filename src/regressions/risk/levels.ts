import { groupBy } from '../../core/collections.js';
import type { PastCommit } from '../history/timeline.js';

export type RiskLevel = 'low' | 'medium' | 'high' | 'critical';

export const comparedChanges = 500;

/** A level needs a score that at most this share of recent changes reach, and that of so many plain lines. */
const thresholds: { level: RiskLevel; share: number; lines: number }[] = [
  { level: 'critical', share: 0.015, lines: 600 },
  { level: 'high', share: 0.075, lines: 100 },
  { level: 'medium', share: 0.3, lines: 25 },
];
/** Among the last 100 changes, a change is `high` only with fewer than 8 alarms before it, and `critical` with fewer than 10. */
const quota = { changes: 100, high: 8, critical: 10 };

export function isAlarm(level: RiskLevel): level is 'high' | 'critical' {
  return level === 'high' || level === 'critical';
}

/** The share of `recent` scores that are as high or higher. */
export function shareReaching(score: number, recent: readonly number[]): number {
  let reaching = 0;
  for (const other of recent) if (other >= score) reaching++;
  return reaching / Math.max(1, recent.length);
}

export function levelOf(score: number, recent: readonly number[], ceiling: RiskLevel): RiskLevel {
  if (ceiling === 'low') return ceiling;
  const share = shareReaching(score, recent);
  return (
    thresholds
      .slice(thresholds.findIndex(({ level }) => level === ceiling))
      .find((threshold) => share <= threshold.share && score >= Math.log1p(threshold.lines))?.level ?? 'low'
  );
}

/** Levels for changes in the order in which they were made. Even in a run of ever larger ones, at most one in ten is an alarm. */
export function levelsInOrder(changes: readonly { score: number; ceiling: RiskLevel }[]): RiskLevel[] {
  const scores = changes.map(({ score }) => score);
  const alarms: number[] = [];
  return changes.map(({ score, ceiling }, index) => {
    const level = levelOf(score, scores.slice(Math.max(0, index - comparedChanges), index), ceiling);
    if (!isAlarm(level)) return level;
    const allowed = Math.floor(quota[level] * Math.min(1, (index + 1) / quota.changes));
    const raised = alarms.slice(-quota.critical).filter((earlier) => index - earlier < quota.changes).length;
    if (raised >= allowed) return 'medium';
    alarms.push(index);
    return level;
  });
}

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
