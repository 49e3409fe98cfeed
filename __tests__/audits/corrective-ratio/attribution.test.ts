import { describe, expect, test } from '@jest/globals';
import { inForm } from '../../../src/report/document.js';
import { commitsFor, plannedRepo, planPath } from '../../support/planned-repo.js';
import { audit, counts, leftOut, repoWith, twoMilestones, writePlan } from './project.js';

const plan = (files) => ({ message: 'Plan', files });
const tasks = '## Phase 1: Setup\n- [ ] T001 Write it\n';
const [cart, login] = ['specs/001-cart/tasks.md', 'specs/002-login/tasks.md'];

describe('a change that has fallen behind its base', () => {
  const branchOff = (repo, own, ahead) => {
    repo.git('branch', 'topic');
    repo.commitAll(ahead);
    repo.git('switch', '--quiet', 'topic');
    repo.commitAll(own);
    return audit(repo, {}, { base: 'main' });
  };

  test('is added to what the base has today', async () => {
    const { findings, result } = await branchOff(
      plannedRepo([5, 0]),
      commitsFor('T-001', 2, 2),
      commitsFor('T-001', 30, 0),
    );
    expect(result.milestones).toMatchObject([{ total: 37, corrective: 2, before: { total: 35, corrective: 0 } }]);
    expect(findings).toEqual([]);
  });

  test('does not undo what the base has since done to the plan', async () => {
    const repo = repoWith(writePlan([['T-001', 'M1', 'cart.ts', 'Totals']]), 'test: T-001');
    const { result } = await branchOff(
      repo,
      [{ message: 'fix: T-001', date: '2025-01-10T00:00Z' }],
      [writePlan([['T-001', 'M2', 'login.ts', 'Sessions']], {}, '2025-02-01T00:00Z'), ...commitsFor('T-001', 3, 0)],
    );
    expect(result.milestones.map(({ id, total }) => `${id} ${total}`)).toEqual(['M1 2', 'M2 3']);
  });
});

describe('an id that is used again', () => {
  test('under another milestone leaves its earlier commits where they were, however alike the task is', async () => {
    const repo = repoWith(
      writePlan([['T-001', 'M1']]),
      ...commitsFor('T-001', 3, 1),
      writePlan([['T-001', 'M2']]),
      'test: T-001',
    );
    expect(await counts(repo)).toEqual(['M1 3/1', 'M2 1/0']);
  });

  test('in one plan goes by the dates of its milestones', async () => {
    const text = '## M1 (2025-02-01 – 2025-02-28)\n- [ ] T-001 Cart\n## M2\n- [ ] T-001 Login\n';
    const repo = repoWith(
      plan({ [planPath]: text }),
      { message: 'fix: T-001', date: '2025-02-10T00:00Z' },
      { message: 'test: T-001', date: '2025-03-10T00:00Z' },
    );
    expect(await counts(repo)).toEqual(['M1 1/1', 'M2 1/0']);
  });

  test('by a later feature takes nothing from one whose tasks.md was deleted', async () => {
    const repo = repoWith(plan({ [cart]: tasks }), 'fix: T001', { message: 'Done', files: { [cart]: null } });
    expect(await counts(repo)).toEqual(['001-cart/Phase 1 1/1']);
    repo.commitAll([plan({ [login]: tasks }), 'feat: T001']);
    expect(await counts(repo)).toEqual(['001-cart/Phase 1 1/1', '002-login/Phase 1 1/0']);
  });

  test("is told by the feature's number in any width, or by its folder", async () => {
    const repo = repoWith(plan({ [cart]: tasks, [login]: tasks }), 'feat(0001): T001', 'fix: T001 of spec 1', {
      message: 'feat: T001',
      files: { 'specs/002-login/notes.md': 'a', 'a.ts': 'a' },
    });
    expect(await counts(repo)).toEqual(['001-cart/Phase 1 2/1', '002-login/Phase 1 1/0']);
  });
});

test("what a squash's description declares goes to its first commit", async () => {
  const repo = repoWith(
    twoMilestones,
    'test: totals (#8)\n\nFollow-up to T-001.\nRoot-Cause: missing dependency\n\n* test: a\n\n* test: b',
  );
  expect((await audit(repo)).result.milestones[0]).toMatchObject({
    tasks: [{ id: 'T-001', rootCause: 'missing-dependency' }],
    commits: [
      { subject: 'test: a', corrective: true, tasks: ['T-001'] },
      { subject: 'test: b', corrective: false, tasks: ['T-001'] },
    ],
  });
});

