import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { getOrAdd, groupBy } from '../../../core/collections.js';
import { belongsToTests } from '../../../project/roles.js';
import { readTexts } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { forwardSlashes } from '../../../sources/files/paths.js';
import type { CheckResult } from '../../../sources/forge/forge.js';
import type { TestCase } from '../../../sources/junit/test-case.js';
import { matchCases } from '../../../project/code/outcomes.js';
import type { Context } from '../../../project/context.js';

import type { GateFeature } from '../documents/feature.js';
import type { GateSettings } from '../settings.js';
import type { TestDeclaration } from '../../../project/code/model.js';
import { readCode } from '../../../project/code/read-code.js';
import type { FeatureEvidence, RealTest, ReportedRun } from './evidence.js';
import { PlannedFileFinder, TestFinder, type MatchedTest } from './planned-tests.js';
import { readTestRun } from './test-run.js';

/** Where the files that the documents name are in the project. */
export interface Locator {
  has(path: string): boolean;
  testFiles: PlannedFileFinder;
  sourcesOf(written: readonly string[]): string[];
}

export function locatorOf(paths: readonly string[]): Locator {
  const sources = paths.filter((path) => !belongsToTests(path));
  const byName = groupBy(sources, (path) => posix.basename(path));
  const find = (written: string): string[] => {
    const wanted = posix.normalize(forwardSlashes(written)).replace(/\/$|(?::\d+|#.*|::.*)$/, '');
    const named = byName.get(posix.basename(wanted))?.filter((path) => `/${path}`.endsWith(`/${wanted}`)) ?? [];
    if (named.length > 0) return named;
    return sources.filter(wanted.includes('*') ? globMatcher([wanted]) : (path) => path.startsWith(`${wanted}/`));
  };
  const known = new Set(paths);
  return {
    has: (path) => known.has(path),
    testFiles: new PlannedFileFinder(paths),
    sourcesOf: (written) => written.flatMap(find),
  };
}

export function testFilesOf({ plannedTests }: GateFeature, { testFiles }: Locator): string[] {
  return uniq(plannedTests.flatMap(({ files }) => files)).flatMap((file) => testFiles.find(file));
}

/** Reads the test files, results and checks once, and gives each feature its part. */
export async function gatherEvidence(
  context: Context,
  settings: GateSettings,
  features: readonly GateFeature[],
  locator: Locator,
): Promise<(feature: GateFeature) => FeatureEvidence> {
  const texts = await readTexts(context.files, uniq(features.flatMap((feature) => testFilesOf(feature, locator))));
  const sources = await Promise.all([...texts].map(([path, text]) => readCode(path, text)));
  const finder = new TestFinder(locator.testFiles, sources);
  const { run, cases } = await readTestRun(context, settings);
  const results = matchCases(new Map(sources.map(({ path, tests }) => [path, tests])), cases);
  const checks = await readCheckRuns(context, settings.checks);

  // One object for each test, however many rows name it.
  const realTests = new Map<TestDeclaration, RealTest>();
  const realTest = (found: MatchedTest): RealTest => {
    return getOrAdd(realTests, found.test, () => withResult(found, results.get(found.test) ?? [], run));
  };
  return ({ plannedTests, components }) => ({
    traces: plannedTests.map((planned) => {
      const { found, ...lacks } = finder.find(planned);
      return { planned, tests: found.map(realTest), ...lacks };
    }),
    sources: new Map(components.flatMap((one) => (one.files ? [[one, locator.sourcesOf(one.files)]] : []))),
    run,
    checks,
  });
}

function withResult({ path, test }: MatchedTest, cases: readonly TestCase[], run: ReportedRun): RealTest {
  const place = { path, line: test.line, name: test.name };
  if (cases.some(({ outcome }) => outcome === 'failed')) return { ...place, outcome: 'failed', evidence: 'none' };
  const passed = cases.filter(({ outcome }) => outcome !== 'skipped');
  if (passed.length === 0) return { ...place, outcome: cases.length > 0 ? 'skipped' : 'not-run', evidence: 'none' };
  return {
    ...place,
    outcome: 'passed',
    evidence: passed.some(({ report }) => run.unitReports.includes(report)) ? 'L1' : 'L2',
  };
}

async function readCheckRuns(context: Context, names: readonly string[]): Promise<CheckResult[]> {
  if (names.length === 0) return [];
  const commit = context.change?.head ?? context.run.commit;
  const results = commit === undefined ? undefined : await context.forge?.checkResults(commit);
  if (!results) context.caveats.note('Check runs could not be read. That needs a token with `checks: read`.');
  return names.flatMap((name) => {
    const named = results?.filter((result) => result.name === name) ?? [];
    return named.length > 0 ? named : { name, conclusion: 'missing' };
  });
}
