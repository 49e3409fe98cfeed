import type { Feature } from '../features.js';
import type { Citation, TestDigest } from '../reading/test-digest.js';
import { clearLead, confidence, decide, rank, type Ranked, type Signs } from './inference.js';
import type { Link, Meaning } from './link.js';
import { answersTo, type NameIndex } from './name-index.js';
import type { Pool, Pools } from './pools.js';
import { qualifiersIn, type Qualifier } from './qualifiers.js';
import type { Fit } from './word-index.js';

export interface FileClues {
  path: string;
  digest: TestDigest;
  listing: readonly Feature[];
  /** By the digest of a line. */
  committedWith: ReadonlyMap<string, Feature | undefined>;
}

/** A citation that only inference can settle. */
interface Open {
  pool: Pool;
  fit: Fit;
  /** The specs that the file names, where it names several. */
  only?: Feature[];
  /** The confidence that credit takes. */
  needed: number;
  /** What holds if inference comes to nothing. */
  otherwise?: Meaning;
}

const neighboursHeard = 4;
const noNeighbours = new Map<Feature, number>();

/** Works out which spec each id in a test file means. */
export function attributeIds(clues: FileClues, pools: Pools, names: NameIndex): Link[] {
  const { path, digest } = clues;
  const citations = digest.citations.toSorted((a, b) => a.line - b.line);
  const qualifiersAt = qualifiersIn(path, digest, names);
  const firstUnder = new Map<number, Citation>();
  const signsOf = (citation: Citation, neighbours: Signs['neighbours']): Signs => ({
    listing: clues.listing,
    committedWith: clues.committedWith.get(citation.lineDigest),
    neighbours,
  });

  const steps = citations.map((citation) => {
    const isFarFrom = ({ line }: Qualifier): boolean => {
      const first = firstUnder.get(line) ?? citation;
      firstUnder.set(line, first);
      return first.test !== citation.test;
    };
    const step = climb(citation, pools.of(citation), qualifiersAt(citation), isFarFrom);
    const ranking =
      'kind' in step ? [] : rank(citation, step.pool, step.fit, signsOf(citation, noNeighbours), step.only);
    return { citation, step, vote: voteOf(step, ranking) };
  });

  return steps.map(({ citation, step }, index): Link => {
    const { line, id, key, prefix, test, range, doubtful } = citation;
    const place = {
      path,
      line,
      id,
      key,
      prefix,
      test,
      inRange: range !== undefined,
      isTentative: range === 'inside' || doubtful === true,
    };
    if ('kind' in step) return { ...place, meaning: step };

    const neighbours = new Map<Feature, number>();
    const around = steps.slice(Math.max(0, index - neighboursHeard), index + neighboursHeard + 1);
    const others = around.filter((other) => other.citation !== citation);
    for (const { vote, citation: other } of others) {
      // A guess about the same id only repeats this one's own evidence.
      if (!vote || (other.key === key && vote.strength < 1)) continue;
      neighbours.set(vote.feature, (neighbours.get(vote.feature) ?? 0) + vote.strength / Math.max(2, others.length));
    }
    const ranking = rank(citation, step.pool, step.fit, signsOf(citation, neighbours), step.only);
    const meaning = decide(ranking, step.only?.length ?? step.pool.entries.length, step.needed);
    return { ...place, meaning: meaning.kind === 'told' ? meaning : (step.otherwise ?? meaning) };
  });
}

function voteOf(step: Meaning | Open, ranking: readonly Ranked[]): { feature: Feature; strength: number } | undefined {
  if ('kind' in step) return step.kind === 'told' ? { feature: step.entry.feature, strength: 1 } : undefined;
  return ranking[0] && { feature: ranking[0].entry.feature, strength: Math.min(1, confidence(ranking) / step.needed) };
}

/** The rungs that need no weighing: a spec that the file names, and then an id that only one spec has. */
function climb(
  citation: Citation,
  pool: Pool,
  qualifiers: readonly Qualifier[],
  isFarFrom: (qualifier: Qualifier) => boolean,
): Meaning | Open {
  const [strongest] = qualifiers;
  const missing: Meaning = { kind: 'undefined', spec: strongest && (strongest.features[0]?.name ?? strongest.name) };
  if (pool.entries.length === 0) return missing;
  const { alias } = pool;
  const aliased = alias === undefined ? [] : pool.entries.filter(({ feature }) => answersTo(feature, alias));
  if (aliased.length === 1 && aliased[0]) return { kind: 'told', entry: aliased[0], evidence: 'named beside the id' };

  for (const qualifier of qualifiers) {
    const named = qualifier.features.filter((feature) => pool.positionOf.has(feature));
    const position = named[0] && pool.positionOf.get(named[0]);
    const entry = pool.entries[position ?? -1];
    if (!entry) {
      if (qualifier.reach === 'line') return missing;
      continue;
    }
    if (named.length > 1) return { pool, fit: pool.fit(citation), only: named, needed: 0.5 };
    const told: Meaning = { kind: 'told', entry, evidence: qualifier.evidence };
    const isLoose = (qualifier.reach === 'section' || qualifier.reach === 'file') && isFarFrom(qualifier);
    if (!isLoose && qualifier === strongest && alias === undefined) return told;

    // Tests get added under a banner that is not theirs. Their wording gives them away.
    const fit = pool.fit(citation);
    const own = fit.scores[position ?? -1] ?? 0;
    if (alias !== undefined && own < clearLead / 2) return missing;
    const isContradicted = (fit.scores[fit.best[0] ?? 0] ?? 0) > 2 * own + 1.5 * clearLead;
    return isContradicted ? { pool, fit, needed: 1.25 } : told;
  }

  const fit = pool.fit(citation);
  if (alias !== undefined) return strongest ? missing : { pool, fit, needed: 1.5, otherwise: missing };
  const [only] = pool.current;
  if (only && pool.current.length === 1) {
    const own = fit.scores[pool.positionOf.get(only.feature) ?? -1] ?? 0;
    const hasPastRival = pool.entries.length > 1 && fit.scores.filter((score) => score >= own).length > 1;
    // A file that names another spec more likely means a criterion which that spec lacks.
    if (strongest && own < clearLead / 2) return { pool, fit, needed: 1, otherwise: missing };
    if (!hasPastRival) return { kind: 'told', entry: only, evidence: 'only spec with the id' };
  }
  if (!only && pool.entries.length === 1 && pool.entries[0]) {
    return { kind: 'told', entry: pool.entries[0], evidence: 'only spec with the id' };
  }
  return { pool, fit, needed: strongest ? 1.25 : 1 };
}
