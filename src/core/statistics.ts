import { mean as meanOf, median as medianOf } from 'es-toolkit';

/** Undefined for no values, so that the caller must handle it. NaN would pass into a report unnoticed. */
export function mean(values: readonly number[]): number | undefined {
  return values.length === 0 ? undefined : meanOf(values);
}

/** Undefined for no values. */
export function median(values: readonly number[]): number | undefined {
  return values.length === 0 ? undefined : medianOf(values);
}

/** The probability that has these log-odds. */
export function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** The chance that at least one of some independent events happens. */
export function chanceOfAtLeastOne(chances: readonly number[]): number {
  return 1 - chances.reduce((none, chance) => none * (1 - chance), 1);
}

/** Linear between points that are sorted by x, and level beyond the first and the last. */
export function interpolate(points: readonly (readonly [x: number, y: number])[], x: number): number {
  const above = points.findIndex(([point]) => point > x);
  const [low, high] = [points[above - 1], points[above]];
  if (!low || !high) return points.at(above === 0 ? 0 : -1)?.[1] ?? 0;
  return low[1] + ((high[1] - low[1]) * (x - low[0])) / (high[0] - low[0]);
}

export interface Interval {
  low: number;
  high: number;
}

/** The 95% Wilson score interval of a proportion. It stays sensible for small counts and for 0 or 100%. */
export function wilsonInterval(hits: number, total: number): Interval {
  if (total === 0) return { low: 0, high: 1 };
  const z = 1.96;
  const centre = hits + z ** 2 / 2;
  const margin = z * Math.sqrt((hits * (total - hits)) / total + z ** 2 / 4);
  const scale = total + z ** 2;
  return { low: Math.max(0, (centre - margin) / scale), high: Math.min(1, (centre + margin) / scale) };
}
