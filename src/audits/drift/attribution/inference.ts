/* Tells which spec a reference means where the test file does not say, by adding up weaker signs. */
import { unique } from '../../../core/collections.js';
import type { Entry, Feature } from '../features.js';
import type { Citation } from '../reading/test-digest.js';
import type { Evidence, Meaning } from './link.js';
import type { Pool } from './pools.js';
import { shortlistLength, type Fit } from './word-index.js';

export interface Signs {
  /** The features that the file names, and how much that is worth. */
  named: readonly { feature: Feature; weight: number; evidence: Evidence }[];
  /** The features whose own documents name the test file. */
  listing: readonly Feature[];
  /** The one feature that was changed by the commit that added the line. */
  committedWith: Feature | undefined;
  /** From 0 to 1 for each feature: how far the references around this one point to it. */
  neighbours: ReadonlyMap<Feature, number>;
}

export interface Ranked {
  entry: Entry;
  score: number;
  evidence: Evidence;
}

/** The lead that earns credit. It is more than any one shared word, or the neighbours alone, can give. */
export const clearLead = 1.1;
const weights = { soleListing: 1.5, sharedListing: 1, commit: 1.2, neighbours: 1, inexactId: -1.2 };

/** The best few entries of the pool, best first. */
export function rank(citation: Citation, pool: Pool, fit: Fit, signs: Signs): Ranked[] {
  const bonuses = new Map<number, { total: number; best: number; evidence: Evidence }>();
  const favour = (feature: Feature | undefined, amount: number, evidence: Evidence): void => {
    const position = feature && pool.positionOf.get(feature);
    if (position === undefined) return;
    const earlier = bonuses.get(position);
    const strongest = earlier && earlier.best >= amount ? earlier : { best: amount, evidence };
    bonuses.set(position, { ...strongest, total: (earlier?.total ?? 0) + amount });
  };
  for (const { feature, weight, evidence } of signs.named) favour(feature, weight, evidence);
  const listers = signs.listing.filter((feature) => pool.positionOf.has(feature));
  for (const feature of listers)
    favour(feature, listers.length === 1 ? weights.soleListing : weights.sharedListing, 'spec lists the test');
  favour(signs.committedWith, weights.commit, 'committed with the spec');
  for (const [feature, share] of signs.neighbours)
    favour(feature, share * weights.neighbours, 'neighbouring references');

  return unique([...fit.best, ...bonuses.keys()])
    .map((position): Ranked => {
      const entry = pool.entries[position] as Entry;
      const wording = fit.scores[position] ?? 0;
      const bonus = bonuses.get(position);
      const isExact = entry.key === citation.key || entry.key === citation.scopedKey || pool.alias !== undefined;
      const score = wording + (bonus?.total ?? 0) + (isExact ? 0 : weights.inexactId);
      return {
        entry,
        score,
        evidence:
          bonus && (bonus.best > wording || bonus.evidence.startsWith('named')) ? bonus.evidence : 'shared wording',
      };
    })
    .sort((a, b) => b.score - a.score);
}

/** How far the first is ahead, as a share of the lead that is needed. High scores need a longer lead. */
export function confidence([first, second]: readonly Ranked[]): number {
  if (!first) return 0;
  const rival = Math.max(0, second?.score ?? 0);
  return (first.score - rival) / Math.max(clearLead, rival / 2);
}

export function decide(ranking: readonly Ranked[], among: number, needed = 1): Meaning {
  const [first] = ranking;
  if (!first) return { kind: 'undefined' };
  if (confidence(ranking) >= needed) return { kind: 'told', entry: first.entry, evidence: first.evidence };
  const close = ranking.filter(({ score }) => first.score - score < Math.max(clearLead, score / 2) * needed);
  // Where a great many are equally likely, each of them is unlikely.
  const candidates = close.length >= shortlistLength ? close.slice(0, 3) : close;
  return { kind: 'ambiguous', candidates: candidates.map(({ entry }) => entry), among };
}
