import { fingerprint } from '../../core/plain-data.js';
import type { TestCase } from '../../sources/junit/test-case.js';
import { attribute } from './attribution/attribute.js';
import type { Link } from './attribution/link.js';
import type { StoredLink } from './attribution/reuse.js';
import { traceCoverage, type Coverage } from './coverage.js';
import { executedScenarios } from './executed-scenarios.js';
import { buildFeatures, type Entry, type Feature } from './features.js';
import { findOrphanedTests, type OrphanedTests } from './orphaned-tests.js';
import { specHistoryOf } from './past/spec-history.js';
import type { OldVersions } from './past/old-versions.js';
import { addRemovedCriteria } from './past/removals.js';
import { findStale, lastEditOf } from './past/staleness.js';
import type { Edit, FileHistory } from '../../project/history/file-history.js';
import { fileKey, type KeyedCache } from '../../state/keyed-cache.js';
import type { Snapshot } from './reading/snapshot.js';
import { resultsOf } from './results.js';
import type { DriftSettings } from './settings.js';

export interface Analysis extends Coverage, OrphanedTests {
  snapshot: Snapshot;
  features: Feature[];
  links: Link[];
}

export interface Sources {
  fileHistory: FileHistory;
  oldVersions: OldVersions;
  knownLinks: KeyedCache<StoredLink[]>;
  cases: readonly TestCase[];
  /** Given when the snapshot is the base of a change. */
  head?: Analysis;
}

/** Judges one snapshot. With an empty history nothing is stale, and nothing is known to have been removed. */
export async function analyse(
  snapshot: Snapshot,
  { fileHistory, oldVersions, knownLinks, cases, head }: Sources,
  staleness: DriftSettings['staleness'],
): Promise<Analysis> {
  const current = buildFeatures(snapshot);
  const features = [...current, ...(await addRemovedCriteria(snapshot, current, fileHistory, oldVersions))];
  const files = new Map(snapshot.files.map((file) => [file.path, file]));
  const keyOfFile = (path: string): string | undefined => fileKey(files.get(path) ?? { path });
  const specKeys = [...snapshot.specs.keys()].map(keyOfFile);
  const links = await attribute(
    snapshot,
    features,
    specHistoryOf(snapshot, fileHistory, oldVersions),
    {
      memo: knownLinks,
      specsKey: specKeys.includes(undefined) ? undefined : fingerprint(specKeys),
      keyOf: (path) => {
        const key = keyOfFile(path);
        return key && `${key} ${fileHistory.editsOf(path)[0]?.commit?.sha ?? ''}`;
      },
    },
    head,
  );
  const results = resultsOf(
    [...links, ...executedScenarios(snapshot, features)],
    new Map([...snapshot.tests, ...snapshot.featureFiles.digests]),
    cases,
  );
  const coverage = traceCoverage(snapshot.specs, features, results);

  const tested = new Map<Entry, Edit>();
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
