import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from '@jest/globals';
import { runProcess } from './bundles.js';
import { gitEnvironment } from './environment.js';
import { plainClient } from './github/plain-client.js';
import { basicAuthorization } from './github/smart-http.js';
import { GitHubStandIn } from './github/stand-in.js';
import { TempRepo } from './temp-repo.js';

async function start(options = {}) {
  const repo = TempRepo.create();
  repo.commitAll(['first', 'second']);
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commitAll(['change']);
  const github = await GitHubStandIn.start(repo, options);
  const pull = github.openPullRequest('topic', { fork: true });
  return { repo, github, pull, faults: github.faults, api: plainClient(github) };
}

describe('faults', () => {
  const route = 'POST /issues/{issue_number}/comments';

  test('strike the chosen requests and no others', async () => {
    const { github, faults, api } = await start();
    const fault = faults.status({ route: 'GET /pulls', nth: 2, times: 2 }, 503);
    for (const path of ['/pulls', '', '/pulls', '/pulls', '/pulls']) await api.get(path);
    expect(github.requests.map(({ status }) => status)).toEqual([200, 200, 503, 503, 200]);
    expect(fault.hits).toBe(2);
    expect(() => faults.status({ route: 'GET /pull' }, 500)).toThrow('No route is called');
  });

  test('come before or after the effect', async () => {
    const { github, faults, api } = await start();
    const comment = (body) => api.post('/issues/1/comments', { body });
    faults.status({ route }, 502);
    expect((await comment('refused')).status).toBe(502);
    faults.statusAfterEffect({ route });
    expect((await comment('kept')).status).toBe(502);
    faults.dropConnection({ route });
    await expect(comment('dropped')).rejects.toThrow();
    faults.dropConnection({ route }, { afterEffect: true });
    await expect(comment('kept too')).rejects.toThrow();
    expect(github.comments.map(({ body }) => body)).toEqual(['kept', 'kept too']);
  });

  test('rate limits take their REST and GraphQL forms', async () => {
    const { faults, api } = await start();
    faults.primaryRateLimit({ times: 2 });
    const primary = await api.get('');
    expect([primary.status, primary.headers.get('x-ratelimit-remaining')]).toEqual([403, '0']);
    expect((await api.query('id')).errors[0].type).toBe('RATE_LIMITED');
    faults.secondaryRateLimit({}, { retryAfter: 3, status: 429 });
    faults.secondaryRateLimit({});
    faults.secondaryRateLimit({ graphql: 'repository' }, { status: 200 });
    expect((await api.get('')).headers.get('retry-after')).toBe('3');
    expect((await api.get('')).headers.get('retry-after')).toBeNull();
    expect((await api.query('id')).errors[0].message).toContain('secondary rate limit');
  });

  test('the hourly quota runs out, apart from that of GraphQL', async () => {
    const { api } = await start({ rateLimit: 1 });
    expect([(await api.get('')).status, (await api.get('')).status]).toEqual([200, 403]);
    expect((await api.query('id')).errors).toBeUndefined();
  });

  test('only large pages time out', async () => {
    const { faults, api } = await start();
    faults.timeOutPagesAbove(25);
    expect((await api.query('pullRequests(first: 26) { totalCount }')).errors[0].message).toContain('timeout');
    expect((await api.query('pullRequests(first: 25) { totalCount }')).errors).toBeUndefined();
  });

  test('a hook runs before the request is answered', async () => {
    const { github, pull, faults, api } = await start();
    faults.before({ when: ({ writes }) => writes }, () => github.remote.commit('main', 'wins'));
    expect((await api.patch('/git/refs/heads/main', { sha: pull.headSha })).status).toBe(422);
  });
});

describe('git over HTTP', () => {
  function git(github, { dir }, tokens, ...args) {
    const headers = tokens.flatMap((token) => ['-c', `http.extraheader=Authorization: ${basicAuthorization(token)}`]);
    const env = { ...gitEnvironment(), ...github.environment, GIT_TERMINAL_PROMPT: '0' };
    return runProcess('git', [...headers, ...args], { cwd: dir, env });
  }

  test("serves a pull request's refs and any SHA, through the proxy", async () => {
    const { repo, github, pull } = await start({ proxied: true });
    const clone = TempRepo.create();
    const fetch = (...args) => git(github, clone, [github.token], 'fetch', `${github.repository.htmlUrl}.git`, ...args);
    const root = repo.git('rev-parse', 'main~1');
    await fetch(`${root}:refs/heads/root`);
    await fetch('refs/pull/1/head:refs/heads/theirs', 'refs/pull/1/merge:refs/heads/merged');
    expect(clone.git('rev-parse', 'root', 'theirs', 'merged').split('\n')).toEqual([root, pull.headSha, pull.mergeSha]);
    expect(github.proxy.passed).toHaveLength(github.gitRequests.length);
  });

  test('needs the token once, takes no push, and can be switched off', async () => {
    const { repo, github } = await start();
    const url = github.repository.htmlUrl;
    const list = async (...tokens) => (await git(github, repo, tokens, 'ls-remote', url)).exitCode;
    expect([await list(github.token), await list(), await list('wrong')]).toEqual([0, 128, 128]);
    expect(await list(github.token, github.token)).toBe(128);
    expect((await git(github, repo, [github.token], 'push', url, 'topic')).stderr).toContain('403');
    github.gitFetch = false;
    expect(await list(github.token)).toBe(128);
  });
});

test('the proxy tunnels to the stand-in, and refuses any other name', async () => {
  const { github } = await start({ proxied: true });
  const tunnel = (path) => once(request(github.proxy.url, { method: 'CONNECT', path }).end(), 'connect');
  const [, socket] = await tunnel('github.test:80');
  socket.write(`GET /repos/acme/shop HTTP/1.0\r\nauthorization: token ${github.token}\r\n\r\n`);
  expect(await text(socket)).toContain('"full_name":"acme/shop"');
  const [refusal] = await tunnel('other.test:80');
  expect(refusal.statusCode).toBe(403);
  expect(github.proxy).toMatchObject({ passed: ['CONNECT github.test:80'], refused: ['CONNECT other.test:80'] });
});
