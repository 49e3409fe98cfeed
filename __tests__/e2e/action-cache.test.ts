import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { sampleRepo, worsen } from '../proof/sample-project.js';
import { pullRequestEvent, pullRequestTargetEvent, pushEvent, workflowRunEvent } from '../support/events.js';
import type { WorkflowEvent } from '../support/events.js';
import { CacheStandIn, type CacheEntry } from '../support/github/cache-service.js';
import type { PullRequest } from '../support/github/pull-requests.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction, type RunOptions } from '../support/runner.js';
import { folderCache } from '../../src/state/cache.js';
import { scratchFolder } from '../support/scratch.js';

let github: GitHubStandIn;
let service: CacheStandIn;
let pull: PullRequest;
let push: WorkflowEvent;
let uncached: Awaited<ReturnType<typeof step>>;
let saved: CacheEntry;

async function step(event: WorkflowEvent, { inputs, env, ...options }: Partial<RunOptions> = {}) {
  const before = github.requests.length;
  const run = await runAction('suite', {
    github,
    event,
    checkout: 'full',
    inputs: { 'commit-report': false, ...inputs },
    env: { ...service.environment(event), ...env },
    ...options,
  });
  const { exitCode, annotations, outputs } = run;
  return {
    ...run,
    result: { exitCode, annotations, json: readFileSync(outputs['json-file'], 'utf8') },
    pages: github.requests.slice(before).filter(({ graphql }) => graphql?.includes('[MERGED]')).length,
  };
}

beforeAll(async () => {
  const repo = sampleRepo();
  const mergeSha = repo.git('rev-parse', 'HEAD');
  worsen(repo);
  repo.git('switch', '--quiet', 'main');
  [github, service] = [await GitHubStandIn.start(repo), await CacheStandIn.start()];
  github.addMergedPullRequests(Array.from({ length: 101 }, () => ({ mergeSha })));
  pull = github.openPullRequest('topic');
  push = pushEvent(github);
  uncached = await step(push, { inputs: { cache: false } });
  expect([uncached.pages, service.requests]).toEqual([2, []]);
  expect((await step(push)).result).toEqual(uncached.result);
  expect(service.entries).toHaveLength(1);
  [saved] = service.entries;
}, 240_000);

beforeEach(() => {
  service.entries.splice(0, Infinity, { ...saved });
  service.fault = undefined;
});

test('a warm run gives the same report from one page of pull requests, and has nothing to save', async () => {
  const warm = await step(push);
  expect([warm.result, warm.pages]).toEqual([uncached.result, 1]);
  expect(service.entries).toHaveLength(1);
}, 120_000);

test("it speaks github.com's protocol too, and obeys a read-only mode", async () => {
  service.entries.length = 0;
  const env = { GITHUB_SERVER_URL: github.serverUrl.replace('127.0.0.1', 'github.localhost') };
  const inputs = { audits: 'corrective-ratio' };
  await step(push, { inputs, env: { ...env, ACTIONS_CACHE_MODE: 'read' } });
  expect(service.entries).toEqual([]);
  const [cold, warm] = [await step(push, { inputs, env }), await step(push, { inputs, env })];
  expect([cold.pages, warm.pages, warm.result]).toEqual([2, 1, cold.result]);
  expect(service.requests).toContainEqual(expect.stringContaining('FinalizeCacheEntryUpload'));
}, 120_000);

test('a damaged entry changes nothing, and is replaced', async () => {
  Object.assign(service.entries[0], { key: `${saved.key}0`, archive: saved.archive.subarray(0, 200) });
  expect(await step(push)).toMatchObject({ result: uncached.result, pages: 2 });
  expect(service.entries).toHaveLength(2);
}, 120_000);

test.each(['refuse', 'hang'] as const)(
  'nothing changes if the service should %s',
  async (fault) => {
    service.fault = fault;
    expect(await step(push)).toMatchObject({ result: uncached.result, pages: 2 });
  },
  120_000,
);

test.each([
  ['pull_request', () => pullRequestEvent(github, pull)],
  ['pull_request_target', () => pullRequestTargetEvent(github, pull)],
  ['workflow_run', () => workflowRunEvent(github, pull)],
])(
  'on %s it restores, and saves nothing',
  async (_, event) => {
    expect((await step(event())).pages).toBe(1);
    expect(service.entries).toHaveLength(1);
  },
  120_000,
);

test('a dry run saves nothing, nor does a job that checked out a change', async () => {
  service.entries.length = 0;
  const inputs = { audits: 'corrective-ratio' };
  await step(push, { inputs: { ...inputs, 'dry-run': true } });
  const { workspace } = await step(pullRequestEvent(github, pull), { inputs });
  await step({ ...push, name: 'workflow_dispatch' }, { inputs, checkout: workspace });
  await step({ ...push, name: 'issue_comment' }, { inputs });
  expect(service.entries).toEqual([]);
}, 120_000);

test("the default branch takes nothing from the job's folder, where other steps can write", async () => {
  service.entries.length = 0;
  const options = { inputs: { audits: 'corrective-ratio' }, env: { RUNNER_TEMP: scratchFolder() } };
  await step(pullRequestEvent(github, pull), options);
  expect(folderCache(join(options.env.RUNNER_TEMP, 'hindsight-cache')).read('merged-pull-requests', 1)).toBeDefined();
  expect((await step(pullRequestEvent(github, pull), options)).pages).toBe(1);
  expect((await step(pullRequestTargetEvent(github, pull), options)).pages).toBe(2);
  expect((await step(push, options)).pages).toBe(2);
  const switchedOff = { ...options, inputs: { ...options.inputs, cache: false } };
  expect((await step(workflowRunEvent(github, pull), switchedOff)).pages).toBe(2);
}, 120_000);
