import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { cart, cartPath, cartTests, login, spec, tests, twoSpecs } from '../audits/drift/project.js';
import { describeActionCases } from '../support/action-cases.js';
import { hindsight } from '../support/bundles.js';
import { pullRequestEvent, pushEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction } from '../support/runner.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

const reportPath = 'docs/test-readiness/drift.md';

function create() {
  const repo = TempRepo.create();
  repo.commit('Add the cart', { ...twoSpecs, 'a.test.ts': cartTests('AC-001', 'AC-002') });
  repo.commit('Keep baskets longer', { [cartPath]: spec(['An idle basket expires after two days', cart[1]]) });
  return repo;
}

describeActionCases('drift', {
  create,
  worsen: (repo) => repo.commit('Drop a test', { 'a.test.ts': cartTests('AC-001') }),
  reportPath,
});

test('git, the API and a fetched copy give the same report', async () => {
  const github = await GitHubStandIn.start(create());
  const event = pushEvent(github);
  const summaryWith = async (history, checkout) =>
    (await runAction('drift', { github, event, checkout, inputs: { history, 'dry-run': true } })).summary;
  const fromApi = await summaryWith('api', 'shallow');
  expect(github.gitRequests).toHaveLength(0);
  expect(fromApi).toContain('1 stale criterion');
  expect(await summaryWith('auto', 'shallow')).toBe(fromApi);
  expect(await summaryWith('auto', 'full')).toBe(fromApi);
});

test('the CLI writes the report, and its exit code follows the findings', async () => {
  const { dir } = create();
  expect((await hindsight(dir, ['drift', '--write', '--fail-on', 'warning'])).exitCode).toBe(1);
  const report = readFileSync(join(dir, reportPath), 'utf8');
  expect(report).toContain('| Spec | AC | Status | Test File | Last Verified |');
  expect(report).toMatch(/AC-001.*Stale.*a\.test\.ts:3.*2025-01-06/);
  expect((await hindsight(scratchFolder(), ['drift'])).exitCode).toBe(2);
});

test('a likely test gets its citation as a suggested change, once, and only within the diff', async () => {
  const repo = TempRepo.create();
  repo.commit('Start', { 'login.test.ts': tests(login[0], 'a', 'b', 'c', 'd') });
  repo.git('checkout', '-b', 'topic');
  repo.commit('Add both', {
    ...twoSpecs,
    'cart.test.ts': tests(cart[0]),
    'login.test.ts': tests(login[0], 'a', 'b', 'c', 'd', 'e'),
  });
  repo.git('checkout', 'main');
  const github = await GitHubStandIn.start(repo);
  const pull = github.openPullRequest('topic');
  const lostReply = github.faults.statusAfterEffect({ route: 'POST /pulls/{pull_number}/reviews' });
  for (let run = 0; run < 2; run++) await runAction('drift', { github, event: pullRequestEvent(github, pull) });
  expect(lostReply.hits).toBe(1);
  const suggestion = `\`\`\`suggestion\n// Covers: ${cartPath} AC-001\n${tests(cart[0])}\`\`\``;
  expect(pull.reviews.map(({ comments }) => comments)).toMatchObject([
    [{ path: 'cart.test.ts', line: 1, body: expect.stringContaining(suggestion) }],
  ]);
});
