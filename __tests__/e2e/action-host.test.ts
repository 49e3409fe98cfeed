import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import * as events from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { commitsFor, plannedRepo, planPath, planText } from '../support/planned-repo.js';
import { runAction } from '../support/runner.js';
import { TempRepo } from '../support/temp-repo.js';

const reportPath = 'docs/test-readiness/test-debt.md';
const run = (github, event, options = {}) => runAction('corrective-ratio', { github, event, ...options });
const warnings = ({ annotations }) =>
  annotations.filter(({ level }) => level === 'warning').map(({ message }) => message);

/** M1 is healthy on main, and the branch `topic` turns it red. */
async function setUp(options = {}, files = {}) {
  const repo = plannedRepo([8, 0]);
  const github = await GitHubStandIn.start(repo, options);
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commitAll([...commitsFor('T-001', 3, 3), { message: 'chore: configure', files }]);
  github.push();
  return { repo, github };
}

describe('events', () => {
  test.each([
    ['pull_request_target', events.pullRequestTargetEvent, 'shallow'],
    ['workflow_run', events.workflowRunEvent, 'full'],
  ])("%s judges a fork's head as data, with the base's config", async (_name, eventOf, checkout) => {
    const { github } = await setUp({}, { '.github/hindsight.yml': 'corrective-ratio:\n  thresholds: { red: 1 }\n' });
    const pull = github.openPullRequest('topic', { fork: true, author: 'stranger' });
    const head = github.remote.head('main');
    await run(github, eventOf(github, pull), { checkout, inputs: { 'commit-report': true, 'report-branch': 'main' } });
    expect(github.comments).toMatchObject([{ body: expect.stringContaining('M1 to red') }]);
    expect(github.checkRuns).toMatchObject([{ headSha: pull.headSha }]);
    expect(github.remote.head('main')).toBe(head);
  });

  test('a merge group gets a check run on its own commit, and nothing else', async () => {
    const { github } = await setUp();
    const event = events.mergeGroupEvent(github, github.openPullRequest('topic'));
    const { exitCode, outputs } = await run(github, event, { inputs: { 'fail-on': 'warning', 'commit-report': true } });
    expect({ exitCode, ...outputs }).toMatchObject({ exitCode: 1, conclusion: 'failure', findings: '1' });
    expect(github.checkRuns).toMatchObject([{ headSha: event.sha, conclusion: 'failure' }]);
    expect(github.requests.filter(({ writes }) => writes)).toHaveLength(1);
  });

  test('a push to a branch judges the pushed range, a new or rewritten branch all of it, and one with a pull request comments', async () => {
    const { repo, github } = await setUp();
    const findings = async (event) => (await run(github, event)).outputs.findings;
    expect(await findings(events.pushEvent(github, { branch: 'topic' }))).toBe('0');
    expect(await findings(events.pushEvent(github, { branch: 'topic', created: true }))).toBe('1');
    const before = repo.head;
    repo.git('commit', '--quiet', '--amend', '--allow-empty', '--message=chore: reworded');
    github.push({ force: true });
    expect(await findings(events.pushEvent(github, { branch: 'topic', before }))).toBe('1');
    expect(github.comments).toEqual([]);

    github.openPullRequest('topic');
    expect(await findings(events.pushEvent(github, { branch: 'topic' }))).toBe('1');
    expect(github.comments).toHaveLength(1);
    expect(github.remote.head('topic')).toBe(repo.head);
  });

  test('a tag commits nothing, and a deleted branch ends early', async () => {
    const { repo, github } = await setUp();
    repo.git('tag', '--annotate', '--message=One', 'v1.0.0', 'main');
    github.push();
    const tagged = await run(github, events.pushEvent(github, { tag: 'v1.0.0' }), {
      inputs: { 'commit-report': true },
    });
    expect(tagged).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('no branch') });
    const deleted = await run(github, events.pushEvent(github, { branch: 'topic', deleted: true }));
    expect(deleted).toMatchObject({ exitCode: 0, outputs: { conclusion: 'neutral' } });
    expect(github.checkRuns).toHaveLength(1);
  });

  test("a push commits only a changed verdict, a dispatch any change, and Hindsight's own push nothing", async () => {
    const repo = plannedRepo([8, 0]);
    const github = await GitHubStandIn.start(repo);
    const commits = async (event, inputs = {}) => {
      await run(github, event, { inputs });
      github.pull();
      return github.remote.head('main') !== event.sha;
    };
    const push = (...messages) => {
      repo.commitAll(messages);
      github.push();
      return events.pushEvent(github);
    };
    expect(await commits(events.pushEvent(github))).toBe(true);
    expect(await commits(events.pushEvent(github), { by: 'quarter' })).toBe(false);
    expect(await commits(push('test: more (T-001)'))).toBe(false);
    expect(await commits(events.workflowDispatchEvent(github))).toBe(true);
    expect(await commits(push('fix: T-001'))).toBe(true);
  });
});

