/* Analyses only the features that a change can affect, and only the tests that may cite their criteria. */
import { isDeepStrictEqual } from 'node:util';
import { uniq } from 'es-toolkit';
import { append } from '../../../core/collections.js';
import type { Context } from '../../../project/context.js';
import { isFeatureFile } from '../../../project/specs/gherkin.js';
import { proposalOf } from '../../../project/specs/deltas.js';
import type { Analyser, Analysis } from '../analysis.js';
import { listingsByTest } from '../attribution/attribute.js';
import { shapeOf } from '../attribution/reuse.js';
import type { Feature } from '../features.js';
import type { SnapshotReader } from '../reading/snapshot.js';
import { planRootFinder } from '../tasks.js';

export interface Sides<Value> {
  base: Value;
  head: Value;
}

/**
 * Reads the tests that the change touches or may give another meaning, to see whose criteria they treat differently.
 * Then reads all the tests of those features. Undefined where the change can affect any feature.
 */
export async function analyseAffected(
  { base, head }: Sides<Analyser>,
  touched: ReadonlySet<string>,
  { files, claimedTasks = [] }: Pick<Context, 'files' | 'claimedTasks'>,
  reader: SnapshotReader,
): Promise<(Sides<Analysis> & { roots: ReadonlySet<string> }) | undefined> {
  const { specs, isSpec, roots: rootFinder } = head.snapshot;
  const isNewOrGone = (path: string): boolean =>
    (isSpec(path) || specs.has(path) || base.snapshot.specs.has(path)) &&
    !(specs.has(path) && base.snapshot.specs.has(path));
  if ([...touched].some((path) => isNewOrGone(path) || proposalOf(path)) || [...specs.keys()].some(isFeatureFile))
    return undefined;
  if (!isDeepStrictEqual(shapeOf(base.features), shapeOf(head.features))) return undefined;

  const citing = (roots: ReadonlySet<string>): Promise<string[]> => {
    const features = [...base.features, ...head.features].filter(({ root }) => roots.has(root));
    return reader.testsThatMayCite(
      files,
      head.snapshot,
      features.flatMap(({ entries }) => [...entries.values()]),
    );
  };
  const edited = new Set([
    ...[...touched].flatMap((path) => (specs.has(path) ? (rootFinder.of(path) ?? path) : [])),
    ...differing(...both({ base, head }, ({ features }) => definitionsOf(features))),
  ]);
  const isListedAlike = isDeepStrictEqual(
    ...both({ base, head }, ({ snapshot }) => [snapshot.listedFiles, [...snapshot.tests.keys()]]),
  );
  const relisted = isListedAlike ? [] : differing(...both({ base, head }, listingsOf));
  const direct = new Set([...touched, ...relisted, ...(await citing(edited))]);
  // A test that is not read yet may be newer than these, so every rewording since these counts as stale for now.
  const firstPass = await head.analyse(direct, 'rewording');
  const before = await base.analyse(direct, 'rewording', firstPass);

  const planRootOf = planRootFinder(head.snapshot);
  const roots = new Set([
    ...edited,
    ...[...touched].flatMap((path) => planRootOf(path) ?? []),
    ...differing(referencesOf(before), referencesOf(firstPass)),
    ...[...before.criteria, ...firstPass.criteria].flatMap(({ entry, credits, staleness }) =>
      staleness && credits.some(({ link }) => touched.has(link.path)) ? entry.feature.root : [],
    ),
    ...claimedTasks.flatMap(({ plan, source }) => {
      const keys = reader.grammar.find(source).map(({ key }) => key);
      const folder = /^(.*\/)tasks\.md$/i.exec(plan)?.[1] ?? '';
      return head.features.flatMap(({ root, entries }) =>
        keys.some((key) => entries.get(key)?.spec.startsWith(folder)) ? root : [],
      );
    }),
  ]);
  if (roots.size === 0) return { head: within(firstPass, roots), base: within(before, roots), roots };
  const all = new Set([...direct, ...(await citing(roots))]);
  const after = await head.analyse(all);
  return { head: within(after, roots), base: within(await base.analyse(all, undefined, after), roots), roots };
}

function both<Value>({ base, head }: Sides<Analyser>, read: (side: Analyser) => Value): [Value, Value] {
  return [read(base), read(head)];
}

/** The keys whose sets of values differ. */
function differing(a: ReadonlyMap<string, string[]>, b: ReadonlyMap<string, string[]>): string[] {
  const isSame = (x: string[] = [], y: string[] = []): boolean =>
    (x.length === y.length && x.every((value, index) => value === y[index])) ||
    isDeepStrictEqual(new Set(x), new Set(y));
  return uniq([...a.keys(), ...b.keys()]).filter((key) => !isSame(a.get(key), b.get(key)));
}

/** By root. An edit of one spec can settle which of two others defines an id. */
function definitionsOf(features: readonly Feature[]): Map<string, string[]> {
  return new Map(
    features.map(({ root, entries }) => [
      root,
      Array.from(entries.values(), ({ key, removal, wording }) => (removal ? `${key} ${wording}` : key)),
    ]),
  );
}

function listingsOf({ snapshot, features }: Analyser): Map<string, string[]> {
  const listings = listingsByTest(snapshot, new Map(features.map((feature) => [feature.root, feature])));
  return new Map(Array.from(listings, ([path, listing]) => [path, listing.map(({ root }) => root)]));
}

/** By root: which files refer to each criterion, and how. */
function referencesOf({ criteria }: Analysis): Map<string, string[]> {
  const references = new Map<string, string[]>();
  for (const { entry, credits, skipped, ambiguousLinks } of criteria) {
    const kinds = [credits.map(({ link }) => link), skipped.map(({ link }) => link), ambiguousLinks];
    for (const [kind, links] of kinds.entries())
      for (const { path } of links) append(references, entry.feature.root, `${entry.key} ${kind} ${path}`);
  }
  return references;
}

function within(analysis: Analysis, roots: ReadonlySet<string>): Analysis {
  const { criteria, suppressions, snapshot } = analysis;
  return {
    ...analysis,
    criteria: criteria.filter(({ entry }) => roots.has(entry.feature.root)),
    suppressions: suppressions.filter(({ spec }) => roots.has(snapshot.roots.of(spec) ?? spec)),
  };
}
