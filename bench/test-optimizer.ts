import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleSuite } from '../__tests__/audits/test-optimizer/sample-suite.js';
import { hindsightJson } from '../__tests__/support/bundles.js';
import { scratchFolder } from '../__tests__/support/scratch.js';
import type { Benchmark as Tried, PlanEntry, TrialRecord } from '../src/audits/test-optimizer/files/formats.js';
import { inSeconds, mad, medianOf, noiseThreshold } from '../src/audits/test-optimizer/noise.js';
import { cloneOf, MissingInput, seconds, type Benchmark, type Measurement } from './benchmark.js';

const wastedSeconds = 2;
/** Flags that change nothing but what pytest prints. */
const idleFlags = ['--no-header', '--tb=short', '--color=no'];

function pytestCommand(): string {
  const python = '/usr/bin/python3';
  if (spawnSync(python, ['-c', 'import xdist']).status !== 0) throw new MissingInput(`${python} lacks pytest-xdist`);
  return `${python} -m pytest`;
}

async function measureAndPlan(root: string, command: string, flags: string[] = []) {
  const tries = flags.map((flag) => `--try-flags=${flag}`);
  const measured = await hindsightJson(root, ['optimize', 'measure', '--test-command', command, ...tries]);
  const planned = await hindsightJson(root, ['optimize', 'plan']);
  return {
    suiteSeconds: measured.result.baseline.noise.median as number,
    benchmarks: measured.result.benchmarks as Tried[],
    plan: planned.result.plan as PlanEntry[],
    trials: JSON.parse(readFileSync(join(root, '.pytest-optimizer/hindsight-trials.json'), 'utf8'))
      .trials as TrialRecord[],
  };
}

const onSample: Benchmark = {
  name: 'test-optimizer-sample',
  async run() {
    const root = scratchFolder(sampleSuite(wastedSeconds));
    const { benchmarks, plan } = await measureAndPlan(root, pytestCommand(), idleFlags);
    const find = (start: string) => benchmarks.find(({ id }) => id.startsWith(start));
    const saving = (name: string, start: string): Measurement => ({
      name,
      value: inSeconds(find(start)?.median_delta ?? 0),
      baseline: `${inSeconds(wastedSeconds)} planted`,
      target: 'planned',
      met: plan.some(({ id }) => id.startsWith(start)),
    });
    const parallel = find('H19')?.reason ?? 'not tried';
    const idle = benchmarks.filter(({ id }) => id.startsWith('H00'));
    const passed = idle.filter(({ verdict }) => verdict === 'validated').length;
    return [
      saving('The real sleep', 'H33-test_poll'),
      saving('The costly fixture', 'H10-prices'),
      { name: 'Parallelism', value: parallel, target: 'rejected for order', met: /order.*test_find/.test(parallel) },
      { name: 'Idle flags validated', value: `${passed} of ${idle.length}`, target: '0', met: passed === 0 },
    ];
  },
};

/** Measures a public project, then applies the plan's first item to a second clone and times both without Hindsight. */
function onPublicProject(repository: string, variables = ''): Benchmark {
  return {
    name: `test-optimizer-${repository.split('/')[1]}`,
    async run(places) {
      const original = cloneOf(places, repository);
      const [before, after] = [scratchFolder(), scratchFolder()];
      for (const folder of [before, after]) execFileSync('git', ['clone', '--quiet', original, folder]);
      const command = variables + pytestCommand();
      const { suiteSeconds, benchmarks, plan, trials } = await measureAndPlan(before, command);
      const rows: Measurement[] = [
        { name: 'The suite', value: inSeconds(suiteSeconds) },
        ...benchmarks.map(({ id, verdict, reason }) => ({ name: id, value: `${verdict}: ${reason}` })),
      ];
      const first = trials.find(({ id }) => id === plan[0]?.id);
      if (!first?.patch || !first.timing)
        return [...rows, { name: 'The first item', value: 'none: the plan is empty' }];

      execFileSync('git', ['apply', join(before, '.pytest-optimizer', first.patch)], { cwd: after });
      const time = (cwd: string) => seconds(() => execSync(command, { cwd, stdio: 'ignore' }));
      const pairs: [number, number][] = [];
      while (pairs.length < 6) pairs.push([await time(before), await time(after)]);
      // The first pair only fills the caches.
      const [without, withIt] = [pairs.slice(1).map(([a]) => a), pairs.slice(1).map(([, b]) => b)];
      const saved = medianOf(without) - medianOf(withIt);
      const noise = Math.max(first.timing.threshold, noiseThreshold({ mad: Math.max(mad(without), mad(withIt)) }));
      const claimed = benchmarks.find(({ id }) => id === first.id)?.median_delta ?? NaN;
      return [
        ...rows,
        {
          name: `The first item, ${first.id}`,
          value: `${inSeconds(claimed)} measured`,
          baseline: `${inSeconds(saved)} once applied`,
          target: `within ${inSeconds(noise)}`,
          met: Math.abs(saved - claimed) <= noise,
        },
      ];
    },
  };
}

export const optimizerBenchmarks = [
  onSample,
  onPublicProject('pnpnpn/retry-decorator'),
  // Its tox.ini switches the threading tests on in the same way.
  onPublicProject('tkem/cachetools', 'THREADING_TESTS=1 PYTHONPATH=src '),
];
