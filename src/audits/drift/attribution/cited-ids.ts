import { addTo, groupBy } from '../../../core/collections.js';
import { isQualified, positionPrefix } from '../../../project/specs/ids.js';
import type { SpecEntry, Feature } from '../features.js';
import type { Citation, TestDigest } from '../../../project/specs/test-digest.js';
import { withDoubts } from './doubts.js';
import {
  clearLead,
  decide,
  isCrowded,
  rank,
  votesOf,
  type ProjectSignals,
  type PossibleEntries,
  type Naming,
} from './inference.js';
import { isInferred, type Link, type Meaning } from './link.js';
import type { NameIndex } from './name-index.js';
import type { Pool, Pools } from './pools.js';
import { qualifiersIn, type Qualifier } from './qualifiers.js';

export interface CitingFile {
  path: string;
  digest: TestDigest;
  signalsOf: (citation: Citation) => ProjectSignals;
}

/** A citation that only inference can settle. */
interface Unresolved extends PossibleEntries {
  /** The confidence needed to resolve it. */
  needed: number;
  /** The meaning if inference resolves nothing. */
  otherwise?: Meaning;
}

interface CitationContext {
  signals: ProjectSignals;
  /** Whether another test with a reference stands between the qualifier and this one. */
  isFarFrom: (qualifier: Qualifier) => boolean;
}

const neighbourCount = 4;
/** What it is worth that the file names a spec: first, first but against the wording, or further away. */
const namingWeights = { first: 2.6, contradicted: 1.3, later: 1.3 };
const nearbyLines = 5;
const longestRange = 30;
const noNeighbours = new Map<Feature, number>();

/** Works out which spec each id in a test file means. */
export function attributeIds(file: CitingFile, pools: Pools, names: NameIndex): Link[] {
  const { path, digest } = file;
  const citations = digest.citations
    .flatMap((citation) => expandHyphenRange(citation, pools))
    .sort((a, b) => a.line - b.line);
  const qualifiersAt = qualifiersIn(path, digest, names);
  const firstUnder = new Map<number, Citation>();
  const steps = citations.map((citation) => {
    const isFarFrom = ({ line }: Qualifier): boolean => {
      const first = firstUnder.get(line) ?? citation;
      firstUnder.set(line, first);
      return first.test !== citation.test;
    };
    const signals = file.signalsOf(citation);
    const qualifiers = qualifiersAt(citation);
    const step = resolveSpec(citation, pools.of(citation), qualifiers, { isFarFrom, signals });
    const ranking = 'kind' in step ? [] : rank(citation, step, signals, noNeighbours);
    return {
      citation,
      signals,
      step,
      isPinned: qualifiers[0]?.isDeclared === true,
      unreadSpec: qualifiers[0]?.features.length === 0 ? qualifiers[0].name : undefined,
      votes: 'entry' in step ? new Map([[step.entry.feature, 1]]) : votesOf(ranking),
    };
  });

  const links = steps.map(({ citation, signals, step }, index): Link => {
    if ('kind' in step) return linkOf(path, citation, step);

    const neighbours = new Map<Feature, number>();
    const around = steps.slice(Math.max(0, index - neighbourCount), index + neighbourCount + 1);
    // A guess about the same id would only repeat this one's own evidence.
    const others = around.filter((other) => other.citation.key !== citation.key || 'entry' in other.step);
    for (const [feature, vote] of others.flatMap(({ votes }) => [...votes])) {
      addTo(neighbours, feature, vote / Math.max(2, others.length));
    }
    const meaning = decide(rank(citation, step, signals, neighbours), step.pool, step.needed);
    return linkOf(path, citation, meaning.kind === 'resolved' ? meaning : (step.otherwise ?? meaning));
  });
  const settled = resolveRepeats(links);
  const meanings = withDoubts(
    steps.map((step, index) => ({ ...step, ...step.signals, meaning: (settled[index] as Link).meaning })),
    digest,
    pools,
  );
  return settled.map((link, index) => ({ ...link, meaning: meanings[index] as Meaning }));
}

