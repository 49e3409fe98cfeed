import { expect, test } from '@jest/globals';
import { runnerIn } from '../../../src/audits/test-optimizer/measure/test-command.js';

test.each([
  ['tsc && jest --ci', 'jest'],
  ['jest 2>&1', 'jest'],
  ['vitest run &> log.txt', 'vitest'],
  ['jest && eslint .', 'other'],
  ['jest | tee log.txt', 'other'],
])('flags added to `%s` reach %s', (line, runner) => {
  expect(runnerIn(line)).toBe(runner);
});
