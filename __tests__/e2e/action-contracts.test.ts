import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import * as events from '../support/events.js';
import { basicAuthorization } from '../support/github/smart-http.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { commitsFor, plannedRepo } from '../support/planned-repo.js';
import { runAction } from '../support/runner.js';
import { scratchFolder } from '../support/scratch.js';
import { runProcess } from '../support/bundles.js';

const run = (github, event, options = {}) => runAction('corrective-ratio', { github, event, ...options });
const sarifId = ({ outputs }) => JSON.parse(readFileSync(outputs['sarif-file'], 'utf8')).runs[0].automationDetails.id;

/** The pull request turns M1 red. */
async function propose(options = {}) {
  const repo = plannedRepo([8, 0]);
  const github = await GitHubStandIn.start(repo);
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commitAll(commitsFor('T-001', 3, 3));
  return { repo, github, pull: github.openPullRequest('topic', options) };
}

test("a run for an older commit neither starts the comment nor replaces a newer one's", async () => {
  const { repo, github, pull } = await propose();
  const older = events.pullRequestEvent(github, pull);
  repo.commitAll(commitsFor('T-001', 30, 0));
  github.push();
  await run(github, older);
  expect(github.comments).toEqual([]);
  await run(github, events.pullRequestEvent(github, pull), { inputs: { comment: 'always' } });
  const [{ body }] = github.comments;
  expect((await run(github, older)).outputs.findings).toBe('1');
  expect(github.comments).toMatchObject([{ body, edits: 0 }]);
});

test("a job that passes hides neither the comment nor the check of one that failed, until that one's next attempt", async () => {
  const { github, pull } = await propose();
  const event = events.pullRequestEvent(github, pull);
  const passes = { base: pull.headSha };
  const failed = await run(github, event, { job: 'unit', inputs: { 'fail-on': 'warning' } });
  const passed = await run(github, event, { job: 'lint', matrix: { node: 22 }, inputs: passes });
  expect(github.comments).toMatchObject([{ edits: 0 }]);
  await run(github, event, { job: 'unit', attempt: 2, inputs: passes });
  expect(github.comments).toMatchObject([{ edits: 1 }]);
  const name = 'Hindsight: corrective-ratio';
  expect(github.checkRuns.map((check) => check.name)).toEqual([name, `${name} (lint)`, name]);
  expect([failed, passed].map(sarifId)).toEqual([
    'hindsight/corrective-ratio/change/',
    'hindsight/corrective-ratio/22/change/',
  ]);
});

test('a workflow_run that failed is no success', async () => {
  const github = await GitHubStandIn.start(plannedRepo([8, 0]));
  expect((await run(github, events.workflowRunEvent(github, 'main'))).outputs.conclusion).toBe('success');
  const step = await run(github, events.workflowRunEvent(github, 'main', { conclusion: 'timed_out' }), { attempt: 2 });
  expect(step).toMatchObject({ outputs: { conclusion: 'neutral' }, summary: expect.stringContaining('timed_out') });
  expect(github.checkRuns.at(-1).conclusion).toBe('neutral');
  expect(sarifId(step)).toBe('hindsight/corrective-ratio/');
});

test("a fork's results are not stored, although the token can write", async () => {
  const { github, pull } = await propose({ fork: true, author: 'stranger' });
  const { summary } = await runAction('regression-prioritization', {
    github,
    event: events.workflowRunEvent(github, pull),
    inputs: { mode: 'record', junit: 'junit.xml' },
    files: { 'junit.xml': '<testsuite name="s"><testcase name="works" classname="s" time="1"/></testsuite>' },
  });
  expect(summary).toContain('fork');
  expect(github.remote.head('hindsight/state')).toBeUndefined();
});

test("the report's pull request names a branch that blocks its own, and a setting that forbids it", async () => {
  const github = await GitHubStandIn.start(plannedRepo([8, 0]));
  const warnings = async () => {
    const { annotations } = await run(github, events.pushEvent(github), { inputs: { 'report-pull-request': true } });
    return annotations.map(({ message }) => message);
  };
  github.remote.commit('hindsight', 'Adopt Hindsight');
  expect(await warnings()).toEqual([expect.stringContaining('while there is a branch named hindsight.')]);
  github.remote.refs.delete('refs/heads/hindsight');
  github.repository.actionsMayOpenPulls = false;
  expect(await warnings()).toEqual([
    expect.stringMatching(/was committed .* Settings, Actions, General .*compare\/main\.\.\.hindsight\/report$/),
  ]);
});

test('a sparse, partial checkout without credentials gives the report of a whole one', async () => {
  const repo = plannedRepo([8, 3]);
  const github = await GitHubStandIn.start(repo);
  const checkout = scratchFolder();
  const header = `http.extraHeader=Authorization: ${basicAuthorization(github.token)}`;
  const clone = ['clone', '--quiet', '--filter=blob:none', '--sparse', `${github.repository.htmlUrl}.git`, '.'];
  expect(await runProcess('git', ['-c', header, ...clone], { cwd: checkout })).toMatchObject({ exitCode: 0 });
  const [event, inputs] = [events.pushEvent(github), { 'dry-run': true }];
  const sparse = await run(github, event, { checkout, inputs });
  expect(sparse.summary).toContain('M1');
  expect(sparse.summary).toBe((await run(github, event, { checkout: 'full', inputs })).summary);
  expect(readFileSync(`${checkout}/.git/config`, 'utf8')).not.toMatch(/extraheader/i);
});
