/* One run of a change's tests in a scratch copy, and what became of each. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { maskSecrets } from '../../../core/secrets.js';
import { shorten } from '../../../core/wording.js';
import { readPackageScripts } from '../../../sources/commands/package-scripts.js';
import { casesInJunitReports, filesInJestReport } from '../../../sources/commands/run-reports.js';
import type { ScratchCopy } from '../../../sources/commands/scratch-copy.js';
import { workTree } from '../../../sources/files/work-tree.js';
import type { Failure, TestCase } from '../../../sources/junit/test-case.js';
import { invocationOf } from './test-runners.js';

export interface FileRun {
  /** Undefined where the command reported no single tests. */
  cases: TestCase[] | undefined;
  /** Why the file could not be loaded, if it could not. */
  loadFailure: string | undefined;
  ending: 'succeeded' | 'failed' | 'timed-out' | 'not-started';
  /** The end of what the command printed. */
  output: string;
}

export interface TestCommand {
  command: string;
  /** When the time for all runs is up, on the clock of `performance.now`. */
  deadline: number;
}

interface Reported {
  cases: TestCase[];
  loadFailures: Map<string, string>;
}

const commandNotFound = [127, 9009];

/** Gives the run of each file, by its path. */
export async function runTests(
  copy: ScratchCopy,
  { command, deadline }: TestCommand,
  files: readonly string[],
): Promise<Map<string, FileRun>> {
  const report = join(copy.sideFolder, 'results.xml');
  rmSync(report, { force: true });
  const invocation = invocationOf(command, await readPackageScripts(workTree(copy.root)), files, report);
  const { args, variables } = invocation;
  const timeLimitMs = Math.max(1, deadline - performance.now());
  const { exitCode, timedOut, output: printed } = await copy.run(invocation.command, { args, variables, timeLimitMs });
  const output = tidy(printed, copy).split('\n').slice(-30).join('\n').slice(-3000);
  if (exitCode !== undefined && commandNotFound.includes(exitCode)) {
    return new Map(
      files.map((file) => [file, { cases: undefined, loadFailure: undefined, ending: 'not-started', output }]),
    );
  }

  const reported = timedOut
    ? undefined
    : invocation.format === 'jest-json'
      ? readJestJson(report, copy)
      : await readJUnit(report, copy, files);
  if (!reported && exitCode !== 0 && !timedOut && invocation.selects && files.length > 1) {
    // One file that cannot be loaded has stopped the others.
    const runs: [string, FileRun][] = [];
    for (const file of files) runs.push(...(await runTests(copy, { command, deadline }, [file])));
    return new Map(runs);
  }
  const ending = timedOut ? 'timed-out' : exitCode === 0 ? 'succeeded' : 'failed';
  return new Map(
    files.map((file) => [
      file,
      { cases: reported?.cases, loadFailure: reported?.loadFailures.get(file), ending, output },
    ]),
  );
}

function tidy(text: string, { root }: ScratchCopy): string {
  return maskSecrets(stripVTControlCharacters(text)).replaceAll(join(root, '/'), '').trim();
}

/** The line of a failure that says most: the one that names the error. */
function gistOf(text: string, copy: ScratchCopy): string {
  const lines = tidy(text.slice(0, 10_000), copy)
    .split('\n')
    .map((line) => line.replace(/^E? +/, ''));
  const telling = lines.find((line) => /^\w*Error\b(?! while)|Cannot find|error TS\d/.test(line));
  return shorten(telling ?? lines.find((line) => line !== '' && !line.startsWith('●')) ?? '', 200);
}

function failureOf(message: string): Failure {
  return { message, type: '', details: '' };
}

const unstated = {
  classname: '',
  suite: '',
  durationMs: undefined,
  fileFromStack: false,
  startedAt: undefined,
};

function readJestJson(report: string, copy: ScratchCopy): Reported | undefined {
  const results = filesInJestReport(copy.root, report);
  if (!results) return undefined;

  const reported: Reported = { cases: [], loadFailures: new Map() };
  for (const { path, tests, loadFailure } of results) {
    if (loadFailure !== undefined) reported.loadFailures.set(path, gistOf(loadFailure, copy));
    for (const one of tests) {
      const failure = failureOf(gistOf(one.failureMessages?.[0] ?? '', copy));
      // Kept apart, so that a test is found by its own title where that of its suite is computed.
      const name = [...one.ancestorTitles, one.title].join(' › ');
      const line = one.location?.line;
      reported.cases.push({ ...unstated, name, group: path, file: path, line, outcome: one.status, failure, report });
    }
  }
  return reported;
}

async function readJUnit(report: string, copy: ScratchCopy, files: readonly string[]): Promise<Reported | undefined> {
  if (!existsSync(report)) return undefined;
  const cases = await casesInJunitReports(copy.root, [report]);
  if (!cases || cases.length === 0) return undefined;

  const reported: Reported = { cases: [], loadFailures: new Map() };
  for (const testCase of cases) {
    const { name, failure } = testCase;
    const message = gistOf(
      `${failure?.message.replace('collection failure', '') ?? ''}\n${failure?.details ?? ''}`,
      copy,
    );
    // A file that does not load is reported as one failed case, named after its module or its path.
    const unloaded = files.find(
      (path) => name.endsWith(path) || name === path.replace(/\.py$/, '').replaceAll('/', '.'),
    );
    if (unloaded !== undefined && failure) reported.loadFailures.set(unloaded, message);
    else reported.cases.push({ ...testCase, failure: failureOf(message) });
  }
  return reported;
}
