import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quoteArguments } from '../sources/commands/quoting.js';
import { pathArguments, program } from './arguments.js';
import type { Invocation, Launch } from './driver.js';
import { readInjectedResults } from './injected-results.js';
import { inject, withSelection } from './injection.js';
import { pytestProbe } from './reach-probes.js';
import type { Runner } from './runner.js';

export const pytest = {
  name: 'pytest',
  // pytest reads a bracket or two colons as the start of a test's name, and has no way to escape them.
  takes: /^(?!.*(?:\[|::)).*\.py$/,
  detect: {
    command: program(String.raw`py\.?test(?:-3)?`),
    configFile: /^\.?pytest\.(?:ini|toml)$|(?:^|\/)conftest\.py$/,
    dependency: /\bpytest\b/,
  },
  // Naming files would override pytest's own settings, so arguments can exclude but not order.
  select: ({ leftOut }) => leftOut.map((path) => `--ignore=${path}`),
  // For `-p hindsight_order`.
  sequencer: (selection, { root }, write) =>
    write('hindsight_order.py', withSelection('hindsight_order.py', selection, root)),
  driver: { usualCommand, prepare, canRetry: true, skipsCases: () => true },
  probe: pytestProbe,
  report: {
    format: 'junit',
    options: (path) => [
      `--junitxml=${path}`,
      '--override-ini=junit_family=xunit1',
      '--continue-on-collection-errors',
      '--maxfail=0',
    ],
    bail: '--maxfail=1',
    files: pathArguments,
    noTestsExitCode: 5,
  },
  recipe: { setup: { uses: 'actions/setup-python@v6', with: { 'python-version': '3.x' } }, testCommand: 'pytest' },
} satisfies Runner;

function prepare(launch: Launch): Invocation {
  const { command, folder, environment, retry } = launch;
  inject(launch, 'hindsight_step.py', { retry: retry?.cases.map(({ id }) => id) });
  return {
    // The command may set the variable itself.
    line: command.line.replace(/\bPYTHONPATH=/g, (start) => start + quoteArguments([folder + delimiter])),
    args: ['-p', 'hindsight_step'],
    variables: {
      PYTHONPATH: [environment.PYTHONPATH, folder].filter(Boolean).join(delimiter),
      // `coverage run` would replace the data of the whole suite with a retry's.
      ...(retry && { COVERAGE_FILE: join(folder, 'coverage') }),
    },
    read: () => readInjectedResults(launch, ' › '),
  };
}

function usualCommand(root: string): string {
  const manager = ['uv', 'poetry'].find((name) => existsSync(join(root, `${name}.lock`)));
  return manager === undefined ? pytestCommand(root) : `${manager} run pytest`;
}

/** Starts pytest with the project's virtual environment, if it has one. */
function pytestCommand(root: string): string {
  const onWindows = process.platform === 'win32';
  const own = ['.venv', 'venv']
    .map((folder) => join(folder, onWindows ? 'Scripts/python.exe' : 'bin/python'))
    .find((python) => existsSync(join(root, python)));
  return `${own ?? (onWindows ? 'python' : 'python3')} -m pytest`;
}
