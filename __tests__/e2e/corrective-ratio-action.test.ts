import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { describeActionCases } from '../support/action-cases.js';
import { hindsightJson } from '../support/bundles.js';
import { milestoneEvent, pullRequestEvent, pushEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { commitsFor, plannedRepo, planPath } from '../support/planned-repo.js';
import { runAction } from '../support/runner.js';
import { TempRepo } from '../support/temp-repo.js';

const reportPath = 'docs/test-readiness/test-debt.md';
const resultOf = ({ outputs }) => JSON.parse(readFileSync(outputs['json-file'], 'utf8')).result;
const counts = ({ milestones }) => milestones.map(({ id, total, corrective }) => [id, total, corrective]);

describeActionCases('corrective-ratio', {
  create: () => plannedRepo([8, 0]),
  worsen: (repo) => repo.commitAll(commitsFor('T-001', 3, 3)),
  reportPath,
});

test('git, the API and a fetched copy give the same ratios and the same report', async () => {
  const repo = plannedRepo([34, 6], [51, 4], [22, 9]);
  const { result } = await hindsightJson(repo.dir, ['corrective-ratio']);
  expect(result.milestones.map(({ id, ratio, flag }) => [id, ratio.toFixed(2), flag])).toEqual([
    ['M1', '0.18', 'watch'],
    ['M2', '0.08', 'healthy'],
    ['M3', '0.41', 'red'],
  ]);

  const github = await GitHubStandIn.start(repo);
  const event = pushEvent(github);
  const runWith = (history, checkout) =>
    runAction('corrective-ratio', { github, event, checkout, inputs: { history, 'dry-run': true } });
  const fromApi = await runWith('api', 'shallow');
  expect(github.gitRequests).toHaveLength(0);
  expect(resultOf(fromApi)).toEqual(result);
  for (const run of [await runWith('auto', 'shallow'), await runWith('auto', 'full'), await runWith('auto', 'none')]) {
    expect(run.summary).toBe(fromApi.summary);
  }
  expect(github.requests.filter(({ writes }) => writes)).toEqual([]);
});

test('all of 120 annotations arrive once, even when an update is answered with a 502', async () => {
  const repo = plannedRepo(...Array.from({ length: 60 }, (): [number, number] => [5, 2]));
  const github = await GitHubStandIn.start(repo);
  const fault = github.faults.statusAfterEffect({ route: /^PATCH \/check-runs/ });
  await runAction('corrective-ratio', { github, event: pushEvent(github), checkout: 'full' });
  const [{ annotations }] = github.checkRuns;
  expect(fault.hits).toBe(1);
  expect(new Set(annotations.map(({ message }) => message)).size).toBe(120);
  expect(annotations).toHaveLength(120);
  const planLines = readFileSync(`${repo.dir}/${planPath}`, 'utf8').split('\n');
  expect(annotations[0]).toMatchObject({
    path: planPath,
    start_line: planLines.findIndex((line) => line.includes('T-001')) + 1,
  });
});

test('a pull request shows before and after, inherits its title’s task, and is quiet unless a flag gets worse', async () => {
  const repo = plannedRepo([9, 4], [12, 0]);
  const github = await GitHubStandIn.start(repo);
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commitAll(['fix: round the total']);
  const pull = github.openPullRequest('topic', { title: 'Rounding (T-001)' });
  const { summary, outputs } = await runAction('corrective-ratio', { github, event: pullRequestEvent(github, pull) });
  expect(summary).toMatch(/M1.*red 0\.44 \(4 of 9\).*red 0\.50 \(5 of 10\)/);
  expect(summary).not.toContain('M2');
  expect(outputs).toMatchObject({ conclusion: 'success', findings: '0' });
  expect(github.comments).toEqual([]);
});

test('squashed, rebased and merged pull requests count their own commits once, in their GitHub milestone', async () => {
  const repo = TempRepo.create();
  repo.commit('Start', { 'README.md': 'Shop' });
  const github = await GitHubStandIn.start(repo);
  for (const [method, milestone] of [
    ['squash', 'Alpha'],
    ['rebase', 'Beta'],
    ['merge', 'Gamma'],
  ] as const) {
    repo.git('switch', '--quiet', '--create', method, 'main');
    repo.commitAll(
      ['feat: a', 'fix: b', 'test: c'].map((message) => ({
        message: `${message} ${method}`,
        files: { [`${method}.txt`]: message },
      })),
    );
    const pull = github.openPullRequest(method, { milestone });
    github.mergePullRequest(pull, { method, ...(method === 'squash' && { message: 'A body that lists nothing' }) });
  }
  const run = await runAction('corrective-ratio', { github, event: milestoneEvent(github, 'Gamma') });
  expect(counts(resultOf(run))).toEqual([
    ['Alpha', 3, 1],
    ['Beta', 3, 1],
    ['Gamma', 3, 1],
  ]);
  expect(run.summary).toMatch(/Gamma[^]*Alpha/);
  expect(String(github.remote.file(reportPath, 'main'))).toMatch(/Alpha[^]*Gamma/);
});

test('past the request budget the report says what is missing, and is not committed', async () => {
  const github = await GitHubStandIn.start(plannedRepo([450, 10]));
  const event = pushEvent(github);
  const run = await runAction('corrective-ratio', {
    github,
    event,
    inputs: { history: 'api', by: 'quarter', 'request-budget': 4 },
  });
  expect(run.exitCode).toBe(0);
  expect(run.outputs.conclusion).toBe('neutral');
  expect(run.summary).toMatch(/Partial[^]*Only \d+ commits of the history[^]*fetch-depth: 0/);
  expect(github.remote.head('main')).toBe(event.sha);
});

test('with full git history, an API that refuses every read is only a note', async () => {
  const github = await GitHubStandIn.start(plannedRepo([10, 2]));
  github.faults.status({ graphql: 'pullRequests', times: Infinity }, 403, 'Resource not accessible by integration');
  const run = await runAction('corrective-ratio', { github, event: pushEvent(github), checkout: 'full' });
  expect(counts(resultOf(run))).toEqual([['M1', 10, 2]]);
  expect(run.summary).toContain('pull-requests: read');
  expect(github.remote.file(reportPath, 'main')).toBeDefined();
});

test('a report made while GitHub was failing may be the first, but replaces none', async () => {
  const repo = plannedRepo([8, 0]);
  const github = await GitHubStandIn.start(repo);
  const failing = () =>
    github.faults.primaryRateLimit({ graphql: 'pullRequests', times: Infinity }, { resetInSeconds: 3600 });
  const commits = async () => {
    const event = pushEvent(github);
    expect(await runAction('corrective-ratio', { github, event, checkout: 'full' })).toMatchObject({ exitCode: 0 });
    github.pull();
    return github.remote.head('main') !== event.sha;
  };
  failing();
  expect(await commits()).toBe(true);
  repo.commitAll(commitsFor('T-001', 3, 3));
  github.push();
  expect(await commits()).toBe(false);
  github.faults.clear();
  expect(await commits()).toBe(true);
});

test.each([
  ['from the start', {}],
  ['half-way through the history', { graphql: 'parents', nth: 2 }],
])('a shallow checkout is read with git when the rate limit strikes %s', async (_when, target) => {
  const repo = plannedRepo([150, 0]);
  const github = await GitHubStandIn.start(repo);
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commitAll(commitsFor('T-001', 3, 3));
  const event = pullRequestEvent(github, github.openPullRequest('topic'));
  const fault = github.faults.primaryRateLimit({ ...target, times: Infinity }, { resetInSeconds: 3600 });
  const run = await runAction('corrective-ratio', { github, event });
  expect(fault.hits).toBeGreaterThan(0);
  expect(run).toMatchObject({ exitCode: 0, outputs: { conclusion: 'success' } });
  expect(counts(resultOf(run))).toEqual([['M1', 153, 3]]);
});

test.each([
  ['main', 2, {}],
  ['reports', 2, { 'report-branch': 'reports' }],
  ['reports', 1, { 'report-branch': 'reports' }],
  ['hindsight/report', 1, { 'report-pull-request': true }],
])('a late run of an old push leaves the later report on %s, in attempt %d', async (branch, attempt, inputs) => {
  const repo = plannedRepo([8, 0]);
  const github = await GitHubStandIn.start(repo);
  const old = pushEvent(github);
  repo.commitAll(commitsFor('T-001', 3, 3));
  github.push();
  await runAction('corrective-ratio', { github, event: pushEvent(github), inputs });
  await runAction('corrective-ratio', { github, event: old, inputs, attempt });
  expect(String(github.remote.file(reportPath, branch))).toContain('M1 (0.27)');
});

test.each([
  ['main', {}, true],
  ['reports', { 'report-branch': 'reports' }, true],
  ['reports', { 'report-branch': 'reports', 'check-run': false }, true],
  ['main', {}, false],
])('a late run on %s with %j yields only to a later commit that had a run: %s', async (branch, inputs, hadRun) => {
  const repo = plannedRepo([8, 0]);
  const github = await GitHubStandIn.start(repo);
  const old = pushEvent(github);
  repo.commitAll(commitsFor('T-001', 3, 3));
  github.push();
  const later = { ...inputs, 'commit-report': false };
  if (hadRun) await runAction('corrective-ratio', { github, event: pushEvent(github), inputs: later });
  await runAction('corrective-ratio', { github, event: old, inputs });
  expect(github.remote.file(reportPath, branch) === undefined).toBe(hadRun);
});
