import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { auditNames } from '../../src/config/audit-names.js';
import { describeActionCases } from '../support/action-cases.js';
import { bundlePath, hindsight, hindsightJson, projectRoot } from '../support/bundles.js';
import { pullRequestEvent, pushEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { commitsFor, plannedRepo } from '../support/planned-repo.js';
import { runAction, runStep } from '../support/runner.js';
import { scratchFolder } from '../support/scratch.js';
import type { TempRepo } from '../support/temp-repo.js';

const specPath = 'specs/001-cart/spec.md';
const spec = '# Cart\n\n- **AC-001:** The total is the sum of the lines\n';
const configPath = '.github/hindsight.yml';

/** Three audits apply, and all is well. */
function healthyRepo(files = {}) {
  const repo = plannedRepo([12, 1]);
  const tests = { 'cart.test.js': "test('AC-001 sums the lines', () => {});\n" };
  repo.commitAll([{ message: 'test: specify the cart', files: { [specPath]: spec, ...tests, ...files } }]);
  return repo;
}

/** Gives two audits a warning each. */
function worsen(repo: TempRepo) {
  const files = { [specPath]: `${spec}- **AC-002:** A cart expires\n` };
  repo.commitAll([{ message: 'docs: let carts expire', files }, ...commitsFor('T-001', 5, 5)]);
}

async function propose(repo: TempRepo, change: (repo: TempRepo) => void) {
  const github = await GitHubStandIn.start(repo);
  repo.git('switch', '--quiet', '--create', 'topic');
  change(repo);
  const pull = github.openPullRequest('topic');
  return { github, pull, event: pullRequestEvent(github, pull) };
}

const names = (reports) => reports.map(({ audit }) => audit);

describeActionCases('suite', { create: healthyRepo, worsen, reportPath: 'docs/test-readiness/drift.md' });

describe('the root action', () => {
  test('commits the reports of all audits at once, and says why the others do not apply', async () => {
    const github = await GitHubStandIn.start(healthyRepo());
    const { summary, outputs } = await runAction('suite', { github, event: pushEvent(github) });
    expect(outputs.conclusion).toBe('success');
    expect(github.checkRuns).toMatchObject([{ name: 'Hindsight' }]);
    expect(github.requests.filter(({ graphql }) => graphql?.includes('createCommitOnBranch'))).toHaveLength(1);
    for (const report of ['test-debt', 'drift'])
      expect(github.remote.file(`docs/test-readiness/${report}.md`, 'main')).toBeDefined();
    expect(summary).toMatch(/^- \*\*TDD gate\*\*: ⚪\sSkipped\. \w/m);
    expect(summary).toMatch(/^- \*\*Test speed plan\*\*: ⚪\sSkipped\. \w/m);
  });

  test('is neutral, and fails no build, when none of its audits applies', async () => {
    const { github, event } = await propose(healthyRepo(), worsen);
    const { exitCode, outputs, summary } = await runAction('suite', {
      github,
      event,
      inputs: { audits: 'test-optimizer' },
    });
    expect([exitCode, outputs.conclusion, github.comments]).toEqual([0, 'neutral', []]);
    expect(summary.split('<details>')[0]).toMatch(/No audit applies[^]*not about one change/);
  });

  test('asks the API for nothing twice', async () => {
    const { github, event } = await propose(healthyRepo(), worsen);
    await runAction('suite', { github, event, inputs: { history: 'api', 'dry-run': true } });
    const asked = github.requests.map(({ path, query, body }) => JSON.stringify([path, query, body]));
    expect(asked.length).toBeGreaterThan(2);
    expect(asked.filter((request, index) => asked.indexOf(request) < index)).toEqual([]);
  });

  test('starts no comment when all is well, and one that is asked for fits on a screen', async () => {
    const files = { 'cart.test.js': "test('AC-001 sums the lines', () => {});\ntest('is empty', () => {});\n" };
    const { github, event } = await propose(healthyRepo(), (repo) => repo.commitAll([{ message: 'test: add', files }]));
    await runAction('suite', { github, event });
    expect(github.comments).toEqual([]);

    await runAction('suite', { github, event, inputs: { comment: 'always' } });
    const [opening, ...folded] = github.comments[0].body.split('<details>');
    expect(opening).toContain('Nothing needs attention');
    expect(opening.split('\n').filter(Boolean).length).toBeLessThanOrEqual(10);
    expect(folded.join('')).not.toMatch(/^#{1,3} /m);
  });

  test("leads with a test that failed in a workspace's package", async () => {
    const repo = healthyRepo({
      'package.json': '{"workspaces": ["packages/*"]}',
      'packages/tax/package.json': '{}',
      'packages/tax/vat.test.js': '',
    });
    const { github, event } = await propose(repo, () => repo.commit('docs: explain', { 'README.md': 'Shop' }));
    const failed = '<testcase name="adds tax" file="vat.test.js"><failure message="no"/></testcase>';
    const junit = scratchFolder({ 'junit.xml': `<testsuite>${failed}</testsuite>` });
    const inputs = { mode: 'record', junit, 'working-directory': 'packages/tax', comment: 'never' };
    await runAction('regression-prioritization', { github, event, inputs });
    const { summary } = await runAction('suite', { github, event });
    expect(summary.split('<details>')[0]).toMatch(/1 test file failed[^]*packages\/tax\/vat\.test\.js/);
  });

  test.each([
    ['failure', 'neutral', 'The test job did not succeed'],
    ['cancelled', 'neutral', 'The test job did not succeed'],
    ['success', 'success', 'Nothing needs attention'],
  ])('tells of a test job whose result is %s, and which stored nothing', async (result, conclusion, verdict) => {
    const { github, event } = await propose(healthyRepo(), (repo) => repo.commit('test: add', { 'tax.test.js': '' }));
    const { outputs, summary } = await runAction('suite', { github, event, inputs: { 'test-result': result } });
    expect(outputs.conclusion).toBe(conclusion);
    expect(summary.split('<details>')[0]).toContain(verdict);
  });

  test.each([
    ['adds tax', 'base', /Nothing needs attention[^]*Failed in quarantine/],
    ['rounds', 'base', /1 test file failed/],
    ['adds tax', 'change', /1 test file failed/],
  ])('excuses a failure of "adds tax" only as the base says: "%s" in the %s', async (name, side, opening) => {
    const entry = `{ test: vat.test.js, name: ${name}, reason: slow, until: 2999-01-01 }`;
    const config = { [configPath]: `regression-prioritization:\n  quarantine: [${entry}]\n` };
    const repo = healthyRepo({ 'vat.test.js': '', ...(side === 'base' && config) });
    const files = { 'README.md': 'Shop', ...config };
    const { github, event } = await propose(repo, () => repo.commit('docs: explain', files));
    const failed = '<testcase name="adds tax" file="vat.test.js"><failure message="no"/></testcase>';
    const junit = scratchFolder({ 'junit.xml': `<testsuite>${failed}</testsuite>` });
    await runAction('regression-prioritization', {
      github,
      event,
      inputs: { mode: 'record', junit, comment: 'never' },
    });
    // A job with `continue-on-error` succeeds whatever its tests do.
    const { summary } = await runAction('suite', { github, event, inputs: { 'test-result': 'success' } });
    expect(summary.split('<details>')[0]).toMatch(opening);
  });

  test.each([
    ['by its path in the package', 'vat.test.js', 'adds tax', {}, /Nothing needs attention[^]*Failed in quarantine/],
    ['by its path from the root', 'packages/tax/vat.test.js', 'adds tax', {}, /1 test file failed/],
    [
      'that has its own config',
      'vat.test.js',
      'adds tax',
      { [`packages/tax/${configPath}`]: '{}' },
      /1 test file failed/,
    ],
    ['that does not load', 'vat.test.js', 'vat.test.js', {}, /1 test file failed/],
  ])("judges a package's quarantined file as its own step does: one %s", async (_, path, name, files, opening) => {
    const repo = healthyRepo({
      [configPath]: `regression-prioritization:\n  quarantine: [{ test: ${path}, reason: slow, until: 2999-01-01 }]\n`,
      'package.json': '{"workspaces": ["packages/*"]}',
      'packages/tax/package.json': '{}',
      'packages/tax/vat.test.js': '',
      ...files,
    });
    const { github, event } = await propose(repo, () => repo.commit('docs: explain', { 'README.md': 'Shop' }));
    const failed = `<testcase name="${name}" file="vat.test.js"><failure message="no"/></testcase>`;
    const junit = scratchFolder({ 'junit.xml': `<testsuite>${failed}</testsuite>` });
    const inputs = { mode: 'record', junit, 'working-directory': 'packages/tax', comment: 'never' };
    const step = await runAction('regression-prioritization', { github, event, inputs });
    const { summary } = await runAction('suite', { github, event });
    expect(summary.split('<details>')[0]).toMatch(opening);
    expect(summary.includes('1 test file failed')).toBe(step.outputs.conclusion === 'failure');
  });

  test('puts first what fails the step', async () => {
    const repo = healthyRepo({ [configPath]: 'drift:\n  fail-on: warning\n' });
    const { github, event } = await propose(repo, worsen);
    const { exitCode } = await runAction('suite', { github, event });
    expect(exitCode).toBe(1);
    const { body } = github.comments[0];
    expect(body).toContain('2 warnings. To pass, resolve the first item.');
    expect(body.match(/(?<=Hindsight-Accept: )\S+/g)).toEqual(['orphaned-criterion', 'flag-worsened']);
  });

  test('says what the next push fixed, and lists what the description accepts', async () => {
    const repo = healthyRepo({ [configPath]: 'fail-on: warning\n' });
    const { github, event, pull } = await propose(repo, worsen);
    await runAction('suite', { github, event });
    const line = /Hindsight-Accept: flag-worsened [^`]*/.exec(github.comments[0].body)[0];
    repo.commit('test: let carts expire', {
      'expiry.test.js': "test('AC-002 expires', () => expect(age()).toBe(1));\n",
    });
    github.updatePullRequest(pull, { body: line.replace('<reason>', 'Ask @someone') });

    expect((await runAction('suite', { github, event: pullRequestEvent(github, pull) })).exitCode).toBe(0);
    expect(github.comments).toHaveLength(1);
    expect(github.comments[0].body).toMatch(
      /^Since .*1 fixed \(`orphaned-criterion` in `specs\/001-cart\/spec.md`\)\.$/m,
    );
    expect(github.comments[0].body).toMatch(/^\*\*Accepted:\*\* `flag-worsened` .* \(Ask `@someone`\)\.$/m);
  });

  test('publishes the other audits when one breaks', async () => {
    const repo = healthyRepo({ [configPath]: 'corrective-ratio:\n  plan: [missing.md]\n' });
    const { github, event } = await propose(repo, worsen);
    expect((await runAction('suite', { github, event })).exitCode).toBe(2);
    expect(github.comments[0].body).toMatch(/Did not finish\. .*missing\.md[^]*AC-002/);
    expect(github.checkRuns).toMatchObject([{ conclusion: 'failure' }]);
  });

  test('runs a command only for an audit that can be asked to, and only if it was', async () => {
    const trace = join(scratchFolder(), 'ran');
    const command = `node -e "require('fs').writeFileSync(process.argv[1], '')" ${trace}`;
    const repo = healthyRepo({
      'package.json': JSON.stringify({ scripts: { test: command } }),
      [configPath]: JSON.stringify({ 'test-optimizer': { 'test-command': command } }),
    });
    const files = { 'cart.js': 'exports.total = () => 0;\n', 'total.test.js': "test('is 0', () => {});\n" };
    const { github, event } = await propose(repo, () => repo.commitAll([{ message: 'feat: add a total', files }]));
    for (const each of [event, pushEvent(github)])
      expect((await runAction('suite', { github, event: each, checkout: 'full' })).exitCode).toBe(0);
    expect(existsSync(trace)).toBe(false);
  });
});

test('every action starts from a copy that has no node_modules, and carries its licence notices', async () => {
  const copy = scratchFolder();
  cpSync(dirname(dirname(bundlePath('suite'))), join(copy, 'dist'), { recursive: true });
  for (const path of ['action.yml', 'actions']) cpSync(join(projectRoot, path), join(copy, path), { recursive: true });
  const github = await GitHubStandIn.start(healthyRepo());
  for (const folder of ['.', ...readdirSync(join(copy, 'actions')).map((name) => `actions/${name}`)]) {
    const metadata = join(copy, folder, 'action.yml');
    const script = join(copy, folder, parse(readFileSync(metadata, 'utf8')).runs.main);
    const step = await runStep(metadata, script, { github, event: pushEvent(github), inputs: { 'dry-run': true } });
    expect([folder, step.stderr, step.summary.slice(0, 3)]).toEqual([folder, '', '## ']);
    expect(step.summary).not.toContain('a bug');
    if (!process.env.HINDSIGHT_DIST)
      expect(readFileSync(join(dirname(script), 'licenses.txt'), 'utf8')).toMatch(/^@actions\/core$/m);
  }
});

describe('hindsight with no command', () => {
  test('runs what applies, and accounts for every other audit', async () => {
    const { result } = await hindsightJson(healthyRepo().dir, []);
    expect(names(result.audits).slice(0, 2)).toEqual(['corrective-ratio', 'drift']);
    expect(result.audits.length + result.skipped.length).toBe(auditNames.length);
    expect(result.skipped).toContainEqual({ audit: 'tdd-gate', reason: expect.stringMatching(/\w+ \w+/) });
  });

  test('says in a line why an audit is skipped, and folds away how to use it', async () => {
    const { dir } = plannedRepo([12, 1]);
    const { stdout } = await hindsight(dir, []);
    expect(stdout).toContain('- Drift between specs and tests: Skipped. No criteria were found.\n');
    expect(stdout).not.toContain('--specs');
    expect((await hindsight(dir, ['--details'])).stdout).toContain('--specs');
  });

  test('does not say that nothing needs attention above a line that urges caution', async () => {
    const { stdout } = await hindsight(plannedRepo([12, 2]).dir, []);
    expect(stdout).toContain('No warnings. Worth a look: Corrective ratio.');
  });

  test('does not claim to have searched the history of a shallow clone', async () => {
    const { stdout } = await hindsight(healthyRepo().clone('--depth=1').dir, []);
    expect(stdout).toMatch(/^- Regressions: Skipped\. .*shallow/m);
  });

  test('leaves out an audit that is turned off, unless --audits names it', async () => {
    const { dir } = healthyRepo({ [configPath]: 'drift:\n  enabled: false\n' });
    expect(names((await hindsightJson(dir, [])).result.skipped)).toContain('drift');
    expect(names((await hindsightJson(dir, ['--audits', 'drift'])).result.audits)).toEqual(['drift']);
    expect(await hindsight(dir, ['--audits', 'drfit'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('drift'),
    });
  });

  test('colours no pipe, not even in CI, and NO_COLOR beats FORCE_COLOR', async () => {
    const { dir } = healthyRepo();
    const isColoured = async (env) => (await hindsight(dir, [], { env })).stdout.includes('\u001b[');
    expect(await isColoured({})).toBe(false);
    expect(await isColoured({ CI: 'true' })).toBe(false);
    expect(await isColoured({ FORCE_COLOR: '1' })).toBe(true);
    expect(await isColoured({ FORCE_COLOR: '1', NO_COLOR: '1' })).toBe(false);
  });
});
