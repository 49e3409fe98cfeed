import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import * as events from './events.js';
import { runGit, zeroSha } from './github/objects.js';
import { GitHubStandIn } from './github/stand-in.js';
import { runStep } from './runner.js';
import { scratchFolder } from './scratch.js';
import { TempRepo } from './temp-repo.js';
import { parseCommands } from './workflow-commands.js';

const metadata = `
inputs:
  token: { default: '\${{ github.token }}' }
  matrix: { default: '\${{ toJSON(matrix) }}' }
  dry-run: { default: false }
  key: {}
`;
const script = `
const { appendFileSync, readFileSync } = require('node:fs');
const { env } = process;
appendFileSync(env.GITHUB_OUTPUT, 'env<<END\\n' + JSON.stringify(env, null, 1) + '\\nEND\\n');
appendFileSync(env.GITHUB_OUTPUT, 'payload=' + readFileSync(env.GITHUB_EVENT_PATH) + '\\n');
appendFileSync(env.GITHUB_STEP_SUMMARY, '# Done');
console.log('::warning file=a%2Cb.md,line=3::50%25%0Adone');
process.exitCode = 1;
`;

let repo, github, own, forked, action;

beforeAll(async () => {
  action = scratchFolder({ 'action.yml': metadata, 'index.cjs': script });
  repo = TempRepo.create();
  repo.commitAll(['first', 'second']);
  repo.git('tag', '--annotate', '--message=One', 'v1');
  for (const branch of ['own', 'forked', 'spare']) {
    repo.git('switch', '--quiet', '--create', branch, 'main');
    repo.commitAll([{ message: branch, files: { [branch]: '' } }]);
  }
  repo.git('switch', '--quiet', 'main');
  github = await GitHubStandIn.start(repo);
  own = github.openPullRequest('own');
  forked = github.openPullRequest('forked', { fork: true });
});

async function run(event, options = {}) {
  const result = await runStep(join(action, 'action.yml'), join(action, 'index.cjs'), { github, event, ...options });
  const git = (...args) => runGit(result.workspace, args).toString().trim();
  return { ...result, git, env: JSON.parse(result.outputs.env) };
}

describe('a step', () => {
  test("on a fork's pull request gets a read-only token and a detached test merge of depth 1", async () => {
    const options = {
      inputs: { key: 7 },
      matrix: { node: 20 },
      attempt: 2,
      files: { 'junit.xml': '' },
      persistCredentials: true,
    };
    const { env, git, ...result } = await run(events.pullRequestEvent(github, forked), options);
    expect(env).toMatchObject({
      INPUT_TOKEN: github.readOnlyToken,
      INPUT_MATRIX: '{\n  "node": 20\n}',
      'INPUT_DRY-RUN': 'false',
      INPUT_KEY: '7',
      GITHUB_SHA: forked.mergeSha,
      GITHUB_REF: 'refs/pull/2/merge',
      GITHUB_REF_NAME: '2/merge',
      GITHUB_HEAD_REF: 'forked',
      GITHUB_RUN_ATTEMPT: '2',
      GITHUB_WORKSPACE: result.workspace,
    });
    expect(env.GITHUB_TOKEN).toBeUndefined();
    expect([git('rev-list', 'HEAD'), git('branch', '--show-current'), git('tag')]).toEqual([forked.mergeSha, '', '']);
    expect(git('status', '--short')).toBe('?? junit.xml');
    expect(git('config', '--get-urlmatch', 'http.extraheader', git('remote', 'get-url', 'origin'))).toMatch(/basic/);
    expect(JSON.parse(result.outputs.payload).pull_request.head.sha).toBe(forked.headSha);
    expect(result).toMatchObject({
      exitCode: 1,
      summary: '# Done',
      annotations: [{ level: 'warning', file: 'a,b.md', line: '3', message: '50%\ndone' }],
    });
  });

  test("with a full checkout has every branch and tag, but no fork's commits", async () => {
    const { env, git } = await run(events.pullRequestTargetEvent(github, forked), { checkout: 'full' });
    expect(env).toMatchObject({ INPUT_TOKEN: github.token, INPUT_MATRIX: 'null', GITHUB_SHA: repo.head });
    expect([git('branch', '--show-current'), git('tag'), git('rev-list', '--count', 'origin/own')]).toEqual([
      'main',
      'v1',
      '3',
    ]);
    expect(() => git('cat-file', '-e', forked.headSha)).toThrow();
  });

  test('can run on a tag, with no checkout, or in a given folder', async () => {
    const event = events.pushEvent(github, { tag: 'v1' });
    const { env, git } = await run(event);
    expect([env.GITHUB_REF_TYPE, git('rev-parse', 'HEAD')]).toEqual(['tag', repo.head]);
    expect(readdirSync((await run(event, { checkout: 'none' })).workspace)).toEqual([]);
    expect((await run(event, { checkout: repo.dir })).workspace).toBe(repo.dir);
  });

  test('refuses an input that the action does not declare', async () => {
    await expect(run(events.scheduleEvent(github), { inputs: { kye: 'a' } })).rejects.toThrow('no input kye');
  });
});

