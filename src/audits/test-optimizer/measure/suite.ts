import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Log } from '../../../core/log.js';
import type { ScratchCopy } from '../../../sources/commands/scratch-copy.js';
import { installProbe, type ProbeReport, type ProbeRequest } from './pytest/probe.js';
import {
  removeJunitReports,
  testsInJestReport,
  testsInJunitReports,
  testsInTap,
  type TestResult,
} from './test-lists.js';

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

export interface TestCommand {
  line: string;
  /** pytest is recognised by running it, since anything may start it. */
  runner: 'jest' | 'vitest' | 'other';
  junit: string[];
  /** The flags for a random order, with `{seed}` in them. */
  shuffleFlags: string | undefined;
}

export class OutOfTime extends Error {}

/** What all runs of one measurement share. */
export interface Session {
  command: TestCommand;
  environment: NodeJS.ProcessEnv;
  log: Log;
  /** On the clock of `performance.now`. */
  deadline: number;
  /** Known once the suite has run: past this, a run counts as hung. */
  hangsAfterMs: number;
  isPytest: boolean;
}

const reportFlags = { jest: ['--json'], vitest: ['--reporter=default', '--reporter=json'] };

/** Throws OutOfTime from a run that the deadline cuts short. */
export function suiteIn(copy: ScratchCopy, session: Session, flags = ''): Suite {
  const { line, runner, junit, shuffleFlags = '' } = session.command;
  const jsonReport = join(copy.sideFolder, 'report.json');
  return async (step, request = {}) => {
    const remainingMs = session.deadline - performance.now();
    if (remainingMs <= 0) throw new OutOfTime();
    session.log.progress(step);
    const probe = installProbe(copy.sideFolder, copy.root, request);
    rmSync(jsonReport, { force: true });
    removeJunitReports(copy.root, junit);

    const throughWrapper = session.isPytest && !/py\.?test/.test(line);
    const shuffle =
      request.shuffle === undefined || session.isPytest
        ? ''
        : shuffleFlags.replaceAll('{seed}', String(request.shuffle));
    const addopts = [session.environment.PYTEST_ADDOPTS, probe.flags, throughWrapper && flags]
      .filter(Boolean)
      .join(' ');
    const { exitCode, timedOut, output, wallMs } = await copy.run(
      [line, !throughWrapper && flags, shuffle].filter(Boolean).join(' '),
      {
        timeLimitMs: Math.min(remainingMs, session.hangsAfterMs),
        args: runner === 'other' ? [] : [...reportFlags[runner], `--outputFile=${jsonReport}`],
        variables: runner === 'other' ? { ...probe.variables, PYTEST_ADDOPTS: addopts } : {},
      },
    );
    if (timedOut && remainingMs < session.hangsAfterMs) throw new OutOfTime();

    const probed = probe.read();
    const tests =
      probed?.tests ??
      (junit.length > 0 ? await testsInJunitReports(copy.root, junit) : undefined) ??
      testsInJestReport(jsonReport, copy.root) ??
      testsInTap(output, copy.root);
    return { ...probed, seconds: wallMs / 1000, exitCode, output, tests };
  };
}
