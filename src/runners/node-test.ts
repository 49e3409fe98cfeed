import { pathToFileURL } from 'node:url';
import { escapeRegExp, uniq } from 'es-toolkit';
import { nodeSetup, pathArguments, scriptFiles } from './arguments.js';
import { hasOption, type Invocation, type Launch } from './driver.js';
import { readInjectedResults } from './injected-results.js';
import { inject } from './injection.js';
import type { Runner } from './runner.js';

export const nodeTest: Runner = {
  name: 'node:test',
  takes: scriptFiles,
  // Node takes no option after a file, so the command must end here.
  detect: { command: /(?<= )--test$/ },
  driver: { usualCommand: () => 'node --test', prepare, canRetry: true },
  report: {
    format: 'junit',
    options: (path) => ['--test-reporter=junit', `--test-reporter-destination=${path}`],
    files: pathArguments,
  },
  recipe: { setup: nodeSetup },
};

/** The options go in NODE_OPTIONS, which works wherever the command has its files. */
function prepare(launch: Launch): Invocation {
  const { command, environment, retry } = launch;
  const nodeOptions = environment.NODE_OPTIONS ?? '';
  const reporter = inject(launch, 'node-test-reporter.cjs', { nodeOptions });
  const options = [
    `--require=${JSON.stringify(reporter)}`,
    `--test-reporter=${pathToFileURL(reporter).href}`,
    // With several reporters, each needs a destination.
    '--test-reporter-destination=stdout',
    !hasOption(command, '--test-reporter') && '--test-reporter=spec',
    !hasOption(command, '--test-reporter-destination') && '--test-reporter-destination=stdout',
    nodeOptions,
  ];
  const takesOptions = command.words.at(-1) === '--test';
  const titles = retry?.alone && takesOptions ? uniq(retry.cases.map((testCase) => testCase.titles.at(-1) ?? '')) : [];
  return {
    line: command.line,
    args: titles.map((title) => `--test-name-pattern=^${escapeRegExp(title)}$`),
    variables: { NODE_OPTIONS: options.filter(Boolean).join(' ') },
    read: () => readInjectedResults(launch, ' › '),
  };
}
