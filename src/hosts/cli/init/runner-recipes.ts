import type { Survey } from './survey.js';

export interface Recipe {
  /** The output of `mode: rank` that carries the order. */
  output: 'sequencer' | 'tests-file';
  /** Runs the tests, with that output in $ORDER. */
  run: string;
  env?: Record<string, string>;
  junit: string;
  /** What must be installed besides the runner. */
  needs?: string;
  /** For tdd-gate, where it can drive the runner. */
  testCommand?: string;
}

/** The commands of docs/test-runners.md. */
export const recipes: Record<NonNullable<Survey['runner']>, Recipe> = {
  jest: {
    output: 'sequencer',
    run: 'npx jest --testSequencer="$ORDER" --reporters=default --reporters=jest-junit',
    env: { JEST_JUNIT_ADD_FILE_ATTRIBUTE: 'true', JEST_JUNIT_REPORT_TEST_SUITE_ERRORS: 'true' },
    junit: 'junit.xml',
    needs: 'jest-junit',
    testCommand: 'npx jest',
  },
  vitest: {
    output: 'sequencer',
    run: 'npx vitest run --config "$ORDER" --reporter=default --reporter=junit --outputFile.junit=junit.xml',
    junit: 'junit.xml',
    testCommand: 'npx vitest run',
  },
  pytest: {
    output: 'tests-file',
    run: 'eval "pytest --junitxml=junit.xml $(cat "$ORDER")"',
    junit: 'junit.xml',
    testCommand: 'pytest',
  },
  go: {
    output: 'tests-file',
    run: 'eval "gotestsum --junitfile junit.xml -- $(cat "$ORDER")"',
    junit: 'junit.xml',
    needs: 'gotestsum',
    testCommand: 'gotestsum --junitfile {junit} ./...',
  },
  maven: { output: 'tests-file', run: 'eval "mvn verify $(cat "$ORDER")"', junit: '**/target/*-reports/TEST-*.xml' },
  gradle: {
    output: 'tests-file',
    run: 'eval "./gradlew test $(cat "$ORDER")"',
    junit: '**/build/test-results/**/*.xml',
  },
};
