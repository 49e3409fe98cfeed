/*
 * A failing case explains a failing exit code, and so hides whatever else would have caused one: a teardown, a plugin's
 * check of the whole run, a later script. Before such a run counts as green, those must be seen to end well.
 */
import { difference, minBy, sumBy, uniq } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import type { Retry, RunCase, RunResults, Selection } from '../../../runners/driver.js';
import { problemsOfRun } from '../../../runners/run-problems.js';
import type { TestRun } from '../../../runners/run-tests.js';
import type { TestCommand } from '../../../runners/test-command.js';

export interface ExcusedRun {
  command: TestCommand;
  selection: Selection;
  /** With the cases' final outcomes. Those that still fail are quarantined. */
  results: RunResults;
  retries: readonly TestRun[];
  /** Without a selection, it runs the units of the retry's cases. */
  run: (purpose: string, retry: Retry | undefined, selection?: Selection) => Promise<TestRun>;
}

/** A flaky case may fail again, and is then left out of the next try. */
const mostWholeRuns = 3;
const runningAllAgain = 'Running all the tests again, since a failing case hides the checks that follow the last test.';
const neverEndedWell = 'The test command never ended well, so what it does after the tests may not have been done.';
const cannotLeaveOut =
  'The test command never ended well, so the quarantined failure may hide another. Put `{files}` where it takes test files, so that the failing one can be left out, or skip the case in the runner.';

export async function problemsBehindFailures(excused: ExcusedRun): Promise<string[]> {
  const { command, results, retries } = excused;
  const isWhole = results.finalCheck === 'run';
  const runs = !command.canExclude ? [] : await (isWhole ? runWhole(excused) : runParts(excused));
  if (!command.runner) await repeatUntilPassing(excused, runs);
  const brokenUnits = runs
    .flatMap((run) => failuresOf(run.results))
    .filter((one) => one.titles.length === 0 && !failuresOf(results).some(isSameCase(one)));
  const problems = [
    ...runs.flatMap(problemsOfRun),
    ...brokenUnits.map(({ unit }) => `\`${unit}\` failed outside its test cases.`),
  ];
  if (problems.length > 0) return uniq(problems).map((problem) => `Without the failing cases: ${problem}`);

  const last = isWhole ? runs.at(-1) : undefined;
  // A known runner has judged coverage in the first run, and may lack some in this one. Any other has to end well.
  const needsCleanExit = command.mayDoMore || !command.runner;
  const isOpen = needsCleanExit
    ? !(last ? [last] : [...retries, ...runs]).some(endedWell)
    : failuresOf(last?.results).length > 0;
  return isOpen ? [command.canExclude ? neverEndedWell : cannotLeaveOut] : [];
}

/** Where the quarantined cases cannot be left out, only a run in which they pass shows how the command ends. */
async function repeatUntilPassing({ selection, results, run }: ExcusedRun, runs: TestRun[]): Promise<void> {
  const retry = { cases: results.cases, alone: false, seed: results.seed, skipped: failuresOf(results) };
  while (runs.length < mostWholeRuns && !runs.some((one) => endedWell(one) || problemsOfRun(one).length > 0)) {
    const again = await run(runningAllAgain, retry, selection);
    runs.push(again);
    if (failuresOf(again.results).length === 0) return;
  }
}

async function runWhole({ command, selection, results, run }: ExcusedRun): Promise<TestRun[]> {
  const { driver } = command;
  const runs: TestRun[] = [];
  const skipped = failuresOf(results);
  while (runs.length < mostWholeRuns) {
    const files = driver.skipsCases?.(command) ? [] : uniq(skipped.map(({ unit }) => unit));
    const tests = difference(selection.tests, files);
    const cases = results.cases.filter((one) => !files.includes(one.unit) && !skipped.some(isSameCase(one)));
    // A build goes on to the modules that the failure kept it from.
    if (cases.length === 0 && driver.canRetry) break;
    const again = await run(
      runningAllAgain,
      driver.canRetry
        ? { cases, alone: false, seed: results.seed, skipped: files.length > 0 ? [] : [...skipped] }
        : undefined,
      { ...selection, tests, leftOut: [...selection.leftOut, ...files] },
    );
    runs.push(again);
    const failed = failuresOf(again.results);
    // Only a case that has passed before may be left out.
    const hasPassed = (one: RunCase): boolean => cases.some((old) => old.outcome !== 'skipped' && isSameCase(one)(old));
    if (failed.length === 0 || !failed.every(hasPassed) || problemsOfRun(again).length > 0) break;
    skipped.push(...failed);
  }
  return runs;
}

