/* Which of the possible mutants are worth the time. */
import { maxBy } from 'es-toolkit';
import { addTo } from '../../../core/collections.js';
import type { Mutation } from './find-mutations.js';

export interface CandidateMutant extends Mutation {
  path: string;
  /** The whole file, as the change has it. */
  text: string;
}

/** A dropped statement or return value ranks low: it breaks the usual path, which prove-red has shown to be tested. */
const worthOfKind: Record<Mutation['kind'], number> = {
  boundary: 6,
  condition: 3,
  operator: 2,
  'returned-value': 1,
  'dropped-statement': 1,
};
const worthOfErrorPath = 3;

/** What a mutant loses for each one chosen before it that is alike in this way. */
const costOfRepeating: [keyOf: (candidate: CandidateMutant) => string, cost: number][] = [
  [({ path, line }) => `line ${line} ${path}`, 4],
  [({ path, functionStart }) => `function ${functionStart} ${path}`, 0.4],
  [({ kind }) => kind, 0.3],
];

/** Boundaries and error paths come first, spread over lines and functions. `bonusOf` adds up to about 3. */
export function chooseMutants(
  candidates: readonly CandidateMutant[],
  most: number,
  bonusOf: (candidate: CandidateMutant) => number,
): CandidateMutant[] {
  const left = new Set(
    candidates.map((candidate) => ({
      candidate,
      worth: worthOfKind[candidate.kind] + (candidate.isErrorPath ? worthOfErrorPath : 0) + bonusOf(candidate),
      likenesses: costOfRepeating.map(([keyOf, cost]) => ({ key: keyOf(candidate), cost })),
    })),
  );
  const costs = new Map<string, number>();
  const chosen: CandidateMutant[] = [];
  while (chosen.length < most) {
    const best = maxBy([...left], ({ worth, likenesses }) =>
      likenesses.reduce((rest, { key }) => rest - (costs.get(key) ?? 0), worth),
    );
    if (!best) break;
    left.delete(best);
    for (const { key, cost } of best.likenesses) addTo(costs, key, cost);
    chosen.push(best.candidate);
  }
  return chosen;
}
