// Follows order.js in one file.
/* global ordered, dealt, idOf, resultsPath, settings */
const { writeFileSync } = require('node:fs');

// The test script may have replaced NODE_OPTIONS.
if (process.env.HINDSIGHT_REACH_PROBE) require(process.env.HINDSIGHT_REACH_PROBE);

let planned = [];
let seed;
let hasOwnEnding = false;

const hasGlobalHook = (config) => config.globalSetup || config.globalTeardown || config.testResultsProcessor;
const onlyReports = ([name]) => /^(?:default|summary|github-actions)$|[\\/]jest-junit[\\/]/.test(name);

// Under `hindsight test` it also reports. A reporter on the command line would replace those of the project's config.
module.exports = class {
  constructor({ globalConfig } = {}) {
    if (globalConfig?.randomize) seed = String(globalConfig.seed);
    if (globalConfig) hasOwnEnding = hasGlobalHook(globalConfig) || !(globalConfig.reporters ?? []).every(onlyReports);
    // After `bail`, Jest tells only its reporters. It then constructs this class again, with other arguments.
    if (settings.folder && globalConfig?.bail) globalConfig.reporters?.push([__filename, {}]);
  }
  sort(tests) {
    planned = ordered(tests, (test) => test.path);
    return planned;
  }
  shard(tests, { shardIndex, shardCount }) {
    return dealt(tests, (test) => test.path, shardIndex, shardCount);
  }
  allFailedTests(tests) {
    return tests;
  }
  onRunComplete(_, results) {
    report(results);
  }
  cacheResults(_, results) {
    if (settings.folder) report(results);
  }
};

function report({ testResults: files, snapshot, runExecError }) {
  const unfinished = planned.length - files.length;
  const problems = [
    unfinished > 0 && `Jest stopped before ${unfinished} of its ${planned.length} test files had run.`,
    snapshot?.failure && snapshot.unmatched === 0 && 'Jest failed over obsolete snapshots.',
    runExecError && 'Jest failed outside the test files.',
  ].filter(Boolean);
  const setupMs = files.map(({ testFilePath, perfStats, testResults }) => [
    idOf(testFilePath),
    testResults.reduce((rest, { duration }) => rest - (duration ?? 0), perfStats.end - perfStats.start),
  ]);
  const hidesObsolete = snapshot?.unmatched > 0 && snapshot.unchecked + snapshot.filesRemoved > 0;
  // Jest sets it when a test logs or imports after its file has ended, and for failing cases only later.
  hasOwnEnding ||= Number(process.exitCode) > 0;
  const isChecked = hasOwnEnding || hidesObsolete || planned.some(({ context }) => hasGlobalHook(context.config));
  const finalCheck = isChecked ? 'run' : undefined;
  writeFileSync(resultsPath(), JSON.stringify({ cases: files.flatMap(casesOf), setupMs, problems, seed, finalCheck }));
}

function casesOf({ testFilePath, displayName, testResults, testExecError, failureMessage }) {
  const place = { file: idOf(testFilePath), id: displayName?.name ?? '' };
  const cases = testResults.map((test) => ({
    ...place,
    titles: [...test.ancestorTitles, test.title],
    outcome: outcomeOf(test),
    ms: test.duration,
    line: test.location?.line,
    details: test.failureMessages[0] ?? test.retryReasons?.[0],
  }));
  if (!testExecError) return cases;
  const details = (failureMessage ?? testExecError.message).replace(/^.*Test suite failed to run.*/, '');
  return [...cases, { ...place, titles: [], outcome: 'failed', details }];
}

function outcomeOf({ status, invocations }) {
  if (status === 'passed') return invocations > 1 ? 'flaky' : 'passed';
  return status === 'failed' ? 'failed' : 'skipped';
}
