import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import { UsageError } from '../../../core/errors.js';
import { redactFailure } from '../../../core/failure-text.js';
import type { Context } from '../../../project/context.js';
import { measureReach } from '../../../reach/measure.js';
import type { Measurement } from '../../../reach/measurement.js';
import { errorKindOf } from '../../../results/error-kind.js';
import { encodeReach, reachFileName, storeMeasurements } from '../../../reach/stored-reach.js';
import type { Report } from '../../../report/report.js';
import { noResults, type Retry, type RunCase, type RunResults, type Selection } from '../../../runners/driver.js';
import { keepReports } from '../../../runners/own-reports.js';
import { problemsOf } from '../../../runners/run-problems.js';
import { runTests, type TestRun } from '../../../runners/run-tests.js';
import { findTestCommand, type TestCommand } from '../../../runners/test-command.js';
import { writeNamedFile } from '../../../sources/files/named-files.js';
import { junitText } from '../../../sources/junit/write-report.js';
import { defineCommand } from '../../audit.js';
import type { TriagedFailure } from '../record/findings.js';
import { isNewOrChanged } from './changed-cases.js';
import { problemsBehindFailures, type ExcusedRun } from './clean-exit.js';
import { judgeResults } from './judge.js';
import { planTests } from './plan.js';
import { retryFailures, type Retried } from './retries.js';
import { testSettings, type TestSettings } from './settings.js';
import { testReport, type JudgedFailure, type CaseVerdict } from './test-report.js';

const shared = {
  name: 'test',
  description:
    "Run the project's tests with the likeliest failures first, retry those that fail, and store the results.",
  settings: testSettings,
  flags: [
    'test-command',
    'retries',
    'select',
    'budget',
    'shards',
    'shard',
    'order-file',
    'junit',
    'tests',
    'always-run',
    'run-id',
    'leg',
    'attempt',
    'memory',
    'reach',
    'store',
  ] satisfies (keyof TestSettings)[],
  judgesChanges: true,
};

export const testCommand = defineCommand({
  ...shared,
  run: async (context, settings) => (await test(context, settings)).report,
});

/** It also leaves the results in a folder, so that a job which runs none of the change's code can store them. */
export const testMode = defineCommand({
  ...shared,
  async run(context, settings) {
    const { report, results, reach } = await test(context, settings);
    if (results.cases.length === 0) return report;
    const folder = join(context.outputFolder(), 'results');
    const cases = context.failureText === 'full' ? results.cases : results.cases.map(withoutValues);
    writeNamedFile(context.root, join(folder, 'junit.xml'), junitText(cases, results.setupMs));
    if (reach) writeNamedFile(context.root, join(folder, reachFileName), encodeReach([reach]));
    return { ...report, outputs: { ...report.outputs, 'results-folder': folder } };
  },
});

/** The folder becomes an artifact, which GitHub does not mask. The error's kind cannot be told from what is left. */
function withoutValues(testCase: RunCase): RunCase {
  const { failure } = testCase;
  if (!failure) return testCase;
  const [message, details] = [redactFailure(failure.message), redactFailure(failure.details)];
  return { ...testCase, errorKind: errorKindOf(failure), failure: { ...failure, message, details } };
}

async function test(
  context: Context,
  settings: TestSettings,
): Promise<{ report: Report; results: RunResults; reach: Measurement | undefined }> {
  if (context.commandsRefused !== undefined) {
    throw new UsageError(context.commandsRefused, 'Run the tests on `pull_request` or `push`, in a checkout.');
  }
  const command = await findTestCommand(context, settings['test-command'], settings.junit);
  const plan = await planTests(context, settings, command);
  context.log.info(`Running \`${command.text}\``);
  const measuring = settings.reach ? measureReach(context, command, settings.shard) : undefined;
  const first = await run(context, { ...command, driver: measuring?.driver ?? command.driver }, plan.selection);
  const restoreReports = first.exitCode === 0 ? undefined : keepReports(context.root, context.run.startedAt);
  const retried = await retry(context, settings, command, first);
  const results: RunResults = { ...noResults(), ...first.results, cases: retried.cases };

  const problems = problemsOf(first, retried.runs);
  // An interruption fails the tests that it hits, which says nothing about them.
  const store = settings.store && first.interruptedBy === undefined;
  const recording = await judgeResults(
    context,
    { ...settings, store },
    results,
    command.runner ? [] : plan.selection.tests,
  );
  const reach = measuring?.measurement();
  if (store && reach) await storeMeasurements(context, [reach]);
  const failures = await withVerdicts(context, retried, recording.failures);
  const isExcused = problems.length === 0 && failures.every(({ verdict }) => !/^(?:failed|order-)/.test(verdict));
  if (isExcused && first.exitCode !== 0) {
    const excused = { command, selection: plan.selection, results, retries: retried.runs };
    problems.push(...(await problemsBehindFailures({ ...excused, run: runAgain(context, command) })));
  }
  restoreReports?.();
  const outcome = { command, plan, exitCode: first.exitCode, cases: results.cases, failures, problems, recording };
  return { report: testReport(context, outcome), results, reach };
}

function run(context: Context, command: TestCommand, selection: Selection, retry?: Retry): Promise<TestRun> {
  const launch = { command, project: context, environment: context.commandEnvironment, selection, retry };
  return runTests(command.driver, launch, context.log);
}

function runAgain(context: Context, command: TestCommand): ExcusedRun['run'] {
  return (purpose, request, selection) => {
    context.log.info(purpose);
    const tests = uniq(request?.cases.map(({ unit }) => unit) ?? []);
    return run(context, command, selection ?? { tests, leftOut: [], takesUnranked: false }, request);
  };
}

async function retry(
  context: Context,
  { retries }: TestSettings,
  command: TestCommand,
  first: TestRun,
): Promise<Retried> {
  const { results } = first;
  const hasFailure = results?.cases.some(({ outcome }) => outcome === 'failed');
  if (!results || !hasFailure || retries === 0 || !command.driver.canRetry || first.interruptedBy) {
    return { cases: results?.cases ?? [], runs: [] };
  }
  const retried = await retryFailures({
    first: results,
    retries,
    changedFiles: new Set((await context.change?.changedFiles())?.map(({ path }) => path)),
    run: (request, purpose) => runAgain(context, command)(purpose, request),
  });
  if (retried.note !== undefined) context.caveats.note(retried.note);
  return retried;
}

async function withVerdicts(
  context: Context,
  { cases }: Retried,
  failures: readonly TriagedFailure[],
): Promise<JudgedFailure[]> {
  const verdictOf = async (status: string, testCase: RunCase): Promise<CaseVerdict> => {
    if (status === 'quarantined') return 'quarantined';
    if (testCase.outcome === 'failed') return testCase.orderDependent ? 'order-dependent' : 'failed';
    return (await isNewOrChanged(context, testCase)) ? 'new-flaky' : 'flaky';
  };
  const failed = cases.filter(({ outcome }) => outcome === 'failed' || outcome === 'flaky');
  const judged: JudgedFailure[] = [];
  for (const [index, failure] of failures.entries()) {
    judged.push({ ...failure, verdict: await verdictOf(failure.status, failed[index] as RunCase) });
  }
  return judged;
}
