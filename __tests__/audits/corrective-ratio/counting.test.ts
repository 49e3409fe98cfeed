import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { inForm } from '../../../src/report/document.js';
import { commitsFor, plannedRepo, planPath } from '../../support/planned-repo.js';
import { audit, counts, leftOut, repoWith, twoMilestones, writePlan } from './project.js';

describe('with a plan', () => {
  test('a commit counts once in each milestone that it names, and in no other', async () => {
    const repo = repoWith(
      twoMilestones,
      'test: t-001, T-002 and m1',
      'fix: both (T-001, T-010)',
      'test: milestone-10',
      'test: T-0010 and M100',
      'feat: x\n\nMissed in T-010.',
    );
    expect(await counts(repo)).toEqual(['M1 2/1', 'M10 3/2']);
  });

  test("a squash counts as its lines, each once, with the pull request's tasks unless it names its own", async () => {
    const repo = repoWith(
      twoMilestones,
      "test: cart (T-001) (#8)\n\n* test: cart\n\n* fix: review\n\n* Merge branch 'main' into cart\n\n* test: also T-010",
      'test: tax (T-010) (#9)\n\n* test: cart (T-001) (#8)\n\n* test: tax',
    );
    expect(await counts(repo)).toEqual(['M1 2/1', 'M10 2/0']);
  });

  test("a merge does not count, and lends its branch's task to its own commits only", async () => {
    const repo = repoWith(twoMilestones);
    repo.git('switch', '--quiet', '--create', 'topic');
    repo.commit('test: cart', { 'a.ts': 'a' });
    repo.git('switch', '--quiet', 'main');
    repo.commit('fix: unrelated', { 'b.ts': 'b' });
    repo.git('switch', '--quiet', 'topic');
    repo.merge('main', "Merge branch 'main' into topic");
    repo.commit('fix: cart', { 'a.ts': 'c' });
    repo.git('switch', '--quiet', 'main');
    repo.merge('topic', 'Merge pull request #4 from acme/feat/test-t-001-cart\n\nCart');
    expect(await counts(repo)).toEqual(['M1 2/1']);
  });

  test("plan edits and repairs of other CI are left out with the reason; a task's own CI file counts", async () => {
    const repo = repoWith(
      twoMilestones,
      { message: 'fix: tick T-001', files: { [planPath]: `${twoMilestones.files[planPath]}\nDone.` } },
      { message: 'fix: pin the runner (T-001)', files: { '.github/workflows/lint.yml': 'a' } },
      { message: 'fix: start the database (T-002)', files: { '.github/workflows/test.yml': 'a' } },
      { message: 'fix: CI and code (T-001)', files: { '.github/workflows/lint.yml': 'b', 'a.ts': 'a' } },
      { message: 'docs: write the naming rules (T-001)', files: { 'docs/test-readiness/naming.md': 'a' } },
      { message: 'chore: retry (T-001)', files: {} },
      { message: 'docs: update the Hindsight report\n\nT-001', files: { 'report.md': 'a' } },
      'chore(release): 1.0.0\n\n* fix: a (T-001)\n* fix: b (T-010)',
    );
    expect(await counts(repo)).toEqual(['M1 4/3']);
    expect(await leftOut(repo)).toEqual([
      'fix: tick T-001: it only ticks or edits the plan',
      "fix: pin the runner (T-001): it fixes CI infrastructure outside the task's own files",
    ]);
  });

  test("the plan's dates bound a milestone, the closing day included", async () => {
    const plan = '## Milestone 1\nStart: 2025-03-01, closed: 2025-03-31\n- [ ] T-001 Cart\n';
    const on = (date) => ({ message: `fix: on ${date} (T-001)`, date });
    const repo = repoWith(
      { message: 'Plan', files: { 'PLAN.md': plan } },
      on('2025-02-28T23:00Z'),
      on('2025-03-01T00:00Z'),
      on('2025-03-31T23:00Z'),
      on('2025-04-01T00:00Z'),
    );
    expect(await counts(repo, { plan: 'PLAN.md' })).toEqual(['M1 2/2']);
    expect((await audit(repo, { plan: 'PLAN.md' })).result.leftOut).toMatchObject(
      Array(2).fill({ reason: "it lies outside its milestone's dates" }),
    );
  });

  test('an overwritten plan keeps its earlier tasks, and a reused id means what it did at the time', async () => {
    const titles = { M1: 'Baseline', M2: 'Paths' };
    const repo = repoWith(
      { message: 'test: from a plan long ago (T-001)', date: '2024-01-01T00:00Z' },
      writePlan(
        [
          ['T-001', 'M1', 'cart.ts', 'Totals'],
          ['T-002', 'M1'],
        ],
        titles,
        '2025-01-01T00:00Z',
      ),
      ...commitsFor('T-001', 3, 1),
      writePlan(
        [
          ['T-003', 'M1'],
          ['T-001', 'M2', 'login.ts', 'Sessions'],
        ],
        titles,
      ),
      ...commitsFor('T-001', 2, 2),
      'test: T-003',
      'fix: late (T-002)',
    );
    expect(await counts(repo)).toEqual(['M1 5/2', 'M2 2/2']);
  });

  test('a new plan with the same labels is not merged into the old one', async () => {
    const repo = repoWith(
      writePlan([['T-001', 'M1', 'cart.ts', 'Totals']], { M1: 'Cart' }),
      ...commitsFor('T-001', 3, 1),
      writePlan([['T-001', 'M1', 'login.ts', 'Sessions']], { M1: 'Login' }),
      'test: M1',
    );
    expect(await counts(repo)).toEqual(['M1 of 2025-01-06 3/1', 'M1 1/0']);
  });

  test('a plan that is renamed keeps its past, and one written afterwards covers the work before it', async () => {
    const text = twoMilestones.files[planPath];
    const renamed = repoWith(
      { message: 'Plan', files: { 'old.md': text } },
      'test: T-001',
      { message: 'Move', date: '2025-06-01T00:00Z', files: { 'old.md': null, [planPath]: text } },
      'fix: T-001',
    );
    expect(await counts(renamed)).toEqual(['M1 2/1']);
    const uncommitted = repoWith('test: T-001', { message: 'Later', date: '2025-06-01T00:00Z' });
    uncommitted.write({ [planPath]: text });
    expect(await counts(uncommitted)).toEqual(['M1 1/0']);
  });

  test("a new feature's plan does not take the old work that has the same ids", async () => {
    const tasks = (...ids: string[]) => `## Phase 1: Build\n\n${ids.map((id) => `- [ ] ${id} Do it\n`).join('')}`;
    const repo = repoWith(
      { message: 'Plan the cart', files: { 'specs/001-cart/tasks.md': tasks('T001') } },
      'test: T001',
      'fix: T002',
      {
        message: 'Plan the tax',
        date: '2025-11-01T00:00Z',
        files: { 'specs/002-tax/tasks.md': tasks('T001', 'T002') },
      },
    );
    expect(await leftOut(repo)).toEqual([expect.stringMatching(/^fix: T002: /)]);
  });

  test('in a monorepo, only the commits to the project count', async () => {
    const repo = repoWith(
      { message: 'Plan', files: { [`web/${planPath}`]: twoMilestones.files[planPath] } },
      { message: 'test: T-001', files: { 'web/a.ts': 'a' } },
      { message: 'fix: T-001', files: { 'api/a.ts': 'a' } },
    );
    expect(await counts(repo, {}, { repo: join(repo.dir, 'web') })).toEqual(['M1 1/0']);
  });
});

