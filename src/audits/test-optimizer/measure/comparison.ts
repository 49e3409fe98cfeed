import { round } from 'es-toolkit';
import { defaultNoiseRule, mad, medianOf, noiseThreshold } from '../noise.js';

/** Wall seconds, in pairs that ran one after the other. */
export interface Samples {
  without: number[];
  with: number[];
}

export interface TimingComparison extends Samples {
  saving: number;
  threshold: number;
  /** `unsteady` is a saving that some pairs of runs contradict. */
  verdict: 'faster' | 'noise' | 'unsteady';
}

const [minPairs, usualPairs, maxPairs] = [3, 5, 10];

export function estimate(samples: Samples, baselineMad: number): Pick<TimingComparison, 'saving' | 'threshold'> {
  return {
    saving: round(medianOf(samples.without) - medianOf(samples.with), 3),
    threshold: round(noiseThreshold({ mad: Math.max(baselineMad, mad(samples.without), mad(samples.with)) }), 3),
  };
}

/**
 * Undefined while more runs are needed.
 *
 * Five runs give so rough a MAD that 3 MAD alone would pass about one useless change in ten. So the largest of three
 * MADs counts, and the runs must agree: all five with the change beat all five without it, or else nine pairs of ten.
 */
export function compare(samples: Samples, baselineMad: number): TimingComparison | undefined {
  const pairs = samples.with.length;
  const gains = samples.without.map((seconds, index) => seconds - (samples.with[index] ?? Infinity));
  const { saving, threshold } = estimate(samples, baselineMad);
  const conclude = (verdict: TimingComparison['verdict']): TimingComparison => ({
    ...samples,
    saving,
    threshold,
    verdict,
  });

  if (pairs === minPairs && gains.every((gain) => gain <= defaultNoiseRule.floor)) return conclude('noise');
  if (pairs === usualPairs) {
    if (saving > threshold && Math.max(...samples.with) < Math.min(...samples.without)) return conclude('faster');
    if (saving <= Math.max(threshold / 2, defaultNoiseRule.floor)) return conclude('noise');
  }
  if (pairs < maxPairs) return undefined;
  if (saving <= threshold) return conclude('noise');
  return conclude(gains.filter((gain) => gain <= 0).length <= 1 ? 'faster' : 'unsteady');
}

/** The two take turns to go first, so that a machine that drifts favours neither. `samples` is filled as they run. */
export async function interleave(
  time: (side: keyof Samples, pair: number) => Promise<number>,
  baselineMad: number,
  samples: Samples = { without: [], with: [] },
): Promise<TimingComparison> {
  for (let pair = 1; ; pair++) {
    const sides = pair % 2 === 1 ? (['without', 'with'] as const) : (['with', 'without'] as const);
    for (const side of sides) samples[side].push(round(await time(side, pair), 3));
    const comparison = compare(samples, baselineMad);
    if (comparison) return comparison;
  }
}