describe('the comment', () => {
  test("is edited to say that all is well, is not confused with a stranger's copy, and is one for each key", async () => {
    const { repo, github } = await setUp();
    const pull = github.openPullRequest('topic');
    await run(github, events.pullRequestEvent(github, pull));
    const [own] = github.comments.splice(0);
    for (let index = 0; index < 101; index++) github.addComment(pull, 'stranger', own.body);
    github.comments.push(own);

    await run(github, events.pullRequestEvent(github, pull), { inputs: { key: 'linux' } });
    repo.commitAll(commitsFor('T-001', 30, 0));
    github.push();
    await run(github, events.pullRequestEvent(github, pull), { inputs: { comment: 'never' } });
    expect(own.body).toContain('makes no flag worse');
    expect(github.comments.filter(({ body }) => body.includes('M1 to red'))).toHaveLength(102);
    expect(github.checkRuns.map(({ name }) => name)).toContain('Hindsight: corrective-ratio, linux');
  });

  test('still arrives when the check run fails, and the job passes', async () => {
    const { github } = await setUp();
    github.faults.status({ route: 'POST /check-runs', times: Infinity }, 422, 'Validation Failed');
    const step = await run(github, events.pullRequestEvent(github, github.openPullRequest('topic')));
    expect(step.exitCode).toBe(0);
    expect(github.comments).toHaveLength(1);
    expect(warnings(step)).toEqual([
      expect.stringContaining('could not publish the check run'),
      expect.stringContaining('M1 from healthy to red'),
    ]);
  });

  test('fits, with the check run, however long the report is', async () => {
    const tasks = Array.from({ length: 400 }, (_, index) => [`T-${100 + index}`, `M${index + 1}`]);
    const repo = TempRepo.create();
    repo.commit('Plan', { [planPath]: planText(tasks) });
    const github = await GitHubStandIn.start(repo);
    repo.git('switch', '--quiet', '--create', 'topic');
    repo.commitAll(Array.from({ length: 5 }, () => 'fix: 日本語 (T-100..T-499)'));
    const step = await run(github, events.pullRequestEvent(github, github.openPullRequest('topic')), {
      checkout: 'full',
    });
    expect(warnings(step)).toEqual([]);
    for (const text of [github.comments[0].body, github.checkRuns[0].summary])
      expect(text).toMatch(/more rows did not fit/);
    expect(readFileSync(step.outputs['report-file'], 'utf8')).not.toContain('did not fit');
  });
});

describe('the report', () => {
  test("goes to a pull request's branch only when asked", async () => {
    const { github } = await setUp();
    await run(github, events.pullRequestEvent(github, github.openPullRequest('topic')), {
      inputs: { 'commit-report': true, 'report-path': 'docs/debt.md' },
    });
    expect(String(github.remote.file('docs/debt.md', 'topic'))).toContain('1 of 1 milestone needed too many fixes');
  });

  test('goes to report-branch with one pull request, which merges cleanly the second time too', async () => {
    const repo = plannedRepo([8, 0]);
    const github = await GitHubStandIn.start(repo);
    github.protect('main');
    const inputs = { 'report-branch': 'reports', 'report-pull-request': true };
    const fault = github.faults.statusAfterEffect({ route: 'POST /pulls' });
    await run(github, events.pushEvent(github), { inputs });
    await run(github, events.scheduleEvent(github), { inputs });
    expect(fault.hits).toBe(1);
    expect(github.pullRequests).toMatchObject([{ branch: 'reports', base: 'main' }]);

    github.mergePullRequest(github.pullRequests[0], { method: 'squash' });
    await run(github, events.scheduleEvent(github), { inputs });
    expect(github.pullRequests).toHaveLength(1);
    repo.commitAll(commitsFor('T-001', 3, 3));
    github.push();
    await run(github, events.pushEvent(github), { inputs });
    github.mergePullRequest(github.pullRequests[1], { method: 'squash' });
    expect(String(github.remote.file(reportPath, 'main'))).toContain('M1 (0.27)');
  });

  test('is committed once when the reply to the commit is lost', async () => {
    const github = await GitHubStandIn.start(plannedRepo([8, 0]));
    const event = events.pushEvent(github);
    github.faults.statusAfterEffect({ graphql: 'createCommitOnBranch' });
    expect(warnings(await run(github, event))).toEqual([]);
    expect(github.remote.objects.commit(github.remote.head('main')).parents).toEqual([event.sha]);
  });
});

