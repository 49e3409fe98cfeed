import type { ChangeFacts, TracedCriterion } from '../../../report/change-facts.js';
import type { Analysis } from '../analysis.js';
import { probable } from '../candidates/confidence.js';
import type { CandidateTests } from '../candidates/find-candidates.js';
import { isRetired, type Criterion } from '../coverage.js';
import type { DriftComparison } from './comparison.js';

/** Tells whether the change adds or edits a criterion. */
export function actionFinder({ changes }: DriftComparison): (criterion: Criterion) => TracedCriterion['action'] {
  const actions = new Map(
    changes.flatMap((change) =>
      change.kind === 'removed' ? [] : [[`${change.after.spec} ${change.after.line}`, change.kind] as const],
    ),
  );
  return ({ entry }) => (actions.size > 0 ? actions.get(`${entry.spec} ${entry.line}`) : undefined);
}

export function tracedCriteria(
  analysis: Analysis,
  comparison: DriftComparison,
  candidates: CandidateTests,
): ChangeFacts['criteria'] {
  const actionOn = actionFinder(comparison);
  return analysis.criteria.flatMap((criterion): TracedCriterion | [] => {
    if (isRetired(criterion)) return [];
    const { spec: path, line, id, key, wording } = criterion.entry;
    const best = candidates.get(criterion)?.[0];
    const references = criterion.credits.map(({ link, result: { outcome } }) => ({
      path: link.path,
      line: link.line,
      outcome: outcome === 'passed' || outcome === 'failed' ? outcome : undefined,
    }));
    const likelyTest = best && best.confidence >= probable ? best : undefined;
    return { path, line, id, key, wording, action: actionOn(criterion), references, likelyTest };
  });
}
