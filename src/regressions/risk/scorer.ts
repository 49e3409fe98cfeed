import { sum } from 'es-toolkit';
import { logistic } from '../../core/statistics.js';
import { daysBetween } from '../../core/time.js';
import { isCodeOrSettings, roleOf } from '../../project/roles.js';
import type { FileChange } from '../../sources/history/history.js';
import { sizeOf } from './change-size.js';
import { TrackRecord, type FileShare, type Contribution } from './track-record.js';

/** The parts of a change's score. A unit is worth as much as multiplying its size by e. */
export interface ScoreTerms {
  size: number;
  trackRecord: number;
  hotSpot: number;
  recentRegression: number;
  criticalPath: number;
}

export const recentDays = 30;
const weights = { hotSpot: 0.25, recentRegression: 0.2, criticalPath: 0.7 };
const fixHalfLifeDays = 365;

/** Log-odds of a fault by score, until the repository has enough faults to fit its own. */
export const usualCurve = { intercept: -4.6, slope: 0.65 };

export function scoreOf({ size, trackRecord, hotSpot, recentRegression, criticalPath }: ScoreTerms): number {
  return size + trackRecord + hotSpot + recentRegression + criticalPath;
}

/** A change, with what its score takes from it alone. */
export interface WeighedChange {
  files: readonly FileChange[];
  size: number;
  shares: FileShare[];
}

export function weigh(files: readonly FileChange[]): WeighedChange {
  return { files, size: Math.log1p(sizeOf(files)), shares: sharesOf(files) };
}

/** Scores a change by its size, and by what has been learnt of its files so far. */
export class Scorer {
  readonly #trackRecord = new TrackRecord();
  /** A file's fixes, each decaying with age, as of the last of them. */
  readonly #pastFixes = new Map<string, { fixes: number; time: number }>();

  constructor(private readonly isCritical: (path: string) => boolean) {}

  terms({ files, size, shares }: WeighedChange, time: number): ScoreTerms {
    let hottest = 0;
    let hadRecentFix = false;
    for (const { path, previousPath = path } of files) {
      const pastFixes = this.#pastFixes.get(previousPath);
      if (!pastFixes) continue;
      hottest = Math.max(hottest, decayedFixes(pastFixes, time));
      hadRecentFix ||= daysBetween(pastFixes.time, time) <= recentDays;
    }
    return {
      size,
      trackRecord: Math.log(this.#trackRecord.ratio(shares)),
      hotSpot: weights.hotSpot * Math.log1p(hottest),
      recentRegression: hadRecentFix ? weights.recentRegression : 0,
      criticalPath: files.some(({ path }) => this.isCritical(path)) ? weights.criticalPath : 0,
    };
  }

  /** Returns what to pass to {@link blame}, should the change prove faulty. */
  learn({ files, size, shares }: WeighedChange, time: number, isFix: boolean): Contribution[] {
    const chance = logistic(usualCurve.intercept + usualCurve.slope * size);
    const contributions = this.#trackRecord.expect(shares, chance);
    for (const { path, previousPath } of files) {
      const pastFixes = this.#pastFixes.get(previousPath ?? path);
      if (previousPath !== undefined) this.#trackRecord.rename(previousPath, path);
      if (isFix && isCodeOrSettings(path))
        this.#pastFixes.set(path, { fixes: 1 + (pastFixes ? decayedFixes(pastFixes, time) : 0), time });
      else if (pastFixes && previousPath !== undefined) this.#pastFixes.set(path, pastFixes);
    }
    return contributions;
  }

  blame(contributions: readonly Contribution[]): void {
    this.#trackRecord.blame(contributions);
  }
}

function decayedFixes({ fixes, time }: { fixes: number; time: number }, now: number): number {
  return fixes * 0.5 ** (Math.max(0, daysBetween(time, now)) / fixHalfLifeDays);
}

function sharesOf(files: readonly FileChange[]): FileShare[] {
  const shares = files
    .filter(({ path }) => roleOf(path) !== 'derived')
    .map(({ path, previousPath = path, additions = 0 }) => ({ path: previousPath, share: Math.sqrt(additions + 1) }));
  const total = sum(shares.map(({ share }) => share));
  for (const entry of shares) entry.share /= total;
  return shares;
}