describe('with spec-kit, where ids restart in every feature', () => {
  const tasks = (box, file) => `## Phase 1: Setup\n- [${box}] T001 Write ${file}\n`;
  const [cart, login] = ['specs/001-cart/tasks.md', 'specs/002-user-login/tasks.md'];

  test('a name, a touched plan, a listed file or the one task still open tells the feature', async () => {
    const repo = repoWith(
      { message: 'Plan both', files: { [cart]: tasks(' ', 'src/cart.ts'), [login]: tasks(' ', 'src/login.ts') } },
      'feat(001): T001',
      'fix: T001 of user-login',
      { message: 'fix: T001', files: { 'src/cart.ts': 'a' } },
      { message: 'feat: T001', files: { 'x.ts': 'a', [login]: tasks('x', 'src/login.ts') } },
      'fix: T001, but which?',
    );
    expect(await counts(repo)).toEqual(['001-cart/Phase 1 3/2', '002-user-login/Phase 1 2/1']);
  });

  test('a bare id belongs to the feature under way, and a finished phase lends its name to no later work', async () => {
    const repo = repoWith(
      { message: 'Plan', files: { [cart]: tasks(' ', 'it') } },
      'feat: T001',
      { message: 'Tick', files: { [cart]: tasks('x', 'it') } },
      { message: 'Plan', files: { [login]: tasks(' ', 'it') } },
      'fix: T001',
      'fix: phase 1',
      { message: 'Tick', files: { [login]: tasks('x', 'it') } },
      { message: 'feat: phase 1 of something else', date: '2025-06-01T00:00Z' },
    );
    expect(await counts(repo)).toEqual(['001-cart/Phase 1 1/0', '002-user-login/Phase 1 2/2']);
    expect(await leftOut(repo)).toEqual([expect.stringMatching(/something else: .* finished by then/)]);
  });

  test('two features that are equally likely leave the commit out', async () => {
    const repo = repoWith(
      { message: 'Plan both', files: { [cart]: tasks(' ', 'it'), [login]: tasks(' ', 'it') } },
      'feat(001): T001',
      'fix: T001',
    );
    expect(await leftOut(repo)).toEqual(['fix: T001: more than one plan has what it names']);
  });
});

