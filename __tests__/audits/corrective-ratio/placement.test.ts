import { describe, expect, test } from '@jest/globals';
import { readSquashBody } from '../../../src/audits/corrective-ratio/work/squash.js';
import { createClassifier } from '../../../src/project/commits/classifier.js';
import { readMergeMessage } from '../../../src/project/commits/merge-message.js';
import { readPlan } from '../../../src/project/plans/read-plan.js';
import { mentionReader, namedIds } from '../../../src/project/plans/task-ids.js';
import { audit, counts, repoWith, textOf } from './project.js';

const commit = (message, files = {}, date?) => ({ message, files, date });
const kiro = '.kiro/specs/cart/tasks.md';
const numbered = (box = ' ') =>
  `# Plan\n\n- [${box}] 1. Build\n  - [${box}] 1.1 Add\n  - [${box}]* 1.2 Remove\n- [ ] 2. Pay\n`;
const placements = async (repo) =>
  (await audit(repo, { by: 'plan' })).result.milestones.flatMap(({ id, commits }) =>
    commits.map(({ subject, placedBy, tasks }) => `${id}: ${subject}, by ${placedBy} ${tasks.join()}`.trim()),
  );

describe('numbered tasks', () => {
  const { tasks } = readPlan(
    'tasks.md',
    '## 1. Core\n- [ ] 1.1 A\n- [x] 1.2 (P) B\n- [ ] 1.10 C\n## 2. CLI\n- [ ] 2.1 D\n',
  );

  test.each([
    ['task 1.1', '1.1'],
    ['Task 1', '1.1 1.2 1.10'],
    ['tasks 1.2-2.1', '1.2 1.10 2.1'],
    ['tasks 1.1, 1.10', '1.1 1.10'],
    ['task 2.1.3', '2.1'],
    ['version 1.1', ''],
  ])('"%s" names %s', (text, ids) => {
    const named = mentionReader(['TASK'])(text).flatMap((mention) => namedIds(mention, tasks));
    expect(named.map(({ written }) => written).join(' ')).toBe(ids);
  });

  test('are only steps beside tasks that have ids, and a requirement is never a task', () => {
    const text =
      '## Phase 1\n- [ ] T001 Send\n  - [ ] 1. Open\n\n| Requirement | Phase |\n|-|-|\n| FR-011-001 | 1 |\n| SEC-2 | 1 |\n\nNFR-3 | M1 | a.ts\n';
    expect(readPlan('tasks.md', text).tasks.map(({ written }) => written)).toEqual(['T001']);
  });

  test("give Kiro's feature one row", async () => {
    const repo = repoWith(commit('Plan', { [kiro]: numbered() }), 'feat: add (task 1.1)', 'fix: pay (task 2)');
    expect(await counts(repo)).toEqual(['cart 2/1']);
  });

  test('stay one change of OpenSpec when it is archived, however much it was edited', async () => {
    const [open, archived] = ['add-cart', 'archive/2025-01-09-add-cart'].map(
      (name) => `openspec/changes/${name}/tasks.md`,
    );
    const repo = repoWith(
      commit('Plan', { [open]: numbered() }),
      'feat: task 1.1',
      commit('Archive', { [open]: null, [archived]: `${numbered()}\n${'A long account.\n'.repeat(50)}` }),
      'fix: task 1.1',
    );
    expect(await counts(repo)).toEqual(['add-cart 2/1']);
  });
});

