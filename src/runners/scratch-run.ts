/* One run of some tests in a scratch copy, and what became of each. */
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { sumBy } from 'es-toolkit';
import { maskSecrets } from '../core/secrets.js';
import { shorten } from '../core/wording.js';
import { readPackageScripts, recogniseCommand } from './detect.js';
import { fillPlaceholders } from './junit-driver.js';
import { runsInPackages, splitByPackage, type PackageRun } from './package-runs.js';
import { pytest } from './pytest.js';
import { readRunReport, removeReports } from './reports.js';
import type { Reporter } from './runner.js';
import type { ScratchCopy } from '../sources/commands/scratch-copy.js';
import type { FileTree } from '../sources/files/file-tree.js';
import { workTree } from '../sources/files/work-tree.js';
import type { TestCase } from '../sources/junit/test-case.js';

export interface FileRun {
  /** Undefined where the command reported no single tests. The message of a failure is masked, and one line. */
  cases: TestCase[] | undefined;
  ending: 'succeeded' | 'failed' | 'timed-out' | 'not-started';
  /** It failed, and the report that was asked of it has no test. */
  hasCrashed: boolean;
  /** The end of what the command printed. */
  output: string;
  /** The line of the output that says most about a failure. */
  error: string;
  /** Whether a compiler or linter complained. */
  hasBuildError: boolean;
  wallMs: number;
}

export interface FileSelection {
  files: readonly string[];
  /** The command runs whatever it would by itself. `files` only fills its `{files}`. */
  isWhole?: boolean;
  /** One failure is all that is asked for. */
  bails?: boolean;
}

interface ScratchCommand {
  command: string;
  args: string[];
  variables: NodeJS.ProcessEnv;
  /** What it writes to the report file, if it writes anything there. */
  format: Reporter['format'];
  /** Whether it runs only the files that it is given, the whole suite, or a runner that takes none of them. */
  runs: 'files' | 'all' | 'others';
  noTestsExitCode?: number;
}

