import { readFileSync } from 'node:fs';
import { junitReport } from '../__tests__/audits/regression-prioritization/sample-runs.js';
import { sampleRepo, worsen } from '../__tests__/proof/sample-project.js';
import { pullRequestEvent, pushEvent, type WorkflowEvent } from '../__tests__/support/events.js';
import { CacheStandIn } from '../__tests__/support/github/cache-service.js';
import { GitHubStandIn } from '../__tests__/support/github/stand-in.js';
import { runAction, type RunOptions } from '../__tests__/support/runner.js';
import { seconds, type Benchmark, type Measurement } from './benchmark.js';

const mergedPullRequests = 5000;
const jobs = 30;
const rateLimit = 1e6;

async function requestsOf<Result>(github: GitHubStandIn, work: () => Promise<Result>) {
  const before = github.requests.length;
  const result = await work();
  return { result, requests: github.requests.length - before };
}

const reportOf = ({ outputs }: Awaited<ReturnType<typeof runAction>>): string =>
  readFileSync(outputs['json-file'], 'utf8');

async function warmRuns(): Promise<Measurement[]> {
  const repo = sampleRepo();
  const mergeSha = repo.git('rev-parse', 'HEAD');
  worsen(repo);
  repo.git('switch', '--quiet', 'main');
  const [github, service] = [await GitHubStandIn.start(repo, { rateLimit }), await CacheStandIn.start()];
  const details = { mergeSha, labels: ['enhancement'], milestone: 'M1' };
  const [oldest] = github.addMergedPullRequests(Array.from({ length: mergedPullRequests }, () => details));
  const suite = (event: WorkflowEvent, cache: boolean) =>
    requestsOf(github, () =>
      runAction('suite', { github, event, checkout: 'full', inputs: { cache }, env: service.environment(event) }),
    );
  await suite(pushEvent(github), true);
  github.pull();
  github.updatePullRequest(oldest, { title: 'fix: edited long after its merge' });

  const measurements: Measurement[] = [];
  const events = { push: pushEvent(github), 'pull request': pullRequestEvent(github, github.openPullRequest('topic')) };
  for (const [name, event] of Object.entries(events)) {
    const [warm, cold] = [await suite(event, true), await suite(event, false)];
    const isSame = reportOf(warm.result) === reportOf(cold.result);
    measurements.push({
      name: `Requests of a warm suite on a ${name}, with 5,000 merged pull requests`,
      value: `${warm.requests}${isSame ? '' : ', with another report'}`,
      baseline: `${cold.requests} without the cache`,
      target: '10',
      met: warm.requests <= 10 && isSame,
    });
  }
  return measurements;
}

async function recordAtOnce(as: string, jobOf: (index: number) => Partial<RunOptions>): Promise<Measurement> {
  const github = await GitHubStandIn.start(sampleRepo(), { rateLimit });
  const event = pushEvent(github);
  const record = (test: string, job: Partial<RunOptions>) =>
    runAction('regression-prioritization', {
      github,
      event,
      checkout: 'none',
      inputs: { mode: 'record', junit: 'junit.xml' },
      files: { 'junit.xml': junitReport({ [test]: 5 }) },
      ...job,
    });
  await record('First', { runId: 1 });
  const alone = await requestsOf(github, () => record('Second', { runId: 2 }));
  let requests = 0;
  const time = await seconds(async () => {
    const all = () => Promise.all(Array.from({ length: jobs }, (_, index) => record(`Job${index}`, jobOf(index))));
    ({ requests } = await requestsOf(github, all));
  });
  const ranking = await runAction('regression-prioritization', { github, event, checkout: 'none' });
  const { tests }: { tests: { id: string }[] } = JSON.parse(reportOf(ranking)).result;
  const lost = jobs - tests.filter(({ id }) => id.startsWith('Job')).length;
  return {
    name: `Requests of ${jobs} jobs that record at once, as ${as}`,
    value: `${requests} in ${time.toFixed(0)} s, ${lost} lost`,
    baseline: `${jobs * alone.requests}, as ${jobs} times one job alone`,
    target: '400',
    met: requests <= 400 && lost === 0,
  };
}

export const apiRequests: Benchmark[] = [
  { name: 'api-requests-warm', run: warmRuns },
  {
    name: 'api-requests-recording',
    run: async () => [
      await recordAtOnce('legs of one run', (leg) => ({ runId: 3, matrix: { leg } })),
      await recordAtOnce('runs of their own', (index) => ({ runId: 100 + index })),
    ],
  },
];
