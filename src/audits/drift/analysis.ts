import type { TestCase } from '../../sources/junit/test-case.js';
import { attribute } from './attribution/attribute.js';
import type { Link } from './attribution/link.js';
import { traceCoverage, type Coverage } from './coverage.js';
import { buildFeatures, type Entry } from './features.js';
import { findOrphanedTests, type OrphanedTests } from './orphaned-tests.js';
import { lineOrigins } from './past/line-origins.js';
import type { OldVersions } from './past/old-versions.js';
import { addRemovedCriteria } from './past/removals.js';
import { findStale, lastEditOf } from './past/staleness.js';
import type { Edit, Timeline } from './past/timeline.js';
import type { Snapshot } from './reading/snapshot.js';
import { resultsOf } from './results.js';
import type { DriftSettings } from './settings.js';

export interface Analysis extends Coverage, OrphanedTests {
  snapshot: Snapshot;
  links: Link[];
}

export interface Past {
  timeline: Timeline;
  oldVersions: OldVersions;
}

/** Judges one snapshot. With an empty timeline nothing is stale, and nothing is known to have been removed. */
export async function analyse(
  snapshot: Snapshot,
  { timeline, oldVersions }: Past,
  cases: readonly TestCase[],
  staleness: DriftSettings['staleness'],
): Promise<Analysis> {
  const current = buildFeatures(snapshot);
  const features = [...current, ...(await addRemovedCriteria(snapshot, current, timeline, oldVersions))];
  const links = await attribute(snapshot, features, lineOrigins(snapshot.homes, timeline, oldVersions));
  const coverage = traceCoverage(snapshot.specs, features, resultsOf(links, snapshot.tests, cases));

  const tested = new Map<Entry, Edit>();
  for (const criterion of coverage.criteria) {
    const edit = lastEditOf(
      criterion.credits.map(({ link }) => link.path),
      timeline,
    );
    if (edit) tested.set(criterion.entry, edit);
    criterion.verifiedAt = edit?.commit?.committedAt;
  }
  const stale = await findStale(tested, staleness, { specs: snapshot.specs, timeline, oldVersions });
  for (const criterion of coverage.criteria) criterion.staleness = stale.get(criterion.entry);

  return { snapshot, links, ...coverage, ...findOrphanedTests(links, coverage.deadEnds, features, snapshot.tests) };
}
