import { describe, expect, test } from '@jest/globals';
import { describeRun, legName } from '../../src/hosts/action/describe-run.js';
import { readTrigger } from '../../src/hosts/action/event.js';
import { openProject } from '../../src/hosts/cli/open-project.js';
import { findCheckout } from '../../src/sources/git/checkout.js';
import { clientFor } from '../support/client.js';
import * as events from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { silentLog } from '../support/silent-log.js';
import { TempRepo } from '../support/temp-repo.js';

function withTopic() {
  const repo = TempRepo.create();
  const main = repo.commit('Start', { 'a.txt': 'a' });
  repo.git('switch', '--quiet', '--create', 'topic');
  return { repo, main, topic: repo.commit('Change', { 'a.txt': 'b' }) };
}

describe("the CLI's run", () => {
  const isDefault = async ({ dir }, base?) =>
    (await openProject({ repo: dir, base }, [], silentLog)).context.run.onDefaultBranch;

  test('is on the default branch when detached only at its tip, with or without a local branch', async () => {
    const { repo } = withTopic();
    const clone = repo.clone();
    clone.git('remote', 'set-head', 'origin', '--delete');
    clone.git('switch', '--quiet', '--detach', 'origin/topic');
    clone.git('branch', '--delete', '--force', 'topic');
    expect(await isDefault(clone)).toBe(false);
    clone.git('switch', '--quiet', '--detach', 'origin/main');
    expect(await isDefault(clone)).toBe(true);
  });

  test("is a change in a clone of one other branch, and on a local main that is compared with origin's", async () => {
    const { repo } = withTopic();
    repo.git('switch', '--quiet', 'main');
    expect(await isDefault(repo.clone('--single-branch', '--branch=topic'))).toBe(false);
    const clone = repo.clone();
    clone.git('merge', '--quiet', 'origin/topic');
    expect([await isDefault(clone), await isDefault(clone, 'origin/main')]).toEqual([true, false]);
  });
});

describe("an action's run", () => {
  async function start() {
    const { repo, main, topic } = withTopic();
    const github = await GitHubStandIn.start(repo);
    github.push();
    const runOf = async ({ name, payload, sha, ref }, checkout?) => {
      const runner = { eventName: name, payload, sha, ref, owner: github.owner, repo: github.name, runId: '1' };
      const trigger = await readTrigger(runner, clientFor(github), silentLog);
      return describeRun({ runner, trigger, inputs: { key: '', 'matrix-leg': 'null' } }, checkout);
    };
    return { repo, github, main, topic, runOf };
  }

  test("tests a pull request's merge commit, and never takes a fork for the default branch", async () => {
    const { github, topic, runOf } = await start();
    const pull = github.openPullRequest('topic', { fork: true, author: 'stranger' });
    const event = events.pullRequestEvent(github, pull);
    const known = { commit: topic, onDefaultBranch: false };
    expect(event.sha).not.toBe(topic);
    expect(await runOf(event)).toMatchObject({ ...known, testedCommit: event.sha });
    for (const eventOf of [events.pullRequestTargetEvent, events.workflowRunEvent])
      expect(await runOf(eventOf(github, pull))).toMatchObject({ ...known, testedCommit: undefined });
  });

  test("is not on the default branch when that branch's workflow checked out a change", async () => {
    const { repo, github, topic, runOf } = await start();
    const dispatch = events.workflowDispatchEvent(github);
    expect(await runOf(dispatch)).toMatchObject({ onDefaultBranch: true });
    expect(await runOf(dispatch, await findCheckout(repo.dir))).toMatchObject({
      onDefaultBranch: false,
      testedCommit: topic,
    });

    const afterComment = events.workflowRunEvent(github, 'main');
    expect(await runOf(afterComment)).toMatchObject({ onDefaultBranch: true });
    afterComment.payload.workflow_run.event = 'issue_comment';
    expect(await runOf(afterComment)).toMatchObject({ onDefaultBranch: false, testedCommit: undefined });
  });

  test('does not take a deployment for a workflow_run', async () => {
    const { github, main, runOf } = await start();
    const other = events.workflowRunEvent(github, github.openPullRequest('topic'));
    for (const workflow_run of [null, other.payload.workflow_run]) {
      const run = await runOf({ ...other, name: 'deployment', payload: { ...other.payload, workflow_run } });
      expect(run).toMatchObject({ id: '1', commit: main, onDefaultBranch: true });
    }
  });
});

test("a matrix leg's name is its values, kept short and distinct", () => {
  expect(['null', '{\n  "os": "ubuntu-24.04",\n  "node": 22\n}'].map(legName)).toEqual(['', 'ubuntu-24.04 22']);
  const [first, second] = ['a', 'b'].map((end) => legName(JSON.stringify({ tests: 'x'.repeat(500) + end })));
  expect(first.length).toBeLessThan(100);
  expect(first).not.toBe(second);
});