describe('a commit that names no task', () => {
  const history = [
    commit('Start', { 'src/app.ts': 'a' }, '2025-01-01T00:00Z'),
    commit('Plan', { [kiro]: numbered() }, '2025-02-01T00:00Z'),
    commit('feat: build', { [kiro]: numbered('x'), 'src/cart.ts': 'a', 'src/app.ts': 'b' }),
    commit('feat(cart): tidy', { 'src/app.ts': 'c' }),
    commit('fix: own file', { 'src/cart.ts': 'b' }),
    commit('refactor: own file', { 'src/cart.ts': 'c' }),
    commit('fix: shared file', { 'src/app.ts': 'd' }),
    commit('fix(cart): long after', { 'src/cart.ts': 'd' }, '2025-09-01T00:00Z'),
  ];

  test("is placed by its ticks, the feature's name or the files that the feature created", async () => {
    expect(await placements(repoWith(...history))).toEqual([
      'cart: feat: build, by ticks 1',
      'cart: feat(cart): tidy, by name',
      'cart: fix: own file, by files',
      'cart: refactor: own file, by files',
    ]);
  });

  test('is placed alike in a change, which reads no feature that it cannot affect', async () => {
    const during = await audit(repoWith(...history.slice(0, 5)), { by: 'plan' }, { base: 'HEAD~1' });
    expect(during.result.milestones).toMatchObject([{ total: 3, corrective: 1, before: { total: 2 } }]);
    expect((await audit(repoWith(...history), { by: 'plan' }, { base: 'HEAD~1' })).result.milestones).toEqual([]);
  });

  test('is placed alike whatever earlier runs have cached', async () => {
    const repo = repoWith(...history.slice(0, 2));
    for (const next of history.slice(2)) {
      await placements(repo);
      repo.commitAll([next]);
    }
    expect(await placements(repo)).toEqual(await placements(repoWith(...history)));
  });

  test('does not displace the quarters unless its feature gets a flag', async () => {
    expect((await audit(repoWith(...history))).result.source).toBe('quarter');
  });

  test("puts a feature's phases in one row where most commits are like it", async () => {
    const tasks = '## Phase 1\n- [ ] T001 Write src/cart.ts\n## Phase 2\n- [ ] T002 Pay\n';
    const repo = repoWith(
      commit('Plan', { 'specs/001-cart/tasks.md': tasks }),
      commit('feat: a', { 'src/cart.ts': 'a' }),
      commit('fix: b', { 'src/cart.ts': 'b' }),
      'feat: T002',
    );
    expect(await counts(repo)).toEqual(['001-cart 3/1']);
  });
});

test('a finished phase lends its name to no later work, even if its plan is edited again', async () => {
  const [path, tasks] = ['specs/001-cart/tasks.md', '## Phase 1\n- [x] T001 Write src/\n'];
  const repo = repoWith(
    commit('feat: T001', { [path]: tasks, 'src/cart.ts': 'a' }, '2025-01-01T00:00Z'),
    commit('feat: search, phase 1', { 'src/search.ts': 'a' }, '2025-01-20T00:00Z'),
    commit('Reword', { [path]: `${tasks}\nDone.\n` }, '2025-03-01T00:00Z'),
    commit('test: add phase 1 smoke tests of search', { 'test/search.test.ts': 'a' }, '2025-03-03T00:00Z'),
  );
  expect(await counts(repo)).toEqual(['001-cart/Phase 1 1/0']);
});

test('a phase that is mostly ticked counts as finished after a month', async () => {
  const tasks = '## Phase 1\n- [x] T001 A\n- [x] T002 B\n- [ ] T003 C\n';
  const repo = repoWith(
    commit('feat: T001', { 'specs/001-cart/tasks.md': tasks, 'src/cart.ts': 'a' }, '2025-01-01T00:00Z'),
    commit('fix: phase 1', {}, '2025-01-20T00:00Z'),
    commit('refactor: phase 1 of a clean-up', {}, '2025-03-01T00:00Z'),
    commit('Mark it stale', { 'specs/001-cart/tasks.md': `Stale.\n\n${tasks}` }, '2025-03-02T00:00Z'),
  );
  expect(await counts(repo)).toEqual(['001-cart/Phase 1 2/1']);
});

