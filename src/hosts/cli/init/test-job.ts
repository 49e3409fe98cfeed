/* How the project's tests are run in CI: as a workflow of its own does it, or else as its runner usually is. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mapValues, omit, partition } from 'es-toolkit';
import { z } from 'zod';
import { readPackageScripts, scriptCommands } from '../../../runners/detect.js';
import type { Runner } from '../../../runners/runner.js';
import { detectTestCommand, recogniseTestCommand } from '../../../runners/test-command.js';
import { findTestedPackages, importsBuildOutput } from '../../../runners/workspaces.js';
import type { Project } from '../../../sources/junit/reports.js';
import { copyTestJob, type TestJob } from './copy-test-job.js';

const listedMatrix = z.object({ matrix: z.record(z.string(), z.array(z.unknown())) });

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
  return (
    copyTestJob(workflows, project.prefix, runsTests) ??
    (await usualJob(project, runner, runsTests)) ??
    jobForPackages(project, scripts, workflows)
  );
}

/** The first leg of the job, unless that cannot be told or its command cannot stand in a config file. */
export function asSingleJob(whole: TestJob): TestJob | undefined {
  const command = whole.packages ? whole.packages.gateCommand : whole.command;
  if (command === undefined || command.includes('${{')) return undefined;
  if (whole.settings.strategy === undefined) return whole;
  const matrix = listedMatrix.safeParse(whole.settings.strategy).data?.matrix;
  // With `include` or `exclude` beside other keys, the first values need not make a leg.
  if (!matrix || (('include' in matrix || 'exclude' in matrix) && Object.keys(matrix).length > 1)) return undefined;
  const leg = mapValues(whole.packages ? omit(matrix, ['package']) : matrix, (values) => values.slice(0, 1));
  const strategy = Object.keys(leg).length > 0 ? { matrix: leg } : undefined;
  return { ...whole, command, settings: { ...whole.settings, strategy } };
}

/** One leg for each package of a JavaScript monorepo, since each has a runner and a configuration of its own. */
async function jobForPackages(
  project: Folder,
  scripts: ReadonlyMap<string, string>,
  workflows: ReadonlyMap<string, string>,
): Promise<TestJob | undefined> {
  const [known, others] = partition(await findTestedPackages(project.workTree), ({ runner }) => runner !== undefined);
  const runner = known[0]?.runner;
  if (!runner) return undefined;
  const commandFor = await scriptCommands(project.root, project.prefix);
  const command = commandFor('test');
  const runsAll = (line: string): boolean => /^(?:npx|p?npm|yarn|bun|turbo|nx|lerna) (?:.* )?test(?: |$)/.test(line);
  const copied = copyTestJob(workflows, project.prefix, runsAll);
  const matrix = listedMatrix.safeParse(copied?.settings.strategy ?? { matrix: {} }).data?.matrix;
  const canCopy = copied && matrix && !('include' in matrix) && !('package' in matrix);
  const job = canCopy ? copied : await jobFor(project, runner, command);

  // A package's tests may import what its neighbours build, which the root's `test` script would have seen to.
  const build = ['pretest', 'build'].find((name) => scripts.has(name));
  const isBuilt = job.setup.some(({ run = '' }) => /\bbuild\b/.test(run));
  const folder = project.prefix.slice(0, -1) || undefined;
  const legs = { ...(canCopy && matrix), package: known.map((one) => project.prefix + one.folder) };
  // The gate's copy of the base has no build output.
  const inPackage = `cd {package} && ${command}`;
  const needsBuild = await importsBuildOutput(project.workTree);
  const gateCommand = needsBuild ? build && `${commandFor(build)} && ${inPackage}` : inPackage;
  return {
    ...job,
    command,
    settings: { ...job.settings, strategy: { 'fail-fast': false, matrix: legs } },
    setup: [...job.setup, ...(build && !isBuilt ? [{ run: commandFor(build), 'working-directory': folder }] : [])],
    packages: { folders: legs.package, leftOut: others.map((one) => one.folder), gateCommand },
  };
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
  return jobFor(project, known, command);
}

async function jobFor(project: Folder, runner: Runner, command: string): Promise<TestJob> {
  const folder = project.prefix.slice(0, -1) || undefined;
  const { uses, with: inputs } = runner.recipe.setup;
  const versionFile = inputs['go-version-file'] && { 'go-version-file': `${project.prefix}go.mod` };
  const install = await installCommand(project, runner, command);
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
