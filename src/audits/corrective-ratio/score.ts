import { median, wilsonInterval, type Interval } from '../../core/statistics.js';
import type { Entry } from './model.js';
import type { Thresholds } from './settings.js';

export type Flag = 'healthy' | 'watch' | 'red' | 'too-few';

export interface Score {
  total: number;
  corrective: number;
  ratio: number;
  interval: Interval;
  flag: Flag;
}

const gravity: Record<Flag, number> = { 'too-few': 0, healthy: 0, watch: 1, red: 2 };

export function score(entries: readonly Entry[], thresholds: Thresholds): Score {
  const total = entries.length;
  const corrective = entries.filter(({ verdict }) => verdict.corrective).length;
  const ratio = total === 0 ? 0 : corrective / total;
  const flag =
    total < thresholds['min-commits']
      ? 'too-few'
      : ratio > thresholds.red
        ? 'red'
        : ratio >= thresholds.watch
          ? 'watch'
          : 'healthy';
  return { total, corrective, ratio, interval: wilsonInterval(corrective, total), flag };
}

export function isWorse(after: Flag, before: Flag): boolean {
  return gravity[after] > gravity[before];
}

/** The median over the milestones that have enough commits. Fewer than two say nothing of what is usual. */
export function usualRatio(scores: readonly Score[]): number | undefined {
  const ratios = scores.filter(({ flag }) => flag !== 'too-few').map(({ ratio }) => ratio);
  return ratios.length < 2 ? undefined : median(ratios);
}

/** Two decimals, or three where rounding would land on a threshold that the ratio is not at. */
export function formatRatio(ratio: number, { watch, red }: Thresholds): string {
  const rounded = Number(ratio.toFixed(2));
  return ratio.toFixed(rounded !== ratio && (rounded === watch || rounded === red) ? 3 : 2);
}
