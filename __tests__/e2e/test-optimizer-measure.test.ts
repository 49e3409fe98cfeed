import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { sampleSuite } from '../audits/test-optimizer/sample-suite.js';
import { hindsight, hindsightJson } from '../support/bundles.js';
import { describeWithPytest } from '../support/pytest.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

describeWithPytest('optimize measure', (python) => {
  const measure = ['optimize', 'measure', '--test-command', `${python} -m pytest`];

  test('finds the real savings, rejects parallelism, and leaves the checkout alone', async () => {
    const wasted = 1.5;
    const repo = TempRepo.create();
    repo.commit('start', sampleSuite(wasted));
    const { result } = await hindsightJson(repo.dir, measure);
    const { trials } = JSON.parse(readFileSync(join(repo.dir, '.pytest-optimizer/hindsight-trials.json'), 'utf8'));
    const find = (entries: { id: string }[], start: string) => entries.find(({ id }) => id.startsWith(start));
    expect(result.baseline.runs).toHaveLength(5);
    expect(result.fixtures).toMatchObject([{ name: 'prices', setups: 5 }]);
    expect(find(result.benchmarks, 'H19')).toMatchObject({
      verdict: 'rejected',
      gates: { order_indep: false },
      reason: expect.stringContaining('in a random order `tests/test_accounts.py::test_find` failed'),
    });
    expect(result.followUps).toMatchObject([{ id: expect.stringMatching(/^H17/), path: 'tests/test_accounts.py' }]);

    const { plan } = (await hindsightJson(repo.dir, ['optimize', 'plan'])).result;
    for (const start of ['H10-prices', 'H33-test_poll']) {
      const { timing } = trials.find(({ id }: { id: string }) => id.startsWith(start));
      const spread = Math.max(...[timing.with, timing.without].map((runs) => Math.max(...runs) - Math.min(...runs)));
      // On an overloaded machine it is right to claim nothing.
      if (Math.max(spread, timing.threshold) > wasted / 2) continue;
      expect(find(plan, start)).toBeDefined();
      repo.git('apply', '--check', `.pytest-optimizer/patches/${find(plan, start)?.id}.patch`);
    }
    expect(plan.filter(({ id }: { id: string }) => !/^H(10|33)/.test(id))).toEqual([]);
    expect(repo.git('status', '--porcelain', '--ignored')).toBe('!! .pytest-optimizer/');
  }, 900_000);

  test.each([
    [{ 'test_a.py': 'def test_a(): assert 0\n' }, /is red.*`test_a.py::test_a` failed/],
    [{ 'app.py': '' }, /ran no tests/],
  ])('a suite of %j is exit 2', async (files, message) => {
    const root = scratchFolder(files);
    expect(await hindsight(root, measure)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
    expect(existsSync(join(root, '.pytest-optimizer'))).toBe(false);
  });
});

test.each([
  [[], /No test suite was found/],
  [['--test-command', 'sleep 500', '--time-limit', '0.2'], /did not end within the time limit of 0.2 s/],
  [['--test-command', 'true', '--try-patch', 'stale.patch'], /"apply stale.patch" does not apply/],
])('measuring with %j is exit 2', async (args, message) => {
  const root = scratchFolder({ 'stale.patch': '--- a/gone.txt\n+++ b/gone.txt\n@@ -1 +1 @@\n-a\n+b\n' });
  const run = await hindsight(root, ['optimize', 'measure', ...args]);
  expect(run).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
});

test('a given change is rejected if it skips a test, and is not tried once the project has been edited', async () => {
  const root = scratchFolder({
    'run.sh': 'echo TAP version 13; echo ok 1 - adds; [ "$1" = --quick ] && touch "$ORIGINAL" || echo ok 2 - subtracts',
  });
  const args = ['optimize', 'measure', '--test-command', 'sh run.sh', '--try-flags=--quick', '--try-flags=--other'];
  const { result } = await hindsightJson(root, args, { env: { ORIGINAL: join(root, 'run.sh') } });
  expect(result.benchmarks).toMatchObject([
    { verdict: 'rejected', reason: 'With it, 1 test no longer ran: `subtracts`.' },
  ]);
  expect(result.followUps).toMatchObject([{ text: expect.stringContaining('run.sh changed during the measurement') }]);
});
