import { median } from '../../core/statistics.js';

/** A saving counts if it is more than `k` times the MAD, and more than `floor` seconds. */
export const defaultNoiseRule = { k: 3, floor: 0.05 };

export function medianOf(seconds: readonly number[]): number {
  return median(seconds) ?? 0;
}

/** The median absolute deviation, unscaled. */
export function mad(seconds: readonly number[]): number {
  const centre = medianOf(seconds);
  return medianOf(seconds.map((value) => Math.abs(value - centre)));
}

export function noiseThreshold(noise: { mad: number; k?: number; floor?: number }): number {
  // Without the rounding, a saving of exactly 3 MAD would sometimes pass.
  const band = Number(((noise.k ?? defaultNoiseRule.k) * noise.mad).toFixed(9));
  return Math.max(band, noise.floor ?? defaultNoiseRule.floor);
}

export function inSeconds(seconds: number): string {
  return `${seconds.toFixed(Math.abs(seconds) < 10 ? 2 : 1)} s`;
}
