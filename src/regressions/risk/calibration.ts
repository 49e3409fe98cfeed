import { clamp } from 'es-toolkit';
import { logistic, median } from '../../core/statistics.js';
import { daysBetween } from '../../core/time.js';
import { usualCurve } from './scorer.js';

/** A past change, and when it was found to be faulty. */
export interface ChangeOutcome {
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
/** The curve is fitted around this score, where its intercept and its slope hardly depend on each other. */
const centre = 4;
/** The usual curve is the prior. These are one over the variance of its intercept and of its slope. */
const priorPrecision = { intercept: 1, slope: 50 };
const newtonSteps = 8;

/**
 * The chance that a change needs a fix within two years, from the first `known` outcomes as they stood then. A young
 * change has had little time to show a fault, so its clean record counts for little.
 */
export function calibrate(outcomes: readonly ChangeOutcome[], known: number): Calibration {
  const now = outcomes[known - 1]?.time ?? 0;
  const past = outcomes.slice(Math.max(0, known - mostChanges), known);
  const daysToFix = past.flatMap(({ time, fixedBy }) =>
    fixedBy && fixedBy.index < known ? daysBetween(time, fixedBy.time) : [],
  );
  const medianDaysToFix = Math.max(
    0.01,
    (daysToFix.length < leastForMedian ? undefined : median(daysToFix)) ?? usualDaysToFix,
  );
  const foundBy = (days: number): number => days / (days + medianDaysToFix);
  const samples = past.map(({ score, time, fixedBy }) => ({
    offset: score - centre,
    isFaulty: fixedBy !== undefined && fixedBy.index < known,
    exposure: Math.min(1, foundBy(Math.max(0, daysBetween(time, now))) / foundBy(horizonDays)),
  }));

  const priorIntercept = usualCurve.intercept + usualCurve.slope * centre;
  let intercept = priorIntercept;
  let { slope } = usualCurve;
  for (let step = 0; step < newtonSteps; step++) {
    let interceptGradient = priorPrecision.intercept * (priorIntercept - intercept);
    let slopeGradient = priorPrecision.slope * (usualCurve.slope - slope);
    let [interceptCurvature, slopeCurvature, mixedCurvature] = [priorPrecision.intercept, priorPrecision.slope, 0];
    for (const { offset, isFaulty, exposure } of samples) {
      // A logistic regression in which a change that looks clean is weighted by the time that it has had.
      const weight = isFaulty ? 1 : exposure;
      const chance = logistic(intercept + slope * offset);
      const residual = weight * (Number(isFaulty) - chance);
      const variance = weight * chance * (1 - chance);
      interceptGradient += residual;
      slopeGradient += residual * offset;
      interceptCurvature += variance;
      mixedCurvature += variance * offset;
      slopeCurvature += variance * offset * offset;
    }
    const determinant = interceptCurvature * slopeCurvature - mixedCurvature * mixedCurvature;
    intercept += clamp((interceptGradient * slopeCurvature - slopeGradient * mixedCurvature) / determinant, -1, 1);
    slope = Math.max(
      0.2,
      slope + clamp((slopeGradient * interceptCurvature - interceptGradient * mixedCurvature) / determinant, -0.2, 0.2),
    );
  }
  return {
    probabilityOf: (score) => logistic(intercept + slope * (score - centre)),
    changes: past.length,
    faults: daysToFix.length,
    calibrated: daysToFix.length >= leastFaults,
  };
}
