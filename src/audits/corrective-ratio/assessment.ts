import { median, wilsonInterval, type Interval } from '../../core/statistics.js';
import { hasEscaped, isFix, isPeriod, type MilestoneEntry, type Grouping, type Milestone } from './model.js';
import { debtNotes, type DebtNote } from './review/debt-notes.js';
import type { FixEvidence } from './review/evidence.js';
import { faultSources, type FaultSource } from './review/fault-sources.js';
import { reviewTasks, type TaskReview } from './review/review.js';
import type { Thresholds } from './settings.js';

export interface AssessedMilestone extends Milestone, RatioScore {
  /** How many of its fixes came after the merge. Undefined for a release or a quarter. */
  escaped: number | undefined;
  reviews: TaskReview[];
  notes: DebtNote[];
  faultSources: FaultSource[];
  /** Its score without the change under review, where that change adds to it. */
  before: RatioScore | undefined;
}

export interface RatioAssessment extends Grouping {
  milestones: AssessedMilestone[];
  thresholds: Thresholds;
  usual: number | undefined;
  /** The SHAs of the change under review. */
  changed: ReadonlySet<string> | undefined;
}

export function assess(
  grouping: Grouping,
  thresholds: Thresholds,
  evidence: FixEvidence,
  changed: ReadonlySet<string> | undefined,
): RatioAssessment {
  const milestones = grouping.milestones.map((milestone): AssessedMilestone => {
    const now = score(milestone.entries, thresholds);
    const earlier = changed && milestone.entries.filter(({ work }) => !changed.has(work.sha));
    const isPlanned = !isPeriod(grouping.source);
    const isReviewed = isPlanned && now.flag === 'red';
    const reviews = isPlanned ? reviewTasks(milestone, isReviewed ? evidence : undefined) : [];
    return {
      ...milestone,
      ...now,
      escaped: isPlanned ? milestone.entries.filter(hasEscaped).length : undefined,
      reviews,
      notes: isReviewed ? debtNotes(milestone, reviews, evidence) : [],
      faultSources: isReviewed ? faultSources(milestone, evidence) : [],
      before: earlier && earlier.length < now.total ? score(earlier, thresholds) : undefined,
    };
  });
  return {
    ...grouping,
    milestones,
    thresholds,
    usual: grouping.isOfChange ? undefined : usualRatio(milestones),
    changed,
  };
}

export type Flag = 'healthy' | 'watch' | 'red' | 'too-few';

export interface RatioScore {
  total: number;
  corrective: number;
  ratio: number;
  interval: Interval;
  flag: Flag;
}

const severity: Record<Flag, number> = { 'too-few': 0, healthy: 0, watch: 1, red: 2 };

export function score(entries: readonly MilestoneEntry[], thresholds: Thresholds): RatioScore {
  const total = entries.length;
  const corrective = entries.filter(isFix).length;
  const ratio = total === 0 ? 0 : corrective / total;

  return {
    total,
    corrective,
    ratio,
    interval: wilsonInterval(corrective, total),
    flag: flagOf(total, ratio, thresholds),
  };
}

function flagOf(total: number, ratio: number, thresholds: Thresholds): Flag {
  if (total < thresholds['min-commits']) return 'too-few';
  if (ratio > thresholds.red) return 'red';
  return ratio >= thresholds.watch ? 'watch' : 'healthy';
}

export function isWorse(after: Flag, before: Flag): boolean {
  return severity[after] > severity[before];
}

/** The median over the milestones that have enough commits. Fewer than two say nothing of what is usual. */
function usualRatio(scores: readonly RatioScore[]): number | undefined {
  const ratios = scores.filter(({ flag }) => flag !== 'too-few').map(({ ratio }) => ratio);
  return ratios.length < 2 ? undefined : median(ratios);
}

/** Two decimals, or three where rounding would land on a threshold that the ratio is not at. */
export function formatRatio(ratio: number, { watch, red }: Thresholds): string {
  const rounded = Number(ratio.toFixed(2));
  return ratio.toFixed(rounded !== ratio && (rounded === watch || rounded === red) ? 3 : 2);
}
