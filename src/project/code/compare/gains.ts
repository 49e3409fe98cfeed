import type { Row } from '../checks/read-checks.js';
import type { Pairing } from './pair-tests.js';
import type { TestVersion } from './weakening.js';

/** What any test or helper has at the head that it did not have at the base. What one test loses may have moved there. */
export interface Gains {
  checks: Set<string>;
  rows: Set<string>;
  tokens: Set<string>;
}

export function gainsOf({ pairs, added }: Pairing): Gains {
  const gained = (itemsOf: (test: TestVersion) => string[]): Set<string> =>
    new Set([
      ...added.flatMap(itemsOf),
      ...pairs.flatMap(({ was, now }) => {
        const known = new Set(itemsOf(was));
        return itemsOf(now).filter((item) => !known.has(item));
      }),
    ]);
  return {
    checks: gained(({ checks }) => checks.map(({ key }) => key)),
    rows: gained(({ rows }) => rows.map(keyOfRow)),
    tokens: gained(({ tokens, rows }) => [...tokens, ...rows.flatMap((row) => row.tokens)]),
  };
}

export function keyOfRow({ tokens }: Row): string {
  return tokens.join();
}
