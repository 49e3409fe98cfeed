import { describe, expect, it } from '@jest/globals';
import { featureFiles, folder } from '../audits/tdd-gate/project.js';
import { describeActionCases } from '../support/action-cases.js';
import { pullRequestEvent, pullRequestTargetEvent, pushEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction } from '../support/runner.js';
import type { Files } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

const withResults = { inputs: { junit: 'results/*.xml' } };

describeActionCases('tdd-gate', {
  create() {
    const repo = TempRepo.create();
    repo.commit('feat: cart', featureFiles([{}]));
    return repo;
  },
  worsen: (repo) => repo.commit('docs: ask for more', featureFiles([{}, { state: 'unwritten' }])),
  reportPath: `${folder}/p8-acceptance-report.md`,
  onPullRequest: withResults,
  onPush: withResults,
});

async function propose(files: Files, options: object = {}) {
  const repo = TempRepo.create();
  repo.commit('feat: shop', { 'src/shop.js': 'exports.open = false;' });
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commit('feat: cart', files);
  repo.git('switch', '--quiet', 'main');
  const github = await GitHubStandIn.start(repo);
  return { github, pull: github.openPullRequest('topic', options) };
}

describe('gating and proving in the action', () => {
  it('annotates a blocker at its criterion, and records who approved', async () => {
    const reviews = ['kim', 'dev'].map((author) => ({ author, state: 'APPROVED' }));
    const { github, pull } = await propose(featureFiles([{}, { state: 'unwritten' }]), { author: 'dev', reviews });
    const run = await runAction('tdd-gate', {
      github,
      event: pullRequestEvent(github, pull),
      inputs: { junit: 'results/*.xml' },
    });
    expect([run.exitCode, run.outputs.decision]).toEqual([1, 'no-go']);
    expect(github.checkRuns[0]?.annotations).toMatchObject([{ path: `${folder}/p1-requirements.md`, start_line: 4 }]);
    expect(run.summary).toContain('approved by `kim`.');
  });

  it('stays neutral on a push to a project with no pipeline documents', async () => {
    const { github } = await propose({});
    const run = await runAction('tdd-gate', { github, event: pushEvent(github) });
    expect([run.exitCode, run.outputs.conclusion]).toEqual([0, 'neutral']);
  });

  const change = {
    'src/shop.js': 'exports.open = true;',
    'test/shop.test.js': `const { test } = require('node:test');
const assert = require('node:assert');
test('opens', () => assert.ok(require('../src/shop.js').open));
test('sees no token', () => assert.deepEqual(Object.keys(process.env).filter((name) => /^(INPUT|GITHUB)_TOKEN$/.test(name)), []));
`,
  };
  const inputs = { 'test-command': `"${process.execPath}" --test` };

  it('proves red from a shallow checkout, and keeps the token from the command', async () => {
    const { github, pull } = await propose(change);
    const run = await runAction('tdd-gate', {
      github,
      event: pullRequestEvent(github, pull),
      inputs,
      env: { GITHUB_TOKEN: github.token },
    });
    expect(run).toMatchObject({
      exitCode: 0,
      summary: expect.stringContaining('1 of 2 new tests went from red to green'),
    });
    expect(run.summary).toContain('`sees no token` passes without the change');
    expect(github.comments).toEqual([]);
  });

  it('runs no command on pull_request_target, and fails a refactoring whose tests fail', async () => {
    const failing = { 'test-command': 'exit 1' };
    const { github, pull } = await propose(change, { labels: ['refactor'] });
    const privileged = await runAction('tdd-gate', {
      github,
      event: pullRequestTargetEvent(github, pull),
      inputs: failing,
    });
    expect([privileged.outputs.conclusion, privileged.summary]).toEqual([
      'neutral',
      expect.stringContaining('was not run'),
    ]);
    const refactoring = await runAction('tdd-gate', { github, event: pullRequestEvent(github, pull), inputs: failing });
    expect([refactoring.outputs.conclusion, refactoring.summary]).toEqual([
      'failure',
      expect.stringContaining('declared a refactoring'),
    ]);
  });
});
