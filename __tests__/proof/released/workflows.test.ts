/* The files in workflows/ are those of 0.1.0's README and examples. People have copied them, so never edit them. */
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { pullRequestEvent, pushEvent, scheduleEvent, workflowRunEvent } from '../../support/events.js';
import { GitHubStandIn } from '../../support/github/stand-in.js';
import { TempRepo } from '../../support/temp-repo.js';
import { runWorkflow } from '../../support/workflow.js';

const read = (name: string) => readFileSync(new URL(`workflows/${name}.yml`, import.meta.url), 'utf8');
const spec = '# Cart\n\n- **AC-001:** The total is the sum of the lines\n';
const report = 'docs/test-readiness/drift.md';

async function start() {
  const repo = TempRepo.create();
  repo.commit('feat: sum the lines', {
    '.gitignore': 'node_modules\njunit.xml\n',
    'package.json': JSON.stringify({ name: 'shop', scripts: { test: 'jest' }, jest: { transform: {} } }),
    'specs/001-cart/spec.md': spec,
    'cart.js': 'exports.total = (a, b) => a + b;\n',
    'cart.test.js': "test('AC-001 sums the lines', () => expect(require('./cart').total(1, 2)).toBe(3));\n",
    'tax.test.js': "test('rounds', () => expect(Math.round(1.5)).toBe(2));\n",
  });
  const github = await GitHubStandIn.start(repo);
  /** Breaks a test, and adds a criterion that has none. */
  const propose = (details = {}) => {
    github.pull('main');
    repo.git('switch', '--quiet', '--create', 'topic');
    repo.commit('feat: let carts expire', {
      'specs/001-cart/spec.md': `${spec}- **AC-002:** An idle basket expires\n`,
      'cart.js': 'exports.total = (a, b) => a - b;\n',
    });
    return github.openPullRequest('topic', details);
  };
  return { github, propose };
}

test.each([
  ['readme', { hindsight: 'success' }, { hindsight: 'success' }],
  ['push-and-pull-request', { change: 'skipped', repository: 'success' }, { change: 'success', repository: 'skipped' }],
])('%s commits the report on a push, and comments on a pull request', async (name, onPush, onPull) => {
  const { github, propose } = await start();
  const pushed = await runWorkflow(read(name), { github, event: pushEvent(github), runId: 1 });
  expect(pushed).toEqual({ jobs: onPush, warnings: [] });
  expect(github.remote.file(report, 'main')).toContain('1 of 1 criterion');

  const proposed = await runWorkflow(read(name), { github, event: pullRequestEvent(github, propose()), runId: 2 });
  expect(proposed).toEqual({ jobs: onPull, warnings: [] });
  expect(github.comments).toMatchObject([{ body: expect.stringContaining('AC-002') }]);
});

test('schedule-and-milestone proposes the report as a pull request', async () => {
  const { github } = await start();
  const run = await runWorkflow(read('schedule-and-milestone'), { github, event: scheduleEvent(github), runId: 1 });
  expect(run).toEqual({ jobs: { audit: 'success' }, warnings: [] });
  expect(github.pullRequests).toMatchObject([{ branch: 'hindsight/report', base: 'main' }]);
  expect(github.remote.file(report, 'hindsight/report')).toContain('1 of 1 criterion');
});

test("sharded-tests stores a push's results and fails a fork's broken test, on which forks comments", async () => {
  const { github, propose } = await start();
  const pushed = await runWorkflow(read('sharded-tests'), { github, event: pushEvent(github), runId: 1 });
  expect(pushed).toEqual({ jobs: { rank: 'success', test: 'success', record: 'success' }, warnings: [] });
  expect(github.checkRuns.at(-1).title).toContain('2 test cases');
  expect(github.remote.head('hindsight/state')).toBeDefined();

  const pull = propose({ fork: true, author: 'stranger' });
  const shared = { github, artifacts: new Map<string, string>() };
  const tested = await runWorkflow(read('sharded-tests'), {
    ...shared,
    event: pullRequestEvent(github, pull),
    runId: 2,
  });
  expect(tested.jobs).toEqual({ rank: 'success', test: 'failure', record: 'failure' });
  expect(github.comments).toEqual([]);

  const event = workflowRunEvent(github, pull, { conclusion: 'failure' });
  const followed = await runWorkflow(read('forks'), { ...shared, event, runId: 3 });
  expect(followed).toEqual({
    jobs: { audit: 'success', failures: 'failure' },
    warnings: [expect.stringContaining('1 new failure')],
  });
  expect(github.comments).toMatchObject([
    { body: expect.stringContaining('AC-002') },
    { body: expect.stringContaining('1 new failure') },
  ]);
});
