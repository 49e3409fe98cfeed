import type { FileChange } from '../../sources/history/history.js';
import { isPeriod, type Grouping, type Milestone } from './model.js';
import { reviewTasks, type TaskReview } from './review/review.js';
import { score, usualRatio, type Score } from './score.js';
import type { Thresholds } from './settings.js';

export interface Assessed extends Milestone, Score {
  reviews: TaskReview[];
  /** Its score without the change under review, where that change adds to it. */
  before: Score | undefined;
}

export interface Assessment extends Grouping {
  milestones: Assessed[];
  thresholds: Thresholds;
  usual: number | undefined;
  /** The SHAs of the change under review. */
  changed: ReadonlySet<string> | undefined;
}

export function assess(
  grouping: Grouping,
  thresholds: Thresholds,
  changes: ReadonlyMap<string, FileChange[]>,
  changed: ReadonlySet<string> | undefined,
): Assessment {
  const milestones = grouping.milestones.map((milestone): Assessed => {
    const now = score(milestone.entries, thresholds);
    const earlier = changed && milestone.entries.filter(({ work }) => !changed.has(work.sha));
    return {
      ...milestone,
      ...now,
      reviews: isPeriod(grouping.source) ? [] : reviewTasks(milestone, now.flag === 'red' ? changes : undefined),
      before: earlier && earlier.length < now.total ? score(earlier, thresholds) : undefined,
    };
  });
  return { ...grouping, milestones, thresholds, usual: usualRatio(milestones), changed };
}
