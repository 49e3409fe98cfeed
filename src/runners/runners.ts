import { go } from './go.js';
import { gradle } from './gradle.js';
import { jest } from './jest.js';
import { maven } from './maven.js';
import { mocha } from './mocha.js';
import { nodeTest } from './node-test.js';
import { pytest } from './pytest.js';
import type { Runner } from './runner.js';
import { vitest } from './vitest.js';

export const runners: Runner[] = [jest, vitest, pytest, go, maven, gradle, mocha, nodeTest];

/** The values of the `runner` setting. `list` is one id a line, for any other tool. */
export const runnerNames = [...runners.flatMap((runner) => (runner.select ? runner.name : [])), 'list'];

export function runnerNamed(name: string): Runner | undefined {
  return runners.find((runner) => runner.name === name);
}
