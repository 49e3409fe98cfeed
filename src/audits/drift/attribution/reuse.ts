/* Links that need not be worked out again: those cached by an earlier run, and those that a change's base shares with its head. */
import { groupBy } from '../../../core/collections.js';
import { fingerprint } from '../../../core/plain-data.js';
import type { KeyedCache } from '../../../state/keyed-cache.js';
import type { Entry, Feature } from '../features.js';
import { rulesVersion, type Snapshot } from '../reading/snapshot.js';
import { entriesOf, mapMeaning, type Link, type Meaning } from './link.js';

/** A link whose entries are given by their place among all the project's entries. */
export interface StoredLink extends Omit<Link, 'meaning'> {
  meaning: Meaning<number>;
}

export interface LinkCaching {
  memo: KeyedCache<StoredLink[]>;
  /** Stands for the content of every spec. Undefined while one of them has no blob. */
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
    .map((link) => ({ ...link, meaning: mapMeaning(link.meaning, (place) => entries[place] as Entry) }));
}

export interface Attributed {
  snapshot: Pick<Snapshot, 'tests' | 'listedFiles'>;
  features: readonly Feature[];
  links: readonly Link[];
}

/**
 * The links of a change's head that hold at its base too, by test file. Every new spec shifts the weights of words a
 * little, so scoring these again would blame the change for close calls that it did not cause.
 */
export function carryOver(head: Attributed, base: Omit<Attributed, 'links'>): Map<string, Link[]> {
  const headFeatures = new Map(head.features.map((feature) => [feature.root, feature]));
  const atBase = new Map<Entry, Entry>();
  const changedKeys = new Set<string>();
  for (const { root, entries } of base.features) {
    for (const entry of entries.values()) {
      const later = headFeatures.get(root)?.entries.get(entry.key);
      if (later?.wording === entry.wording && !later.removal === !entry.removal) atBase.set(later, entry);
      else changedKeys.add(entry.key);
    }
  }

  const holds = ({ key, meaning }: Link): boolean =>
    !changedKeys.has(key) && meaning.kind !== 'undefined' && entriesOf(meaning).every((entry) => atBase.has(entry));
  const carried = new Map<string, Link[]>();
  for (const [path, links] of groupBy(head.links, (link) => link.path)) {
    // One version of a file is read once, so an unchanged file has the very same digest.
    if (base.snapshot.tests.get(path) !== head.snapshot.tests.get(path) || !links.every(holds)) continue;
    carried.set(
      path,
      links.map((link) => ({ ...link, meaning: mapMeaning(link.meaning, (entry) => atBase.get(entry) as Entry) })),
    );
  }
  return carried;
}
