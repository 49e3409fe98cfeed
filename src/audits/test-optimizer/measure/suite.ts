/* One timed run of the test suite in a scratch copy. */
import { join } from 'node:path';
import type { Log } from '../../../core/log.js';
import type { RecognisedCommand } from '../../../runners/detect.js';
import { installProbe, type ProbeReport, type ProbeRequest } from '../../../runners/pytest-probe.js';
import { pytest } from '../../../runners/pytest.js';
import { readJunitReports, readRunReport, removeReports, titleSeparator } from '../../../runners/reports.js';
import type { NamedCase } from '../../../runners/runner.js';
import type { ScratchCopy } from '../../../sources/commands/scratch-copy.js';
import type { TestCase } from '../../../sources/junit/test-case.js';

/** `phases` holds the seconds of `setup`, `call` and `teardown`, where they are known. */
export type TestResult = ProbeReport['tests'][number];

export interface SuiteRun extends Partial<Omit<ProbeReport, 'tests'>> {
  seconds: number;
  /** Undefined if it hung, or was killed. */
  exitCode: number | undefined;
  output: string;
  /** Undefined where the runner does not say which tests ran. */
  tests: TestResult[] | undefined;
}

/** One version of the suite. `step` is shown as progress. */
export type Suite = (step: string, request?: ProbeRequest) => Promise<SuiteRun>;

export interface MeasuredCommand extends RecognisedCommand {
  junit: string[];
  /** The flags for a random order, with `{seed}` in them. */
  shuffleFlags: string | undefined;
}

export class OutOfTime extends Error {}

/** What all runs of one measurement share. */
export interface RunSettings {
  command: MeasuredCommand;
  environment: NodeJS.ProcessEnv;
  log: Log;
  /** On the clock of `performance.now`. */
  deadline: number;
  /** Known once the suite has run: past this, a run counts as hung. */
  hangsAfterMs: number;
  /** Known once the suite has run, since `make` or any script may start pytest. */
  isPytest: boolean;
}

/** Throws OutOfTime from a run that the deadline cuts short. */
export function suiteIn(copy: ScratchCopy, settings: RunSettings, flags = ''): Suite {
  const { line, runner, words, junit, shuffleFlags = '' } = settings.command;
  const report = join(copy.sideFolder, 'report');
  // The probe tells more than pytest's report, and a second reporter could displace the project's own.
  const reporter = runner === pytest || junit.length > 0 ? undefined : runner?.report;
  const options = reporter?.options(report).filter((option) => !words.includes(option)) ?? [];
  return async (step, request = {}) => {
    const remainingMs = settings.deadline - performance.now();
    if (remainingMs <= 0) throw new OutOfTime();
    settings.log.progress(step);
    const probe = installProbe(copy.sideFolder, copy.root, request);
    removeReports(copy.sideFolder, ['report']);
    removeReports(copy.root, junit);

    const throughWrapper = settings.isPytest && runner !== pytest;
    const shuffle =
      request.shuffle === undefined || settings.isPytest
        ? ''
        : shuffleFlags.replaceAll('{seed}', String(request.shuffle));
    const addopts = [settings.environment.PYTEST_ADDOPTS, probe.flags, throughWrapper && flags]
      .filter(Boolean)
      .join(' ');
    const only = request.only && reporter?.cases?.(request.only.map(caseNamed));
    const { exitCode, timedOut, output, wallMs } = await copy.run(
      [line, !throughWrapper && flags, shuffle].filter(Boolean).join(' '),
      {
        timeLimitMs: Math.min(remainingMs, settings.hangsAfterMs),
        args: [...options, ...(only ?? [])],
        variables: reporter ? {} : { ...probe.variables, PYTEST_ADDOPTS: addopts },
      },
    );
    if (timedOut && remainingMs < settings.hangsAfterMs) throw new OutOfTime();

    const probed = probe.read();
    const cases = reporter
      ? await readRunReport(copy.root, report, reporter.format)
      : probed || junit.length === 0
        ? undefined
        : await readJunitReports(copy.root, junit);
    const tests = probed?.tests ?? cases?.map((one) => resultOf(one, copy.root)) ?? testsInTap(output, copy.root);
    return { ...probed, seconds: wallMs / 1000, exitCode, output, tests };
  };
}

function resultOf({ group, suite, file, name, outcome, durationMs = 0 }: TestCase, root: string): TestResult {
  return {
    // Without a suite or a file, the group may be the report's path, which differs from copy to copy.
    id: (suite === '' && file === undefined ? name : `${group}::${name}`).replaceAll(root, '.'),
    outcome: outcome === 'flaky' ? 'failed' : outcome,
    phases: { call: durationMs / 1000 },
  };
}

function caseNamed(id: string): NamedCase {
  const [file = '', ...name] = id.split('::');
  return { file, titles: name.join('::').split(titleSeparator) };
}

/**
 * Without its first line, the output has lost its beginning, and tests with it. tap-parser would stop at the end of the
 * first stream, and a command may print several.
 */
export function testsInTap(output: string, root: string): TestResult[] | undefined {
  if (!/^TAP version \d/m.test(output)) return undefined;
  return [...output.matchAll(/^ *(not )?ok\b(?: \d+)?(?: -)?([^\n#]*)(# *(?:skip|todo))?/gim)].map(
    ([, failed, name = '', skipped]) => ({
      id: name.trim().replaceAll(root, '.'),
      outcome: skipped ? 'skipped' : failed ? 'failed' : 'passed',
      phases: {},
    }),
  );
}
