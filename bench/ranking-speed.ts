import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'es-toolkit';
import { sampleRun, times, type Tests } from '../__tests__/audits/regression-prioritization/sample-runs.js';
import { hindsight, hindsightJson } from '../__tests__/support/bundles.js';
import { scratchFolder } from '../__tests__/support/scratch.js';
import { TempRepo } from '../__tests__/support/temp-repo.js';
import { Caveats } from '../src/core/caveats.js';
import { storeRuns } from '../src/results/store-runs.js';
import { folderStore } from '../src/state/folder-store.js';
import { medianSeconds, peakMegabytes, type Benchmark } from './benchmark.js';

const testCount = 20_000;
const sourceOf = (index: number) => `src/area${index % 100}/part${index % 2000}.js`;
const testOf = (index: number) => `tests/area${index % 100}/case${index}.test.js`;
const testPaths = times(testCount, testOf);

export const rankingSpeed: Benchmark = {
  name: 'ranking-speed',
  async run() {
    const repo = TempRepo.create();
    const files = times(testCount, (index) => [
      [sourceOf(index), 'export const value = 1;\n'],
      [testOf(index), `import { value } from '../../${sourceOf(index)}';\n`],
    ]);
    repo.commitAll([{ message: 'Start', files: Object.fromEntries(files.flat()) }]);
    // A child inherits its parent's peak on Linux, so this comes before the parent grows.
    const megabytes = await peakMegabytes(repo.dir, ['record', '--junit', largeReport(), '--state', scratchFolder()]);
    const [short, long] = [await stateWith(100), await stateWith(1000)];
    const rank = (state: string, ...changed: string[]) =>
      hindsight(repo.dir, ['rank', ...changed, '--state', state, '--json']);
    if ((await hindsightJson(repo.dir, ['rank', '--state', long.folder])).result.runs !== 1000)
      throw new Error('Runs were lost.');

    const uncached = async () => {
      rmSync(join(repo.dir, '.git', 'hindsight'), { recursive: true, force: true });
      await rank(long.folder, sourceOf(7));
    };
    const [bare = NaN, few = NaN, many = NaN, cold = NaN, warm = NaN] = await medianSeconds([
      () => hindsight(repo.dir, ['--version']),
      () => rank(short.folder),
      () => rank(long.folder),
      uncached,
      () => rank(long.folder, sourceOf(7)),
    ]);
    const ratio = (name: string, value: number, baseline: number, most: number) => ({
      name,
      value: `${value.toFixed(2)} s (${(value / baseline).toFixed(1)}×)`,
      baseline: `${baseline.toFixed(2)} s`,
      target: `≤ ${most}×`,
      met: value <= most * baseline,
    });
    return [
      ratio('Rank 20,000 tests after 1,000 runs, beside 100 runs', many, few, 2),
      ratio('The same, beside a bare start', many, bare, 10),
      ratio('With a changed file and no cache', cold, bare, 10),
      ratio('With a changed file and a cache', warm, bare, 10),
      { name: 'State after 1,000 runs', value: `${long.megabytes.toFixed(1)} MB` },
      {
        name: 'Memory to record a 100 MB report',
        value: `${megabytes.toFixed(0)} MB`,
        target: '< 250 MB',
        met: megabytes < 250,
      },
    ];
  },
};

/** Durations vary by a tenth either way, and every third run fails. It ends with as many recent runs as there can be. */
async function stateWith(runs: number) {
  const folder = scratchFolder();
  const store = folderStore(folder);
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 0x7fff_ffff) / 0x7fff_ffff;
  const runAt = (run: number) => {
    const tests: Tests = {};
    testPaths.forEach((path, index) => (tests[path] = Math.round((20 + (index % 900)) * (0.9 + random() / 5))));
    const culprit = Math.floor(random() ** 3 * testCount);
    if (run % 3 === 0) tests[testOf(culprit)] = [50, 'breaks'];
    return sampleRun(run, tests, { changed: [sourceOf(culprit)], commit: undefined });
  };
  for (let first = 0; first < runs;) {
    const size = first === runs - 6 ? 6 : Math.min(100, runs - 6 - first);
    const batch = times(size, (index) => runAt(first + index));
    await storeRuns(
      { state: async () => store, caveats: new Caveats() },
      batch,
      {
        'retention-days': 180,
        'max-runs': 2000,
        'max-megabytes': 10,
      },
      Date.now() / 1000,
    );
    first += size;
  }
  const snapshot = await store.snapshot();
  const stored = await snapshot.read(await snapshot.list('tests/'));
  return { folder, megabytes: sum([...stored.values()].map(({ length }) => length)) / 1e6 };
}

function largeReport() {
  const path = join(scratchFolder({ 'report.xml': '<testsuites><testsuite name="all">\n' }), 'report.xml');
  for (let round = 0; statSync(path).size < 100e6; round++) {
    const cases = testPaths.map((file, index) => {
      const failure = index % 500 === round ? `<failure message="expected ${index}">at ${file}:1:1</failure>` : '';
      return `<testcase file="${file}" classname="${file}" name="handles case ${round} of ${index}" time="0.01">${failure}</testcase>\n`;
    });
    appendFileSync(path, cases.join(''));
  }
  appendFileSync(path, '</testsuite></testsuites>\n');
  return path;
}