describe('left out', () => {
  test('are commits from before the plan and those of unknown tasks, and the note does not deny them', async () => {
    const repo = repoWith(
      { message: 'test: T-001', date: '2024-01-01T00:00Z' },
      { ...twoMilestones, date: '2025-01-01T00:00Z' },
      'fix: T-404',
    );
    expect((await audit(repo)).notes).toEqual([expect.stringMatching(/^Every commit that names a task/)]);
    repo.commitAll(['test: T-002']);
    expect(await leftOut(repo)).toEqual([
      'test: T-001: it was made before the plan',
      'fix: T-404: no version of its plan has what it names',
    ]);
  });

  test("is no commit that touches its task's file, whatever else it looks like", async () => {
    const first = writePlan([['T-001', 'M1', 'README.md']]);
    const repo = repoWith(first, {
      message: 'docs: explain the set-up\n\nT-001',
      files: { 'README.md': 'a', [planPath]: `${first.files[planPath]}\nDone.` },
    });
    expect(await counts(repo)).toEqual(['M1 1/0']);
  });

  test("is planning on a feature's branch, but not a document that a task asked for", async () => {
    const repo = repoWith(plan({ [cart]: tasks }), 'feat: T001');
    repo.git('switch', '--quiet', '--create', '001-cart');
    repo.commitAll([
      { message: 'fix: the design', files: { 'specs/001-cart/plan.md': 'a', 'AGENTS.md': 'a' } },
      { message: 'docs: measure it (T404)', files: { 'specs/001-cart/speed.md': 'a' } },
    ]);
    repo.git('switch', '--quiet', 'main');
    repo.merge('001-cart');
    expect(await leftOut(repo)).toEqual(['fix: the design: it only ticks or edits the plan']);
  });

  test('is the revert of CI that a task touched in passing, with its lockfile, unless the task lists no files', async () => {
    const work = (id) => [
      { message: `test: cart (${id})`, files: { 'a.ts': id, '.github/workflows/ci.yml': id } },
      {
        message: `revert: the runner (${id})`,
        files: { '.github/workflows/ci.yml': '', '.nvmrc': id, 'package-lock.json': id },
      },
    ];
    const text = '## M1\n- [ ] T-001 Test src/cart.ts\n## M2\n- [ ] T-002 Speed it up\n';
    const repo = repoWith(plan({ [planPath]: text }), ...work('T-001'), ...work('T-002'));
    expect(await counts(repo)).toEqual(['M1 1/0', 'M2 2/1']);
  });
});

describe('named plans', () => {
  test('may be files with no tasks that are named after their milestones', async () => {
    const repo = repoWith(
      plan({ 'docs/M2-cart.md': '# Cart\n', 'docs/M15-search.md': '# M15 — Search\n## Phase 1\n' }),
      'fix(M15): a',
      'feat: start M2',
    );
    expect(await counts(repo, { plan: 'docs/M*.md' })).toEqual(['M2 1/0', 'M15 1/1']);
  });

  test('must each have tasks, unless a glob found them, and are not passed over in silence', async () => {
    const repo = repoWith(plan({ 'a.md': tasks, 'b.md': '# Notes\n' }), 'feat: T001');
    await expect(audit(repo, { plan: ['a.md', 'b.md'] })).rejects.toThrow('The plan b.md has no tasks');
    expect(await counts(repo, { plan: '*.md' })).toEqual(['Phase 1 1/0']);
    expect((await audit(repo, { plan: 'a.md', by: 'quarter' })).notes).toEqual([
      expect.stringContaining('The plan was not read'),
    ]);
  });
});

describe('findings', () => {
  test('cover only the latest twelve periods', async () => {
    const repo = repoWith(
      ...Array.from({ length: 70 }, (_, index) => ({
        message: 'fix: a',
        date: `${2000 + Math.floor(index / 5)}-01-01T00:00Z`,
      })),
    );
    const { findings, result } = await audit(repo);
    expect([result.milestones.length, findings.length, result.milestones[0].commits]).toEqual([14, 12, undefined]);
    expect(findings[0].message).toMatch(/^2002-Q1/);
  });

  test("are only notices for work on a feature's branch that names no phase", async () => {
    const repo = repoWith(plan({ [cart]: tasks }));
    repo.git('switch', '--quiet', '--create', '001-cart');
    repo.commitAll(commitsFor('cart', 5, 3));
    repo.git('switch', '--quiet', 'main');
    repo.merge('001-cart');
    expect((await audit(repo)).findings).toMatchObject([{ rule: 'red-milestone', level: 'notice' }]);
  });
});

test('a very long plan shows its red milestones, and folds the others away', async () => {
  const { document } = await audit(plannedRepo(...Array(30).fill([5, 0]), [5, 4]));
  expect(inForm(document.blocks, 'blocks').slice(0, 2)).toMatchObject([
    { kind: 'table', rows: [[[{ label: 'M31' }], '5', '4', '0.80', { text: 'red' }, expect.any(String), '0', '4']] },
    { kind: 'details', summary: '30 more milestones with a flag' },
  ]);
});
