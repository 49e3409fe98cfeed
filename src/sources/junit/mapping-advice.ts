import { count } from '../../core/wording.js';
import type { ParsedCase } from './report-parser.js';
import type { Miss } from './test-files.js';

const remedies = {
  jest: 'jest-junit names no files by default: set JEST_JUNIT_ADD_FILE_ATTRIBUTE=true.',
  vitest: "Set the option addFileAttribute: true of Vitest's junit reporter.",
  node: 'node:test names no files on Node 20: run the tests on Node 24.',
  mocha: 'Use mocha-junit-reporter, or the xunit reporter of a current Mocha: both name the files.',
  pytest: 'Run pytest with -o junit_family=xunit1, which names the files.',
  goPackage: 'A Go package that fails as a whole has no test file, and is known by its import path.',
  other: 'Have the reporter write a file attribute, or check that the project holds the tests that the report names.',
  missing:
    'Some name a file that the project lacks or git ignores: run Hindsight in the project that the tests are in.',
  ambiguous:
    "Some fit several files: write each package's report inside that package, or have the reporter write paths from the project's root.",
};

export type Remedy = keyof typeof remedies;

export function mappingRemedyFor(miss: Miss, { name, classname, suite }: ParsedCase, reportTitle: string): Remedy {
  if (miss !== 'unnamed') return miss;
  if (reportTitle === 'vitest tests') return 'vitest';
  if (reportTitle === 'jest tests' || (classname === name && name.includes(' '))) return 'jest';
  if (reportTitle === 'Mocha Tests') return 'mocha';
  if (suite.name === 'pytest') return 'pytest';
  if (/^(?:TestMain|\[(?:build|setup) failed\])$/.test(name)) return 'goPackage';
  return classname === 'test' ? 'node' : 'other';
}

export function mappingAdvice(unmapped: number, total: number, needed: ReadonlySet<Remedy>): string | undefined {
  if (unmapped === 0) return undefined;
  const sentences = [...needed].map((remedy) => remedies[remedy]);
  return [
    `${unmapped.toLocaleString('en-US')} of ${count(total, 'test case')} could not be mapped to a test file.`,
    ...sentences,
  ].join(' ');
}
