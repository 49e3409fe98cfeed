import { uniq } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import type { CriterionChange } from '../../../project/specs/changes.js';
import type { Analysis } from '../analysis.js';
import type { CandidateTests } from '../candidates/find-candidates.js';
import { isRetired, statusOf, type Credit, type Criterion, type Status } from '../coverage.js';
import { isoDay } from '../../../core/wording.js';
import type { DriftComparison } from './comparison.js';
import { ambiguousLinks, whyOrphaned } from './problems.js';

export type Tally = Record<Status | 'total', number>;

/** Retired criteria count nowhere. */
export function tally(criteria: readonly Criterion[]): Tally {
  const counts = { total: 0, covered: 0, stale: 0, failing: 0, ambiguous: 0, orphaned: 0, suppressed: 0 };
  for (const criterion of criteria) {
    if (isRetired(criterion)) continue;
    counts.total++;
    counts[statusOf(criterion)]++;
  }
  return counts;
}

/** The `result` of the JSON. */
export function resultOf(
  analysis: Analysis,
  comparison: DriftComparison | undefined,
  candidates: CandidateTests,
): object {
  return {
    summary: tally(analysis.criteria),
    specs: [...groupBy(analysis.criteria, ({ entry }) => entry.spec)].map(([path, criteria]) => ({
      path,
      lifecycle: criteria[0]?.entry.feature.lifecycle,
      ...tally(criteria),
    })),
    criteria: analysis.criteria.map((criterion) => describeCriterion(criterion, candidates)),
    orphanedTests: analysis.orphans.map((link) => ({
      path: link.path,
      line: link.line,
      id: link.id,
      reason: whyOrphaned(link),
    })),
    ambiguous: ambiguousLinks(analysis).map(({ path, line, id, meaning }) => ({
      path,
      line,
      id,
      candidates: meaning.kind === 'ambiguous' ? uniq(meaning.candidates.map(({ spec }) => spec)) : [],
    })),
    suppressions: analysis.suppressions.map(({ spec, line, id, reason }) => ({ spec, line, id, reason })),
    exemptions: analysis.exemptions.map(({ path, line, id, reason }) => ({ path, line, id, reason })),
    mended: comparison?.fixed.map(({ rule, path, id }) => ({ rule, path, id })),
    changedCriteria: comparison?.changes.map(describeChange),
  };
}

function describeChange(change: CriterionChange): object {
  const { spec, id, line } = change.kind === 'removed' ? change.before : change.after;
  return {
    change: change.kind,
    spec,
    id,
    line,
    wording: change.kind === 'removed' ? undefined : change.after.wording,
    previousWording: change.kind === 'added' ? undefined : change.before.wording,
    weakened: change.kind === 'edited' ? change.weakening?.kind : undefined,
  };
}

function describeCriterion(criterion: Criterion, candidates: CandidateTests): object {
  const { entry, credits, skipped, staleness, verifiedAt } = criterion;
  return {
    spec: entry.spec,
    id: entry.id,
    line: entry.line,
    status: statusOf(criterion),
    retired: isRetired(criterion) || undefined,
    wording: entry.wording,
    previousWording: staleness?.was,
    lastVerified: verifiedAt === undefined ? undefined : isoDay(verifiedAt),
    tests: credits.map(describeCredit),
    candidates:
      candidates.get(criterion) ?? (statusOf(criterion) === 'orphaned' && isRetired(criterion) ? [] : undefined),
    skippedTests: skipped.length > 0 ? skipped.map(describeCredit) : undefined,
  };
}

function describeCredit({ link, evidence, through, result }: Credit): object {
  return {
    path: link.path,
    line: link.line,
    evidence,
    through,
    inRange: link.inRange || undefined,
    outcome: result.outcome,
  };
}
