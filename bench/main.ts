// Usage: npm run bench -- [--shared DIR] [--clones DIR] [--command CMD] [--captures DIR] [NAME…]
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { markdownTable } from 'markdown-table';
import { cleanUp } from '../__tests__/support/scratch.js';
import { apiRequests } from './api-requests.js';
import { MissingInput, type Benchmark } from './benchmark.js';
import { correctiveRatio } from './corrective-ratio.js';
import { driftAccuracy } from './drift.js';
import { driftLinks } from './drift-links.js';
import { driftSpeed } from './drift-speed.js';
import { firstDay } from './first-day.js';
import { htmlPageSpeed } from './html-page.js';
import { mutants } from './mutants.js';
import { rankingAccuracy } from './ranking-accuracy.js';
import { rankingSpeed } from './ranking-speed.js';
import { faultCategories } from './regression-memory-categories.js';
import { regressionMemory, regressionMemoryHeldOut } from './regression-memory.js';
import { revertedFixes, riskWarnings } from './regression-reverts.js';
import { replayedChanges } from './replay.js';
import { scaling } from './scaling.js';
import { selection } from './selection.js';
import { reachSize } from './selection-size.js';
import { suiteSpeed } from './suite-speed.js';
import { optimizerBenchmarks } from './test-optimizer.js';
import { tddGateFindings, tddGateSpeed } from './tdd-gate.js';
import { weakenedTestCases, weakenedTestFindings } from './weakened-tests.js';

const benchmarks: Benchmark[] = [
  ...correctiveRatio,
  rankingAccuracy,
  rankingSpeed,
  ...firstDay,
  ...selection,
  reachSize,
  regressionMemory,
  regressionMemoryHeldOut,
  faultCategories,
  ...revertedFixes,
  ...riskWarnings,
  driftAccuracy,
  driftLinks,
  driftSpeed,
  htmlPageSpeed,
  ...optimizerBenchmarks,
  tddGateSpeed,
  tddGateFindings,
  ...mutants,
  weakenedTestCases,
  weakenedTestFindings,
  replayedChanges,
  scaling,
  ...apiRequests,
  ...suiteSpeed,
];

const { values, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    shared: { type: 'string', default: '../shared' },
    clones: { type: 'string', default: '../clones' },
    command: { type: 'string' },
    captures: { type: 'string' },
  },
});
const places = {
  shared: resolve(values.shared),
  clones: resolve(values.clones),
  command: values.command,
  captures: values.captures,
};
const chosen = benchmarks.filter(({ name }) => names.length === 0 || names.some((wanted) => name.startsWith(wanted)));
if (chosen.length === 0) throw new Error(`The benchmarks are: ${benchmarks.map(({ name }) => name).join(', ')}`);

for (const benchmark of chosen) {
  console.log(`\n## ${benchmark.name}\n`);
  try {
    const rows = (await benchmark.run(places)).map(({ name, value, baseline, target, met }) => [
      name,
      value,
      baseline,
      target,
      met === undefined ? '' : met ? 'met' : 'MISSED',
    ]);
    console.log(markdownTable([['Measure', 'Hindsight', 'Baseline', 'Target', ''], ...rows]));
  } catch (error) {
    if (!(error instanceof MissingInput)) throw error;
    console.log(`Skipped: ${error.message}.`);
  } finally {
    await cleanUp();
  }
}