function linkOf(path: string, { line, id, key, prefix, test, range, doubtful }: Citation, meaning: Meaning): Link {
  const isTentative = range === 'inside' || doubtful === true;
  return { path, line, id, key, prefix, test, inRange: range !== undefined, isTentative, meaning };
}

/** Tries what needs no scoring: a spec that the file names, and then an id that only one spec has. */
function resolveSpec(
  citation: Citation,
  pool: Pool,
  qualifiers: readonly Qualifier[],
  context: CitationContext,
): Meaning | Unresolved {
  const [strongest] = qualifiers;
  const named = strongest?.features[0];
  const missing: Meaning = {
    kind: 'undefined',
    spec: strongest && { name: (named ?? strongest).name, wasRead: named !== undefined },
  };
  if (pool.entries.length === 0) return missing;
  const { alias, aliased } = pool;
  if (aliased.length === 1 && aliased[0])
    return { kind: 'resolved', entry: aliased[0], evidence: 'named beside the id' };

  // An id such as FR-CART-04 says by itself where it belongs.
  const [sole] = pool.entries;
  if (sole && pool.entries.length === 1 && alias === undefined && isQualified(sole.key)) {
    return { kind: 'resolved', entry: sole, evidence: 'only spec with the id' };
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
    const step = followNames(citation, pool, [first, ...definers.slice(1)], context);
    // An alias that does not fit the spec's name has to fit its wording.
    const fitsAlias = first.features.some((feature) => scoreOf(feature, pool, citation) >= clearLead / 2);
    return alias === undefined || fitsAlias ? step : missing;
  }

  const fit = pool.fit(citation);
  if (alias !== undefined) return strongest ? missing : { pool, fit, needed: 1.5, otherwise: missing };
  // The test names a spec that was not read. Only plain wording shows that one which was is meant.
  if (strongest?.reach === 'test' && !named) return { pool, fit, needed: 2, otherwise: missing };
  const [only] = pool.current;
  if (only && pool.current.length === 1) {
    const own = scoreOf(only.feature, pool, citation);
    const hasPastRival =
      pool.entries.length > 1 && fit.best.filter((position) => fit.scoreAt(position) >= own).length > 1;
    // A file that names another spec more likely means a criterion which that spec lacks.
    if (strongest && own < clearLead / 2) return { pool, fit, needed: 1, otherwise: missing };
    if (!hasPastRival) return { kind: 'resolved', entry: only, evidence: 'only spec with the id' };
  }
  if (!only && pool.entries.length === 1 && pool.entries[0]) {
    return { kind: 'resolved', entry: pool.entries[0], evidence: 'only spec with the id' };
  }
  // Every Kiro spec has the same numbers, so under the name of one that was not read they need plain wording too.
  if (strongest && !named && citation.prefix === positionPrefix) return { pool, fit, needed: 2 };
  return { pool, fit, needed: strongest ? 1.25 : 1 };
}