describe('a squash', () => {
  const plan = commit('Plan', { 'specs/001-cart/tasks.md': '## Phase 1\n- [ ] T001 A\n## Phase 2\n- [ ] T002 B\n' });

  test("lends its title's phases to no commit that names its own, nor several to one that names none", async () => {
    const message =
      'feat: Phase 1-2 (#4)\n\n* feat: T001\n\n* fix: T002\n\n* fix: Phase 2.3, see\n\nT001\n\n* fix: which';
    expect(await counts(repoWith(plan, message))).toEqual([
      '001-cart/Phase 1 1/0',
      '001-cart/Phase 2 2/2',
      '001-cart 1/1',
    ]);
  });

  test('of a title with several phases counts as a merge of it does', async () => {
    const repo = repoWith(plan);
    repo.git('switch', '--quiet', '--create', 'topic');
    repo.commitAll(['feat: T001', 'fix: which']);
    repo.git('switch', '--quiet', 'main');
    repo.git('merge', '--quiet', '--no-ff', 'topic', '-m', 'Merge pull request #4 from a/topic\n\nfeat: Phase 1-2');
    expect(await counts(repo)).toEqual(['001-cart/Phase 1 1/0', '001-cart 1/1']);
  });

  test('does not count again the commits of the one that it was stacked on', async () => {
    const first = '\n\n* feat: T001\n\n* fix: T001';
    const repo = repoWith(plan, `feat: a (#1)${first}`, `feat: b (#2)${first}\n\n* feat: T002`);
    expect(await counts(repo)).toEqual(['001-cart/Phase 1 2/1', '001-cart/Phase 2 1/0']);
  });
});

test('a release of long ago gives no verdict on today', async () => {
  const repo = repoWith('feat: a', 'feat: b', 'feat: c', 'feat: d');
  for (let minor = 0; minor < 14; minor++) {
    repo.commitAll([`fix: ${minor}`]);
    repo.git('tag', `v1.${minor}.0`);
  }
  expect(await textOf(repo)).toContain('Unknown: no recent release has the 5 commits');
});

test('a tag on a release branch bounds its release', async () => {
  const repo = repoWith('feat: a', 'fix: b');
  repo.git('switch', '--quiet', '--create', 'release');
  for (const tag of ['v1.0.0', 'v1.0.1']) {
    repo.commitAll([`chore(release): ${tag}`]);
    repo.git('tag', tag);
  }
  repo.git('tag', 'v0.9.0', 'HEAD^{tree}');
  repo.git('switch', '--quiet', 'main');
  repo.commitAll(['feat: c']);
  expect(await counts(repo)).toEqual(['v1.0.0 2/1', 'unreleased 1/0']);
});

test.each([
  ...['Merged PR 81: ', 'Pull request #8: ', 'AB#12 ', 'SHOP-12: ', 'Merged PR 81: [SHOP-12] ', 'MY_SHOP-12_'],
  ...['1234 - ', 'US1234: ', 'NO-TICKET: ', 'WIP: ', 'Merged in topic (pull request #4)\n\n'],
])('the prefix %j does not hide a conventional type', (prefix) => {
  const verdicts = ['fix: use the zone', 'test: fix the crash screen'].map((subject) =>
    createClassifier()(prefix + subject),
  );
  expect(verdicts.map(({ corrective }) => corrective)).toEqual([true, false]);
});

test('an area with a number is no ticket', () => {
  expect(createClassifier()('arm64: perf: fix an overflow').corrective).toBe(true);
});

test.each([
  ['Add it (#4)\n\n- feat: cart\n- fix: total', ['feat: cart', 'fix: total']],
  ['Add it (#4)\n\n- feat: cart\n- also some prose', []],
  ['Add it (#4)\n\nAs the changelog says:\n- feat: cart\n- fix: total', []],
  ['Merged in cart (pull request #4)\n\nAdd it\n\n* Start\n* Fix the total', ['Start', 'Fix the total']],
])('the squash %j lists %j', (message, messages) => {
  expect(readSquashBody(message).messages).toEqual(messages);
});

test.each([
  'Merge pull request #4 from acme/fix/cart\n\nRound it',
  'Merged in fix/cart (pull request #4)\n\nRound it\n\nApproved-by: Ada',
  "Merge branch 'fix/cart' into 'main'\n\nRound it\n\nCloses #2\n\nSee merge request acme/shop!4",
])('the merge %j gives its pull request', (message) => {
  expect(readMergeMessage(message)).toEqual({ number: 4, branch: 'fix/cart', title: 'Round it' });
});
