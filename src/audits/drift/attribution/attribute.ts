import { posix } from 'node:path';
import { memoize, uniq } from 'es-toolkit';
import { append, groupBy } from '../../../core/collections.js';
import { positionPrefix } from '../../../project/specs/ids.js';
import { nameOf, oneEndsWithOther } from '../../../sources/files/paths.js';
import type { Feature } from '../features.js';
import type { FormerHolders, SpecHistory, Origin } from '../past/spec-history.js';
import type { Snapshot } from '../reading/snapshot.js';
import type { Citation, TestDigest } from '../../../project/specs/test-digest.js';
import type { ProjectSignals } from './inference.js';
import { attributeIds } from './cited-ids.js';
import type { Link } from './link.js';
import { NameIndex } from './name-index.js';
import { Pools, type Pool } from './pools.js';
import { cachedLinks, carryOver, type Attributed, type LinkCaching } from './reuse.js';
import { attributeTitles, indexTitles } from './titles.js';

/** Every reference in the tests, with its meaning. `head` is given when this is the base of a change. */
export async function attribute(
  snapshot: Pick<Snapshot, 'tests' | 'listedFiles'>,
  features: readonly Feature[],
  specHistory: SpecHistory,
  caching: LinkCaching,
  head?: Attributed,
): Promise<Link[]> {
  const indexes = memoize(() => ({
    pools: new Pools(features),
    names: new NameIndex(features),
    titles: indexTitles(features),
  }));
  const byRoot = new Map(features.map((feature) => [feature.root, feature]));
  const listings = listingsByTest(snapshot, byRoot);
  const oldestOf = memoize(({ entries }: Pool) =>
    entries.toSorted((a, b) => specHistory.beginningOf(a.spec) - specHistory.beginningOf(b.spec)).slice(0, 2),
  );

  const linksOf = (
    path: string,
    originOf: (path: string, line: string) => Origin,
    formerHolders: FormerHolders,
  ): Link[] => {
    const { pools, names, titles } = indexes();
    const digest = snapshot.tests.get(path) as TestDigest;
    const signalsOf = ({ lineDigest }: Citation): ProjectSignals => {
      const { time, age, root = '' } = originOf(path, lineDigest);
      return {
        listing: listings.get(path) ?? [],
        committedWith: byRoot.get(root),
        cameLater: ({ spec }) => specHistory.beganAfter(spec, time),
        oldestOf,
        formerHolderOf: (entry) => formerHolders(entry, age),
      };
    };
    const file = { path, digest, signalsOf };
    return [...attributeIds(file, pools, names), ...attributeTitles(path, digest, titles, names)];
  };
  const keyOf = (path: string): string | undefined => {
    const key = caching.keyOf(path);
    return key && `${key} ${rootsOf(listings.get(path))}`;
  };

  const carried = head ? carryOver(head, { snapshot, features }) : new Map<string, Link[]>();
  const headListings = head && listingsByTest(head.snapshot, byRoot);
  for (const path of carried.keys()) {
    if (rootsOf(headListings?.get(path)) !== rootsOf(listings.get(path))) carried.delete(path);
  }
  const paths = [...snapshot.tests].flatMap(([path, { citations, tests }]) =>
    citations.length + tests.length > 0 && !carried.has(path) ? path : [],
  );
  const scored = await cachedLinks(paths, features, { ...caching, keyOf }, async (changed) => {
    const { pools } = indexes();
    const poolsOf = (path: string): Pool[] => snapshot.tests.get(path)?.citations.map((one) => pools.of(one)) ?? [];
    const isPosition = ({ entries }: Pool): boolean => entries[0]?.prefix === positionPrefix;
    const contested = changed.filter((path) =>
      poolsOf(path).some((pool) => pool.entries.length > 1 || isPosition(pool)),
    );
    const positions = uniq(contested.flatMap(poolsOf)).filter(isPosition);
    const formerHolders = await specHistory.formerHolders(positions.flatMap(({ current }) => current));
    const originOf = await specHistory.origins(contested);
    return changed.map((path) => linksOf(path, originOf, formerHolders));
  });
  return [...carried.values(), scored].flat();
}

function rootsOf(features: readonly Feature[] = []): string {
  return features.map(({ root }) => root).join(' ');
}

export function listingsByTest(
  { tests, listedFiles }: Pick<Snapshot, 'tests' | 'listedFiles'>,
  byRoot: ReadonlyMap<string, Feature>,
): Map<string, Feature[]> {
  const byName = groupBy(tests.keys(), (path) => posix.basename(path));
  const listings = new Map<string, Feature[]>();
  for (const [root, spellings] of listedFiles) {
    const feature = byRoot.get(root);
    const listed = uniq(spellings).flatMap((spelling) => {
      const namesakes = byName.get(nameOf(spelling)) ?? [];
      const paths = namesakes.filter((path) => oneEndsWithOther(path, spelling));
      return paths.length === 1 ? paths : [];
    });
    if (feature) for (const path of uniq(listed)) append(listings, path, feature);
  }
  return listings;
}
