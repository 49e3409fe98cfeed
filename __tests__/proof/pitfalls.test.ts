/*
 * Ways in which actions of this kind are known to fail their users. The others are tested where they belong:
 *
 *   support/action-cases.ts   a protected branch; a lost race; a report that changes on every run
 *   e2e/action-host.test.ts   an event with no branch; a check summary or comment over its limit; a force push;
 *                             merge groups; a push that has a pull request; matrix keys; Enterprise Server and proxies
 *   sources/junit             the dialects of JUnit XML
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { auditNames } from '../../src/config/audit-names.js';
import { GitHub } from '../../src/github/client.js';
import { hindsightJson, projectRoot } from '../support/bundles.js';
import { clientFor } from '../support/client.js';
import { silentLog } from '../support/silent-log.js';
import { pullRequestEvent, pushEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction } from '../support/runner.js';
import { scratchFolder, type Files } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { junitOf, paths, sampleFiles, sampleRepo, usualWords, worsen } from './sample-project.js';

const drift = (github, event, options = {}) => runAction('drift', { github, event, ...options });
const refusals = ({ annotations }) => annotations.map(({ message }) => message).filter((text) => /lacks/.test(text));

async function proposal(options = {}, details = {}) {
  const repo = sampleRepo();
  worsen(repo);
  const github = await GitHubStandIn.start(repo, options);
  const pull = github.openPullRequest('topic', details);
  return { repo, github, pull, event: pullRequestEvent(github, pull) };
}

describe('permissions', () => {
  test('"Resource not accessible by integration" names the missing scope, and no other', async () => {
    const { github, event } = await proposal({ permissions: { contents: 'read', checks: 'write' } });
    expect(refusals(await drift(github, event))).toEqual([
      expect.stringContaining("the comment: the token lacks `pull-requests: write`. Add that to the job's"),
    ]);
    expect(github.checkRuns).toHaveLength(1);
  });

  test("Dependabot's read-only token neither fails the job nor is tried twice", async () => {
    const { github, event } = await proposal({}, { author: 'dependabot[bot]' });
    const step = await drift(github, event);
    expect(step).toMatchObject({ exitCode: 0, summary: expect.stringContaining('AC-004') });
    expect(github.requests.filter(({ status }) => status === 403).map(({ route }) => route)).toEqual([
      'POST /check-runs',
      'POST /issues/{issue_number}/comments',
    ]);
  });

  test('`contents: read` is enough for the summary and the annotations', async () => {
    const { github, event } = await proposal({ permissions: { contents: 'read' } });
    const step = await runAction('suite', { github, event, inputs: { 'check-run': false, comment: 'never' } });
    expect(step).toMatchObject({ exitCode: 0, summary: expect.stringContaining('AC-004') });
    expect(step.annotations.some(({ file }) => file === paths.spec)).toBe(true);
    expect(refusals(step)).toEqual([]);
  });
});

describe('publishing', () => {
  test("a check run filed under another workflow can be found, and a pull request's branch gets no commit", async () => {
    const { github, event, pull } = await proposal();
    const head = pull.headSha;
    const { stdout, summary } = await drift(github, event);
    expect(stdout).toMatch(new RegExp(`Check run: ${github.serverUrl}/\\S+/${github.checkRuns[0].id}`));
    expect(summary).toBe(github.checkRuns[0].summary);
    expect(github.remote.head('topic')).toBe(head);
  });

  test('comment noise: `never` starts none on findings, and `on-findings` none when all is well', async () => {
    const { repo, github, event } = await proposal();
    await drift(github, event, { inputs: { comment: 'never' } });
    repo.git('switch', '--quiet', 'main');
    repo.commit('Use the defaults', { [paths.config]: null });
    repo.git('switch', '--quiet', '--create', 'harmless');
    repo.commit('Add a note', { 'note.txt': 'A note\n' });
    github.push();
    const harmless = pullRequestEvent(github, github.openPullRequest('harmless'));
    await drift(github, harmless);
    expect(github.comments).toEqual([]);
    await drift(github, harmless, { inputs: { comment: 'always' } });
    expect(github.comments).toHaveLength(1);
  });

  test('a job summary over 1 MiB is shortened, not dropped, and the outputs stay small', async () => {
    const repo = TempRepo.create();
    const folder = `specs/${'長'.repeat(70)}/${'い'.repeat(70)}`;
    const criteria = Array.from({ length: 900 }, (_, index) => `- AC-${index + 1}: The cart holds ${index} items\n`);
    repo.commit('Specify', { [`${folder}/spec.md`]: criteria.join('') });
    const github = await GitHubStandIn.start(repo);
    const { summary, outputs } = await drift(github, pushEvent(github), { inputs: { 'dry-run': true } });
    expect(readFileSync(outputs['report-file']).length).toBeGreaterThan(1024 * 1024);
    expect(summary).toMatch(/more \w+ did not fit/);
    expect(JSON.stringify(outputs).length).toBeLessThan(2000);
  });

  test('a secondary rate limit with no retry-after is waited out for a minute', async () => {
    const github = await GitHubStandIn.start(sampleRepo());
    github.faults.secondaryRateLimit({});
    const said: string[] = [];
    const stopWaiting = (message: string) => {
      said.push(message);
      throw new Error('The test does not wait.');
    };
    const client = new GitHub(clientFor(github).connection, { ...silentLog, info: stopWaiting });
    await expect(client.rest.git.getRef({ ...client.repo, ref: 'heads/main' })).rejects.toThrow();
    expect(said).toEqual([expect.stringContaining('Waiting 60 s')]);
  });

  test.each(['.', ...auditNames.map((name) => `actions/${name}`)])('%s needs no retired Node runtime', (folder) => {
    expect(parse(readFileSync(join(projectRoot, folder, 'action.yml'), 'utf8')).runs.using).toBe('node24');
  });
});

describe('the range', () => {
  test("a shallow clone and a stale base.sha still give the pull request's own change", async () => {
    const { repo, github, pull, event: stale } = await proposal();
    repo.git('switch', '--quiet', 'main');
    const base = repo.commit('Specify more', { 'specs/002-tax/spec.md': '- AC-050: Exports carry no tax\n' });
    repo.git('switch', '--quiet', 'topic');
    repo.merge('main');
    github.push();
    const event = pullRequestEvent(github, pull);
    event.payload.pull_request.base.sha = stale.payload.pull_request.base.sha;
    const { stdout, summary } = await drift(github, event);
    expect(stdout).toContain(`Judging the change ${base}..${pull.headSha}`);
    expect(summary).toContain('AC-004');
    expect(summary).not.toContain('AC-050');
  });

  test("a repository's first commit, which has no `before`, is judged whole", async () => {
    const repo = TempRepo.create();
    repo.commit('Start', sampleFiles());
    const github = await GitHubStandIn.start(repo);
    const step = await runAction('suite', { github, event: pushEvent(github, { created: true }) });
    expect(step).toMatchObject({ exitCode: 0, summary: expect.stringContaining('AC-003') });
  });

  test('with no git and no checkout, a path with spaces and accents is annotated as it is', async () => {
    const { github, event } = await proposal();
    const files = { [paths.junit]: junitOf(usualWords, { failing: false }) };
    const step = await drift(github, event, { checkout: 'none', files, env: { PATH: scratchFolder() } });
    expect({ exitCode: step.exitCode, errors: step.annotations }).toEqual({ exitCode: 0, errors: [] });
    expect(github.checkRuns[0].annotations).toMatchObject([{ path: paths.spec }]);
  });
});

describe('test reports', () => {
  const suite = (cases: string) => `<testsuite name="cart">${cases}</testsuite>`;
  const passing = (name: string) => suite(`<testcase name="${name}" file="a.test.js"/>`);
  const record = (files: Files, pattern = 'out/*.xml', env = {}) =>
    hindsightJson(scratchFolder({ 'a.test.js': '', ...files }), ['record', '--junit', pattern, '--state', 'state'], {
      env,
    });

  test("shards' reports are merged and counted, backslashes find them, and foreign XML is named", async () => {
    const files = { 'out/1.xml': passing('a'), 'out/2.xml': passing('b'), 'out/failsafe-summary.xml': '<summary/>' };
    expect(await record(files, 'out\\*.xml')).toMatchObject({
      exitCode: 0,
      result: { reports: 2, testcases: 2 },
      findings: [{ level: 'warning', message: expect.stringContaining('out/failsafe-summary.xml is not a JUnit') }],
    });
  });

  test('reports that are not found are an error with the pattern and the folder', async () => {
    await expect(record({})).rejects.toThrow(
      /exited with 2: .*No JUnit report matches \S*out\/\*\.xml.* in .*hindsight-/,
    );
  });

  test('100 MB of captured logs are read in less memory than that', async () => {
    const logs = `<system-out>${'GET /cart &lt;200&gt; in 3 ms\n'.repeat(3_400_000)}</system-out>`;
    const files = { 'out/1.xml': suite(`<testcase name="a">${logs}</testcase><testcase name="b"/>`) };
    const { result } = await record(files, undefined, { NODE_OPTIONS: '--max-old-space-size=80' });
    expect(result.testcases).toBe(2);
  });

  test('a failure is not pinned on one of two files that fit equally', async () => {
    const report = suite('<testcase name="adds" file="cart.test.js"><failure/></testcase>');
    const { findings, notes } = await record({ 'x/cart.test.js': '', 'y/cart.test.js': '', 'out/1.xml': report });
    expect(findings.map(({ path }) => path)).toEqual([undefined]);
    expect(notes.join()).toContain('Some fit several files');
  });

  test('a test that passed on a retry is flaky, neither failed nor hidden', async () => {
    const report = suite('<testcase name="adds" file="a.test.js"><flakyFailure message="late"/></testcase>');
    expect(await record({ 'out/1.xml': report })).toMatchObject({
      exitCode: 0,
      result: { failed: 0, flaky: 1, failures: [{ status: 'passed-on-retry' }] },
    });
  });
});
