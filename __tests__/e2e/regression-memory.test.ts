import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { configure, lines, nullError, shop } from '../regressions/project.js';
import { hindsight, hindsightJson } from '../support/bundles.js';
import { pullRequestEvent, pushEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction } from '../support/runner.js';
import { TempRepo } from '../support/temp-repo.js';

test('the CLI answers an error on standard input, and saves a report that ends with the scorecard', async () => {
  const { repo } = shop();
  const { result } = await hindsightJson(repo.dir, ['similar', '-'], { input: nullError });
  expect(result.matches[0].id).toBe('REG-0001');

  expect((await hindsight(repo.dir, ['regression-report', '--write'])).exitCode).toBe(0);
  const report = readFileSync(join(repo.dir, 'docs/test-readiness/regressions.md'), 'utf8');
  expect(report.match(/^#+ .*/gm)?.at(-1)).toContain('Scorecard');
  expect(report.slice(report.indexOf('Scorecard')).match(/not enough data/g)).toHaveLength(6);
});

test('a risky pull request gets a comment, an annotation and an output, from a shallow checkout', async () => {
  const { repo } = shop();
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Rework the cart', {
    'src/cart.js': repo.git('show', 'HEAD:src/cart.js').replace('\n', `\n${lines(100)}`),
  });
  repo.git('checkout', '--quiet', 'main');
  const github = await GitHubStandIn.start(repo);
  const event = pullRequestEvent(github, github.openPullRequest('topic'));
  const { exitCode, outputs } = await runAction('regression-prioritization', { github, event });
  expect([exitCode, outputs['risk-level']]).toEqual([0, 'high']);
  expect(github.checkRuns.at(-1)?.annotations).toMatchObject([
    { path: 'src/cart.js', start_line: 2, annotation_level: 'warning' },
  ]);
  expect(github.comments).toMatchObject([{ body: expect.stringContaining('null or undefined access') }]);
  expect(github.comments[0].body.match(/^### .*/gm)?.slice(0, 2)).toEqual(['### Risk', '### Tests to run first']);
});

test('a pull request labelled as a bug is a record, and the published patterns can be imported', async () => {
  const { repo } = shop();
  configure(repo, { 'pool-publish': true });
  repo.commit('Share patterns');
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Take one more step', { 'src/quiet.js': lines(6) });
  repo.git('checkout', '--quiet', 'main');
  const github = await GitHubStandIn.start(repo);
  const pull = github.openPullRequest('topic', {
    title: 'Off by one in the steps',
    body: 'The walker ended in "ledger cursor overran".',
    labels: ['type: bug'],
  });
  github.mergePullRequest(pull);
  const { outputs } = await runAction('regression-prioritization', {
    github,
    event: pushEvent(github),
    inputs: { mode: 'report' },
  });
  const [newest] = JSON.parse(readFileSync(outputs['json-file'] ?? '', 'utf8')).result.regressions;
  expect(newest).toMatchObject({
    sources: ['pull-request'],
    category: 'off_by_one',
    files: ['src/quiet.js'],
    fix: { pullRequest: pull.number },
  });

  const reader = TempRepo.create();
  reader.git('fetch', '--quiet', github.remote.publish(), '+refs/heads/*:refs/remotes/origin/*');
  reader.git('reset', '--quiet', '--hard', 'origin/main');
  const withoutToken = await hindsightJson(reader.dir, ['regressions']);
  expect(withoutToken.result.regressions[0]).toEqual(newest);
  const similar = await hindsightJson(reader.dir, ['similar', 'Error: ledger cursor overran']);
  expect(similar.result.matches).toMatchObject([{ id: newest.id }]);

  const imported = await hindsightJson(shop().repo.dir, ['pool', 'import', github.remote.publish()]);
  expect(imported.result.patterns).toMatchObject([{ category: 'null_undefined_access', occurrences: 2 }]);
});
