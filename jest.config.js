import { availableParallelism } from 'node:os';

/** The entry files of the libraries that have the most modules. See __tests__/support/transform.cjs. */
const largeLibraries = [
  'es-toolkit/dist/index.mjs',
  'execa/index.js',
  'mdast-util-from-markdown/index.js',
  'mdast-util-gfm/index.js',
  'mdast-util-to-markdown/index.js',
  'zod/index.js',
].join('|');

export default {
  roots: ['__tests__'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { [`\\.ts$|/node_modules/(${largeLibraries})$`]: './__tests__/support/transform.cjs' },
  transformIgnorePatterns: [],
  testEnvironment: './__tests__/support/jest-environment.cjs',
  testSequencer: './__tests__/support/sequencer.cjs',
  setupFilesAfterEnv: ['./__tests__/support/around-each-file.ts'],
  // Jest would leave a core free. One worker to spare fills the time in which another waits out a retry.
  maxWorkers: availableParallelism() + 1,
  // Tests start git, servers and whole bundles. This only catches a hang; speed is measured in bench/.
  testTimeout: 180_000,
};
