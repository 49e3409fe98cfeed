import { filesOf, namePattern, nodeSetup, pathArguments, program, retryPattern, scriptFiles } from './arguments.js';
import { hasOption, type Invocation, type Launch } from './driver.js';
import { readInjectedResults } from './injected-results.js';
import { inject } from './injection.js';
import type { Runner } from './runner.js';

export const mocha: Runner = {
  name: 'mocha',
  takes: scriptFiles,
  detect: { command: program('_?mocha|ts-mocha'), configFile: /^\.mocharc\.\w+$/ },
  driver: {
    usualCommand: () => 'npx mocha',
    prepare,
    canRetry: true,
    skipsCases: (command) => !hasOption(command, '-g', '--grep', '-f', '--fgrep'),
  },
  report: {
    format: 'junit',
    options: (path) => ['--reporter=xunit', `--reporter-option=output=${path}`],
    bail: '--bail',
    files: pathArguments,
    cases: (cases) => [`--grep=${namePattern(cases)}`, ...filesOf(cases)],
  },
  recipe: { setup: nodeSetup },
};

function prepare(launch: Launch): Invocation {
  const { command, retry } = launch;
  const args = [`--require=${inject(launch, 'mocha-plugin.cjs')}`];
  const pattern = retryPattern(retry);
  if (pattern !== undefined) args.push(`--grep=${pattern}`);
  return { line: command.line, args, variables: {}, read: () => readInjectedResults(launch, ' ') };
}
