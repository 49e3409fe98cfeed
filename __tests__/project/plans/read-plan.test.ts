import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { labelsIn } from '../../../src/project/plans/labels.js';
import { planReader, readPlan } from '../../../src/project/plans/read-plan.js';
import { leadingTaskId, mentionReader, namedIds, withoutSubtasks } from '../../../src/project/plans/task-ids.js';
import { readSquashBody } from '../../../src/audits/corrective-ratio/work/squash.js';
import { subjectOf } from '../../../src/sources/history/commits.js';
import { hostileText, seeded } from '../../support/hostile-text.js';

const tasksOf = (text) => readPlan('PLAN.md', text).tasks.map(({ written, label }) => `${written} ${label}`);

describe('a plan', () => {
  test('is read the same after other versions of it', () => {
    const tasks = '- [ ] [T001] Add `cart.ts`\n\n| ID | Milestone |\n|-|-|\n| T002 | M2 |\n';
    const linked = '- [ ] [T003][a] Pay\n';
    const versions = [tasks, `# Plan\n\n## M1\n\n${tasks}`, tasks.replace('[ ]', '[x]'), linked, `${linked}\n[a]: b\n`];
    const read = planReader();
    expect(versions.map((text) => read('PLAN.md', text))).toEqual(versions.map((text) => readPlan('PLAN.md', text)));
  });

  test.each([
    [
      'a flat table, whatever the prose and the earlier tables say',
      `### Milestone 1 — Base\nNeeded by T-202a.\n\n- T-203 comes later\n\n| Task | Files |\n|---|---|\n| T-202a | a.ts |\n\n## 5. Task list\n
| Task | Status | Title |\n|---|---|---|\n| test-t-012-shop | done | Old |\n
| id | MILESTONE | Files to touch |\n|---|---|---|\n| **T-201** | M1 | x |\n| ~~T-202a~~ *(done)* | 2 (was 4) | y |\n| R2-001 | m10 | z |`,
      ['T-201 M1', 'T-202a M2', 'R2-001 M10'],
    ],
    ['short headers', '| ID | M | Status (2025-01-06) |\n|-|-|-|\n| T-001 | 4 | open |', ['T-001 M4']],
    [
      'tables below headings',
      '#### Milestone 2: Paths\n| Task | Files |\n|-|-|\n| T-001 | a |\n#### M3\n| Task | Files |\n|-|-|\n| T-002 | a |',
      ['T-001 M2', 'T-002 M3'],
    ],
    [
      'bare pipe lines',
      'T-001 | M1 | a.ts | unit\nT-002 | M2 | b.ts | unit\n\n```\nT-003 | M2 | c.ts\n  | unit | new | Works\n```',
      ['T-001 M1', 'T-002 M2', 'T-003 M2'],
    ],
    [
      'spec-kit',
      `## Format\n- [ ] TXXX placeholder\n## Phase 1: Setup\n- [X] T001 [P] [US2] One\n### Tests\n- [ ] T039a Two\n## Phase N: Polish\n- [ ] T040 Three
## Dependencies\n- T001 before T040\n- [ ] T001 again\n\`\`\`\n- [ ] T099 example\n\`\`\``,
      ['T001 Phase 1', 'T039a Phase 1', 'T040 Phase N'],
    ],
    [
      'tasks as headings',
      '## Phase 2B\n### T001 [P] - One\n## T-004: Two\nStatus: open\n## Phase 2.5\n### Task 32: Three',
      ['T001 Phase 2B', 'T-004 Phase 2B', 'Task 32 Phase 2.5'],
    ],
    ['a to-do list', '# To do\n- [x] **T017: Export**\n## Later\n- [ ] **T018: Import**', ['T017 PLAN', 'T018 Later']],
    [
      'work packages',
      '| ID | Description | WP |\n|-|-|-|\n| T001 | a | WP01 |\n## Work Package WP02: B\n- [ ] T002 b',
      ['T001 WP01', 'T002 WP02'],
    ],
    ['plain items', '## 🚀 Milestone 1\n1. T-001: a\n## Milestone 2\n* T-002 b', ['T-001 M1', 'T-002 M2']],
    [
      'plain items beside a section of checkboxes',
      '## Milestone 1\n- [ ] T-001 a\n- T-099 is dropped\n## Milestone 2\n- T-030: b\n- T-001 comes first\n## Risks\n- T-098 c',
      ['T-001 M1', 'T-030 M2'],
    ],
    [
      'milestones within phases',
      '## Phase 1\n### Milestone 1\n- [ ] T-001 a\n### Milestone 2\n#### Phase 9\n- [ ] T-002 b\n### Other\n- [ ] T-003 c',
      ['T-001 M1', 'T-002 M2', 'T-003 Phase 1'],
    ],
    [
      'bold headings',
      '## Roadmap\n**Milestone 1: Cart**\n- [ ] T-001 a\n\n**Milestone 2** depends on it.\n- [ ] T-002 b\n\n**M2** — Tax\n- [ ] T-003 c',
      ['T-001 M1', 'T-002 M1', 'T-003 M2'],
    ],
    [
      "a tracker's keys",
      '## M1\n- [ ] SHOP-12 a\n- [x] AC-1 b\n- [ ] NFR-002 c\n- [ ] UTF-8 names\n- SHOP-13 d',
      ['SHOP-12 M1'],
    ],
  ])('is read as %s', (_layout, text, expected) => {
    expect(tasksOf(text)).toEqual(expected);
  });

  test("gives a task's line, files and dependencies", () => {
    const text =
      '\n| ID | M | Files | Layer | Outcome | Depends on |\n|-|-|-|-|-|-|\n| T-002 | 1 | `a/b.test.ts` (new), fixtures/*.json | unit | Totals, e.g. tax | T-001, T-003 |';
    expect(readPlan('PLAN.md', text).tasks).toMatchObject([
      { line: 4, files: ['a/b.test.ts', 'fixtures/*.json'], dependsOn: ['T-001', 'T-003'] },
    ]);
  });

  test.each([
    '## Milestone 1 — Base (2025-01-06 – 2025-01-31)',
    '## Milestone 1\n**Start:** 2025-01-06 · **Closed:** 2025-01-31',
    '## Milestone 1\n- Started: 2025-01-06\n- Close date: 2025-01-31\n\nCarried over from 2024-03-01.',
    '| Milestone | Start | Close |\n|-|-|-|\n| M1 | 2025-01-06 | 2025-01-31 |',
    '## Milestone 1\nThe base.\n\nIt runs 6 Jan 2025 – 31 January 2025.',
    '## Milestone 1\nWork started on Jan 6, 2025, for a contract that ends 2026-01-01.\n- [ ] T-001 a\n  - Closed: 2025-01-09\n\nClosed: January 31st, 2025',
    '## Milestone 1\n| Start | Close |\n|-|-|\n| 2025-01-06 | 31 Jan 2025 |',
    '## Milestone 1\n| Field | Value |\n|-|-|\n| Start | 2025-01-06 |\n| End | 2025-01-31 |',
    '## Milestone 1 (2025-01-06 to 2025-01-31)\n### T-001 a\nCompleted: 2025-01-09',
  ])('gives the dates of %j', (text) => {
    expect(readPlan('PLAN.md', text).milestones[0].window).toEqual({
      from: Date.parse('2025-01-06') / 1000,
      until: Date.parse('2025-02-01') / 1000,
    });
  });
});