test('the log is read as the runner reads it', () => {
  const log = '  ::error::a\nnot ::error::b\ntext ##[error]c\n::stop-commands::go\n::error::d\n::go::\r::notice::e';
  expect(parseCommands(log).map(({ message }) => message)).toEqual(['a', 'c', 'go', 'e']);
});

describe('events', () => {
  test('a push is plain, new, forced, of a tag, or a deletion', () => {
    const push = (options) => events.pushEvent(github, options);
    expect(push().payload).toMatchObject({
      before: repo.git('rev-parse', 'HEAD^'),
      forced: false,
      commits: [{ id: repo.head }],
    });
    expect(push({ branch: 'own', created: true }).payload).toMatchObject({
      before: zeroSha,
      commits: [{ id: own.headSha }],
    });
    expect(push({ branch: 'own', before: forked.headSha }).payload.forced).toBe(true);
    expect(push({ tag: 'v1' })).toMatchObject({ sha: repo.head, payload: { after: repo.git('rev-parse', 'v1') } });
    expect(push({ branch: 'spare', deleted: true })).toMatchObject({
      sha: repo.head,
      payload: { ref: 'refs/heads/spare', after: zeroSha, head_commit: null },
    });
  });

  test("a workflow run names its pull request, unless that is a fork's", () => {
    const runOf = (pull) => events.workflowRunEvent(github, pull).payload.workflow_run;
    expect(runOf(own).pull_requests).toMatchObject([{ number: own.number }]);
    expect(runOf(forked)).toMatchObject({ head_sha: forked.headSha, pull_requests: [] });
  });

  test('a merge group has its own ref and no pull request', () => {
    const { ref, sha, payload } = events.mergeGroupEvent(github, own);
    expect(ref).toBe(`refs/heads/gh-readonly-queue/main/pr-1-${repo.head}`);
    expect(payload.merge_group).toMatchObject({ base_sha: repo.head, head_sha: sha });
    expect(payload.pull_request).toBeUndefined();
  });

  test("the others run on the default branch's tip", () => {
    const tip = { ref: 'refs/heads/main', sha: github.mergePullRequest(own, { method: 'squash' }) };
    expect(events.pullRequestEvent(github, own)).toMatchObject({ ...tip, payload: { action: 'closed' } });
    expect(events.workflowRunEvent(github, forked)).toMatchObject(tip);
    expect(events.scheduleEvent(github)).toMatchObject(tip);
    expect(events.workflowDispatchEvent(github)).toMatchObject(tip);
    expect(events.milestoneEvent(github, 'v1')).toMatchObject({ ...tip, payload: { milestone: { state: 'closed' } } });
  });
});
