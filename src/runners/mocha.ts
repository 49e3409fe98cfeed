import { filesOf, namePattern, pathArguments, program, scriptFiles } from './arguments.js';
import type { Runner } from './runner.js';

export const mocha: Runner = {
  name: 'mocha',
  takes: scriptFiles,
  detect: { command: program('_?mocha|ts-mocha'), configFile: /^\.mocharc\.\w+$/ },
  retry: (cases) => [`--grep=${namePattern(cases)}`, ...filesOf(cases)],
  report: {
    format: 'junit',
    options: (path) => ['--reporter=xunit', `--reporter-option=output=${path}`],
    files: pathArguments,
  },
};
