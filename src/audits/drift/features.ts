import { append, groupBy } from '../../core/collections.js';
import type { SpecDefinition } from '../../project/specs/definitions.js';
import { isDelta } from '../../project/specs/deltas.js';
import { isArchived } from '../../project/specs/find-specs.js';
import { isQualified } from '../../project/specs/ids.js';
import type { Lifecycle } from '../../project/specs/spec-document.js';
import { featureNameOf } from '../../project/specs/feature-roots.js';
import type { Snapshot, Spec } from './reading/snapshot.js';
import { overlapCoefficient, type Keywords } from '../../project/words.js';

/** The documents that share one numbering of criteria. */
export interface Feature {
  root: string;
  name: string;
  lifecycle: Lifecycle;
  entries: Map<string, SpecEntry>;
}

export interface Removal {
  /** Undefined while the removal is not committed. */
  commit: { sha: string; committedAt: number } | undefined;
  /** The criterion that has its wording now. */
  became?: { spec: string; id: string };
}

/** What a test can cite: a criterion or a test case, of today or of the past. */
export interface SpecEntry extends SpecDefinition {
  spec: string;
  feature: Feature;
  words: Keywords;
  /** Of a test case. */
  tracesTo?: string[];
  removal?: Removal;
}

/** The requirement that a scenario belongs to. */
export function requirementOf({ feature, parent }: SpecEntry): SpecEntry | undefined {
  return feature.entries.get(parent ?? '');
}

export function featureAt(root: string): Feature {
  return { root, name: featureNameOf(root), lifecycle: 'active', entries: new Map() };
}

/** Every entry gets every field, in one order: V8 reads objects of one shape several times faster. */
export function entryOf(
  definition: SpecDefinition & { tracesTo?: string[] },
  path: string,
  spec: Spec,
  feature: Feature,
): SpecEntry {
  const { id, key, prefix, line, wording, retired, parent, implied, isStoryScenario, restated, repeats, tracesTo } =
    definition;
  const own = { spec: path, feature, words: spec.words.get(key) ?? [], removal: undefined };
  return {
    id,
    key,
    prefix,
    line,
    wording,
    retired,
    parent,
    implied,
    isStoryScenario,
    restated,
    repeats,
    tracesTo,
    ...own,
  };
}

export function buildFeatures({ specs, roots }: Pick<Snapshot, 'specs' | 'roots'>): Feature[] {
  const features = [...groupBy(specs, ([path]) => roots.of(path) ?? path)].map(([root, documents]) => {
    const feature = featureAt(root);
    const mainFirst = documents.toSorted(([a], [b]) => rankOf(a) - rankOf(b));
    feature.lifecycle = isArchived(mainFirst[0]?.[0] ?? '')
      ? 'retired'
      : (mainFirst.find(([, spec]) => spec.lifecycle)?.[1].lifecycle ?? 'active');
    for (const [path, spec] of mainFirst) {
      for (const definition of [...spec.criteria, ...spec.testCases]) {
        const earlier = feature.entries.get(definition.key);
        const isInAcceptanceFile = definition.prefix === 'AC' && /acceptance[^/]*$/i.test(path);
        if (earlier && !earlier.implied && !isInAcceptanceFile) continue;
        feature.entries.set(definition.key, entryOf(definition, path, spec, feature));
      }
    }
    return feature;
  });
  dropRestatements(features);
  return features;
}

function rankOf(path: string): number {
  if (isDelta(path)) return 3;
  return /(?:^|\/)spec\.md$/i.test(path) ? 0 : /(?:^|\/)requirements\.md$/i.test(path) ? 1 : 2;
}

/** One document for the whole project's requirements. */
function isProjectWide({ feature }: SpecEntry): boolean {
  return !feature.root.endsWith('/') && /(?:^|[-_])(?:requirements|prd|srs)$/i.test(feature.name);
}

/** An id such as FR-CART-04 is meant to be unique. Where documents repeat it, the fullest of them defines it. */
function dropRestatements(features: readonly Feature[]): void {
  const byKey = new Map<string, SpecEntry[]>();
  const sizes = new Map<Feature, number>();
  for (const feature of features) {
    const own = [...feature.entries.values()].filter(({ implied }) => !implied);
    sizes.set(feature, feature.lifecycle === 'retired' ? 0 : own.filter(({ restated }) => !restated).length);
    for (const entry of own) append(byKey, entry.key, entry);
  }
  for (const [key, entries] of byKey) {
    if (entries.length < 2 || !(isQualified(key) || entries.some(({ restated }) => restated))) continue;
    const weightOf = (entry: SpecEntry): number =>
      entry.restated ? -1 : (sizes.get(entry.feature) ?? 0) * (isProjectWide(entry) ? 1000 : 1);
    const source = entries.reduce((best, entry) => (weightOf(entry) > weightOf(best) ? entry : best));
    for (const entry of entries) {
      const repeats =
        entry.restated ??
        (isQualified(key) && (isProjectWide(source) || overlapCoefficient(entry.words, source.words) >= 0.5));
      if (entry !== source && repeats) entry.feature.entries.delete(key);
    }
  }
}
