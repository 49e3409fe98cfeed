/* How the project's tests are run in CI: as a workflow of its own does it, or else as its runner usually is. */
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { mapValues, pick } from 'es-toolkit';
import { parse } from 'yaml';
import { z } from 'zod';
import { readPackageScripts, scriptCommands } from '../../../runners/detect.js';
import type { Runner } from '../../../runners/runner.js';
import { detectTestCommand, recogniseTestCommand } from '../../../runners/test-command.js';
import type { Project } from '../../../sources/junit/reports.js';

const fields = z.record(z.string(), z.unknown());
const defaults = z.object({ run: z.object({ 'working-directory': z.string().optional() }).optional() }).optional();
const step = z.looseObject({
  run: z.string().optional(),
  uses: z.string().optional(),
  with: fields.optional(),
  env: fields.optional(),
  'working-directory': z.string().optional(),
});
const job = z.looseObject({ steps: z.array(step).default([]), env: fields.optional(), defaults });
const workflow = z.object({ on: z.unknown(), env: fields.optional(), defaults, jobs: z.record(z.string(), job) });
const listedMatrix = z.object({ matrix: z.record(z.string(), z.array(z.unknown())) });

type Step = z.output<typeof step>;

export interface TestJob {
  command: string;
  /** The workflow that it comes from. Undefined where none runs the tests. */
  origin: string | undefined;
  /** Such as `runs-on`, `strategy` and `services`. */
  settings: Record<string, unknown>;
  /** The inputs of its checkout. */
  checkout: Record<string, unknown>;
  /** From the checkout to the tests. */
  setup: Step[];
  /** Of the step that runs the tests. */
  env: Record<string, unknown> | undefined;
}

type Folder = Project & { prefix: string };

