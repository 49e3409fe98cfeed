import { pathArguments, scriptFiles } from './arguments.js';
import type { Runner } from './runner.js';

export const nodeTest: Runner = {
  name: 'node:test',
  takes: scriptFiles,
  // Node takes no option after a file, so the command must end here.
  detect: { command: /(?<= )--test$/ },
  report: {
    format: 'junit',
    options: (path) => ['--test-reporter=junit', `--test-reporter-destination=${path}`],
    files: pathArguments,
  },
};
