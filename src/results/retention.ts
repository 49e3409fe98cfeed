import { z } from 'zod';
import { secondsPerDay } from '../core/time.js';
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
const slack = 0.04;

/** The ids of the runs to drop now. `runs` is oldest first. */
export function expiredRuns(runs: readonly { id: string; time: number }[], retention: Retention): Set<string> {
  const newest = runs.reduce((latest, { time }) => Math.max(latest, time), 0);
  const keptSeconds = retention['retention-days'] * secondsPerDay;
  const tooOld = runs.some(({ time }) => newest - time > keptSeconds * (1 + slack))
    ? runs.filter(({ time }) => newest - time > keptSeconds)
    : [];
  const most = retention['max-runs'];
  const tooMany = runs.length - tooOld.length > most ? runs.slice(0, -Math.ceil(most * (1 - slack))) : [];
  return new Set([...tooOld, ...tooMany].map(({ id }) => id));
}
