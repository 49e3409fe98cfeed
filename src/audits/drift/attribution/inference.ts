/* Infers which spec a reference means where the test file does not say, by adding up weaker signals. */
import { sum, uniq } from 'es-toolkit';
import type { Keywords } from '../../../project/words.js';
import type { SpecEntry, Feature } from '../features.js';
import type { Citation } from '../../../project/specs/test-digest.js';
import type { LinkEvidence, Meaning } from './link.js';
import type { Pool } from './pools.js';
import { shortlistLength, type WordFit } from './word-index.js';

/** What the rest of the project and its history say about a reference. */
export interface ProjectSignals {
  /** The features whose own documents name the test file. */
  listing: readonly Feature[];
  /** The one feature that was changed by the commit that added the line. */
  committedWith: Feature | undefined;
  /** Whether an entry's spec was first committed after the line. */
  cameLater: (entry: SpecEntry) => boolean;
  /** The two entries whose specs were committed first. */
  oldestOf: (pool: Pool) => SpecEntry[];
  /** The words of the other item that had an entry's number when the line was written. */
  formerHolderOf: (entry: SpecEntry) => Keywords | undefined;
}

/** What it is worth that the file names a feature. */
export interface Naming {
  weight: number;
  evidence: LinkEvidence;
}

/** The entries that a reference may mean, and what its own file says of them. */
export interface PossibleEntries {
  pool: Pool;
  fit: WordFit;
  named?: ReadonlyMap<Feature, Naming>;
}

export interface Ranked {
  entry: SpecEntry;
  score: number;
  /** The part of the score that comes from being named. */
  named: number;
  /** The part that comes from shared wording. */
  wording: number;
  evidence: () => LinkEvidence;
}

/** The lead over the runner-up that resolves a reference. It is more than any one shared word, or the neighbours alone, can give. */
export const clearLead = 1.1;
const weights = {
  soleListing: 1.5,
  sharedListing: 1,
  commit: 1.2,
  oldest: 1.2,
  cameLater: -1.2,
  neighbours: 2,
  inexactId: -1.2,
};

/** The best few entries, best first. `votes` says, from 0 to 1, how far the references around point to a feature. */
export function rank(
  citation: Citation,
  { pool, fit, named }: PossibleEntries,
  signals: ProjectSignals,
  votes: ReadonlyMap<Feature, number>,
): Ranked[] {
  const listedBy = signals.listing.filter((feature) => pool.positionOf.has(feature));
  const oldest = onlyOlderEntry(pool, signals);
  const favoured = [...(named?.keys() ?? []), ...listedBy, ...votes.keys(), signals.committedWith, oldest?.feature];
  const positions = uniq([
    ...fit.best,
    ...favoured.flatMap((feature) => (feature && pool.positionOf.get(feature)) ?? []),
  ]);
  const listingWeight = listedBy.length === 1 ? weights.soleListing : weights.sharedListing;

  const ranking = positions.map((position): Ranked => {
    const entry = pool.entries[position] as SpecEntry;
    const wording = fit.scoreAt(position);
    const listing = listedBy.includes(entry.feature) ? listingWeight : 0;
    const commit = signals.committedWith === entry.feature ? weights.commit : 0;
    const age = entry === oldest && commit === 0 ? weights.oldest : 0;
    const lateness = !oldest && signals.cameLater(entry) ? weights.cameLater : 0;
    // Neighbours only add to shared wording. Among many specs, so does every signal but a name.
    const neighbours = Math.min((votes.get(entry.feature) ?? 0) * weights.neighbours, clearLead / 2 + wording);
    const indirect = Math.min(
      listing + commit + age + neighbours,
      isCrowded(pool) ? clearLead + 1.5 * wording : Infinity,
    );
    const isExact = entry.key === citation.key || entry.key === citation.scopedKey || pool.alias !== undefined;
    const naming = named?.get(entry.feature);
    return {
      entry,
      score: wording + indirect + lateness + (naming?.weight ?? 0) + (isExact ? 0 : weights.inexactId),
      named: naming?.weight ?? 0,
      wording,
      evidence: () =>
        naming?.evidence ??
        strongestSignal([
          ['spec lists the test', listing],
          ['shared wording', wording],
          ['committed with the spec', commit],
          ['only spec with the id at the time', age],
          ['neighbouring references', neighbours],
        ]),
    };
  });
  return ranking.sort((a, b) => b.score - a.score);
}

/** So many specs define the id that one of them will be favoured by chance. */
export function isCrowded(pool: Pool): boolean {
  return pool.current.length >= shortlistLength;
}

/** The only entry whose spec existed when the line was written. It keeps a new spec from taking an older one's tests. */
function onlyOlderEntry(pool: Pool, { cameLater, oldestOf }: ProjectSignals): SpecEntry | undefined {
  const [first, second] = oldestOf(pool);
  return first && second && !cameLater(first) && cameLater(second) ? first : undefined;
}

function strongestSignal(signals: [LinkEvidence, number][]): LinkEvidence {
  return signals.reduce((best, signal) => (signal[1] > best[1] ? signal : best))[0];
}

/** How far the first is ahead, as a share of the lead that is needed. */
function confidence([first, second]: readonly Ranked[]): number {
  if (!first) return 0;
  return (first.score - Math.max(0, second?.score ?? 0)) / (second ? leadOver(second) : clearLead);
}

/** A runner-up with a high score of its own needs a longer lead. */
function leadOver({ score, named }: Ranked): number {
  return Math.max(clearLead, (score - named) / 2);
}

/** What a reference tells its neighbours: from 0 to 1 for each of the few features that it may mean. */
export function votesOf(ranking: readonly Ranked[]): Map<Feature, number> {
  const top = ranking[0]?.score ?? 0;
  const odds = ranking
    .slice(0, 5)
    .map(({ entry, score }) => [entry.feature, Math.exp((2 * (score - top)) / clearLead)] as const);
  // The last term stands for the chance that it means none of them.
  const total = sum(odds.map(([, chance]) => chance)) + Math.exp((-2 * top) / clearLead);
  return new Map(odds.map(([feature, chance]) => [feature, chance / total]));
}

export function decide(ranking: readonly Ranked[], pool: Pool, needed: number): Meaning {
  const [first] = ranking;
  if (!first) return { kind: 'undefined' };
  // Listings, commits and neighbours tell whose file it is, but a test may cite another spec's criterion there.
  const fitsBetter = ({ wording }: Ranked): boolean =>
    first.named === 0 && wording > 1.5 * first.wording + clearLead / 2;
  if (confidence(ranking) >= needed && !ranking.some(fitsBetter))
    return { kind: 'resolved', entry: first.entry, evidence: first.evidence() };
  const close = ranking.filter((other) => first.score - other.score < leadOver(other) * needed || fitsBetter(other));
  // Among a great many, one that is merely not ruled out is unlikely.
  const candidates = isCrowded(pool) ? close.slice(0, 3) : close;
  return { kind: 'ambiguous', candidates: candidates.map(({ entry }) => entry), among: pool.current.length };
}
