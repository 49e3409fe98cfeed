import { groupBy } from '../../../core/collections.js';
import { NothingToAnalyse, UsageError } from '../../../core/errors.js';
import { pytest } from '../../../runners/pytest.js';
import { mad, medianOf } from '../noise.js';
import { differenceFrom, failureOf, unstablyCollected } from './outcomes.js';
import { probeModule, type Profile } from '../../../runners/pytest-probe.js';
import type { Suite, SuiteRun, TestResult } from './suite.js';

interface Timing {
  nodeid: string;
  phase: string;
  seconds: number;
}

export interface MeasuredBaseline {
  seconds: number[];
  median: number;
  mad: number;
  /** The median of each phase of each test, slowest first. */
  timings: Timing[];
  tests: TestResult[] | undefined;
  /** Only pytest gives one. */
  profile: Profile | undefined;
  /** A test whose id or place differs from run to run. */
  unstableTest: string | undefined;
  /** Ids such as `test_token[8f3a]` differ from run to run. */
  hasChangingIds: boolean;
  /** No plugin shuffles the tests already. */
  hasFixedOrder: boolean;
}

const baselineRuns = 5;

/** The first run is not timed: it fills the caches, and profiles fixtures and sleeps. */
export async function measureBaseline(suite: Suite, command: string): Promise<MeasuredBaseline> {
  const warmUp = requireGreen(
    await suite('Baseline: warm-up', { serial: true, profile: true }),
    command,
    'is red or missing',
  );
  const runs: SuiteRun[] = [];
  for (let number = 1; number <= baselineRuns; number++) {
    const run = await suite(`Baseline: run ${number} of ${baselineRuns}`, { serial: true });
    runs.push(requireGreen(run, command, `passed at first, but is red in run ${number + 1}`));
  }
  const seconds = runs.map((run) => run.seconds);
  return {
    seconds,
    median: medianOf(seconds),
    mad: mad(seconds),
    timings: timingsOf(runs),
    tests: warmUp.tests,
    profile: warmUp.profile,
    unstableTest: unstablyCollected([warmUp, ...runs]),
    hasChangingIds: runs.some(({ tests = [] }) => differenceFrom(warmUp.tests ?? [], tests, false) !== undefined),
    hasFixedOrder: runs.every(({ tests }) => inSameOrder(warmUp.tests, tests)),
  };
}

export function inSameOrder(a: readonly TestResult[] = [], b: readonly TestResult[] = []): boolean {
  return a.length === b.length && a.every(({ id }, index) => id === b[index]?.id);
}

function requireGreen(run: SuiteRun, command: string, state: string): SuiteRun {
  const failure = failureOf(run, 'full');
  if (failure !== undefined && run.output.includes(`No module named '${probeModule}'`)) {
    throw new UsageError(
      `\`${command}\` starts pytest without the PYTHONPATH that it was given, so it cannot be measured.`,
      'Give a `test-command` that starts pytest itself.',
    );
  }
  const nonePassed = run.tests?.every(({ outcome }) => outcome === 'skipped');
  if (nonePassed && (run.exitCode === 0 || run.exitCode === pytest.report.noTestsExitCode)) {
    throw new NothingToAnalyse(
      `\`${command}\` ran no tests.`,
      'Check the command, and give another as `test-command`.',
    );
  }
  if (failure === undefined) return run;
  throw new UsageError(
    `The suite of \`${command}\` ${state}: ${failure}.`,
    'Only a green suite can be measured. Fix it, or give another `test-command`.',
  );
}

function timingsOf(runs: readonly SuiteRun[]): Timing[] {
  const byTest = groupBy(
    runs.flatMap(({ tests = [] }) => tests),
    ({ id }) => id,
  );
  return [...byTest]
    .flatMap(([nodeid, results]) =>
      ['setup', 'call', 'teardown'].map((phase) => ({
        nodeid,
        phase,
        seconds: medianOf(results.flatMap(({ phases }) => phases[phase] ?? [])),
      })),
    )
    .filter(({ seconds }) => seconds > 0)
    .sort((a, b) => b.seconds - a.seconds);
}
