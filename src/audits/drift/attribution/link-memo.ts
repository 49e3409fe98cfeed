import { fingerprint } from '../../../core/plain-data.js';
import type { Entry, Feature } from '../features.js';
import type { KeyedCache } from '../../../state/keyed-cache.js';
import { mapMeaning, type Link, type Meaning } from './link.js';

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
  const specs = caching.specsKey && fingerprint([caching.specsKey, removed]);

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
