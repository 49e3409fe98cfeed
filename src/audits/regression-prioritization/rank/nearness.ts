import type { Context } from '../../context.js';

export interface Nearness {
  /** From 0 to 1, for the tests that the code's structure ties to the change. */
  closeness: Map<string, number>;
  signals: Map<string, { reasons: string[]; reaches: string[] }>;
  /** The changed source files that no test reaches. */
  unreached: string[];
}

export function nearnessTo(
  _context: Context,
  _changed: readonly string[],
  _tests: readonly string[],
): Promise<Nearness> {
  return Promise.resolve({ closeness: new Map(), signals: new Map(), unreached: [] });
}
