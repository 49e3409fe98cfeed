import { filesOf, namePattern, pathArguments, program, scriptFiles } from './arguments.js';
import type { Runner } from './runner.js';
import { injectedSource, withSelection } from './sequencer.js';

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
  select: ({ tests }) => byPath(tests),
  order: {
    option: '--testSequencer',
    sequencer: (selection, { root }) => ({
      fileName: 'jest-sequencer.cjs',
      source: `${withSelection('order.js', selection, root)}\n${injectedSource('jest-sequencer.cjs')}`,
    }),
  },
  retry: (cases) => [`--testNamePattern=${namePattern(cases)}`, ...byPath(filesOf(cases))],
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
  },
  measure: { shuffleFlags: '--randomize --seed={seed}' },
  recipe: {
    output: 'sequencer',
    run: 'npx jest --testSequencer="$ORDER" --reporters=default --reporters=jest-junit',
    env: { JEST_JUNIT_ADD_FILE_ATTRIBUTE: 'true', JEST_JUNIT_REPORT_TEST_SUITE_ERRORS: 'true' },
    junit: 'junit.xml',
    needs: 'jest-junit',
    testCommand: 'npx jest',
  },
};