describe('a message', () => {
  const ids = [
    'T001',
    'T004',
    'T004a',
    'T004b',
    'T004c',
    'T005',
    'T006',
    'T009',
    'T010',
    'T302',
    'T303',
    'T304',
    'Task 9',
    'Task 10',
    'Task 11',
  ].map((id) => leadingTaskId(id));
  const named = (text, isBranch = false) =>
    mentionReader(['T', 'TASK'])(text, isBranch)
      .flatMap((mention) => namedIds(mention, ids).map(({ written }) => written))
      .join(' ');

  test.each([
    ['feat(t-001): x', 'T001'],
    ['T-0010, T-01, UT-001, T0011, 2025-01-06T010', ''],
    ['test(T005,T009) and T001/T010', 'T005 T009 T001 T010'],
    ['feat(F002/T005-T009)', 'T005 T006 T009'],
    ['T005..T009', 'T005 T006 T009'],
    ['T-005 through T-009', 'T005 T006 T009'],
    ['T-005-009', 'T005 T006 T009'],
    ['T302–304', 'T302 T303 T304'],
    ['T005 & T009', 'T005 T009'],
    ['T005/009', 'T005 T009'],
    ['T004b-c', 'T004b T004c'],
    ['T004a-T004b', 'T004a T004b'],
    ['T005.1-3', 'T005'],
    ['T005b', 'T005'],
    ['T-005 - 404 page', 'T005'],
    ['move a case from T005 to T009', 'T005 T009'],
    ['Tasks 9-11', 'Task 9 Task 10 Task 11'],
  ])('%j names %j', (text, expected) => {
    expect(named(text)).toBe(expected);
  });

  test('names no range in a branch', () => {
    expect(named('feat/test-t-005-009-errors', true)).toBe('T005');
  });

  test.each([
    ['m1: start; milestone-2, Milestone 3 and feat/phase4-tests', ['M1', 'M2', 'M3', 'Phase 4']],
    ['M10', ['M10']],
    ['build on Apple M1, an M2 Mac, ~/.m2 and arm64', []],
  ])('%j has the labels %j', (text, expected) => {
    expect(labelsIn(text)).toEqual(expected);
  });
});

