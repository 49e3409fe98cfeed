import { isQualified } from '../../../project/specs/ids.js';
import type { Feature } from '../features.js';
import type { Citation, TestDigest } from '../reading/test-digest.js';
import { spellOut } from './hyphen-ranges.js';
import {
  clearLead,
  decide,
  isCrowded,
  rank,
  votesOf,
  type Circumstances,
  type Contest,
  type Naming,
} from './inference.js';
import type { Link, Meaning } from './link.js';
import { answersTo, type NameIndex } from './name-index.js';
import type { Pool, Pools } from './pools.js';
import { qualifiersIn, type Qualifier } from './qualifiers.js';
import { settleRepeats } from './repeats.js';

export interface FileClues {
  path: string;
  digest: TestDigest;
  circumstancesOf: (citation: Citation) => Circumstances;
}

/** A citation that only inference can settle. */
interface Open extends Contest {
  /** The confidence that credit takes. */
  needed: number;
  /** What holds if inference comes to nothing. */
  otherwise?: Meaning;
}

interface Surroundings {
  circumstances: Circumstances;
  /** Whether another test with a reference stands between the qualifier and this one. */
  isFarFrom: (qualifier: Qualifier) => boolean;
}

const neighboursHeard = 4;
/** What it is worth that the file names a spec: first, first but against the wording, or further away. */
const namingWeights = { first: 2.6, contradicted: 1.3, later: 1.3 };
const nearbyLines = 5;
const noNeighbours = new Map<Feature, number>();

/** Works out which spec each id in a test file means. */
export function attributeIds(clues: FileClues, pools: Pools, names: NameIndex): Link[] {
  const { path, digest } = clues;
  const citations = digest.citations.flatMap((citation) => spellOut(citation, pools)).sort((a, b) => a.line - b.line);
  const qualifiersAt = qualifiersIn(path, digest, names);
  const firstUnder = new Map<number, Citation>();
  const steps = citations.map((citation) => {
    const isFarFrom = ({ line }: Qualifier): boolean => {
      const first = firstUnder.get(line) ?? citation;
      firstUnder.set(line, first);
      return first.test !== citation.test;
    };
    const circumstances = clues.circumstancesOf(citation);
    const step = climb(citation, pools.of(citation), qualifiersAt(citation), { isFarFrom, circumstances });
    const ranking = 'kind' in step ? [] : rank(citation, step, circumstances, noNeighbours);
    return {
      citation,
      circumstances,
      step,
      votes: 'entry' in step ? new Map([[step.entry.feature, 1]]) : votesOf(ranking),
    };
  });

  const links = steps.map(({ citation, circumstances, step }, index): Link => {
    if ('kind' in step) return linkOf(path, citation, step);

    const neighbours = new Map<Feature, number>();
    const around = steps.slice(Math.max(0, index - neighboursHeard), index + neighboursHeard + 1);
    // A guess about the same id would only repeat this one's own evidence.
    const others = around.filter((other) => other.citation.key !== citation.key || 'entry' in other.step);
    for (const [feature, vote] of others.flatMap(({ votes }) => [...votes])) {
      neighbours.set(feature, (neighbours.get(feature) ?? 0) + vote / Math.max(2, others.length));
    }
    const meaning = decide(rank(citation, step, circumstances, neighbours), step.pool, step.needed);
    return linkOf(path, citation, meaning.kind === 'told' ? meaning : (step.otherwise ?? meaning));
  });
  return settleRepeats(links);
}

function linkOf(path: string, { line, id, key, prefix, test, range, doubtful }: Citation, meaning: Meaning): Link {
  const isTentative = range === 'inside' || doubtful === true;
  return { path, line, id, key, prefix, test, inRange: range !== undefined, isTentative, meaning };
}

