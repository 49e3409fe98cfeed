import { uniq } from 'es-toolkit';
import { asCode, count, enumerate, shorten } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import {
  abridged,
  code,
  details,
  heading,
  list,
  status,
  type Document,
  type Inline,
} from '../../../report/document.js';
import { findingList, type Finding } from '../../../report/findings.js';
import type { Report } from '../../../report/report.js';
import { excludesTests, type RunCase } from '../../../runners/driver.js';
import type { TestCommand } from '../../../runners/test-command.js';
import { testIdOf } from '../../../sources/junit/test-case.js';
import { describeDeferred, selectionResult } from '../rank/rank-report.js';
import { failureFinding, missingFindings, type TriagedFailure } from '../record/findings.js';
import { failureTable, longestHeadline, recordReport } from '../record/record-report.js';
import type { Recording } from '../record/record-results.js';
import type { JobPlan } from './plan.js';

export type CaseVerdict = 'failed' | 'order-dependent' | 'new-flaky' | 'flaky' | 'quarantined';

export interface JudgedFailure extends TriagedFailure {
  verdict: CaseVerdict;
}

export interface TestStepOutcome {
  command: TestCommand;
  /** Of the first run. Undefined if a signal ended it. */
  exitCode: number | undefined;
  cases: RunCase[];
  failures: JudgedFailure[];
  problems: string[];
  plan: JobPlan;
  recording: Recording;
}

const mostFindings = 5000;
const mostDeferredListed = 100;

export function testReport(context: Context, outcome: TestStepOutcome): Report {
  const { command, exitCode, cases, problems, plan, recording } = outcome;
  const { deferred, ranking, selection } = plan;
  const failures = outcome.failures.map((one) => ({ ...one, headline: shorten(one.headline, longestHeadline) }));
  const having = (...verdicts: CaseVerdict[]): JudgedFailure[] =>
    failures.filter(({ verdict }) => verdicts.includes(verdict));
  const counts = {
    passed: cases.filter(({ outcome }) => outcome === 'passed').length,
    failed: having('failed', 'order-dependent').length,
    flaky: having('flaky', 'new-flaky').length,
    skipped: recording.read.counts.skipped,
    quarantined: having('quarantined').length,
  };
  const ran = uniq(cases.map(testIdOf));
  const runFindings = [
    ...problems.map((message): Finding => ({ rule: 'test-run-failed', level: 'error', message })),
    ...missingFindings(recording.missing),
  ];
  const recorded = recordReport(context, recording);
  return {
    ...recorded,
    document: {
      title: 'Test results',
      verdict: [leadOf(counts.failed, having('new-flaky').length, outcome), `: ${scopeOf(counts, ran, deferred)}.`],
      nextStep: nextStepOf(failures, problems) ?? (ranking && describeDeferred(ranking)),
      blocks: blocksOf({ ...outcome, failures }, runFindings),
    },
    findings: [...runFindings, ...failures.slice(0, mostFindings).map((one) => findingOf(context, one))],
    testsFailed: counts.failed > 0 || problems.length > 0,
    inconclusive: recording.testsRun === 0 && !excludesTests(selection),
    result: {
      ...recorded.result,
      ...(ranking && selectionResult(ranking)),
      command: command.text,
      runner: command.runner?.name ?? null,
      exitCode: exitCode ?? null,
      ran,
      deferred,
      cases: counts,
    },
    outputs: {
      ...recorded.outputs,
      failed: String(counts.failed),
      flaky: String(counts.flaky),
      quarantined: String(counts.quarantined),
    },
  };
}

function findingOf(context: Context, failure: JudgedFailure): Finding {
  const usual = failureFinding(context, failure);
  const name = asCode(failure.name);
  switch (failure.verdict) {
    case 'failed':
      return { ...usual, level: 'error' };
    case 'flaky':
      return { ...usual, level: 'warning' };
    case 'quarantined':
      return usual;
    case 'order-dependent': {
      const message = `${name} is order-dependent: it fails after other tests, and passes without them.`;
      return { ...usual, rule: 'order-dependent', level: 'error', message };
    }
    case 'new-flaky': {
      const message = `${name} is added or edited by this change, and passed only on a retry.`;
      return { ...usual, rule: 'new-flaky-test', level: 'error', message };
    }
  }
}

function leadOf(failed: number, newFlaky: number, { problems, recording, failures, plan }: TestStepOutcome): Inline {
  if (failed > 0) return status('bad', `${count(failed, 'test case')} failed`);
  if (problems.length > 0) return status('bad', 'The test run failed');
  if (newFlaky > 0) return status('bad', count(newFlaky, 'new flaky test'));
  if (recording.testsRun === 0)
    return excludesTests(plan.selection) ? status('good', 'No test was due') : status('caution', 'No test ran');
  return failures.some(({ verdict }) => verdict === 'flaky')
    ? status('caution', 'Passed on a retry')
    : status('good', 'Passed');
}

function scopeOf(counts: Record<string, number>, ran: readonly string[], deferred: readonly string[]): string {
  const parts = Object.entries(counts).flatMap(([name, amount]) =>
    amount > 0 || name === 'passed' ? `${amount} ${name}` : [],
  );
  return `${enumerate(parts)} in ${count(ran.length, 'file')}${deferred.length > 0 ? `, with ${count(deferred.length, 'file')} deferred` : ''}`;
}

function nextStepOf(failures: readonly JudgedFailure[], problems: readonly string[]): string | undefined {
  const has = (wanted: CaseVerdict): boolean => failures.some(({ verdict }) => verdict === wanted);
  if (problems.length > 0) return "Read the test command's output, which has the cause.";
  if (has('order-dependent')) return 'Find the earlier test that leaves state behind, and make it clean up.';
  return has('new-flaky') ? 'Make the new test steady before you merge.' : undefined;
}

function blocksOf(
  { failures, plan: { deferred }, recording }: TestStepOutcome,
  runFindings: Finding[],
): Document['blocks'] {
  const titleOf = ({ verdict, status }: JudgedFailure): string => {
    if (verdict === 'failed' && status === 'already-failing') return 'Failing on the default branch too';
    if (verdict === 'failed' && status === 'known-flaky') return 'Failing, and known to be flaky';
    return titles[verdict];
  };
  const order = Object.keys(titles);
  const sorted = failures.toSorted(
    (a, b) =>
      order.indexOf(a.verdict) - order.indexOf(b.verdict) || Number(b.status === 'new') - Number(a.status === 'new'),
  );
  return [
    findingList(runFindings),
    ...uniq(sorted.map(titleOf)).flatMap((title) => [
      heading(title),
      failureTable(sorted.filter((failure) => titleOf(failure) === title)),
    ]),
    ...recording.similar.blocks,
    details(`Deferred: ${count(deferred.length, 'file')}`, [
      abridged([list(deferred.slice(0, mostDeferredListed).map(code))], [list(deferred.map(code))]),
    ]),
  ];
}

const titles: Record<CaseVerdict, string> = {
  failed: 'Failing',
  'order-dependent': 'Order-dependent: failing after other tests, and passing without them',
  'new-flaky': 'Flaky, and added or edited by this change',
  flaky: 'Passed only on a retry',
  quarantined: 'Quarantined',
};