describe('surroundings', () => {
  test('Enterprise Server behind a proxy gets every request, and its address is in the links', async () => {
    const github = await GitHubStandIn.start(plannedRepo([30, 9]), { enterprise: true, proxied: true });
    const { summary } = await run(github, events.pushEvent(github));
    expect(summary).toContain('(http://github.test/acme/shop/commit/');
    expect(github.gitRequests.length).toBeGreaterThan(0);
    expect(github.remote.file(reportPath, 'main')).toBeDefined();
  });

  test('where git cannot fetch, the API serves, and the checkout is left alone', async () => {
    const github = await GitHubStandIn.start(plannedRepo([30, 9]), { gitFetch: false });
    const { summary, workspace } = await run(github, events.pushEvent(github));
    expect(summary).toMatch(/\| 30 \| 9 \| 0\.30 \|/);
    expect(readFileSync(`${workspace}/.git/shallow`, 'utf8').trim().split('\n')).toHaveLength(1);
  });

  test.each(['shallow', 'none'])('a working-directory is the root of the paths, with checkout %s', async (checkout) => {
    const repo = TempRepo.create();
    repo.commitAll([
      {
        message: 'Plan',
        files: {
          [`web/${planPath}`]: planText([['T-001', 'M1']]),
          '.github/hindsight.yml': 'corrective-ratio:\n  thresholds: { min-commits: 1 }',
        },
      },
      { message: 'fix: T-001', files: { 'web/a.ts': 'a' } },
    ]);
    const github = await GitHubStandIn.start(repo);
    await run(github, events.pushEvent(github), { checkout, inputs: { 'working-directory': './web' } });
    expect(github.checkRuns[0].annotations).toMatchObject([{ path: `web/${planPath}` }]);
    expect(github.checkRuns[0].summary).toMatch(/^## .* \(web\)$/m);
    expect(github.remote.file(`web/${reportPath}`, 'main')).toBeDefined();
  });

  test('a commit subject issues no workflow command', async () => {
    const repo = plannedRepo([4, 1]);
    repo.commitAll([{ message: 'fix: ##[error]x @someone (T-001)', files: { '::error::x.ts': 'a' } }]);
    const github = await GitHubStandIn.start(repo);
    const { commands, stdout, summary } = await run(github, events.pushEvent(github));
    expect(commands).toEqual([]);
    expect(stdout).not.toContain('##[');
    expect(summary).toContain('`@someone`');
  });

  test.each([
    [{ token: '' }, /shallow.*fetch-depth: 0/],
    [{ comment: 'alwys' }, /`comment` cannot be "alwys"\. Did you mean "always"/],
    [{ 'working-directory': '../elsewhere' }, /outside/],
    [{ plan: 'absent.md' }, /absent\.md does not exist/],
  ])('the inputs %j fail the step with one message', async (inputs, message) => {
    const github = await GitHubStandIn.start(plannedRepo([8, 0]));
    const step = await run(github, events.pushEvent(github), { inputs });
    expect(step).toMatchObject({
      exitCode: 2,
      outputs: { conclusion: 'failure' },
      annotations: [{ level: 'error', message: expect.stringMatching(message) }],
    });
    expect(github.checkRuns).toEqual([]);
  });
});
