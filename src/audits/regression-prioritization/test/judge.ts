/* Stores a run's results, and judges them as `record` does. */
import { intersection } from 'es-toolkit';
import { messageOf } from '../../../core/errors.js';
import type { Context } from '../../../project/context.js';
import type { RunCase, RunResults } from '../../../runners/driver.js';
import type { ReportsRead } from '../../../sources/junit/reports.js';
import { testIdOf } from '../../../sources/junit/test-case.js';
import { noStore } from '../../../state/unwritable-stores.js';
import { Collector } from '../record/collector.js';
import { recordResults, type Recording } from '../record/record-results.js';
import type { TestSettings } from './settings.js';

/**
 * `Recording.failures` has one entry for each failed or flaky case, in the order of `results.cases`. A known runner
 * decides which tests are due. Any other command is `expected` to report those that it does on the default branch.
 */
export async function judgeResults(
  context: Context,
  settings: TestSettings,
  results: RunResults,
  expected: readonly string[],
): Promise<Recording> {
  const collector = new Collector(context.failureText);
  for (const testCase of results.cases) collector.add(testCase);
  const input = { read: summaryOf(results), collector, due: expected.length > 0 ? undefined : [] };
  const { shard, leg = context.run.leg || (shard === undefined ? undefined : `shard ${shard}`) } = settings;
  try {
    const { missing, ...recording } = await recordResults(context, { ...settings, leg }, input);
    return { ...recording, missing: { ...missing, tests: intersection(missing.tests, expected) } };
  } catch (error) {
    // The tests have run, and their verdict must not depend on the state.
    const store = noStore(`The stored history could not be used. ${messageOf(error)}`, context.caveats);
    const stateless = { ...context, state: () => Promise.resolve(store) };
    return recordResults(stateless, { ...settings, leg, memory: false, store: false }, input);
  }
}

function summaryOf({ cases, setupMs, advice }: RunResults): ReportsRead {
  const having = (wanted: RunCase['outcome']): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return {
    reports: [],
    counts: { testcases: cases.length, failed: having('failed'), skipped: having('skipped'), flaky: having('flaky') },
    problems: [],
    unmapped: cases.filter((testCase) => testIdOf(testCase) !== testCase.file).length,
    mappingAdvice: advice,
    setupMs,
  };
}
