import { posix } from 'node:path';
import { memoize, uniq } from 'es-toolkit';
import { append, groupBy } from '../../../core/collections.js';
import type { Feature } from '../features.js';
import type { Chronicle, Origin } from '../past/chronicle.js';
import type { Snapshot } from '../reading/snapshot.js';
import type { Citation, TestDigest } from '../reading/test-digest.js';
import { carryOver, type Attributed } from './carry-over.js';
import type { Circumstances } from './inference.js';
import { attributeIds } from './ladder.js';
import type { Link } from './link.js';
import { rememberLinks, type Remembering } from './link-memo.js';
import { NameIndex } from './name-index.js';
import { Pools } from './pools.js';
import { attributeTitles, indexTitles } from './titles.js';

/** Every reference in the tests, with its meaning. `head` is given when this is the base of a change. */
export async function attribute(
  snapshot: Pick<Snapshot, 'tests' | 'listedFiles'>,
  features: readonly Feature[],
  chronicle: Chronicle,
  remembering: Remembering,
  head?: Attributed,
): Promise<Link[]> {
  const indexes = memoize(() => ({
    pools: new Pools(features),
    names: new NameIndex(features),
    titles: indexTitles(features),
  }));
  const byHome = new Map(features.map((feature) => [feature.home, feature]));
  const listings = listingsByTest(snapshot, byHome);

  const linksOf = (path: string, originOf: (path: string, line: string) => Origin): Link[] => {
    const { pools, names, titles } = indexes();
    const digest = snapshot.tests.get(path) as TestDigest;
    const circumstancesOf = ({ lineDigest }: Citation): Circumstances => {
      const { time, home = '' } = originOf(path, lineDigest);
      return {
        listing: listings.get(path) ?? [],
        committedWith: byHome.get(home),
        cameLater: ({ spec }) => chronicle.beganAfter(spec, time),
      };
    };
    const clues = { path, digest, circumstancesOf };
    return [...attributeIds(clues, pools, names), ...attributeTitles(path, digest, titles, names)];
  };
  const keyOf = (path: string): string | undefined => {
    const key = remembering.keyOf(path);
    return key && `${key} ${homesOf(listings.get(path))}`;
  };

  const carried = head ? carryOver(head, { snapshot, features }) : new Map<string, Link[]>();
  const headListings = head && listingsByTest(head.snapshot, byHome);
  for (const path of carried.keys()) {
    if (homesOf(headListings?.get(path)) !== homesOf(listings.get(path))) carried.delete(path);
  }
  const paths = [...snapshot.tests].flatMap(([path, { citations, tests }]) =>
    citations.length + tests.length > 0 && !carried.has(path) ? path : [],
  );
  const weighed = await rememberLinks(paths, features, { ...remembering, keyOf }, async (changed) => {
    const { pools } = indexes();
    const contested = changed.filter((path) =>
      snapshot.tests.get(path)?.citations.some((citation) => pools.of(citation).entries.length > 1),
    );
    const originOf = await chronicle.origins(contested);
    return changed.map((path) => linksOf(path, originOf));
  });
  return [...carried.values(), weighed].flat();
}

function homesOf(features: readonly Feature[] = []): string {
  return features.map(({ home }) => home).join(' ');
}

function listingsByTest(
  { tests, listedFiles }: Pick<Snapshot, 'tests' | 'listedFiles'>,
  byHome: ReadonlyMap<string, Feature>,
): Map<string, Feature[]> {
  const byName = groupBy(tests.keys(), (path) => posix.basename(path));
  const listings = new Map<string, Feature[]>();
  for (const [home, spellings] of listedFiles) {
    const feature = byHome.get(home);
    const listed = uniq(spellings).flatMap((spelling) => {
      const namesakes = byName.get(spelling.slice(spelling.lastIndexOf('/') + 1)) ?? [];
      const paths = namesakes.filter((path) => `/${path}`.endsWith(`/${spelling}`) || spelling.endsWith(`/${path}`));
      return paths.length === 1 ? paths : [];
    });
    if (feature) for (const path of uniq(listed)) append(listings, path, feature);
  }
  return listings;
}
