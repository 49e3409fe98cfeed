import { difference } from 'es-toolkit';
import { append } from '../../../core/collections.js';
import type { Row } from '../checks/read-checks.js';
import type { Pairing } from './pair-tests.js';
import type { TestVersion } from './weakening.js';

/** What is new to a test or helper, each with those that gain it. What one test loses may have moved there. */
export interface Gains {
  checks: Map<string, TestVersion[]>;
  subjects: Map<string, TestVersion[]>;
  rows: Map<string, TestVersion[]>;
  tokens: Map<string, TestVersion[]>;
}

export function gainsOf({ pairs, added }: Pairing): Gains {
  const gained = (itemsOf: (test: TestVersion) => string[]): Map<string, TestVersion[]> => {
    const holders = new Map<string, TestVersion[]>();
    for (const now of added) for (const item of itemsOf(now)) append(holders, item, now);
    for (const { was, now } of pairs)
      for (const item of difference(itemsOf(now), itemsOf(was))) append(holders, item, now);
    return holders;
  };
  return {
    checks: gained(({ checks }) => checks.map(({ key }) => key)),
    // A bare variable says nothing of what is tested.
    subjects: gained(({ checks }) => checks.flatMap(({ subjects }) => subjects.filter((one) => /[.(]/.test(one)))),
    rows: gained(({ rows }) => rows.map(keyOfRow)),
    tokens: gained(({ tokens, rows }) => [...tokens, ...rows.flatMap((row) => row.tokens)]),
  };
}

/** How much of one test's names and values the other has too. */
export function shareIn(part: TestVersion, whole: TestVersion): number {
  return [...part.tokens].filter((token) => whole.tokens.has(token)).length / Math.max(1, part.tokens.size);
}

export function keyOfRow({ tokens }: Row): string {
  return tokens.join();
}
