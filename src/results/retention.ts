import { z } from 'zod';
import { highestOf } from '../core/collections.js';
import { secondsPerDay } from '../core/time.js';
import { isImported, type BuildHeader } from './build.js';
import { advisory, strictness } from '../project/strictness.js';

export const retentionSettings = {
  'retention-days': z
    .int()
    .min(1)
    .default(180)
    .describe('How long test results are kept, counted from the newest.')
    .register(strictness, advisory),
  'max-runs': z.int().min(1).default(2000).describe('The most runs that are kept.').register(strictness, advisory),
  'max-megabytes': z
    .number()
    .positive()
    .default(10)
    .describe('The size past which the oldest test results are dropped.')
    .register(strictness, advisory),
};

export type Retention = z.output<z.ZodObject<typeof retentionSettings>>;

export const keepAll: Retention = { 'retention-days': Infinity, 'max-runs': Infinity, 'max-megabytes': Infinity };

/** Dropping a run means learning again from all the others, so runs are dropped in batches of about this share. */
export const batchShare = 0.04;

/** A jump of the clock is believed once runs have kept to it for this long. */
const confirmingSeconds = 7 * secondsPerDay;

type DatedRun = Pick<BuildHeader, 'id' | 'time'>;

/** The runs to drop now, with the limit that drops each. `runs` is in the order in which they were stored. */
export function expiredRuns(
  runs: readonly DatedRun[],
  retention: Retention,
  now: number,
): Map<string, keyof Retention> {
  const sorted = oldestFirst(runs, now);
  const newest = newestBelievedTime(runs, now);
  const keptSeconds = retention['retention-days'] * secondsPerDay;
  const tooOld = sorted.some(({ time }) => newest - time > keptSeconds * (1 + batchShare))
    ? sorted.filter(({ time }) => newest - time > keptSeconds)
    : [];
  const most = retention['max-runs'];
  const tooMany = runs.length - tooOld.length > most ? sorted.slice(0, -Math.ceil(most * (1 - batchShare))) : [];
  return new Map<string, keyof Retention>([
    ...tooMany.map(({ id }) => [id, 'max-runs'] as const),
    ...tooOld.map(({ id }) => [id, 'retention-days'] as const),
  ]);
}

/**
 * Recorded runs keep the order in which they were stored, and a time that contradicts it is replaced by a neighbour's.
 * Imported runs are placed among them by their dates.
 */
export function oldestFirst(runs: readonly DatedRun[], now: number): DatedRun[] {
  let latest = 0;
  const raised = runs.map((run) => {
    if (isImported(run) || run.time > now) return run;
    latest = Math.max(latest, run.time);
    return { id: run.id, time: latest };
  });
  let next = now;
  const lowered = raised.toReversed().map((run) => {
    if (isImported(run)) return { id: run.id, time: Math.min(run.time, now) };
    next = Math.min(next, run.time);
    return { id: run.id, time: next };
  });
  return lowered.reverse().sort((a, b) => a.time - b.time);
}

/** What ages are counted from. One clock that is far ahead must not make every other run look old. */
function newestBelievedTime(runs: readonly DatedRun[], now: number): number {
  const newestOf = (some: readonly DatedRun[]): number => highestOf(some, ({ time }) => time);
  const past = runs.filter(({ time }) => time <= now);
  const firstUnconfirmed = past.findIndex(({ time }) => time > now - confirmingSeconds);
  if (firstUnconfirmed <= 0) return newestOf(past);
  const confirmed = newestOf(past.slice(0, firstUnconfirmed)) + confirmingSeconds;
  // An imported run has its report's date as well as the clock's.
  return Math.max(Math.min(newestOf(past), confirmed), newestOf(past.filter(isImported)));
}