/** Trusts a spec that is named explicitly and close by. Further off, a test may stand under another spec's banner. */
function followNames(
  citation: Citation,
  pool: Pool,
  [first, ...later]: [Qualifier, ...Qualifier[]],
  { isFarFrom, signals: { committedWith, cameLater } }: CitationContext,
): Meaning | Unresolved {
  const rivals = later.filter(({ features }) => features.some((feature) => !first.features.includes(feature)));
  const entry =
    first.features.length === 1 ? pool.entries[pool.positionOf.get(first.features[0] as Feature) ?? -1] : undefined;
  const resolved: Meaning | undefined = entry && { kind: 'resolved', entry, evidence: first.evidence };
  const isFirstUnderIt = !isFarFrom(first);
  const isClose = Math.abs(first.line - citation.line) <= nearbyLines || (isFirstUnderIt && rivals.length === 0);
  const isDirect = first.isExplicit && (isCrowded(pool) ? Math.abs(first.line - citation.line) <= 1 : isClose);
  if (resolved && (first.reach === 'line' || isDirect)) return resolved;

  const fit = pool.fit(citation);
  const bestOf = (features: readonly Feature[]): number =>
    Math.max(0, ...features.map((feature) => scoreOf(feature, pool, citation)));
  const own = bestOf(first.features);
  // An old test file often gains the tests of later specs.
  const isOfAnotherTime =
    committedWith && pool.positionOf.has(committedWith)
      ? !first.features.includes(committedWith)
      : (isCrowded(pool) && !(first.isDeclared && rivals.length === 0)) || (entry !== undefined && cameLater(entry));
  const isDoubtedByHistory = isOfAnotherTime && !isClose && own < (isCrowded(pool) ? clearLead : clearLead / 2);
  const isContradicted =
    isDoubtedByHistory ||
    fit.scoreAt(fit.best[0] ?? 0) > 2 * own + (isClose ? 2.5 : 1.5) * clearLead ||
    bestOf(rivals.flatMap(({ features }) => features)) > own + clearLead;
  if (resolved && first.isExplicit && !isContradicted) return resolved;

  const named = new Map<Feature, Naming>();
  for (const qualifier of [first, ...rivals]) {
    const weight = qualifier !== first ? namingWeights.later : namingWeights[isContradicted ? 'contradicted' : 'first'];
    for (const feature of qualifier.features) {
      if (!named.has(feature)) named.set(feature, { weight, evidence: qualifier.evidence });
    }
  }
  // Between a few specs that are named alike, less is enough.
  const needed = resolved || isContradicted ? 1 : 0.7;
  // A declared path stands unless the test is shown to be another spec's.
  return { pool, fit, named, needed, otherwise: first.isDeclared && !isDoubtedByHistory ? resolved : undefined };
}

function scoreOf(feature: Feature, pool: Pool, citation: Citation): number {
  return pool.fit(citation).scoreAt(pool.positionOf.get(feature) ?? -1);
}

/** FR-028-032 may be one id, criterion 32 of spec 28, or the criteria from 28 to 32. Only the specs can tell. */
function expandHyphenRange(citation: Citation, pools: Pools): Citation[] {
  const [, stem = '', first = '', last = ''] = /^(\D+)(\d+)-(\d+)$/.exec(citation.id) ?? [];
  const [from, to] = [Number(first), Number(last)];
  if (first.length !== last.length || to <= from || to - from > longestRange) return [citation];

  const pool = pools.of(citation);
  const fits = ({ feature }: SpecEntry): boolean =>
    to === from + 1 || scoreOf(feature, pool, citation) >= clearLead / 2;
  const isOneId = pool.alias === undefined ? pool.entries.length > 0 : pool.aliased.some(fits);
  if (isOneId) return [citation];

  return Array.from({ length: to - from + 1 }, (_, index): Citation => {
    const number = from + index;
    return {
      ...citation,
      id: stem + String(number).padStart(first.length, '0'),
      key: citation.key.replace(/\d+-\d+$/, String(number)),
      scopedKey: undefined,
      range: number === from || number === to ? 'end' : 'inside',
    };
  });
}

/** Resolves an ambiguous reference where the file's other references to the id all mean one of its candidates. */
function resolveRepeats(links: readonly Link[]): Link[] {
  const settled = new Map(
    [...groupBy(links, ({ key }) => key)].flatMap(([key, same]) => {
      const resolved = same.flatMap(({ meaning }) => (meaning.kind === 'resolved' ? meaning : []));
      const entry = resolved[0]?.entry;
      if (!entry || resolved.some((other) => other.entry !== entry)) return [];
      return [[key, { entry, isNamed: resolved.some(({ evidence }) => !isInferred(evidence)) }] as const];
    }),
  );
  return links.map((link) => {
    const { meaning, key, test } = link;
    const { entry, isNamed } = settled.get(key) ?? {};
    if (meaning.kind !== 'ambiguous' || !entry) return link;
    // A reference outside any test lists what the file covers, so any candidate will do. One in a test may be another
    // spec's, so it must already favour that entry, and the others must not have been settled by naming their spec.
    const agrees =
      test === undefined ? meaning.candidates.includes(entry) : !isNamed && meaning.candidates[0] === entry;
    return agrees ? { ...link, meaning: { kind: 'resolved', entry, evidence: 'neighbouring references' } } : link;
  });
}
