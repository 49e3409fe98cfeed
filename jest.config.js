export default {
  roots: ['__tests__'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '^.+\\.ts$': ['ts-jest', { useESM: true, tsconfig: { rootDir: '.' } }] },
  setupFilesAfterEnv: ['./__tests__/support/after-each-file.ts'],
  // Jest would leave a core free, which halves the speed of a two-core runner.
  maxWorkers: '100%',
  // Tests start git, servers and whole bundles. This only catches a hang; speed is measured in bench/.
  testTimeout: 180_000,
};
