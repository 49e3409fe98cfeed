import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { junitReport, times, type Tests } from '../audits/regression-prioritization/sample-runs.js';
import { describeActionCases } from '../support/action-cases.js';
import { runActionInProcess } from '../support/action-in-process.js';
import { pullRequestEvent, pushEvent, workflowRunEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction, type RunOptions } from '../support/runner.js';
import { TempRepo } from '../support/temp-repo.js';

const [cart, tax, slow] = ['tests/cart.test.js', 'tests/tax.test.js', 'tests/slow.test.js'];
const green: Tests = { [cart]: 100, [tax]: 200, [slow]: 9000 };
const contentOf = (path = '') => readFileSync(path, 'utf8');
const step = (options: RunOptions) => runAction('regression-prioritization', options);

function record(tests: Tests, options: RunOptions, run = runAction) {
  return run('regression-prioritization', {
    ...options,
    inputs: { mode: 'record', junit: 'junit.xml' },
    files: { 'junit.xml': junitReport(tests) },
  });
}

function newRepo() {
  const repo = TempRepo.create();
  repo.commit('Start', { [cart]: '1\n2\n', [tax]: '', [slow]: '', 'package.json': '{"scripts": {"test": "jest"}}' });
  return repo;
}

describeActionCases('regression-prioritization', {
  create: newRepo,
  prepare: (github) => record(green, { github, event: pushEvent(github), runId: 1 }, runActionInProcess),
  worsen: (repo) => repo.commit('Break a test', { [cart]: '1\nbroken\n' }),
  reportPath: 'docs/test-readiness/regressions.md',
  onPullRequest: {
    inputs: { mode: 'record', junit: 'junit.xml' },
    files: { 'junit.xml': junitReport({ [cart]: [100, 'adds'] }) },
  },
  onPush: { inputs: { mode: 'report' } },
});

/** A repository whose default branch has one recorded run, and a branch that edits a test. */
async function shop(onMain: Tests = green) {
  const repo = newRepo();
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Edit a test', { [cart]: '1\n2\n3\n' });
  repo.git('checkout', '--quiet', 'main');
  const github = await GitHubStandIn.start(repo);
  const first = await record(onMain, { github, event: pushEvent(github), runId: 1 }, runActionInProcess);
  expect(first.exitCode).toBe(0);
  return github;
}

