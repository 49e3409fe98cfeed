import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { compareWithBaselines } from '../../../src/audits/regression-prioritization/backtest/backtest-report.js';
import { readHistoryFile } from '../../../src/audits/regression-prioritization/backtest/history-file.js';
import { scorerFor } from '../../../src/audits/regression-prioritization/backtest/measures.js';
import { replay } from '../../../src/audits/regression-prioritization/backtest/replay.js';
import { buildOf } from '../../../src/results/merge.js';
import { scratchFolder } from '../../support/scratch.js';
import { sampleRun, times, usualSettings, type Tests } from './sample-runs.js';

const options = { ...usualSettings, budgets: ['25%'], orders: true };

function buildsFailing(count: number, culprit: (index: number) => number) {
  return times(count, (index) => {
    const tests: Tests = Object.fromEntries(
      times(20, (test) => [`t${test}`, test === culprit(index) ? [50, 'x'] : 50]),
    );
    return buildOf(sampleRun(index, tests, { onDefaultBranch: false }));
  });
}

test('the measures follow their definitions', () => {
  const score = scorerFor(buildOf(sampleRun(1, { a: 10, b: [20, 'x'], c: 30, d: [40, 'x'] })));
  expect(score(['a', 'b', 'c', 'd'])).toEqual({ apfd: 1 - 3 / 4 + 1 / 8, apfdc: (0.8 + 0.2) / 2, firstFailureAt: 0.3 });
});

describe('a replay', () => {
  test.each(['learned', 'weighted'] as const)("keeps a build's own and later results out of its %s order", (model) => {
    const builds = buildsFailing(30, (index) => index % 4);
    const altered = builds.map((build, index) =>
      index < 20
        ? build
        : { ...build, failed: new Map([['t19', []]]), durations: build.durations.map((_, test) => 900 - test) },
    );
    const [before, after] = [builds, altered].map((history) => replay(history, { ...options, model }).orders);
    expect(after?.slice(0, 21)).toEqual(before?.slice(0, 21));
    expect(after?.[21]).not.toEqual(before?.[21]);
  });

  test('finds a repeating failure at once, and random ones no sooner than chance', () => {
    expect(
      compareWithBaselines(
        replay(
          buildsFailing(30, () => 13),
          options,
        ).scored,
      ).apfd,
    ).toBe(0.975);
    let seed = 7;
    const culprits = times(400, () => (seed = (seed * 48_271) % 0x7fff_ffff) % 20);
    const { apfd } = compareWithBaselines(
      replay(
        buildsFailing(400, (index) => culprits[index] ?? 0),
        options,
      ).scored,
    );
    expect(Math.abs(Number(apfd) - 0.5)).toBeLessThan(0.05);
  });

  test('sets first-time failures apart, and names what a budget would have missed', () => {
    const { scored, budgets } = replay(
      buildsFailing(20, (index) => (index < 19 ? 0 : 9)),
      options,
    );
    expect(scored.map(({ firstTime }) => firstTime)).toEqual([...times(17, () => false), true]);
    expect(budgets[0]).toMatchObject({
      failingBuilds: 18,
      deferredMs: 18 * 750,
      missed: [{ build: '19', tests: ['t9'] }],
    });
  });
});

describe('a history file', () => {
  const read = (content: string | Buffer) => readHistoryFile(join(scratchFolder({ history: content }), 'history'));
  const line = '{"id": "1", "time": "2024-01-01T00:00:00Z", "changed": null, "tests": [["b", 2, 1], ["a", 1, 0]]}';

  test.each([`${line}\n`, `\ufeff${line}\r\n\r\n`, gzipSync(line)])(
    'is read plain or gzipped, with tests sorted by name',
    (content) => {
      expect(read(content)).toMatchObject([{ tests: ['a', 'b'], durations: [1, 2], failed: new Map([['b', []]]) }]);
    },
  );

  test.each([
    [`${line}\n{"tests": [`, /history:2 is not JSON/],
    ['{"tests": [["a", "slow", 0]]}', /history:1: tests\[0\]\[1\] is missing or wrong/],
    [gzipSync(line).subarray(0, 30), /cannot be read/],
  ])('names the place of a fault', (content, message) => {
    expect(() => read(content)).toThrow(message);
  });
});
