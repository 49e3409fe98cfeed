import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { keepIssues } from '../../src/github/issues.js';
import { clientFor } from '../support/client.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { TempRepo } from '../support/temp-repo.js';

let github: GitHubStandIn;
beforeAll(async () => {
  github = await GitHubStandIn.start(TempRepo.create(), { permissions: { issues: 'write' } });
});
beforeEach(() => {
  github.repository.issues.length = 0;
  github.repository.labels.clear();
});

const issue = (key: string, more = {}) => ({ key, title: key, text: 'Flaky', isResolved: false, lastSeen: 1, ...more });
const keep = (issues, scope = 'root') =>
  keepIssues(clientFor(github), { label: 'flaky', scope, issues, goneText: 'Gone' });
const states = () => github.repository.issues.map(({ title, state }) => `${title} ${state}`);

test('an issue is opened, updated, closed and opened again', async () => {
  await keep([issue('a'), issue('b'), issue('c', { isResolved: true })]);
  expect(await keep([issue('a', { text: 'Worse' }), issue('b')])).toMatchObject({ opened: 0, updated: 1 });
  await keep([], 'other');
  expect(states()).toEqual(['a open', 'b open']);
  await keep([issue('a', { isResolved: true })]);
  expect(states()).toEqual(['a closed', 'b closed']);
  await keep([issue('a')]);
  expect(states()).toEqual(['a open', 'b closed']);
});

test("a person's closing stands until the next flake, and for good if it is not planned", async () => {
  await keep([issue('a'), issue('b')]);
  for (const [index, stateReason] of ['completed', 'not_planned'].entries())
    Object.assign(github.repository.issues[index], { state: 'closed', stateReason, closedAt: '2025-01-01T00:00:00Z' });
  await keep([issue('a'), issue('b')]);
  expect(states()).toEqual(['a closed', 'b closed']);
  await keep(['a', 'b'].map((key) => issue(key, { lastSeen: Date.now() / 1000 })));
  expect(states()).toEqual(['a open', 'b closed']);
});

test('racing jobs and a lost reply make no duplicate', async () => {
  github.faults.statusAfterEffect({ route: 'POST /issues' });
  await Promise.all([1, 2, 3].map(() => keep([issue('a'), issue('b')])));
  expect([states(), github.repository.labels.size]).toEqual([['a open', 'b open'], 0]);
});

test('a lock is respected while it is fresh, and at most ten issues are opened at once', async () => {
  const many = Array.from({ length: 12 }, (_, index) => issue(`k${index}`));
  github.repository.labels.set('hindsight-lock-root', new Date().toISOString());
  expect(await keep(many)).toMatchObject({ opened: 0, waiting: 12 });
  github.repository.labels.set('hindsight-lock-root', '2025-01-01T00:00:00Z');
  expect(await keep(many)).toMatchObject({ opened: 10, waiting: 2 });
});

test('a duplicate is closed, and a copy without the label is left alone', async () => {
  await keep([issue('a')]);
  const [{ body }] = github.repository.issues;
  github.repository.addIssue({ title: 'twin', body, labels: ['flaky'] });
  github.repository.addIssue({ title: 'pasted', body });
  await keep([issue('a')]);
  expect(states()).toEqual(['a open', 'twin closed', 'pasted open']);
});
