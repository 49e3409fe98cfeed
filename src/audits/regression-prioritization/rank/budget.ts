import { sum } from 'es-toolkit';
import { z } from 'zod';
import type { Knowledge } from '../../../results/model/knowledge.js';
import type { RankedTest } from '../model/order.js';

const budgetPattern = /^(\d+(?:\.\d+)?) ?(%|ms|s|m|min|h)$/;
const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };

export const budgetSchema = z.string('Write a time such as 90s or 5m, or a share such as 25%').refine((text) => {
  const [, amount, unit] = budgetPattern.exec(text) ?? [];
  return Number(amount) > 0 && (unit !== '%' || Number(amount) <= 100);
}, 'Write a time such as 90s or 5m, or a share such as 25%');

export interface Selection {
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

/** Keeps the tests that must run, and then in order each other test that still fits. */
export function selectWithin(
  budget: string,
  tests: readonly RankedTest[],
  isKept: (test: RankedTest) => boolean,
): Selection {
  const [, amount, unit = ''] = budgetPattern.exec(budget) ?? [];
  const kept = new Set(tests.filter(isKept));
  // The half millisecond absorbs rounding, so that 100% defers nothing.
  let leftMs = Number(amount) * (unitMs[unit] ?? totalMs(tests) / 100) - totalMs([...kept]) + 0.5;
  const selection: Selection = { selected: [], deferred: [], overrunMs: Math.max(0, -leftMs) };
  for (const test of tests) {
    const fits = !kept.has(test) && test.evidence.durationMs <= leftMs;
    if (fits) leftMs -= test.evidence.durationMs;
    (fits || kept.has(test) ? selection.selected : selection.deferred).push(test);
  }
  // A runner that is given no test runs them all.
  if (selection.selected.length === 0) selection.selected = selection.deferred.splice(0, 1);
  return selection;
}
