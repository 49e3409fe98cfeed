import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { measuredFolder, saves } from '../audits/test-optimizer/measurements.js';
import { hindsight, hindsightJson } from '../support/bundles.js';
import { pullRequestTargetEvent, scheduleEvent, workflowDispatchEvent, workflowRunEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction } from '../support/runner.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

const benchmarks = [saves('H33-test_poll-a', 22), saves('H19-xdist-b', 40), saves('H17-order-c', 0)];
const measured = measuredFolder(benchmarks);

function project() {
  const repo = TempRepo.create();
  repo.commit('start', {
    '.gitignore': '.pytest-optimizer\n',
    'AGENTS.md': 'Commit as `type(scope): summary`, after `uv run pytest` and `uv run mypy`.\n',
  });
  return repo;
}

test('a plan is written, approved and reused, and any change voids the approval', async () => {
  const repo = project();
  repo.write(measured);
  const read = (path: string) => readFileSync(join(repo.dir, path), 'utf8');
  const optimize = async (...args: string[]) => (await hindsightJson(repo.dir, ['optimize', ...args])).result;

  const first = await optimize('plan', '--write');
  expect(first).toMatchObject({ approved: false, reused: false, dropped: [] });
  expect(first.plan[0]).toMatchObject({
    commit: { subject: 'test(poll): remove real sleeps' },
    verify: 'uv run pytest && uv run mypy',
  });
  expect(JSON.parse(read('.pytest-optimizer/plan.json'))).toEqual(first.plan);
  expect(Object.keys(first.plan[0])).toEqual(['order', 'id', 'score', 'files', 'commit', 'verify', 'depends_on']);
  expect(JSON.parse(read('.pytest-optimizer/state.json'))).toMatchObject({ phase: 'plan', completed: { plan: true } });
  expect(read('docs/test-readiness/test-speed-plan.md').match(/^## .*/gm)).toEqual([
    '## Ranked plan',
    '## Dropped at the gate',
    '## Ordering rationale',
  ]);

  expect((await hindsight(repo.dir, ['optimize', 'approve', 'abc'])).exitCode).toBe(2);
  expect(await optimize('approve', first.hash)).toMatchObject({ hash: first.hash, approved: true });
  expect(await optimize('plan')).toMatchObject({ approved: true, reused: true });
  expect(await optimize('plan', '--max-commits', '1')).toMatchObject({ approved: false });
  expect(await optimize('plan', '--force')).toMatchObject({ hash: first.hash, approved: false, reused: false });

  const edited = JSON.stringify(first.plan.toReversed());
  repo.write({ '.pytest-optimizer/plan.json': edited });
  expect((await hindsight(repo.dir, ['optimize', 'approve', first.hash])).stderr).toContain('has changed');
  repo.write({ '.pytest-optimizer/benchmarks.json': '[{' });
  expect((await hindsight(repo.dir, ['optimize', 'plan'])).exitCode).toBe(2);
  expect(read('.pytest-optimizer/plan.json')).toBe(edited);
});

test('when nothing clears the noise, the report says so, also outside a repository', async () => {
  const dir = join(scratchFolder(measuredFolder([saves('H33-a', 0, { verdict: 'rejected' })])), '.pytest-optimizer');
  const { stdout, exitCode } = await hindsight(scratchFolder(), ['optimize', 'plan', '--dir', dir]);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('Nothing clears the noise of 0.90 s')]);
});

test('the action keeps measurements, plan and approval from one job to the next', async () => {
  const github = await GitHubStandIn.start(project());
  const dispatch = (inputs: Record<string, string>, files = {}) =>
    runAction('test-optimizer', { github, event: workflowDispatchEvent(github), inputs, files });

  const planned = await dispatch({ drop: 'H19-xdist-b' }, measured);
  expect(planned.outputs.approved).toBe('false');
  const hash = planned.outputs['plan-hash']!;
  const withoutSleep = await dispatch({ mode: 'approve', hash, drop: 'H33-test_poll-a' });
  expect(withoutSleep).toMatchObject({ exitCode: 2, stdout: expect.stringContaining('the plan that `drop`') });
  expect((await dispatch({ mode: 'approve', hash, drop: 'H19-xdist-b' })).outputs.approved).toBe('true');
  expect(github.remote.file('docs/test-readiness/test-speed-plan.md', 'main')).toContain(`commits of plan \`${hash}\``);

  const scheduled = await runAction('test-optimizer', { github, event: scheduleEvent(github) });
  expect(scheduled.outputs).toMatchObject({ approved: 'true', 'plan-hash': hash });

  const restored = await dispatch({ mode: 'restore', dir: 'speed' });
  expect(restored.outputs).toMatchObject({ approved: 'true', 'plan-hash': hash });
  expect(JSON.parse(readFileSync(restored.outputs['plan-file']!, 'utf8'))).toMatchObject([{ id: 'H33-test_poll-a' }]);

  const laptop = scratchFolder();
  execFileSync('git', ['clone', '--quiet', '--branch', 'main', github.remote.dir, laptop]);
  expect((await hindsightJson(laptop, ['optimize', 'restore'])).result).toMatchObject({ hash, approved: true });

  expect((await dispatch({ mode: 'measure', 'test-command': 'true' })).exitCode).toBe(0);
  expect((await dispatch({ mode: 'approve', hash })).exitCode).toBe(2);
});

test.each([
  ['pull_request_target', pullRequestTargetEvent],
  ['workflow_run', workflowRunEvent],
])('the action runs no command on %s', async (name, eventOf) => {
  const repo = project();
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('change', { 'a.txt': '' });
  repo.git('checkout', '--quiet', 'main');
  const github = await GitHubStandIn.start(repo);
  const trace = join(scratchFolder({ trace: '' }), 'trace');
  const { exitCode, stdout } = await runAction('test-optimizer', {
    github,
    event: eventOf(github, github.openPullRequest('topic')),
    inputs: { mode: 'measure', 'test-command': `echo ran > "${trace}"` },
  });
  expect([exitCode, readFileSync(trace, 'utf8')]).toEqual([2, '']);
  expect(stdout).toContain(`Commands do not run on \`${name}\``);
});