/** The shell's codes for a program that it cannot find or execute. */
const cannotStart = [126, 127, 9009];
/** The same from programs that start a runner and end with a code of their own: Python, npm, pnpm, Yarn, uv and make. */
const missingRunner =
  /^(?:\S*python\S*: No module named .+|npm (?:error|ERR!) (?:npx canceled|could not determine executable|Missing script|404 +Not Found|(?:network )?request to).*|.{0,60}Command ".+" not found.*|Usage Error: Couldn't find .+|error: Failed to spawn.+|(?:\S*sh|make): .+(?: not found|: No such file or directory)|'.+' is not recognized as an internal.+)$/m;
const nothingRun: FileRun = {
  cases: [],
  ending: 'succeeded',
  hasCrashed: false,
  output: '',
  error: '',
  hasBuildError: false,
  wallMs: 0,
};
const reportName = 'results.xml';
/** From TypeScript, C#, Rust, Go, Maven, Gradle, javac and kotlinc, and then ESLint, Ruff and mypy. */
const buildError =
  /\berror:? (?:TS|CS)\d+|\berror\[E\d+\]|error: could not compile|\[build failed\]|\.go:\d+:\d+: |COMPILATION ERROR|Compilation (?:fail|error)|\.(?:java|kt):\d+(?::\d+)?: error|✖ \d+ problems? \([1-9]|^Found [1-9]\d* errors?\b/m;

/** Gives the run of each file, by its path. Files that ran together share one. `deadline` is on the clock of `performance.now`. */
export async function runTestFiles(
  copy: ScratchCopy,
  command: string,
  files: readonly string[],
  deadline: number,
): Promise<Map<string, FileRun>> {
  const runs = new Map(files.map((file) => [file, nothingRun]));
  for (const part of await splitByPackage(workTree(copy.root), command, files)) {
    const run = await runPart(copy, part, deadline);
    // One file that cannot be loaded may have stopped the others.
    const mayBeOneFile = !run.cases && run.ending === 'failed' && part.files.length > 1;
    const runsEach = mayBeOneFile && invocationOf(part.command, part.scripts, part.files, reportName).runs === 'files';
    for (const file of part.files)
      runs.set(file, runsEach ? await runPart(copy, { ...part, files: [file] }, deadline) : run);
  }
  return runs;
}

/** Whether the command can be made to run only these files. */
export async function takesFiles(project: FileTree, command: string, files: readonly string[]): Promise<boolean> {
  if (runsInPackages(command)) return true;
  return invocationOf(command, await readPackageScripts(project), files, reportName).runs === 'files';
}

/** In a workspace, the runs of the packages count as one, which ends as the worst of them. */
export async function runSelection(
  copy: ScratchCopy,
  command: string,
  { files, ...extent }: FileSelection,
  deadline: number,
): Promise<FileRun> {
  const runs: FileRun[] = [];
  for (const part of await splitByPackage(workTree(copy.root), command, files)) {
    const run = await runPart(copy, part, deadline, extent);
    runs.push(run);
    if (run.ending === 'timed-out' || (extent.bails && run.cases?.some(({ outcome }) => outcome === 'failed'))) break;
  }
  const endingAs = (wanted: FileRun['ending']): FileRun | undefined => runs.find(({ ending }) => ending === wanted);
  return {
    ...(endingAs('timed-out') ?? endingAs('not-started') ?? endingAs('failed') ?? runs[0] ?? nothingRun),
    cases: runs.every(({ cases }) => cases) ? runs.flatMap(({ cases = [] }) => cases) : undefined,
    hasBuildError: runs.some(({ hasBuildError }) => hasBuildError),
    wallMs: sumBy(runs, ({ wallMs }) => wallMs),
  };
}

async function runPart(
  copy: ScratchCopy,
  { command, scripts, prefix, files }: PackageRun,
  deadline: number,
  extent?: Omit<FileSelection, 'files'>,
): Promise<FileRun> {
  const report = join(copy.sideFolder, reportName);
  removeReports(copy.sideFolder, [reportName]);
  const inPackage = files.map((path) => path.slice(prefix.length));
  const invocation = invocationOf(command, scripts, inPackage, report, extent);
  const { args, variables } = invocation;
  const timeLimitMs = Math.max(1, deadline - performance.now());
  const result = await copy.run(invocation.command, { args, variables, timeLimitMs });
  const { exitCode, timedOut, output: printed, wallMs } = result;
  const foundNoTests = exitCode !== undefined && exitCode === invocation.noTestsExitCode;
  const hasSucceeded = exitCode === 0 || foundNoTests;
  const output = cleanOutput(printed, copy).split('\n').slice(-30).join('\n').slice(-3000);
  const reported = timedOut ? undefined : await readRunReport(copy.root, report, invocation.format);
  const missing =
    hasSucceeded || reported?.length ? undefined : missingRunner.exec(output)?.[0].trim().replace(/\.$/, '');
  const failedAs = missing !== undefined || cannotStart.includes(exitCode ?? 0) ? 'not-started' : 'failed';
  const ending = timedOut ? 'timed-out' : hasSucceeded ? 'succeeded' : failedAs;

  const cases = reported?.map(({ failure, ...testCase }) => ({
    ...testCase,
    failure: failure && {
      ...failure,
      message: errorLine(`${failure.message.replace('collection failure', '')}\n${failure.details}`, copy),
    },
  }));
  // A runner that can report its tests, and ends well without a report, has not run them.
  const ranNone =
    invocation.runs === 'others' || (invocation.runs === 'files' && args.length > 0 && ending === 'succeeded');
  const error = errorLine(missing ?? printed.slice(-10_000), copy, missing ?? output.split('\n').at(-1));
  const said = [printed, ...(reported ?? []).map(({ failure }) => failure?.details ?? '')];
  const hasBuildError = said.some((text) => buildError.test(stripVTControlCharacters(text)));
  const hasCrashed = ending === 'failed' && !reported?.length && (args.length > 0 || command.includes('{junit}'));
  return { cases: cases ?? (ranNone ? [] : undefined), ending, hasCrashed, output, error, hasBuildError, wallMs };
}

/** How to make a user's command run these files and report each test. `report` is an absolute path. */
export function invocationOf(
  command: string,
  scripts: ReadonlyMap<string, string>,
  files: readonly string[],
  report: string,
  { isWhole, bails }: Omit<FileSelection, 'files'> = {},
): ScratchCommand {
  // A .pyc is trusted on its size and whole seconds, and belongs to no run but its own.
  const variables = { PYTHONDONTWRITEBYTECODE: '1', CI: 'true' };
  if (/\{(files|junit)\}/.test(command)) {
    return {
      command: fillPlaceholders(command, files, report),
      args: [],
      variables,
      format: 'junit',
      runs: command.includes('{files}') ? 'files' : 'all',
    };
  }

  const { line, runner, words } = recogniseCommand(command, scripts);
  const reporter = runner?.report;
  const own = files.filter((path) => runner?.takes.test(path));
  const takesNone = own.length === 0 && !isWhole;
  if (!reporter || takesNone) {
    // pytest takes its options from here too, behind make, tox or a script.
    const PYTEST_ADDOPTS = pytest.report.options(JSON.stringify(report)).join(' ');
    const runs = runner && takesNone ? 'others' : 'all';
    return { command, args: [], variables: { ...variables, PYTEST_ADDOPTS }, format: 'junit', runs };
  }
  const bail = bails && reporter.bail ? [reporter.bail] : [];
  const args = [...reporter.options(report), ...bail, ...(isWhole ? [] : reporter.files(own))].filter(
    (arg) => !words.includes(arg),
  );
  const { format, noTestsExitCode } = reporter;
  return { command: line, args, variables, format, noTestsExitCode, runs: 'files' };
}

function cleanOutput(text: string, { root }: ScratchCopy): string {
  return maskSecrets(stripVTControlCharacters(text)).replaceAll(join(root, '/'), '').trim();
}

/** The line that names the error or else `fallback`, which by default is the first line. */
function errorLine(text: string, copy: ScratchCopy, fallback?: string): string {
  const lines = cleanOutput(text.slice(0, 10_000), copy)
    .split('\n')
    .map((line) => line.replace(/^E? +/, ''));
  const named = lines.find((line) => /^\w*(?:Error|Exception|ERROR)\b(?! while)|Cannot find|error TS\d/.test(line));
  return shorten(named ?? fallback ?? lines.find((line) => line !== '' && !line.startsWith('●')) ?? '', 200);
}
