import { clamp } from 'es-toolkit';
import { logistic, median } from '../../core/statistics.js';
import { daysBetween } from '../../core/time.js';
import { usualCurve } from './scorer.js';

/** A past change, and when it was found to be faulty. */
export interface Outcome {
  score: number;
  time: number;
  /** The first fix that traces back to it: its place among the outcomes, and its time. */
  fixedBy: { index: number; time: number } | undefined;
}

export interface Calibration {
  probabilityOf(score: number): number;
  /** What it was fitted to. */
  changes: number;
  faults: number;
  /** False where so few faults were traced that the probability is mostly the usual one for a change's size. */
  calibrated: boolean;
}

const mostChanges = 3000;
const horizonDays = 730;
const usualDaysToFix = 30;
const leastForMedian = 5;
const leastFaults = 10;
/** The curve is fitted around this score, where its height and its slope hardly depend on each other. */
const centre = 4;
/** How firmly the usual curve is believed: one over the variance of its height and of its slope. */
const firmness = { height: 1, slope: 50 };
const steps = 8;

/**
 * The chance that a change needs a fix within two years, from the first `known` outcomes as they stood then. A young
 * change has had little time to show a fault, so its clean record counts for little.
 */
export function calibrate(outcomes: readonly Outcome[], known: number): Calibration {
  const now = outcomes[known - 1]?.time ?? 0;
  const past = outcomes.slice(Math.max(0, known - mostChanges), known);
  const waits = past.flatMap(({ time, fixedBy }) =>
    fixedBy && fixedBy.index < known ? daysBetween(time, fixedBy.time) : [],
  );
  const halfFoundAfter = Math.max(0.01, (waits.length < leastForMedian ? undefined : median(waits)) ?? usualDaysToFix);
  const foundBy = (days: number): number => days / (days + halfFoundAfter);
  const samples = past.map(({ score, time, fixedBy }) => ({
    offset: score - centre,
    isFaulty: fixedBy !== undefined && fixedBy.index < known,
    exposure: Math.min(1, foundBy(Math.max(0, daysBetween(time, now))) / foundBy(horizonDays)),
  }));

  const usualHeight = usualCurve.intercept + usualCurve.slope * centre;
  let height = usualHeight;
  let { slope } = usualCurve;
  for (let step = 0; step < steps; step++) {
    let heightPull = firmness.height * (usualHeight - height);
    let slopePull = firmness.slope * (usualCurve.slope - slope);
    let [heightCurvature, slopeCurvature, joint] = [firmness.height, firmness.slope, 0];
    for (const { offset, isFaulty, exposure } of samples) {
      // A logistic regression in which a change that looks clean is weighted by the time that it has had.
      const weight = isFaulty ? 1 : exposure;
      const chance = logistic(height + slope * offset);
      const surprise = weight * (Number(isFaulty) - chance);
      const spread = weight * chance * (1 - chance);
      heightPull += surprise;
      slopePull += surprise * offset;
      heightCurvature += spread;
      joint += spread * offset;
      slopeCurvature += spread * offset * offset;
    }
    const determinant = heightCurvature * slopeCurvature - joint * joint;
    height += clamp((heightPull * slopeCurvature - slopePull * joint) / determinant, -1, 1);
    slope = Math.max(0.2, slope + clamp((slopePull * heightCurvature - heightPull * joint) / determinant, -0.2, 0.2));
  }
  return {
    probabilityOf: (score) => logistic(height + slope * (score - centre)),
    changes: past.length,
    faults: waits.length,
    calibrated: waits.length >= leastFaults,
  };
}
