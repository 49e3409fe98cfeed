import { maxBy, partition, sum } from 'es-toolkit';
import { z } from 'zod';
import { chanceOfAtLeastOne } from '../../../core/statistics.js';
import type { Knowledge } from '../../../results/model/knowledge.js';
import type { RankedTest } from './order.js';

const budgetPattern = /^(\d+(?:\.\d+)?) ?(%|ms|s|m|min|h)$/;
const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };

export const budgetSchema = z.string('Write a time such as 90s or 5m, or a share such as 25%').refine((text) => {
  const [, amount, unit] = budgetPattern.exec(text) ?? [];
  return Number(amount) > 0 && (unit !== '%' || Number(amount) <= 100);
}, 'Write a time such as 90s or 5m, or a share such as 25%');

/** What `rank` and `test` may leave out. */
export const selectionSettings = {
  select: z
    .enum(['all', 'affected'])
    .default('all')
    .describe('`affected` defers the tests that cannot reach the change, as measured on the default branch.'),
  budget: budgetSchema.optional().meta({
    placeholder: '90s|25%',
    description: "Defer the tests that do not fit this time, or this share of the suite's.",
  }),
};

export type SelectionSettings = Partial<z.output<z.ZodObject<typeof selectionSettings>>>;

export interface BudgetFit {
  selected: RankedTest[];
  deferred: RankedTest[];
  /** How far the tests that must run go over the budget. */
  overrunMs: number;
}

export function totalMs(tests: readonly RankedTest[]): number {
  return sum(tests.map(({ evidence }) => evidence.durationMs));
}

/** Whether no budget may defer a test. With nothing stored, only the change says which tests are new. */
export function mustRun(
  { evidence: { id, changed, isNew } }: RankedTest,
  { failingOnDefault, failingByRef }: Knowledge,
  ref: string | undefined,
  alwaysRun: (id: string) => boolean,
): boolean {
  // A branch must not turn green because the test that it broke was deferred.
  const failsHere = failingByRef.get(ref ?? '')?.has(id) ?? false;
  return changed || isNew || failingOnDefault.has(id) || failsHere || alwaysRun(id);
}

/** The test with the highest chance of failing. Of equals, the one that runs first. */
export function likeliestOf(tests: readonly RankedTest[]): RankedTest | undefined {
  return maxBy(tests, ({ probability }) => probability);
}

/** The chance that at least one of these fails, if they fail independently. */
export function chanceOfAny(tests: readonly RankedTest[]): number {
  return chanceOfAtLeastOne(tests.map(({ probability }) => probability));
}

/**
 * Keeps the tests that must run, the critical ones and the likeliest, and fills the time that is left with those that
 * hold the most expected failures. A share is of `suiteMs`.
 */
export function selectWithin(
  budget: string,
  tests: readonly RankedTest[],
  isKept: (test: RankedTest) => boolean,
  suiteMs = totalMs(tests),
): BudgetFit {
  const [, amount, unit = ''] = budgetPattern.exec(budget) ?? [];
  const likeliest = likeliestOf(tests);
  const [kept, others] = partition(tests, (test) => test === likeliest || test.tier === 'critical' || isKept(test));
  // The half millisecond absorbs rounding, so that 100% defers nothing.
  const leftMs = Number(amount) * (unitMs[unit] ?? suiteMs / 100) - totalMs(kept) + 0.5;

  // Filling by chance for each second can pass over one long test that is worth more than all it lets in.
  const fillings = [
    greedyFill(others, leftMs, ({ probability, evidence }) => probability / evidence.durationMs),
    greedyFill(others, leftMs, ({ probability }) => probability),
  ];
  const chosen = new Set([...kept, ...(maxBy(fillings, chanceOfAny) ?? [])]);
  const [selected, deferred] = partition(tests, (test) => chosen.has(test));
  return { selected, deferred, overrunMs: Math.max(0, -leftMs) };
}

/** Takes each test that still fits, the highest worth first. */
function greedyFill(tests: readonly RankedTest[], roomMs: number, worth: (test: RankedTest) => number): RankedTest[] {
  let leftMs = roomMs;
  return tests
    .toSorted((a, b) => worth(b) - worth(a))
    .filter(({ evidence: { durationMs } }) => {
      const fits = durationMs <= leftMs;
      if (fits) leftMs -= durationMs;
      return fits;
    });
}
