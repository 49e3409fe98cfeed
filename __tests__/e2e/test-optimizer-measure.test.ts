import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { sampleSuite } from '../audits/test-optimizer/sample-suite.js';
import { sleepClock } from '../audits/test-optimizer/sleep-clock.js';
import { hindsight, hindsightJson } from '../support/bundles.js';
import { describeWithPytest, hasXdist, onlyXdist } from '../support/pytest.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

describeWithPytest('optimize measure', (python) => {
  const measure = ['optimize', 'measure', '--test-command', `${python} -m pytest ${onlyXdist.flags}`];

  test('finds the real savings, rejects parallelism and an idle flag, and leaves the checkout alone', async () => {
    const repo = TempRepo.create();
    repo.commit('start', sampleSuite(4));
    const env = { ...sleepClock(), ...onlyXdist.env };
    const { result } = await hindsightJson(repo.dir, [...measure, '--try-flags=--no-header'], { env });
    const named = (start: string) => expect.stringMatching(`^${start}`);
    expect(result.baseline).toMatchObject({
      runs: Array(5).fill({ wall_seconds: 10 }),
      noise: { median: 10, mad: 0 },
      timings: expect.arrayContaining([{ nodeid: 'tests/test_poll.py::test_poll', phase: 'call', seconds: 4 }]),
    });
    expect(result.fixtures).toMatchObject([{ name: 'prices', setups: 5, seconds: 5 }]);
    const parallel = {
      id: named('H19'),
      verdict: 'rejected',
      gates: { order_indep: false },
      reason: expect.stringContaining('in a random order `tests/test_accounts.py::test_find` failed'),
    };
    expect(result.benchmarks).toMatchObject([
      { id: named('H00'), verdict: 'rejected', reason: 'It saves nothing.' },
      { id: named('H10-prices'), verdict: 'validated', median_delta: 4, observed_risk: 'low' },
      { id: named('H33-test_poll'), verdict: 'validated', median_delta: 4 },
      ...(hasXdist ? [parallel] : []),
    ]);
    expect(result.followUps).toMatchObject([
      hasXdist
        ? { id: named('H17'), path: 'tests/test_accounts.py' }
        : { text: expect.stringContaining('Install pytest-xdist') },
    ]);

    const { plan, hash } = (await hindsightJson(repo.dir, ['optimize', 'plan'])).result;
    expect(plan).toMatchObject([{ id: named('H10-prices') }, { id: named('H33-test_poll') }]);
    for (const { id } of plan) repo.git('apply', '--check', `.pytest-optimizer/patches/${id}.patch`);
    expect(repo.git('status', '--porcelain', '--ignored')).toBe('!! .pytest-optimizer/');

    renameSync(join(repo.dir, '.pytest-optimizer'), join(repo.dir, 'moved'));
    expect((await hindsight(repo.dir, ['optimize', 'approve', hash, '--dir', 'moved'])).exitCode).toBe(0);
  }, 900_000);

  test('says what a candidate had shown when the time ran out', async () => {
    const root = scratchFolder({ 'test_a.py': 'def test_a(): pass\n' });
    // Six runs for the baseline, a warm-up, and two pairs. Each counts as a minute, since what is left of the limit
    // also bounds the last run in real time.
    const args = [...measure, '--no-discover', '--try-flags=--no-header', '--time-limit', '660'];
    const { stdout } = await hindsight(root, args, { env: { ...sleepClock(60), ...onlyXdist.env } });
    expect(stdout.replace(/\s+/g, ' ')).toMatch(
      /time ran out while trying to .*--no-header.*In 2 pairs of runs it saved nothing/,
    );
    expect(stdout).not.toContain('No candidate was tried');
  });

  test.each([
    [{ 'test_a.py': 'def test_a(): assert 0\n' }, /is red.*`test_a.py::test_a` failed/],
    [{ 'app.py': '' }, /ran no tests/],
  ])('a suite of %j is exit 2', async (files, message) => {
    const root = scratchFolder(files);
    expect(await hindsight(root, measure, { env: onlyXdist.env })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(message),
    });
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
