import { groupBy } from '../../../core/collections.js';
import type { Entry, Feature } from '../features.js';
import type { Snapshot } from '../reading/snapshot.js';
import { entriesOf, mapMeaning, type Link } from './link.js';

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