async function runParts({ command, results, retries, run }: ExcusedRun): Promise<TestRun[]> {
  if (!command.driver.canRetry) return [];
  const purpose = 'Running the command again, to see that it ends well without the failing cases.';
  const runs: TestRun[] = [];
  const rest = results.finalCheck === 'unit' ? restOfFailedUnits(results, retries) : [];
  // A runner takes one list of names for all units, and a passing case may have the name of another unit's failure.
  for (const cases of groupBy(rest, ({ unit }) => unit).values()) {
    const again = await run(purpose, { cases, alone: true, seed: results.seed });
    runs.push(again);
    // A case that fails only now would hide the unit's ending in its turn.
    const failed = failuresOf(again.results).find(({ titles }) => titles.length > 0);
    if (failed) runs.push(await run(purpose, { cases: [noCaseOf(failed)], alone: true, seed: results.seed }));
  }
  const quickest = [...retries, ...runs].some(endedWell) ? undefined : quickestPassing(results);
  return quickest ? [...runs, await run(purpose, quickest)] : runs;
}

/** The passing cases of the units that have not yet run without a failure. A unit with none runs with no case. */
function restOfFailedUnits({ cases }: RunResults, retries: readonly TestRun[]): RunCase[] {
  const isClean = (unit: string): boolean =>
    retries.some(({ results }) => {
      const own = results?.cases.filter((one) => one.unit === unit) ?? [];
      return own.length > 0 && own.every(({ outcome }) => outcome !== 'failed');
    });
  const failed = cases.filter(({ outcome, unit }) => /failed|flaky/.test(outcome) && !isClean(unit));
  const rest = cases.filter(({ outcome, unit, titles }) => {
    const own = failed.filter((one) => one.unit === unit);
    // Running a test runs its subtests.
    return outcome === 'passed' && own.length > 0 && own.every((one) => one.titles[0] !== titles[0]);
  });
  const empty = failed.filter(({ unit }) => !rest.some((one) => one.unit === unit));
  return [...rest, ...empty.map(noCaseOf)];
}

/** Selects a case's unit, and none of its cases. */
function noCaseOf(one: RunCase): RunCase {
  return { ...one, titles: [''] };
}

/** The least that can be run again with no failure: a unit that had none, or else one case. */
function quickestPassing({ cases, setupMs, seed }: RunResults): Retry | undefined {
  const hasPassed = ({ outcome, titles }: RunCase): boolean => outcome === 'passed' && titles.length > 0;
  const cleanUnits = [...groupBy(cases, ({ unit }) => unit)].filter(
    ([, own]) => own.some(hasPassed) && own.every((one) => hasPassed(one) || one.outcome === 'skipped'),
  );
  const [, whole] =
    minBy(cleanUnits, ([unit, own]) => (setupMs.get(unit) ?? 0) + sumBy(own, ({ durationMs = 0 }) => durationMs)) ?? [];
  if (whole) return { cases: whole, alone: false, seed };
  const single = cases.find(hasPassed);
  return single && { cases: [single], alone: true, seed };
}

function failuresOf(results: RunResults | undefined): RunCase[] {
  return results?.cases.filter(({ outcome }) => outcome === 'failed') ?? [];
}

function isSameCase({ unit, id, name }: RunCase): (other: RunCase) => boolean {
  return (other) => other.name === name && other.unit === unit && other.id === id;
}

function endedWell({ exitCode }: TestRun): boolean {
  return exitCode === 0;
}