describe('on a pull request', () => {
  test('one job ranks and shards, and another selects its shard', async () => {
    const github = await shop();
    const event = pullRequestEvent(github, github.openPullRequest('topic'));
    const { outputs } = await step({ github, event, inputs: { shards: 3, budget: '25%' } });
    const order = contentOf(outputs['order-file']);
    expect(JSON.parse(order)).toMatchObject({ runner: 'jest', tests: [cart, tax], shards: [[tax], [cart], []] });
    expect([outputs.matrix, contentOf(outputs['deferred-file'])]).toEqual(['{"shard":[1,2]}', `${slow}\n`]);
    expect(contentOf(outputs.sequencer)).toContain(cart);
    expect(github.comments).toEqual([]);

    const select = (shard: number) =>
      step({
        github,
        event,
        files: { 'order.json': order },
        inputs: { mode: 'select', 'order-file': 'order.json', shard, runner: 'list' },
      });
    expect(contentOf((await select(2)).outputs['tests-file'])).toBe(`${cart}\n`);
    expect(await select(4)).toMatchObject({ exitCode: 2, stdout: expect.stringContaining('there is no shard 4') });
  });

  test('a new failure is annotated, and a second attempt that passes edits the one comment', async () => {
    const broken: Tests = { ...green, [tax]: [200, 'rounds'] };
    const github = await shop(broken);
    const event = pullRequestEvent(github, github.openPullRequest('topic'));
    expect((await record({ ...broken, [cart]: [100, 'adds'] }, { github, event })).exitCode).toBe(1);
    expect(github.checkRuns.at(-1)?.annotations).toMatchObject([
      { path: cart, start_line: 2, annotation_level: 'failure' },
      { path: tax, annotation_level: 'notice' },
    ]);

    const again = await record(broken, { github, event, attempt: 2 });
    expect(again.exitCode).toBe(0);
    expect(JSON.parse(contentOf(again.outputs['json-file'])).result.runs).toBe(2);
    expect(github.comments).toMatchObject([{ edits: 1, body: expect.stringContaining('No new failure') }]);
  });

  test('a pass proves a failure flaky only on the same merge commit, and not on a leg of the same attempt', async () => {
    const github = await shop();
    const pull = github.openPullRequest('topic');
    const failing = junitReport({ ...green, [cart]: [100, 'adds'] });
    const exitCodeOf = async (report: string, runId: number, job = 'test') => {
      const inputs = { mode: 'record', junit: 'junit.xml', memory: false };
      const event = pullRequestEvent(github, pull);
      return (await step({ github, event, runId, job, inputs, files: { 'junit.xml': report } })).exitCode;
    };
    const passing = failing.replace(/<failure[^>]*>/, '');
    // A job of its own: once it is known to have two unnamed legs, one leg alone proves nothing.
    await exitCodeOf(passing, 2, 'matrix');
    expect(await exitCodeOf(failing, 2, 'matrix')).toBe(1);

    github.remote.commit('main', 'Move on', { 'a.js': '' });
    await exitCodeOf(passing, 3);
    github.remote.commit('main', 'Move further', { 'b.js': '' });
    expect(await exitCodeOf(failing, 4)).toBe(1);
    await exitCodeOf(passing, 5);
    expect(await exitCodeOf(failing, 6)).toBe(0);
  });

  test('a failed workflow_run is no success, whether its reports are green or hold only an old failure', async () => {
    const broken: Tests = { ...green, [tax]: [200, 'rounds'] };
    const github = await shop(broken);
    const event = workflowRunEvent(github, github.openPullRequest('topic'), { conclusion: 'failure' });
    const old = await record(broken, { github, event, checkout: 'full' });
    expect([old.exitCode, old.outputs.conclusion]).toEqual([0, 'neutral']);
    const unexplained = await record(green, { github, event, checkout: 'full' });
    expect(unexplained).toMatchObject({ exitCode: 1, summary: expect.stringContaining('no failing test explains') });
  });

  test('its own retention limits delete nothing', async () => {
    const github = await shop();
    github.remote.commit('topic', 'Keep less', {
      '.github/hindsight.yml': 'regression-prioritization: { max-runs: 1 }',
    });
    const { outputs } = await record(green, {
      github,
      event: pullRequestEvent(github, github.openPullRequest('topic')),
    });
    expect(JSON.parse(contentOf(outputs['json-file'])).result.runs).toBe(2);
  });

  test('a fork cannot store its results, and says so without failing', async () => {
    const github = await shop();
    const stored = github.remote.head('hindsight/state');
    const run = await record(green, {
      github,
      event: pullRequestEvent(github, github.openPullRequest('topic', { fork: true })),
    });
    expect(run).toMatchObject({ exitCode: 0, summary: expect.stringContaining('The results were not stored') });
    expect(github.remote.head('hindsight/state')).toBe(stored);
  });
});

test('20 jobs that record at once lose nothing, as runs, as legs and during compaction', async () => {
  const github = await shop();
  const event = pushEvent(github);
  const jobs = await Promise.all([
    ...times(12, (index) => record(green, { github, event, checkout: 'none', runId: 100 + index })),
    ...times(8, (leg) => record({ [`Leg${leg}`]: 5 }, { github, event, checkout: 'none', runId: 2, matrix: { leg } })),
  ]);
  expect(jobs.map(({ outputs }) => JSON.parse(contentOf(outputs['json-file'])).result.stored)).toEqual(
    times(20, () => true),
  );
  expect(Object.keys(github.remote.files('hindsight/state')).filter((path) => path.includes('archive/'))).toHaveLength(
    1,
  );

  const { result } = JSON.parse(contentOf((await step({ github, event })).outputs['json-file']));
  expect(result.runs).toBe(14);
  expect(result.tests.filter(({ id }: { id: string }) => id.startsWith('Leg'))).toHaveLength(8);
}, 240_000);

test.each([
  ['a job of its own', { steps: [] }, 'shallow', 'known-flaky'],
  ['a reusable workflow', { uses: './.github/workflows/tests.yml' }, 'shallow', 'new-failure'],
  ['a reusable workflow with no checkout', { uses: './.github/workflows/tests.yml' }, 'none', 'new-failure'],
])('a failure after a pass in another attempt, in %s', async (_, job, checkout, rule) => {
  const repo = newRepo();
  repo.commit('Add CI', { '.github/workflows/hindsight.yml': JSON.stringify({ jobs: { test: job } }) });
  const github = await GitHubStandIn.start(repo);
  const options = { github, event: pushEvent(github), job: 'test', runId: 1, checkout };
  const attempt = (number: number, outcome: string) =>
    step({
      ...options,
      attempt: number,
      inputs: { mode: 'record', junit: 'junit.xml', memory: false },
      files: { 'junit.xml': `<testsuite><testcase file="${cart}" name="adds">${outcome}</testcase></testsuite>` },
    });
  await attempt(1, '');
  const { outputs } = await attempt(2, '<failure message="no"/>');
  expect(JSON.parse(contentOf(outputs['json-file'])).findings).toMatchObject([{ rule }]);
});
