import { round, sum } from 'es-toolkit';
import { mean } from '../../../core/statistics.js';
import type { Build } from '../../../results/build.js';

/** How well one order served one failing build. */
export interface BuildScore {
  apfd: number;
  apfdc: number;
  /** The share of the build's time after which its first failing test had finished. */
  firstFailureAt: number;
}

/** Means over builds. Null where no build could be scored. */
export interface OrderMeasures {
  apfd: number | null;
  apfdc: number | null;
  /** The share of failing builds that were caught within 10, 25 and 50% of their time. */
  caught: Record<10 | 25 | 50, number | null>;
}

/** Scores orders of a build that has a failing test. Each failing test counts as one fault. */
export function scorerFor({ tests, durations, failed }: Build): (order: readonly string[]) => BuildScore {
  const durationOf = new Map(tests.map((id, index) => [id, Math.max(1, durations[index] ?? 0)]));
  const totalMs = sum([...durationOf.values()]);
  return (order) => {
    let elapsedMs = 0;
    let positions = 0;
    let timeLeft = 0;
    let firstFailureAt: number | undefined;
    order.forEach((id, index) => {
      const durationMs = durationOf.get(id) ?? 0;
      elapsedMs += durationMs;
      if (!failed.has(id)) return;
      positions += index + 0.5;
      timeLeft += totalMs - elapsedMs + durationMs / 2;
      firstFailureAt ??= elapsedMs / totalMs;
    });
    return {
      apfd: 1 - positions / failed.size / order.length,
      apfdc: timeLeft / failed.size / totalMs,
      firstFailureAt: firstFailureAt ?? 1,
    };
  };
}

export function measuresOf(scores: readonly BuildScore[]): OrderMeasures {
  return {
    apfd: meanOf(scores.map(({ apfd }) => apfd)),
    apfdc: meanOf(scores.map(({ apfdc }) => apfdc)),
    caught: { 10: caughtWithin(scores, 10), 25: caughtWithin(scores, 25), 50: caughtWithin(scores, 50) },
  };
}

export function caughtWithin(scores: readonly BuildScore[], percent: number): number | null {
  return meanOf(scores.map(({ firstFailureAt }) => Number(firstFailureAt <= percent / 100)));
}

function meanOf(values: readonly number[]): number | null {
  const value = mean(values);
  return value === undefined ? null : round(value, 4);
}