/** The rungs that need no weighing: a spec that the file names, and then an id that only one spec has. */
function climb(
  citation: Citation,
  pool: Pool,
  qualifiers: readonly Qualifier[],
  surroundings: Surroundings,
): Meaning | Open {
  const [strongest] = qualifiers;
  const named = strongest?.features[0];
  const missing: Meaning = {
    kind: 'undefined',
    spec: strongest && { name: (named ?? strongest).name, wasRead: named !== undefined },
  };
  if (pool.entries.length === 0) return missing;
  const { alias } = pool;
  const aliased = alias === undefined ? [] : pool.entries.filter(({ feature }) => answersTo(feature, alias));
  if (aliased.length === 1 && aliased[0]) return { kind: 'told', entry: aliased[0], evidence: 'named beside the id' };

  // An id such as FR-CART-04 says by itself where it belongs.
  const [sole] = pool.entries;
  if (sole && pool.entries.length === 1 && alias === undefined && isQualified(sole.key)) {
    return { kind: 'told', entry: sole, evidence: 'only spec with the id' };
  }

  const definers = qualifiers
    .map((qualifier) => ({
      ...qualifier,
      features: qualifier.features.filter((feature) => pool.positionOf.has(feature)),
    }))
    .filter(({ features }) => features.length > 0);
  const [first] = definers;
  if (strongest?.reach === 'line' && first?.reach !== 'line') return missing;
  if (first) {
    const step = followNames(citation, pool, [first, ...definers.slice(1)], surroundings);
    // An alias that does not fit the spec's name has to fit its wording.
    const fitsAlias = first.features.some((feature) => scoreOf(feature, pool, citation) >= clearLead / 2);
    return alias === undefined || fitsAlias ? step : missing;
  }

  const fit = pool.fit(citation);
  if (alias !== undefined) return strongest ? missing : { pool, fit, needed: 1.5, otherwise: missing };
  const [only] = pool.current;
  if (only && pool.current.length === 1) {
    const own = scoreOf(only.feature, pool, citation);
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

/** Takes a file at its word where it is plain. Tests also get added under a banner that is not theirs. */
function followNames(
  citation: Citation,
  pool: Pool,
  [first, ...later]: [Qualifier, ...Qualifier[]],
  { isFarFrom, circumstances: { committedWith, cameLater } }: Surroundings,
): Meaning | Open {
  const rivals = later.filter(({ features }) => features.some((feature) => !first.features.includes(feature)));
  const entry =
    first.features.length === 1 ? pool.entries[pool.positionOf.get(first.features[0] as Feature) ?? -1] : undefined;
  const told: Meaning | undefined = entry && { kind: 'told', entry, evidence: first.evidence };
  const isFirstUnderIt = !isFarFrom(first);
  const isClose = Math.abs(first.line - citation.line) <= nearbyLines || (isFirstUnderIt && rivals.length === 0);
  const isDirect = first.isExplicit && (isCrowded(pool) ? Math.abs(first.line - citation.line) <= 1 : isClose);
  if (told && (first.reach === 'line' || isDirect)) return told;

  const fit = pool.fit(citation);
  const bestOf = (features: readonly Feature[]): number =>
    Math.max(0, ...features.map((feature) => scoreOf(feature, pool, citation)));
  const own = bestOf(first.features);
  // A file that outlives its spec gathers the tests of later ones.
  const isOfAnotherTime =
    committedWith && pool.positionOf.has(committedWith)
      ? !first.features.includes(committedWith)
      : isCrowded(pool) || (entry !== undefined && cameLater(entry));
  const isContradicted =
    (isOfAnotherTime && !isClose && own < (isCrowded(pool) ? clearLead : clearLead / 2)) ||
    (fit.scores[fit.best[0] ?? 0] ?? 0) > 2 * own + (isClose ? 2.5 : 1.5) * clearLead ||
    bestOf(rivals.flatMap(({ features }) => features)) > own + clearLead;
  if (told && first.isExplicit && !isContradicted) return told;

  const named = new Map<Feature, Naming>();
  for (const qualifier of [first, ...rivals]) {
    const weight = qualifier !== first ? namingWeights.later : namingWeights[isContradicted ? 'contradicted' : 'first'];
    for (const feature of qualifier.features) {
      if (!named.has(feature)) named.set(feature, { weight, evidence: qualifier.evidence });
    }
  }
  // Between a few specs that are named alike, less is enough.
  return { pool, fit, named, needed: told || isContradicted ? 1 : 0.7 };
}

function scoreOf(feature: Feature, pool: Pool, citation: Citation): number {
  return pool.fit(citation).scores[pool.positionOf.get(feature) ?? -1] ?? 0;
}
