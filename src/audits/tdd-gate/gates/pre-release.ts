/* Phase 6: one whole, fresh and green run. */
import { uniq } from 'es-toolkit';
import { count, enumerate, enumerateAsCode } from '../../../core/wording.js';
import type { Place } from '../../../report/change-facts.js';
import type { GateFeature, SubPhase } from '../documents/feature.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import type { Assessment } from './acceptance.js';
import { objection, phaseOfLayer, type Objection } from './objection.js';

export function preReleaseObjections(
  feature: GateFeature,
  assessments: readonly Assessment[],
  evidence: FeatureEvidence,
  firstDocument: Place,
): Objection[] {
  const [document] = feature.documents.get(6) ?? [];
  const place = document === undefined ? firstDocument : { path: document, line: 1 };
  const { run, checks } = evidence;
  const objections = feature.subPhases.flatMap(subPhaseObjections);
  const block = (rule: string, message: string, returnTo = 6): void => {
    objections.push(objection(rule, 'blocker', place, message, returnTo, 6));
  };

  const noneRan = feature.subPhases.every(({ verdict }) => verdict === 'not-applicable');
  if (document !== undefined && noneRan && feature.problems.get(6)?.length === 0) {
    block('sub-phase-not-passed', 'The phase 6 document records no sub-phase that ran.');
  }
  for (const { message } of run.unreadable) block('unreadable-results', message);
  if (run.stale) {
    const { reports, change } = run.stale;
    const named = enumerateAsCode(reports, 3);
    block('partial-rerun', `The results in ${named} are older than ${change}. Run all the tests again.`);
  }
  const absence = describeMissingResults(evidence);
  if (absence !== undefined)
    block(run.unitReports.length + run.integrationReports.length === 0 ? 'no-results' : 'partial-rerun', absence);

  // Another test's pass covers the criterion, and must not hide this one.
  for (const { criterion, diagnosis, tests } of assessments) {
    const skipped = tests.filter(({ outcome }) => outcome === 'skipped').map(({ name }) => name);
    if (diagnosis !== 'covered' || skipped.length === 0) continue;
    const message = `${criterion.id} is covered, but the run skipped ${enumerateAsCode(skipped, 3)}.`;
    objections.push(objection('planned-test-skipped', 'warning', criterion, message, 6));
  }

  // A failure that is already reported with its criterion is not reported again.
  const reported = new Set(assessments.flatMap(({ tests }) => tests.filter(({ outcome }) => outcome === 'failed')));
  if (run.failures.length > reported.size) {
    const titles = enumerateAsCode(run.failures, 3);
    block('failed-tests', `The test run has ${count(run.failures.length, 'failure')}: ${titles}.`, 5);
  }
  for (const { name, conclusion } of checks.filter((check) => check.conclusion !== 'success')) {
    const state =
      conclusion === undefined
        ? 'has not finished'
        : conclusion === 'missing'
          ? 'was not found'
          : `ended in ${conclusion}`;
    block('check-not-passed', `The check run \`${name}\` ${state}.`);
  }
  return objections;
}

function subPhaseObjections(subPhase: SubPhase): Objection[] {
  const { name, result, verdict, rootCause, layer } = subPhase;
  if (verdict === 'undecided') {
    const message = `The result of sub-phase ${name} is ${result ? `\`${result}\`` : 'empty'}, and not PASS, FAIL or N/A.`;
    return [objection('sub-phase-not-passed', 'blocker', subPhase, message, 6)];
  }
  if (verdict !== 'failed') return [];
  const message = `Sub-phase ${name} failed${rootCause ? `: ${rootCause.replace(/\.$/, '')}` : ''}.`;
  const failure = objection('sub-phase-failed', 'blocker', subPhase, message, layer ? phaseOfLayer[layer] : 6, 6);
  if (rootCause && layer) return [failure];
  const lacking = [
    ...(rootCause ? [] : ['a `Root Cause`']),
    ...(layer ? [] : ['a `Layer`: requirement, design, test, code or config']),
  ];
  return [
    failure,
    objection('no-root-cause', 'blocker', subPhase, `Failed sub-phase ${name} needs ${enumerate(lacking)}.`, 6),
  ];
}

/** Names the planned tests that exist and have no result, except those whose criteria all have a `gate:` mark. */
function describeMissingResults({ traces, run }: FeatureEvidence): string | undefined {
  const absent = traces
    .filter(
      ({ planned: { criteria } }) =>
        criteria.length === 0 || criteria.some(({ marks }) => Object.keys(marks).length === 0),
    )
    .flatMap(({ planned, tests }) =>
      tests.filter(({ outcome }) => outcome === 'not-run').map((test) => ({ planned, test })),
    );
  if (absent.length === 0) return undefined;

  const lacks = (type: string): boolean => absent.some(({ planned }) => planned.type === type);
  const settings = [
    ...(run.unitReports.length === 0 && lacks('unit') ? ['the unit results with `junit`'] : []),
    ...(run.integrationReports.length === 0 && lacks('integration')
      ? ['the integration results with `integration-junit`']
      : []),
  ];
  const tests = uniq(absent.map(({ test }) => test));
  const names = enumerateAsCode(
    tests.map(({ name }) => name),
    3,
  );
  const remedy = settings.length > 0 ? `Give ${enumerate(settings)}.` : 'Run all the tests again.';
  return `There is no result for ${count(tests.length, 'planned test')}: ${names}. ${remedy}`;
}
