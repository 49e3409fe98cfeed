import { expect, test } from '@jest/globals';
import { flakyDocument } from '../../src/audits/regression-prioritization/flaky/flaky-report.js';
import { flakyIssues } from '../../src/audits/regression-prioritization/flaky/issues.js';
import { surveyFlakes } from '../../src/audits/regression-prioritization/flaky/survey.js';
import { buildOf } from '../../src/results/merge.js';

const day = 86_400;
const start = Date.parse('2025-01-06T09:00:00Z') / 1000;
const failures = (test: string) => new Map([[test, [{ name: 'adds', kind: 'k', message: '' }]]]);

/** One run for each letter: it passes, flakes, fails (x), skips the case, flakes on a branch, or passes on one (o). */
function builds(letters: string, { apart = 3600, renamedAt = 0 } = {}) {
  return [...letters].map((letter, index) => {
    const test = index < renamedAt ? 'old.test.js' : 'a.test.js';
    const onDefaultBranch = !'bBo'.includes(letter);
    const part = {
      ...{
        workflow: '',
        job: '',
        leg: '',
        attempt: 1,
        testedCommit: `c${index}`,
        skipped: new Set(),
        unmapped: new Set(),
      },
      ...{ tests: [test], durations: [100], caseCounts: [letter === 's' ? 1 : 2] },
      failed: letter === 'x' ? failures(test) : new Map(),
      flaky: 'fbB'.includes(letter) ? failures(test) : new Map(),
    };
    return buildOf({
      ...{ id: `${index}`, time: start + index * apart, commit: `c${index}`, edited: false, onDefaultBranch },
      ...{ ref: onDefaultBranch ? 'main' : letter, changed: [], closeness: new Map(), parts: [part] },
      renamed: index === renamedAt && index > 0 ? [{ from: 'old.test.js', to: 'a.test.js' }] : [],
    });
  });
}

function survey(runs, path = 'a.test.js') {
  const files = { list: async () => [{ path }], read: async () => new Map() };
  const entry = { test: 'a.test.js', name: 'adds', reason: 'Races', until: '2030-01-01' };
  return surveyFlakes({ files, prefix: '', run: { startedAt: start + 400 * day } }, runs, [entry]);
}

const passes = (amount: number) => 'p'.repeat(amount);

test.each([
  ['too few passes', `f${passes(19)}`, 'flaky', 'active', [false]],
  ['enough passes', `f${passes(20)}`, 'stable', 'releasable', [true]],
  ['a rare flake, which needs more', `${passes(9)}f${passes(29)}`, 'flaky', 'active', [false]],
  ['a rare flake that has had them', `${passes(9)}f${passes(30)}`, 'stable', 'releasable', [true]],
  ['a skipped case', `f${'s'.repeat(25)}`, 'flaky', 'active', [false]],
  ['passes on a branch', `f${'o'.repeat(25)}`, 'flaky', 'active', [false]],
  ['a failure after the passes', `f${passes(20)}x`, 'failing', 'active', [false]],
  ['flakes on one branch', 'pbb', 'flaky', 'active', []],
  ['flakes on two branches', 'pbB', 'flaky', 'active', [false]],
])('%s', async (_, letters, status, quarantine, resolved) => {
  const found = await survey(builds(letters));
  expect(found).toMatchObject({ cases: [{ status }], quarantines: [{ status: quarantine }] });
  expect(flakyIssues(found).items.map(({ isResolved }) => isResolved)).toEqual(resolved);
});

test('a long history is shown by week, and an old flake is dormant', async () => {
  const found = await survey(builds('fppppppppp', { apart: 4 * day }));
  const { cases, trend } = found;
  expect(JSON.stringify(flakyDocument(found))).toContain('"█▁▁▁▁▁"');
  expect(cases).toMatchObject([{ status: 'dormant' }]);
  expect(trend.slice(0, 2)).toEqual([
    { from: '2025-01-06', runs: 2, flakes: 1 },
    { from: '2025-01-13', runs: 2, flakes: 0 },
  ]);
});

test('a case follows its file through a rename, and goes with it', async () => {
  expect((await survey(builds('fpfp', { renamedAt: 2 }))).cases).toMatchObject([{ test: 'a.test.js', lostMs: 200 }]);
  expect((await survey(builds('fp'), 'b.test.js')).cases).toEqual([]);
});
