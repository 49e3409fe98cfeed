/* One run of a change's tests in a scratch copy, and what became of each. */
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { maskSecrets } from '../../../core/secrets.js';
import { shorten } from '../../../core/wording.js';
import { pathArguments } from '../../../runners/arguments.js';
import { readPackageScripts, recogniseCommand } from '../../../runners/detect.js';
import { pytest } from '../../../runners/pytest.js';
import { readRunReport, removeReports } from '../../../runners/reports.js';
import type { Reporter } from '../../../runners/runner.js';
import { withArguments } from '../../../sources/commands/quoting.js';
import type { ScratchCopy } from '../../../sources/commands/scratch-copy.js';
import { workTree } from '../../../sources/files/work-tree.js';
import type { TestCase } from '../../../sources/junit/test-case.js';

export interface FileRun {
  /** Undefined where the command reported no single tests. The message of a failure is masked, and one line. */
  cases: TestCase[] | undefined;
  ending: 'succeeded' | 'failed' | 'timed-out' | 'not-started';
  /** The end of what the command printed. */
  output: string;
  /** The line of the output that says most about a failure. */
  error: string;
}

interface Invocation {
  command: string;
  args: string[];
  variables: NodeJS.ProcessEnv;
  /** What it writes to the report file, if it writes anything there. */
  format: Reporter['format'];
  /** Whether it runs only the files that it is given, the whole suite, or a runner that takes none of them. */
  runs: 'files' | 'all' | 'others';
  noTestsExitCode?: number;
}

const commandNotFound = [127, 9009];
const reportName = 'results.xml';

/** Gives the run of each file, by its path. Files that ran together share one. `deadline` is on the clock of `performance.now`. */
export async function runTests(
  copy: ScratchCopy,
  command: string,
  files: readonly string[],
  deadline: number,
): Promise<Map<string, FileRun>> {
  const report = join(copy.sideFolder, reportName);
  removeReports(copy.sideFolder, [reportName]);
  const invocation = invocationOf(command, await readPackageScripts(workTree(copy.root)), files, report);
  const { args, variables } = invocation;
  const timeLimitMs = Math.max(1, deadline - performance.now());
  const { exitCode, timedOut, output: printed } = await copy.run(invocation.command, { args, variables, timeLimitMs });
  const foundNoTests = exitCode !== undefined && exitCode === invocation.noTestsExitCode;
  const ending = timedOut
    ? 'timed-out'
    : exitCode === 0 || foundNoTests
      ? 'succeeded'
      : commandNotFound.includes(exitCode ?? 0)
        ? 'not-started'
        : 'failed';

  const reported = timedOut ? undefined : await readRunReport(copy.root, report, invocation.format);
  if (!reported && ending === 'failed' && invocation.runs === 'files' && files.length > 1) {
    // One file that cannot be loaded has stopped the others.
    const runs: [string, FileRun][] = [];
    for (const file of files) runs.push(...(await runTests(copy, command, [file], deadline)));
    return new Map(runs);
  }
  const cases = reported?.map(({ failure, ...testCase }) => ({
    ...testCase,
    failure: failure && {
      ...failure,
      message: errorLine(`${failure.message.replace('collection failure', '')}\n${failure.details}`, copy),
    },
  }));
  const output = tidy(printed, copy).split('\n').slice(-30).join('\n').slice(-3000);
  // A runner that can report its tests, and ends well without a report, has not run them.
  const ranNone =
    invocation.runs === 'others' || (invocation.runs === 'files' && args.length > 0 && ending === 'succeeded');
  const error = errorLine(printed.slice(-10_000), copy, output.split('\n').at(-1));
  const run: FileRun = { cases: cases ?? (ranNone ? [] : undefined), ending, output, error };
  return new Map(files.map((file) => [file, run]));
}

/** How to make a user's command run these files and report each test. `report` is an absolute path. */
export function invocationOf(
  command: string,
  scripts: ReadonlyMap<string, string>,
  files: readonly string[],
  report: string,
): Invocation {
  // A .pyc is trusted on its size and whole seconds, and belongs to no run but its own.
  const variables = { PYTHONDONTWRITEBYTECODE: '1', CI: 'true' };
  if (/\{(files|junit)\}/.test(command)) {
    const filled = command.replace(/\{(files|junit)\}/g, (_, name) =>
      withArguments('', name === 'files' ? pathArguments(files) : [report]).trim(),
    );
    return {
      command: filled,
      args: [],
      variables,
      format: 'junit',
      runs: command.includes('{files}') ? 'files' : 'all',
    };
  }

  const { line, runner, words } = recogniseCommand(command, scripts);
  const reporter = runner?.report;
  const own = files.filter((path) => runner?.takes.test(path));
  if (!reporter || own.length === 0) {
    // pytest takes its options from here too, behind make, tox or a script.
    const PYTEST_ADDOPTS = pytest.report.options(JSON.stringify(report)).join(' ');
    const runs = runner && own.length === 0 ? 'others' : 'all';
    return { command, args: [], variables: { ...variables, PYTEST_ADDOPTS }, format: 'junit', runs };
  }
  const args = [...reporter.options(report), ...reporter.files(own)].filter((arg) => !words.includes(arg));
  const { format, noTestsExitCode } = reporter;
  return { command: line, args, variables, format, noTestsExitCode, runs: 'files' };
}

function tidy(text: string, { root }: ScratchCopy): string {
  return maskSecrets(stripVTControlCharacters(text)).replaceAll(join(root, '/'), '').trim();
}

/** The line that names the error or else `fallback`, which by default is the first line. */
function errorLine(text: string, copy: ScratchCopy, fallback?: string): string {
  const lines = tidy(text.slice(0, 10_000), copy)
    .split('\n')
    .map((line) => line.replace(/^E? +/, ''));
  const named = lines.find((line) => /^\w*(?:Error|Exception|ERROR)\b(?! while)|Cannot find|error TS\d/.test(line));
  return shorten(named ?? fallback ?? lines.find((line) => line !== '' && !line.startsWith('●')) ?? '', 200);
}
