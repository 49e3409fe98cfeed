import { posix } from 'node:path';
import { append, groupBy, unique } from '../../../core/collections.js';
import { once } from '../../../core/once.js';
import type { Feature } from '../features.js';
import type { Snapshot } from '../reading/snapshot.js';
import type { TestDigest } from '../reading/test-digest.js';
import { attributeIds } from './ladder.js';
import type { Link } from './link.js';
import { rememberLinks, type Remembering } from './link-memo.js';
import { NameIndex } from './name-index.js';
import { Pools } from './pools.js';
import { attributeTitles, indexTitles } from './titles.js';

/** For each of these test files: the home of the one spec that changed with a line, by the line's digest. */
export type LineOrigins = (paths: readonly string[]) => Promise<Map<string, Map<string, string>>>;

/** Every reference in the tests, with its meaning. History is asked only about files that leave a doubt. */
export function attribute(
  snapshot: Pick<Snapshot, 'tests' | 'listedFiles'>,
  features: readonly Feature[],
  originsOf: LineOrigins,
  remembering: Remembering,
): Promise<Link[]> {
  const indexes = once(() => ({
    pools: new Pools(features),
    names: new NameIndex(features),
    titles: indexTitles(features),
  }));
  const byHome = new Map(features.map((feature) => [feature.home, feature]));
  const listings = listingsByTest(snapshot, byHome);

  const linksOf = (path: string, origins = new Map<string, string>()): Link[] => {
    const { pools, names, titles } = indexes();
    const digest = snapshot.tests.get(path) as TestDigest;
    const committedWith = new Map([...origins].map(([line, home]) => [line, byHome.get(home)]));
    const clues = { path, digest, listing: listings.get(path) ?? [], committedWith };
    return [...attributeIds(clues, pools, names), ...attributeTitles(path, digest, titles, names)];
  };
  const keyOf = (path: string): string | undefined => {
    const key = remembering.keyOf(path);
    return key && [key, ...(listings.get(path) ?? []).map(({ home }) => home)].join(' ');
  };

  const paths = [...snapshot.tests].flatMap(([path, { citations, tests }]) =>
    citations.length + tests.length > 0 ? path : [],
  );
  return rememberLinks(paths, features, { ...remembering, keyOf }, async (changed) => {
    const links = new Map(changed.map((path) => [path, linksOf(path)]));
    const inDoubt = changed.filter((path) => links.get(path)?.some(({ meaning }) => meaning.kind === 'ambiguous'));
    for (const [path, origins] of await originsOf(inDoubt)) links.set(path, linksOf(path, origins));
    return [...links.values()];
  });
}

function listingsByTest(
  { tests, listedFiles }: Pick<Snapshot, 'tests' | 'listedFiles'>,
  byHome: ReadonlyMap<string, Feature>,
): Map<string, Feature[]> {
  const byName = groupBy(tests.keys(), (path) => posix.basename(path));
  const listings = new Map<string, Feature[]>();
  for (const [home, spellings] of listedFiles) {
    const feature = byHome.get(home);
    const listed = unique(spellings).flatMap((spelling) => {
      const namesakes = byName.get(spelling.slice(spelling.lastIndexOf('/') + 1)) ?? [];
      const paths = namesakes.filter((path) => `/${path}`.endsWith(`/${spelling}`) || spelling.endsWith(`/${path}`));
      return paths.length === 1 ? paths : [];
    });
    if (feature) for (const path of unique(listed)) append(listings, path, feature);
  }
  return listings;
}