test.each([
  [
    "GitHub's form",
    'Cart (#8)\n\n* Add it\n\nIt has:\n* a list\n* in prose\n\n* wip\n\n---------\n\nCo-authored-by: a',
    ['Add it', 'wip'],
  ],
  ['a tight list', 'Cart (#8)\n\n* add it\n* fix it', ['add it', 'fix it']],
  ['a description first', 'Cart (#8)\n\nWhy.\n\n* feat: a\n* fix: b', ['feat: a', 'fix: b']],
  ['no pull request number', 'Cart\n\n* feat: a\n\n* fix: b', ['feat: a', 'fix: b']],
  ['a description before free-form subjects', 'Cart (#8)\n\nWhy.\n\n* Add it\n\n* Fix it', ['Add it', 'Fix it']],
  ['free-form subjects and no number', 'Cart\n\nWhy.\n\n* Add it\n\n* Fix it', ['Add it', 'Fix it']],
  [
    "git's own form",
    `Squashed commit of the following:\n\ncommit ${'c'.repeat(40)}\nMerge: a b\nAuthor: a\n\n    Sync\n\ncommit ${'b'.repeat(40)}\nAuthor: a\nDate: b\n\n    Fix it\n\n    * a\n\ncommit ${'a'.repeat(40)}\nAuthor: a\n\n    Add it`,
    ['Add it', 'Fix it'],
  ],
  ['a loose list in prose', 'Cart (#8)\n\nThis does:\n\n* one thing\n\n* fixes another', []],
  ['points that are sentences', 'Cart\n\n* It adds one thing.\n\n* It fixes another.', []],
  ['a list in prose', 'Cart (#8)\n\nThis does:\n\n* one thing\n* fixes another\n\nThanks.', []],
  ["an ordinary commit's list", 'Cart\n\n* one thing\n* fix another', []],
  ['a changelog', 'chore(release): 1.2.0 (#9)\n\n* feat: a\n* fix: b', []],
])('a squash body with %s lists the right commits', (_form, message, subjects) => {
  expect(readSquashBody(message).messages.map(subjectOf)).toEqual(subjects);
});

test('no text makes the readers throw', () => {
  const planLike = fc.array(
    fc.oneof(
      hostileText,
      fc.constantFrom('T-001', 'M1', '## Phase 1\n', '| ID | M |\n|-|-|\n', '- [x] ', '* ', '(#1)', '2025-13-45'),
    ),
  );
  fc.assert(
    fc.property(planLike, (parts) => {
      const text = parts.join('');
      const { tasks, milestones } = readPlan('PLAN.md', text);
      expect(milestones.map(({ label }) => label)).toEqual(expect.arrayContaining(tasks.map(({ label }) => label)));
      expect(readSquashBody(text).description.length).toBeLessThanOrEqual(text.length);
    }),
    seeded,
  );
});

test('a task that is part of another is left out, at any depth', () => {
  const tasks = ['1', '1.2', '2.1', '2.1.3', '2.10', '11.1'].map((digits) => ({
    id: { prefix: 'TASK', digits, suffix: '' },
  }));
  expect(withoutSubtasks(tasks).map(({ id }) => id.digits)).toEqual(['1', '2.1', '2.10', '11.1']);
});
