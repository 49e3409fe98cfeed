/* A fault at each API request of a run in turn. Running the job again must leave GitHub as one clean run does. */
import { isDeepStrictEqual } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { runActionInProcess } from '../support/action-in-process.js';
import { pullRequestEvent, pushEvent, type WorkflowEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction, type RunOptions } from '../support/runner.js';
import type { TempRepo } from '../support/temp-repo.js';
import { junitOf, paths, sampleRepo, usualWords, worsen } from './sample-project.js';

interface Job extends Pick<RunOptions, 'inputs' | 'files' | 'checkout'> {
  action: string;
  repo: TempRepo;
  eventOf(github: GitHubStandIn): WorkflowEvent;
}

type Fault = [name: string, inject: (github: GitHubStandIn, nth: number) => { hits: number }];

// A read has no effect, and one that the client repeats is as good as one that worked.
const readFaults: Fault[] = [['a refusal', (github, nth) => github.faults.status({ nth }, 422)]];
const writeFaults: Fault[] = [
  ['a 502', (github, nth) => github.faults.status({ nth }, 502)],
  ['a 502 after the effect', (github, nth) => github.faults.statusAfterEffect({ nth })],
  // As with a job that was cancelled: this write does not arrive, nor does anything after it.
  ['the end of the job', (github, nth) => github.faults.status({ nth, times: Infinity }, 401)],
];

async function start({ action, repo, eventOf, ...options }: Job, runWith: typeof runAction) {
  const github = await GitHubStandIn.start(repo);
  const event = eventOf(github);
  return { github, run: (attempt: number) => runWith(action, { github, event, attempt, ...options }) };
}

/** Stored files differ, rightly, in when and by which attempt they were written. Each attempt adds a part. */
function contentOf(path: string, bytes: Buffer) {
  if (!path.endsWith('.gz.base64')) return String(bytes);
  const json = String(gunzipSync(Buffer.from(String(bytes), 'base64')));
  const firstAttemptOf = (parts) => {
    const first = Math.min(...parts.map(({ attempt }) => attempt));
    return parts.filter(({ attempt }) => attempt === first).map((part) => ({ ...part, attempt: 0 }));
  };
  return JSON.parse(json, (key, value) =>
    key === 'parts' ? firstAttemptOf(value) : typeof value === 'number' && value > 1e9 ? 0 : value,
  );
}

function stateOf(github: GitHubStandIn) {
  const { remote } = github;
  const filesOn = (branch: string) =>
    Object.keys(remote.head(branch) ? remote.files(branch) : {}).map((path) => [
      path.replace(/[\da-f]{16}/, 'HASH'),
      contentOf(path, remote.file(path, branch)),
    ]);
  const { name, conclusion, summary, annotations } = github.checkRuns.at(-1) ?? {};
  const state = {
    // A comment's origin names the attempt.
    comments: github.comments.map(({ body }) => body.replace(/<!-- from .* -->/, '')),
    shownCheck: { name, conclusion, summary, annotations },
    pullRequests: github.pullRequests.map(({ branch, state }) => [branch, state]),
    commits: ['main', 'hindsight/report'].map((branch) => remote.head(branch) && remote.log(branch).length),
    files: ['main', 'hindsight/report', 'hindsight/state'].map(filesOn),
  };
  return JSON.parse(JSON.stringify(state).replaceAll(github.serverUrl, ''));
}

/** The built action shows what a clean run leaves. Returns that state, which every case ended in. */
async function expectEveryFaultToHeal(job: Job) {
  const clean = await start(job, runAction);
  const expected = { exitCode: (await clean.run(1)).exitCode, ...stateOf(clean.github) };
  const cases = clean.github.requests.flatMap(({ route, writes }, index) =>
    (writes ? writeFaults : readFaults).map(([name, inject]) => ({
      where: `${name} at request ${index + 1}, ${route}`,
      inject: (github: GitHubStandIn) => inject(github, index + 1),
    })),
  );
  expect({ exitCode: (await clean.run(2)).exitCode, ...stateOf(clean.github) }).toEqual(expected);

  for (const { where, inject } of cases) {
    const { github, run } = await start(job, runActionInProcess);
    const fault = inject(github);
    let step = await run(1);
    expect({ where, hit: fault.hits > 0, log: step.stdout, isOneCheck: github.checkRuns.length <= 1 }).toEqual({
      where,
      hit: true,
      log: expect.not.stringContaining('This is a bug'),
      isOneCheck: true,
    });
    github.faults.clear();
    // A run that mended itself needs no second attempt: what that does to a clean state is known by now.
    const ending = () => ({ exitCode: step.exitCode, ...stateOf(github) });
    if (!isDeepStrictEqual(ending(), expected)) step = await run(2);
    expect({ where, ...ending() }).toEqual({ where, ...expected });
  }
  return expected;
}

const pathsOn = (files: string[][]) => files.map(([path]) => path).join('\n');
const record = (failing: boolean) => ({
  action: 'regression-prioritization',
  checkout: 'full',
  inputs: { mode: 'record', junit: paths.junit, 'check-run': false },
  files: { [paths.junit]: junitOf(usualWords, { failing }) },
  eventOf: (github: GitHubStandIn) => pushEvent(github),
});
const slow = 900_000;

test(
  'a pull request ends with one comment',
  async () => {
    const repo = sampleRepo();
    worsen(repo);
    const eventOf = (github) => pullRequestEvent(github, github.openPullRequest('topic'));
    expect((await expectEveryFaultToHeal({ action: 'drift', repo, eventOf })).comments).toHaveLength(1);
  },
  slow,
);

test(
  'a push ends with one commit of the reports',
  async () => {
    const inputs = { audits: 'corrective-ratio, drift' };
    const job = { action: 'suite', repo: sampleRepo(), eventOf: pushEvent, checkout: 'full', inputs };
    const { commits } = await expectEveryFaultToHeal(job);
    expect(commits).toEqual([8, null]);
  },
  slow,
);

test(
  'a push with report-pull-request ends with one pull request',
  async () => {
    const inputs = { 'report-pull-request': true, 'check-run': false };
    const state = await expectEveryFaultToHeal({
      action: 'drift',
      repo: sampleRepo(),
      eventOf: pushEvent,
      checkout: 'full',
      inputs,
    });
    expect(state).toMatchObject({ commits: [7, 8], pullRequests: [['hindsight/report', 'open']] });
  },
  slow,
);

test(
  'the first record ends with a state branch that holds it once',
  async () => {
    const { files } = await expectEveryFaultToHeal({ ...record(true), repo: sampleRepo() });
    expect(pathsOn(files[2]).match(/tests\/recent/g)).toHaveLength(1);
  },
  slow,
);

test(
  'a record that compacts the history and closes a regression loses neither',
  async () => {
    const repo = sampleRepo();
    const github = await GitHubStandIn.start(repo);
    for (let runId = 1; runId <= 10; runId++) {
      const { action, eventOf, ...options } = record(runId === 10);
      await runActionInProcess(action, { github, event: eventOf(github), runId, ...options });
      if (runId < 9) continue;
      repo.commit(`Edit the tax, ${runId}`, { 'src/tax.js': `exports.tax = ${runId};\n` });
      github.push();
    }
    github.pull('hindsight/state');
    const { files } = await expectEveryFaultToHeal({ ...record(false), repo });
    expect(pathsOn(files[2])).toMatch(/memory\/records.*tests\/archive/s);
  },
  slow,
);
