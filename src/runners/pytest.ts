import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathArguments, program } from './arguments.js';
import type { Runner } from './runner.js';
import { withSelection } from './sequencer.js';

export const pytest = {
  name: 'pytest',
  // pytest reads a bracket or two colons as the start of a test's name, and has no way to escape them.
  takes: /^(?!.*(?:\[|::)).*\.py$/,
  detect: {
    command: program(String.raw`py\.?test(?:-3)?`),
    configFile: /^\.?pytest\.(?:ini|toml)$|(?:^|\/)conftest\.py$/,
    dependency: /\bpytest\b/,
  },
  select: ({ tests }) => pathArguments(tests),
  order: {
    // For `-p hindsight_order`. Unlike a list of files, it lets pytest's own settings decide what is a test.
    sequencer: (selection, { root }) => ({
      fileName: 'hindsight_order.py',
      source: withSelection('hindsight_order.py', selection, root),
    }),
  },
  retry: (cases) => pathArguments(cases.map(({ file, titles }) => [file, ...titles].join('::'))),
  report: {
    format: 'junit',
    options: (path) => [
      `--junitxml=${path}`,
      '--override-ini=junit_family=xunit1',
      '--continue-on-collection-errors',
      '--maxfail=0',
    ],
    files: pathArguments,
    noTestsExitCode: 5,
  },
  recipe: {
    output: 'sequencer',
    run: 'PYTHONPATH="$(dirname "$ORDER")${PYTHONPATH:+:$PYTHONPATH}" pytest -p hindsight_order --junitxml=junit.xml',
    junit: 'junit.xml',
    testCommand: 'pytest',
  },
} satisfies Runner;

/** Starts pytest with the project's virtual environment, if it has one. */
export function pytestCommand(root: string): string {
  const onWindows = process.platform === 'win32';
  const own = ['.venv', 'venv']
    .map((folder) => join(folder, onWindows ? 'Scripts/python.exe' : 'bin/python'))
    .find((python) => existsSync(join(root, python)));
  return `${own ?? (onWindows ? 'python' : 'python3')} -m pytest`;
}