/** `workflows` are the repository's, by path. */
export async function findTestJob(
  project: Folder,
  runner: Runner | undefined,
  workflows: ReadonlyMap<string, string>,
): Promise<TestJob | undefined> {
  const scripts = await readPackageScripts(project.workTree);
  const runsTests = (line: string): boolean => {
    const found = recogniseTestCommand(line, scripts).runner;
    const isOtherWork =
      /^(?:echo|#)|\b(?:install|add)\b.*\b(?:pytest|jest|vitest|mocha|gotestsum)|skipTests|-x test|--version/;
    const isBuildTool = found?.driver.canRetry === false;
    const hasTestGoal = !isBuildTool || /\b(?:test|verify|package|install|build|check)\b/.test(line);
    return found !== undefined && (runner ?? found) === found && !isOtherWork.test(line) && hasTestGoal;
  };
  const found = [...workflows].flatMap(([path, text]) => jobsIn(path, text, project.prefix, runsTests));
  return (found.find(({ onChanges }) => onChanges) ?? found[0])?.job ?? usualJob(project, runner, runsTests);
}

/** The first leg of the job, unless that cannot be told or its command cannot stand in a config file. */
export function asSingleJob(whole: TestJob): TestJob | undefined {
  if (whole.command.includes('${{')) return undefined;
  if (whole.settings.strategy === undefined) return whole;
  const matrix = listedMatrix.safeParse(whole.settings.strategy).data?.matrix;
  // With `include` or `exclude` beside other keys, the first values need not make a leg.
  if (!matrix || (('include' in matrix || 'exclude' in matrix) && Object.keys(matrix).length > 1)) return undefined;
  const strategy = { matrix: mapValues(matrix, (values) => values.slice(0, 1)) };
  return { ...whole, settings: { ...whole.settings, strategy } };
}

function jobsIn(
  origin: string,
  text: string,
  prefix: string,
  runsTests: (line: string) => boolean,
): { job: TestJob; onChanges: boolean }[] {
  const source = parseWorkflow(text);
  if (!source) return [];
  return Object.values(source.jobs).flatMap((own) => {
    const usualFolder = (own.defaults ?? source.defaults)?.run?.['working-directory'];
    const isHere = (one: Step): boolean =>
      posix.join('/', one['working-directory'] ?? usualFolder ?? '', '/').slice(1) === prefix;
    const index = own.steps.findIndex((one) => isHere(one) && linesOf(one).some(runsTests));
    const testStep = own.steps[index];
    if (!testStep) return [];

    const lines = linesOf(testStep);
    const earlier = lines.slice(0, lines.findIndex(runsTests));
    // Such lines cannot be taken apart, and the command would lose its place among them.
    if (earlier.some((line) => /^(?:if|for|while|case|cd|pushd)\b/.test(line))) return [];
    // What sets up the shell must stay with the command, which runs in `sh`.
    const setsUpShell = (line: string): boolean => /^(?:export|source|\.) /.test(line);
    const command = [...earlier.filter(setsUpShell), lines[earlier.length] ?? ''].join(' && ');
    const isCheckout = ({ uses, with: inputs }: Step): boolean =>
      uses?.startsWith('actions/checkout@') === true && inputs?.repository === undefined;
    const before = own.steps.slice(0, index);
    const preparing = earlier.some((line) => !setsUpShell(line) && !line.startsWith('set '));
    const setup = [
      ...before.filter((one) => !isCheckout(one)),
      ...(preparing ? [{ ...pick(testStep, ['env', 'working-directory']), run: earlier.join('\n') }] : []),
    ].map((one) => (one.run === undefined ? one : { 'working-directory': usualFolder, ...one }));
    const env = source.env || own.env ? { ...source.env, ...own.env } : undefined;
    const found: TestJob = {
      command: command.replace(/(^|&& )source /g, '$1. '),
      origin,
      settings: { ...pick(own, ['runs-on', 'timeout-minutes', 'strategy', 'container', 'services']), env },
      checkout: pick(before.find(isCheckout)?.with ?? {}, ['submodules', 'lfs']),
      setup,
      env: testStep.env,
    };
    // What it takes from other jobs, or from a caller, would be missing.
    if (/\b(?:needs|inputs)\.|download-artifact/.test(JSON.stringify(found))) return [];
    return [{ job: found, onChanges: JSON.stringify(source.on ?? '').includes('pull_request') }];
  });
}

function parseWorkflow(text: string): z.output<typeof workflow> | undefined {
  try {
    return workflow.parse(parse(text, { logLevel: 'error' }));
  } catch {
    // GitHub could not run it either.
    return undefined;
  }
}

function linesOf({ run = '' }: Step): string[] {
  return run
    .replace(/\s*\\\r?\n\s*/g, ' ')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
}

async function usualJob(
  project: Folder,
  runner: Runner | undefined,
  runsTests: (line: string) => boolean,
): Promise<TestJob | undefined> {
  // A virtual environment on this machine is not there in CI.
  const command = (await detectTestCommand(project))?.replace(/^\S*python\S* -m/, 'python -m');
  const known = recogniseTestCommand(command ?? '', await readPackageScripts(project.workTree)).runner ?? runner;
  if (command === undefined || !known || !runsTests(command)) return undefined;
  const folder = project.prefix.slice(0, -1) || undefined;
  const { uses, with: inputs } = known.recipe.setup;
  const versionFile = inputs['go-version-file'] && { 'go-version-file': `${project.prefix}go.mod` };
  const install = await installCommand(project, known, command);
  return {
    command,
    origin: undefined,
    settings: { 'runs-on': 'ubuntu-latest' },
    checkout: {},
    setup: [
      { uses, with: { ...inputs, ...versionFile } },
      ...(install === undefined ? [] : [{ run: install, 'working-directory': folder }]),
    ],
    env: undefined,
  };
}

async function installCommand({ root, prefix }: Folder, runner: Runner, command: string): Promise<string | undefined> {
  const has = (name: string): boolean => existsSync(join(root, name));
  if (runner.takes.test('a.js')) {
    const [manager = 'npm'] = (await scriptCommands(root, prefix))('test').split(' ');
    if (manager === 'npm') return has('package-lock.json') ? 'npm ci' : 'npm install';
    return `npm install --global ${manager === 'bun' ? 'bun' : '--force corepack'} && ${manager} install`;
  }
  if (!runner.takes.test('a.py')) return undefined;
  if (command.startsWith('uv ')) return 'pip install uv && uv sync';
  if (command.startsWith('poetry ')) return 'pip install poetry && poetry install';
  const requirements = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt'].filter(has);
  const isPackage = requirements.length === 0 && ['pyproject.toml', 'setup.py'].some(has);
  return ['pip install pytest', ...requirements.map((name) => `-r ${name}`), ...(isPackage ? ['-e .'] : [])].join(' ');
}
