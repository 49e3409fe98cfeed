import { compareWithBaselines } from '../src/audits/regression-prioritization/backtest/backtest-report.js';
import { readHistoryFile } from '../src/audits/regression-prioritization/backtest/history-file.js';
import { replay } from '../src/audits/regression-prioritization/backtest/replay.js';
import { usualSettings } from '../__tests__/audits/regression-prioritization/sample-runs.js';
import { mean } from '../src/core/statistics.js';
import { inputAt, type Benchmark, type Measurement } from './benchmark.js';

/** The APFDc that comes with the data, for "fastest first" and "decayed rate / duration". */
const published = {
  deeplearning4j: [0.833, 0.879],
  druid: [0.931, 0.992],
  'dune-common': [0.971, 0.992],
  iofrol: [0.567, 0.677],
  'ozone-main': [0.448, 0.838],
  retrofit: [0.542, 0.779],
} as const;

const tolerance = 0.005;

export const rankingAccuracy: Benchmark = {
  name: 'ranking-accuracy',
  async run({ shared }) {
    const histories = Object.entries(published).map(([name, expected]) => {
      const builds = readHistoryFile(inputAt(shared, 'data', 'ci-history', `${name}.jsonl.gz`));
      const { scored } = replay(builds, { ...usualSettings, budgets: [] });
      return {
        name,
        expected,
        all: compareWithBaselines(scored),
        firstTime: compareWithBaselines(scored.filter((build) => build.firstTime)),
      };
    });
    const meanOf = (slice: 'all' | 'firstTime') => [
      mean(histories.map((history) => Number(history[slice].apfdc))) ?? NaN,
      mean(histories.map((history) => Number(history[slice].baselines.decayedRatePerDuration.apfdc))) ?? NaN,
    ];
    const row = (name: string, [value = NaN, baseline = NaN]: number[]) => ({
      name,
      value: value.toFixed(4),
      baseline: baseline.toFixed(4),
    });

    return [
      {
        ...row('Mean APFDc, beside decayed rate / duration', meanOf('all')),
        target: '≥ 0.865',
        met: Number(meanOf('all')[0]) >= 0.865,
      },
      row('The same for first-time failures', meanOf('firstTime')),
      ...histories.map(({ name, all }): Measurement => {
        const [value, bar] = [Number(all.apfdc), Number(all.baselines.decayedRatePerDuration.apfdc)];
        return {
          ...row(`APFDc on ${name}`, [value, bar]),
          target: `≥ baseline − ${tolerance}`,
          met: value >= bar - tolerance,
        };
      }),
      ...(['fastestFirst', 'decayedRatePerDuration'] as const).map((order, column): Measurement => {
        const gap = Math.max(
          ...histories.map(({ all, expected }) =>
            Math.abs(Number(all.baselines[order].apfdc) - Number(expected[column])),
          ),
        );
        return {
          name: `Largest gap to the published ${order}`,
          value: gap.toFixed(4),
          target: `≤ ${tolerance}`,
          met: gap <= tolerance,
        };
      }),
    ];
  },
};