describe('without a plan', () => {
  test('releases hold the commits that they first contain, and red is only a notice beside the usual ratio', async () => {
    const repo = repoWith(...commitsFor('a', 10, 1));
    repo.git('tag', 'v1.0.0');
    repo.commitAll(commitsFor('b', 2, 2));
    repo.git('tag', 'v1.1.0-rc1');
    repo.git('tag', 'deployed');
    repo.commitAll([...commitsFor('c', 3, 1), { message: 'fix: pin it', files: { '.github/workflows/ci.yml': 'a' } }]);
    repo.git('tag', '1.1.0');
    repo.commitAll(['feat: next']);
    expect(await counts(repo)).toEqual(['v1.0.0 10/1', '1.1.0 5/3', 'unreleased 1/0']);
    expect((await audit(repo)).findings).toMatchObject([
      { level: 'notice', message: expect.stringContaining('usual ratio is 0.35') },
    ]);
  });

  test('quarters are the last resort, also for a plan that no commit names', async () => {
    const repo = repoWith(
      twoMilestones,
      { message: 'fix: a', date: '2025-03-31T23:59Z' },
      { message: 'feat: b', date: '2025-04-01T00:00Z' },
    );
    expect(await counts(repo)).toEqual(['2025-Q1 2/1', '2025-Q2 1/0']);
    expect((await audit(repo)).notes).toEqual([expect.stringContaining('No commit names a task')]);
    const named = await audit(repo, { by: 'plan' });
    expect(named.inconclusive).toBe(true);
    expect(
      inForm(named.document.blocks, 'blocks').filter(({ kind, rows }) => kind === 'table' && rows.length > 0),
    ).toEqual([]);
  });
});

describe('flags', () => {
  test('0.10 and 0.25 are watch, and under five commits is never red', async () => {
    const { result, findings } = await audit(plannedRepo([11, 1], [10, 1], [8, 2], [7, 2], [4, 4]));
    expect(result.milestones.map(({ flag }) => flag)).toEqual(['healthy', 'watch', 'watch', 'red', 'too-few']);
    expect(result.milestones[1].interval).toEqual({ low: 0.0179, high: 0.4042 });
    expect(findings.filter(({ level }) => level === 'warning')).toMatchObject([
      { rule: 'red-milestone', path: planPath },
    ]);
  });

  test('thresholds and patterns come from the config file', async () => {
    const repo = plannedRepo([4, 1]);
    repo.write({
      '.github/hindsight.yml':
        'corrective-ratio:\n  thresholds: { red: 0.4, min-commits: 3 }\n  corrective-patterns: ["STEP 1"]\n',
    });
    expect((await audit(repo)).result.milestones).toMatchObject([{ corrective: 2, flag: 'red' }]);
  });

  test('with a base, only a flag that gets worse is a finding', async () => {
    const repo = plannedRepo([8, 0], [6, 3], [9, 1]);
    const base = repo.head;
    repo.commitAll([...commitsFor('T-001', 3, 3), 'fix: T-002']);
    const { findings, result } = await audit(repo, {}, { base });
    expect(findings).toMatchObject([
      { rule: 'flag-worsened', level: 'warning', message: expect.stringContaining('M1 from healthy to red') },
    ]);
    expect(result.milestones.map(({ before }) => before?.total)).toEqual([8, 6, undefined]);
  });
});
