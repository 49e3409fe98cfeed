/* From what each reference means to the status of each criterion. */
import { append } from '../../core/collections.js';
import { parentKey } from '../../project/specs/ids.js';
import type { Suppression } from '../../project/specs/spec-document.js';
import { titlePrefix } from '../../project/specs/unlabelled.js';
import { titleKey } from '../../project/words.js';
import { entriesOf, type LinkEvidence, type Link } from './attribution/link.js';
import type { SpecEntry, Feature } from './features.js';
import type { Staleness } from './past/staleness.js';
import type { Snapshot } from './reading/snapshot.js';
import type { Result } from './results.js';

export type Status = 'covered' | 'stale' | 'failing' | 'ambiguous' | 'orphaned' | 'suppressed';

export interface Credit {
  link: Link;
  evidence: LinkEvidence;
  /** The test case or scenario that leads from the reference to the criterion. */
  through: string | undefined;
  result: Result;
}

export interface Criterion {
  entry: SpecEntry;
  credits: Credit[];
  /** References that would be credits, if their tests were not skipped. */
  skipped: Credit[];
  /** References that may mean it. */
  ambiguousLinks: Link[];
  /** Tests that something points to, but too weakly for a credit. They become candidates. */
  unsureLinks: Link[];
  suppression: Suppression | undefined;
  staleness?: Staleness;
  /** When the newest of its test files was last committed, in seconds since the epoch. */
  verifiedAt?: number;
}

export interface PlacedSuppression extends Suppression {
  spec: string;
  criterion: Criterion | undefined;
}

export interface Coverage {
  criteria: Criterion[];
  /** References that lead to no criterion of today. */
  unmatched: Link[];
  suppressions: PlacedSuppression[];
}

export function statusOf({ credits, ambiguousLinks, suppression, staleness }: Criterion): Status {
  if (credits.some(({ result }) => result.outcome === 'failed')) return 'failing';
  if (credits.length > 0) return staleness ? 'stale' : 'covered';
  if (suppression) return 'suppressed';
  return ambiguousLinks.length > 0 ? 'ambiguous' : 'orphaned';
}

export function isRetired({ entry }: Criterion): boolean {
  return entry.retired === true || entry.feature.lifecycle === 'retired';
}

/** It is a criterion of today, even if no test cites it. */
export function isListed({ removal, tracesTo, implied, isStoryScenario }: SpecEntry): boolean {
  return !removal && !tracesTo && (!implied || isStoryScenario === true);
}

/** The criteria of today that citing this entry covers: itself, those of a test case, and a scenario's requirement. */
export function criteriaBehind(entry: SpecEntry): SpecEntry[] {
  if (entry.removal) return [];
  const { entries } = entry.feature;
  const reached = entry.tracesTo?.map((key) => entries.get(key) ?? entries.get(parentKey(key) ?? '')) ?? [
    entry,
    entries.get(entry.parent ?? ''),
  ];
  return reached.filter((other): other is SpecEntry => other !== undefined && !other.removal);
}

export function traceCoverage(
  specs: Snapshot['specs'],
  features: readonly Feature[],
  results: ReadonlyMap<Link, Result>,
): Coverage {
  const criteria = new Map<SpecEntry, Criterion>();
  for (const entry of features.flatMap(({ entries }) => [...entries.values()])) {
    if (!entry.removal && !entry.tracesTo)
      criteria.set(entry, {
        entry,
        credits: [],
        skipped: [],
        ambiguousLinks: [],
        unsureLinks: [],
        suppression: undefined,
        staleness: undefined,
        verifiedAt: undefined,
      });
  }

  const unmatched: Link[] = [];
  for (const [link, result] of results) {
    const { meaning } = link;
    if (result.outcome === 'no test') continue;
    const reached = entriesOf(meaning)
      .flatMap(criteriaBehind)
      .flatMap((entry) => criteria.get(entry) ?? []);
    if (reached.length === 0) unmatched.push(link);
    for (const criterion of reached) {
      if (meaning.kind !== 'resolved') {
        // A title may be the same by chance, so it leaves the criterion orphaned.
        const isChance = link.prefix === titlePrefix && link.isTentative;
        if (result.outcome !== 'skipped') criterion[isChance ? 'unsureLinks' : 'ambiguousLinks'].push(link);
        continue;
      }
      const through = meaning.entry === criterion.entry ? undefined : meaning.entry.id;
      criterion[result.outcome === 'skipped' ? 'skipped' : 'credits'].push({
        link,
        evidence: meaning.evidence,
        through,
        result,
      });
    }
  }

  const suppressions = applySuppressions(specs, criteria);
  const listed = [...criteria.values()].filter(
    ({ entry, credits, suppression }) => isListed(entry) || credits.length > 0 || suppression,
  );
  return { criteria: listed, unmatched, suppressions };
}

function applySuppressions(specs: Snapshot['specs'], criteria: ReadonlyMap<SpecEntry, Criterion>): PlacedSuppression[] {
  const featureOf = new Map([...criteria.keys()].map(({ spec, feature }) => [spec, feature]));
  const suppressing = new Set(
    [...specs].flatMap(([path, { suppressions }]) => (suppressions.length > 0 ? featureOf.get(path) : [])),
  );
  const byKey = new Map<string, Criterion[]>();
  for (const criterion of criteria.values()) {
    const { feature, key, id, prefix, parent } = criterion.entry;
    if (!suppressing.has(feature)) continue;
    append(byKey, `${feature.root} ${prefix === titlePrefix ? titleKey(id) : key}`, criterion);
    // Suppressing a requirement suppresses its scenarios.
    if (parent) append(byKey, `${feature.root} ${parent}`, criterion);
  }
  return [...specs].flatMap(([spec, { suppressions }]) =>
    suppressions.map((suppression) => {
      const meant = byKey.get(`${featureOf.get(spec)?.root ?? ''} ${suppression.key}`) ?? [];
      for (const criterion of meant) criterion.suppression ??= suppression;
      return { ...suppression, spec, criterion: meant[0] };
    }),
  );
}
