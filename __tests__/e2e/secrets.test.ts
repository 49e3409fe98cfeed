/* What leaves a job is the same whatever its secrets are, so not even a digest of one gets out. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { globSync } from 'tinyglobby';
import { pullRequestEvent, pushEvent } from '../support/events.js';
import { CacheStandIn } from '../support/github/cache-service.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction } from '../support/runner.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

const timeLimit = 240_000;
const cartTest = (body: string) => `const { test } = require('node:test');
const assert = require('node:assert');
test('AC-001 sums', () => {
  assert.equal(require('./cart.js').sum(), 1);
${body}});
`;

function create(config: string) {
  const repo = TempRepo.create();
  repo.commit('Add the cart', {
    '.github/hindsight.yml': config,
    'specs/cart/spec.md': '# Cart\n\n- **AC-001:** A cart sums\n- **AC-002:** A buyer signs in\n',
    'cart.js': 'exports.sum = () => 1;\n',
    'cart.test.js': cartTest("  assert.equal(require('./cart.js').sum(2), 1);\n"),
    'login.test.js': "test('a buyer signs in', () => { signIn('KEY'); });\n",
  });
  return repo;
}

test(
  "a failure's values and what a step wrote into the work tree reach no cache and no issue",
  async () => {
    const [quoted, fromEnvironment, written] = ['correcthorse', 'batterystaple', 'troubadour'];
    const github = await GitHubStandIn.start(create('regression-prioritization:\n  flaky-issues: true\n'), {
      permissions: { contents: 'write', issues: 'write' },
    });
    const [service, event] = [await CacheStandIn.start(), pushEvent(github)];
    const files = {
      'junit.xml': `<testsuite><testcase file="cart.test.js" name="AC-001 sums as ${fromEnvironment}"><flakyFailure message="AssertionError: '${quoted}' == 42 for ${fromEnvironment}"/></testcase></testsuite>`,
      'login.test.js': `test('AC-001 a buyer signs in with ${written}', () => { signIn('${written}'); });\n`,
      'key.js': `exports.${written} = require('./${written}');\n`,
    };
    const env = { ...service.environment(event), DB_PASSWORD: fromEnvironment };
    const options = { github, event, env, files, checkout: 'full' };
    await runAction('regression-prioritization', { ...options, inputs: { mode: 'record', junit: 'junit.xml' } });
    await runAction('suite', { ...options, inputs: { 'commit-report': false } });

    const cached = service.entries.map(({ archive }) => {
      const folder = scratchFolder({ archive });
      execFileSync('tar', ['-xf', 'archive'], { cwd: folder, stdio: 'ignore' });
      return globSync('**', { cwd: folder, dot: true }).map((path) => readFileSync(join(folder, path), 'latin1'));
    });
    const [cache, issues] = [cached.flat().join(), JSON.stringify(github.repository.issues)];
    expect([cache.includes('AC-001'), issues]).toEqual([true, expect.stringContaining('AssertionError')]);
    expect([quoted, fromEnvironment, written].filter((secret) => (cache + issues).includes(secret))).toEqual([]);
  },
  timeLimit,
);

test(
  "the results that are uploaded for another job hold none of a failure's values",
  async () => {
    const github = await GitHubStandIn.start(create(''));
    const files = {
      'made.xml': `<testsuite><testcase file="cart.test.js" name="sums"><failure message="assert 'correcthorse' == 42">Expected correcthorse to be other</failure></testcase></testsuite>`,
    };
    const inputs = { mode: 'test', 'test-command': 'cp made.xml {junit}', store: 'false', memory: 'false' };
    const { outputs } = await runAction('regression-prioritization', {
      github,
      event: pushEvent(github),
      files,
      inputs,
    });
    const uploaded = readFileSync(join(outputs['results-folder'], 'junit.xml'), 'utf8');
    expect([uploaded.includes('== 42'), uploaded.includes('correcthorse')]).toEqual([true, false]);
    expect(uploaded).toMatch(/ error-kind="\w{10}"/);
  },
  timeLimit,
);

test(
  "the gate's fixes, fingerprints and files do not depend on a secret that its tests print",
  async () => {
    const repo = create(`tdd-gate:\n  test-command: ${JSON.stringify(`"${process.execPath}" --test`)}\n`);
    const github = await GitHubStandIn.start(repo);
    repo.git('switch', '--quiet', '--create', 'topic');
    repo.commit('Sign in', {
      'cart.test.js': `${cartTest('')}test('signs in', () => { assert.equal(process.env.LOGIN, 'guest'); });\n`,
      'cart.js': 'exports.sum = () => 2 - 1;\n',
    });
    const event = pullRequestEvent(github, github.openPullRequest('topic'));
    const filesWith = async (LOGIN: string) => {
      const { outputs, summary } = await runAction('tdd-gate', { github, event, env: { LOGIN }, runId: 1 });
      expect(summary).toContain(LOGIN);
      return ['json-file', 'html-file', 'sarif-file', 'report-file'].map((name) => readFileSync(outputs[name], 'utf8'));
    };
    const first = await filesWith('correcthorse');
    expect(JSON.parse(first[0]).findings).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ rule: 'still-failing', fingerprint: expect.any(String) }),
        expect.objectContaining({ rule: 'assertion-removed', fix: expect.any(Object) }),
      ]),
    );
    expect(await filesWith('batterystaple')).toEqual(first);
  },
  timeLimit,
);
