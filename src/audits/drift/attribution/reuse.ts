/* Links that need not be worked out again: those cached by an earlier run, and those that a change's base shares with its head. */
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../../core/collections.js';
import { fingerprint } from '../../../core/plain-data.js';
import { idMatcher, tracesOf } from '../../../project/specs/id-traces.js';
import { positionPrefix } from '../../../project/specs/ids.js';
import { titlePrefix } from '../../../project/specs/unlabelled.js';
import type { KeyedCache } from '../../../state/keyed-cache.js';
import type { SpecEntry, Feature } from '../features.js';
import { rulesVersion, type Snapshot } from '../reading/snapshot.js';
import type { TestDigest } from '../../../project/specs/test-digest.js';
import { entriesOf, mapMeaning, type Link, type Meaning } from './link.js';

/** A link whose entries are given by their place among all the project's entries. */
export interface StoredLink extends Omit<Link, 'meaning'> {
  meaning: Meaning<number>;
}

export interface LinkCaching {
  memo: KeyedCache<StoredLink[]>;
  /** Stands for the content and the history of every spec. Undefined while one of them has no blob. */
  specsKey: string | undefined;
  /** Stands for all else that a test file's links depend on. */
  keyOf(path: string): string | undefined;
}

/** Attributes only the test files that have changed since a run with the same specs. */
export async function cachedLinks(
  paths: readonly string[],
  features: readonly Feature[],
  caching: LinkCaching,
  attributeFiles: (paths: string[]) => Promise<Link[][]>,
): Promise<Link[]> {
  const entries = features.flatMap((feature) => [...feature.entries.values()]);
  const places = new Map(entries.map((entry, place) => [entry, place]));
  const removed = entries.flatMap(({ removal, spec, key, wording }) => (removal ? [spec, key, wording] : []));
  const specs = caching.specsKey && fingerprint([rulesVersion, caching.specsKey, removed]);

  const stored = await caching.memo.of(
    paths,
    (path) => {
      const own = caching.keyOf(path);
      return specs && own && `${specs} ${own}`;
    },
    async (missing) =>
      (await attributeFiles(missing)).map((links) =>
        links.map((link) => ({ ...link, meaning: mapMeaning(link.meaning, (entry) => places.get(entry) ?? -1) })),
      ),
  );
  return [...stored.values()]
    .flat()
    .map((link) => ({ ...link, meaning: mapMeaning(link.meaning, (place) => entries[place] as SpecEntry) }));
}

export interface Attributed {
  snapshot: Pick<Snapshot, 'tests' | 'listedFiles'>;
  features: readonly Feature[];
  links: readonly Link[];
}

/** What affects every reference, whatever its id: the names of the specs, and the forms of their ids. */
export function shapeOf(features: readonly Feature[]): Set<string> {
  const shape = new Set(features.map(({ root }) => root));
  for (const { entries } of features) {
    for (const { spec, key, prefix, implied } of entries.values()) {
      shape.add(prefix === positionPrefix ? `${spec} by position` : spec);
      if (!implied) shape.add(prefix === titlePrefix ? prefix : key.slice(0, key.lastIndexOf('-') + 1));
    }
  }
  return shape;
}

/**
 * The links of a change's head that hold at its base too, by test file. Every new spec shifts the weights of words a
 * little, so scoring these again would blame the change for close calls that it did not cause.
 */
export function carryOver(head: Attributed, base: Omit<Attributed, 'links'>): Map<string, Link[]> {
  const headFeatures = new Map(head.features.map((feature) => [feature.root, feature]));
  const atBase = new Map<SpecEntry, SpecEntry>();
  const changedKeys = new Set<string>();
  for (const { root, entries } of base.features) {
    for (const entry of entries.values()) {
      const later = headFeatures.get(root)?.entries.get(entry.key);
      if (later?.wording === entry.wording && !later.removal === !entry.removal) atBase.set(later, entry);
      else changedKeys.add(entry.key);
    }
  }

  const isSameShape = isDeepStrictEqual(shapeOf(base.features), shapeOf(head.features));
  const unpaired = head.features.flatMap(({ entries }) => [...entries.values()].filter((entry) => !atBase.has(entry)));
  const mayCiteChanged = idMatcher([...changedKeys, ...unpaired.map(({ key }) => key)]);
  const holds = ({ key, meaning }: Link): boolean =>
    !changedKeys.has(key) && entriesOf(meaning).every((entry) => atBase.has(entry));
  const mayHaveMeantMore = ({ citations }: TestDigest): boolean =>
    !isSameShape || mayCiteChanged(tracesOf(citations.flatMap(({ key, scopedKey = '' }) => [key, scopedKey])));
  const carried = new Map<string, Link[]>();
  for (const [path, links] of groupBy(head.links, (link) => link.path)) {
    // One version of a file is read once, so an unchanged file has the very same digest.
    const digest = head.snapshot.tests.get(path) as TestDigest;
    if (base.snapshot.tests.get(path) !== digest || !links.every(holds)) continue;
    if (links.some(({ meaning }) => meaning.kind === 'undefined') && mayHaveMeantMore(digest)) continue;
    carried.set(
      path,
      links.map((link) => ({ ...link, meaning: mapMeaning(link.meaning, (entry) => atBase.get(entry) as SpecEntry) })),
    );
  }
  return carried;
}
