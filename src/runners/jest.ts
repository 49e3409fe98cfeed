import { UsageError } from '../core/errors.js';
import { listPaths, readTexts } from '../sources/files/file-tree.js';
import type { Project } from '../sources/junit/reports.js';
import { filesOf, namePattern, nodeSetup, pathArguments, program, retryPattern, scriptFiles } from './arguments.js';
import { excludesTests, hasOption, type Invocation, type Launch, type Selection } from './driver.js';
import { readInjectedResults } from './injected-results.js';
import { inject, injectedSource, withSelection } from './injection.js';
import { nodeProbe } from './reach-probes.js';
import type { Runner, WriteFile } from './runner.js';

/** Without the flag, Jest reads each path as a regular expression. */
const byPath = (paths: readonly string[]): string[] => ['--runTestsByPath', ...pathArguments(paths)];

export const jest: Runner = {
  name: 'jest',
  takes: scriptFiles,
  detect: {
    command: program('jest|(?:react-scripts|react-app-rewired|craco) test'),
    configFile: /^jest\.config\.\w+$/,
    dependency: /"(?:jest|react-scripts)"/,
  },
  select: (selection, project, write) => [
    `--testSequencer=${sequencer(selection, project, write)}`,
    ...(excludesTests(selection) ? ['--passWithNoTests'] : []),
  ],
  sequencer,
  driver: {
    usualCommand: () => 'npx jest',
    prepare,
    canRetry: true,
    skipsCases: (command) => !hasOption(command, '-t', '--testNamePattern'),
  },
  probe: nodeProbe,
  report: {
    format: 'jest-json',
    options: (path) => [
      '--json',
      `--outputFile=${path}`,
      '--testLocationInResults',
      '--watchAll=false',
      '--passWithNoTests',
    ],
    files: byPath,
    cases: (cases) => [`--testNamePattern=${namePattern(cases)}`, ...byPath(filesOf(cases))],
    shuffleFlags: '--randomize --seed={seed}',
  },
  recipe: { setup: nodeSetup, testCommand: 'npx jest' },
};

function sequencer(selection: Selection, { root }: Project, write: WriteFile): string {
  const name = 'jest-sequencer.cjs';
  return write(name, `${withSelection('order.js', selection, root)}\n${injectedSource(name)}`);
}

async function prepare(launch: Launch): Promise<Invocation> {
  const { command, selection, retry } = launch;
  if (hasOption(command, '--testSequencer')) {
    throw new UsageError('The test command has a `--testSequencer`, and Jest takes only one.', 'Leave it out.');
  }
  const pattern = retryPattern(retry);
  const args = [
    `--testSequencer=${inject(launch, 'jest-sequencer.cjs')}`,
    '--watchAll=false',
    excludesTests(selection) && '--passWithNoTests',
    ((retry !== undefined && !retry.skipped) || (await bailsWithoutReporters(launch))) && '--reporters=default',
    retry !== undefined && '--coverage=false',
    retry?.seed !== undefined && !hasOption(command, '--seed') && `--seed=${retry.seed}`,
    pattern !== undefined && `--testNamePattern=${pattern}`,
  ].filter((arg): arg is string => arg !== false && !command.words.includes(arg));
  return { line: command.line, args, variables: {}, read: () => readInjectedResults(launch, ' ') };
}

/** After `bail` only a reporter hears the results, and the sequencer can join the reporters only if some are named. */
async function bailsWithoutReporters({ command, project: { workTree } }: Launch): Promise<boolean> {
  const paths = await listPaths(workTree);
  const isConfig = (path: string): boolean =>
    /^(?:package\.json|jest\.config\.\w+)$/.test(path) || command.words.some((word) => word.endsWith(path));
  const text = [...command.words, ...(await readTexts(workTree, paths.filter(isConfig))).values()].join(' ');
  return /\bbail\b| -b\b/.test(text) && !/\breporters\b/.test(text);
}
