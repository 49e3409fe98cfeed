import { groupBy } from '../../core/collections.js';
import { fingerprint } from '../../core/plain-data.js';
import type { TreeFile } from '../../sources/files/file-tree.js';
import type { TestCase } from '../../sources/junit/test-case.js';
import { attribute } from './attribution/attribute.js';
import type { Link } from './attribution/link.js';
import type { LinkCaching, StoredLink } from './attribution/reuse.js';
import { traceCoverage, type Coverage } from './coverage.js';
import { executedScenarios } from './executed-scenarios.js';
import { buildFeatures, type SpecEntry, type Feature } from './features.js';
import { findOrphanedTests, type OrphanedTests } from './orphaned-tests.js';
import { specHistoryOf } from './past/spec-history.js';
import type { OldVersions } from './past/old-versions.js';
import { addRemovedCriteria } from './past/removals.js';
import { findStale, lastEditOf, type StalenessRule } from './past/staleness.js';
import type { HistoryEdit, FileHistory } from '../../project/history/file-history.js';
import { fileKey, type KeyedCache } from '../../state/keyed-cache.js';
import type { Snapshot } from './reading/snapshot.js';
import { emptyDigest, type TestDigest } from '../../project/specs/test-digest.js';
import { resultsOf } from './results.js';

export interface Analysis extends Coverage, OrphanedTests {
  snapshot: Snapshot;
  features: Feature[];
  links: Link[];
}

export interface AnalysisSources {
  fileHistory: FileHistory;
  oldVersions: OldVersions;
  knownLinks: KeyedCache<StoredLink[]>;
  cases: readonly TestCase[];
  staleness: StalenessRule;
  readTests(files: readonly TreeFile[]): Promise<Map<string, TestDigest>>;
}

export interface Analyser {
  snapshot: Snapshot;
  features: Feature[];
  /**
   * Judges by these test files and those of earlier calls, or by all. `head` is given when the snapshot is the base of
   * a change.
   */
  analyse(paths?: ReadonlySet<string>, staleness?: StalenessRule, head?: Analysis): Promise<Analysis>;
}

/** Judges one snapshot. With an empty history nothing is stale, and nothing is known to have been removed. */
export async function analyserOf(snapshot: Snapshot, sources: AnalysisSources): Promise<Analyser> {
  const { fileHistory, oldVersions } = sources;
  const current = buildFeatures(snapshot);
  const features = [...current, ...(await addRemovedCriteria(snapshot, current, fileHistory, oldVersions))];
  const specHistory = specHistoryOf(snapshot, fileHistory, oldVersions);
  const caching = linkCachingOf(snapshot, sources);
  const linksByFile = new Map<string, Link[]>();

  async function analyse(
    paths?: ReadonlySet<string>,
    staleness = sources.staleness,
    head?: Analysis,
  ): Promise<Analysis> {
    const unread = snapshot.testFiles.filter(({ path }) => !linksByFile.has(path) && (paths?.has(path) ?? true));
    if (unread.length > 0) {
      const digests = await sources.readTests(unread);
      for (const [path, digest] of digests) snapshot.tests.set(path, digest);
      const tests = new Map(snapshot.testFiles.map(({ path }) => [path, digests.get(path) ?? emptyDigest]));
      const found = await attribute({ ...snapshot, tests }, features, specHistory, caching, head);
      const byPath = groupBy(found, ({ path }) => path);
      for (const { path } of unread) linksByFile.set(path, byPath.get(path) ?? []);
    }
    const links = snapshot.testFiles.flatMap(({ path }) => linksByFile.get(path) ?? []);
    return conclude({ snapshot, features, links }, { ...sources, staleness });
  }
  return { snapshot, features, analyse };
}

function linkCachingOf(snapshot: Snapshot, { knownLinks, fileHistory }: AnalysisSources): LinkCaching {
  const files = new Map(snapshot.files.map((file) => [file.path, file]));
  const keyOf = (path: string): string | undefined =>
    fileKey(files.get(path) ?? { path })?.concat(' ', fileHistory.editsOf(path)[0]?.commit?.sha ?? '');
  const specKeys = [...snapshot.specs.keys()].map(keyOf);
  return { memo: knownLinks, specsKey: specKeys.includes(undefined) ? undefined : fingerprint(specKeys), keyOf };
}

async function conclude(
  { snapshot, features, links }: Pick<Analysis, 'snapshot' | 'features' | 'links'>,
  { fileHistory, oldVersions, cases, staleness }: AnalysisSources,
): Promise<Analysis> {
  const results = resultsOf(
    [...links, ...executedScenarios(snapshot, features)],
    new Map([...snapshot.tests, ...snapshot.featureFiles.digests]),
    cases,
  );
  const coverage = traceCoverage(snapshot.specs, features, results);

  const tested = new Map<SpecEntry, HistoryEdit>();
  for (const criterion of coverage.criteria) {
    const edit = lastEditOf(
      criterion.credits.map(({ link }) => link.path),
      fileHistory,
    );
    if (edit) tested.set(criterion.entry, edit);
    criterion.verifiedAt = edit?.commit?.committedAt;
  }
  const stale = await findStale(tested, staleness, { specs: snapshot.specs, fileHistory, oldVersions });
  for (const criterion of coverage.criteria) criterion.staleness = stale.get(criterion.entry);

  return {
    snapshot,
    features,
    links,
    ...coverage,
    ...findOrphanedTests(links, coverage.unmatched, features, snapshot.tests),
  };
}
