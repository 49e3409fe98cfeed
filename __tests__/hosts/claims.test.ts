import { describe, expect, test } from '@jest/globals';
import { drift } from '../../src/audits/drift/audit.js';
import { tddGate } from '../../src/audits/tdd-gate/audit.js';
import { claimsOf } from '../../src/hosts/claims/claims.js';
import { tasksIn } from '../../src/project/plans/claimed-tasks.js';
import { FileFinder } from '../../src/project/plans/task-files.js';
import { documentWithNotes } from '../../src/report/report.js';
import { renderTerminal } from '../../src/report/terminal.js';
import { runInProcess, runSuiteInProcess } from '../support/in-process.js';
import { TempRepo } from '../support/temp-repo.js';

const [planPath, specPath, testPath] = ['specs/001-cart/tasks.md', 'specs/001-cart/spec.md', 'test/cart.test.js'];
const plan = `- [x] T001 Start the cart in src/cart.js
- [ ] T002 Sum the lines (AC-001) in src/cart.js
- [ ] T003 Add coupons in src/coupon.js
`;
const spec = '# Cart\n\n- **AC-001:** The total is the sum of the lines\n';
const testOf = (title: string) => `test('${title}', () => {\n  expect(cart(${title.length})).toBe(1);\n});\n`;
const start = {
  [planPath]: plan,
  [specPath]: spec,
  'src/cart.js': 'exports.a = 1;\n',
  [testPath]: testOf('AC-001 sums'),
};
const tick = (id: string) => ({ [planPath]: plan.replace(`[ ] ${id}`, `[x] ${id}`) });
const textOf = (report) => renderTerminal(documentWithNotes(report), { colour: false, unfold: false });

function changeOf(files, { message = 'Work', base = [start] }: { message?: string; base?: object[] } = {}) {
  const repo = TempRepo.create();
  repo.commitAll([...base.map((own) => ({ message: 'Start', files: own })), { message, files }]);
  return { repo: repo.dir, base: 'HEAD~1' };
}

async function review(...change: Parameters<typeof changeOf>) {
  const { report, ...outcome } = await runSuiteInProcess([drift, tddGate], changeOf(...change));
  return { ...outcome, ...report.result, findings: report.findings, text: textOf(report) };
}

describe('claims', () => {
  test('are the tasks that a change ticks and the criteria that it adds, with their tests', async () => {
    const { claims, text } = await review({
      ...tick('T002'),
      [specPath]: `${spec}- **AC-002:** An empty cart is free\n`,
      [testPath]: start[testPath] + testOf('AC-002 is free'),
    });
    expect(claims).toMatchObject([
      { task: 'T002', action: 'ticked', criteria: ['AC-001'], tests: [testPath], proof: 'none' },
      { task: null, action: 'added', criteria: ['AC-002'], tests: [testPath], counts: { new: 1 } },
    ]);
    expect(text).toContain('The change ticks 1 task and adds 1 criterion of `001-cart`.');
    expect(text).toMatch(/T002 Sum the lines \(AC-001\) {2}/);
  });

  test('end a long title at a whole word', async () => {
    const title = 'Add least-privilege workflow matrix tests for coach, team manager, scheduler and others';
    const { text } = await review({ [planPath]: `${plan}- [x] T004 ${title}\n` });
    expect(text).toContain('for coach, team manager…');
  });

  test('include a task that it names, in the plan that it names, but not one that it leaves for later', async () => {
    const base = [{ ...start, 'specs/002-stock/tasks.md': plan }];
    const files = { 'README.md': 'Text' };
    const named = await review(files, { base, message: 'feat(002): add coupons (T003)\n\nT002 comes next.' });
    expect(named).toMatchObject({
      claims: [{ task: 'T003', action: 'named', path: 'specs/002-stock/tasks.md' }],
      findings: [],
    });
    expect((await review(files, { base, message: 'Add coupons (T003)' })).claims).toEqual([]);
  });

  test('do not include a task that is only renumbered or archived', async () => {
    const [active, archived] = ['add-cart', 'archive/2025-01-01-add-cart'].map(
      (name) => `openspec/changes/${name}/tasks.md`,
    );
    const base = [{ [active]: '- [x] 1.1 Sum the lines\n' }];
    const { claims } = await review(
      { [active]: null, [archived]: '- [x] 1.1 Plan a great deal more\n- [x] 1.2 Sum the lines\n' },
      { base },
    );
    expect(claims).toMatchObject([{ task: '1.1', title: 'Plan a great deal more' }]);
  });

  test('are followed by the new tests that none of them leads to', async () => {
    const { claims, text } = await review({
      ...tick('T002'),
      'test/till.test.js': testOf('opens') + testOf('is shut'),
    });
    expect(claims).toHaveLength(1);
    expect(text).toMatch(/^2 new tests .* till\.test\.js/m);
  });

  test('are left out, with a note, where a plan is too large to read', async () => {
    const { claims, text } = await review(
      { 'specs/002-big/tasks.md': 'x'.repeat(9 * 1024 * 1024) },
      { base: [{ 'a.txt': 'a' }] },
    );
    expect(claims).toEqual([]);
    expect(text).toMatch(/claims were not checked.*002-big/);
  });

  test('are the new tests where there is no plan or spec', async () => {
    const base = [{ [testPath]: testOf('sums') }];
    const { claims } = await review({ [testPath]: testOf('sums') + testOf('is free') }, { base });
    expect(claims).toMatchObject([{ task: null, criteria: [], title: 'is free', tests: [testPath], proof: 'none' }]);
  });

  const changed = (outcome, more = {}) => [
    { path: testPath, line: 1, name: 'a', isNew: true, spans: [], outcome, ...more },
  ];
  const passed = [{ path: testPath, hasFailed: false, flaky: [] }];
  const mutant = (isKilled: boolean, path = 'src/cart.js') => ({ path, isKilled });
  test.each([
    ['failing', { tests: [...changed('red-then-green'), ...changed('failed')] }],
    ['red-then-green', { tests: changed('red-then-green'), mutants: [mutant(true)] }],
    ['mutants-killed', { tests: changed('passed'), mutants: [mutant(true), mutant(false, 'src/other.js')] }],
    ['passed', { tests: changed('passed'), mutants: [mutant(true), mutant(false)] }],
    ['passed', { tests: changed(undefined), results: passed }],
    ['none', { tests: changed(undefined, { isSkipped: true }), results: passed }],
    ['none', { tests: changed(undefined), results: [{ ...passed[0], hasFailed: true }] }],
    ['likely-test', { criteria: [{ path: specPath, key: 'AC-1', references: [], likelyTest: { path: testPath } }] }],
  ])('have the proof %s (%#)', (proof, facts) => {
    const task = { ...tasksIn(planPath, plan)[1], action: 'ticked' as const };
    const files = { head: new FileFinder(Object.keys(start)), changed: new Set<string>(), missing: new Map() };
    expect(claimsOf([task], facts, files).claims).toMatchObject([{ proof, tests: [testPath] }]);
  });
});

describe('task-not-done', () => {
  test('warns of a ticked task whose file is missing, with the edit that unticks it', async () => {
    const { findings, claims, conclusion } = await review(tick('T003'));
    expect(findings).toMatchObject([
      {
        rule: 'task-not-done',
        level: 'warning',
        message: expect.stringContaining('T003 is ticked, but `src/coupon.js` does not exist.'),
        fix: { path: planPath, line: 3, endLine: 3, text: '- [ ] T003 Add coupons in src/coupon.js' },
      },
    ]);
    expect([claims[0].missing, conclusion]).toEqual([['src/coupon.js'], 'neutral']);
  });

  test('is not hidden by a comment on the task, and is listed when that accepts it', async () => {
    const withComment = (text: string) => ({
      [planPath]: tick('T003')[planPath].replace('coupon.js', `coupon.js <!-- ${text} -->`),
    });
    expect((await review(withComment('moved into the cart module'))).findings).toMatchObject([{ line: 3 }]);
    expect(await review(withComment('hindsight:accept task-not-done It is part of the cart'))).toMatchObject({
      findings: [],
      accepted: [{ rule: 'task-not-done', reason: 'It is part of the cart' }],
    });
  });

  test.each([
    ['was renamed long ago', [{ 'src/coupon.js': 'a' }, { 'src/coupon.js': null, 'src/voucher.js': 'a' }]],
    ['git ignores', [{ '.gitignore': 'coupon.js\n' }]],
    ['lies in a submodule', [{ '.gitmodules': '[submodule "a"]\n\tpath = src\n' }]],
  ])('is silent on a file that %s', async (_, more) => {
    expect((await review(tick('T003'), { base: [start, ...more] })).findings).toEqual([]);
  });
});

test('a removed test is reported where it stood, after lines above it have moved, and is accepted there', async () => {
  const [first, gone, last] = ['adds', 'rounds every half cent', 'frees'].map(testOf);
  const base = [{ [testPath]: first + gone + last }];
  const without = (comment = '') => ({ [testPath]: `\n\n\n\n${first}${comment}${last}` });
  expect((await review(without(), { base })).findings).toMatchObject([{ rule: 'test-removed', line: 8 }]);
  const { accepted } = await review(without('// hindsight:accept test-removed Meant\n'), { base });
  expect(accepted).toMatchObject([{ rule: 'test-removed', reason: 'Meant' }]);
});

describe('a skipped test that leaves its criterion without one', () => {
  const skip = (above = '') => ({ [testPath]: above + start[testPath].replace('test(', 'test.skip(') });
  const base = [{ ...start, '.github/hindsight.yml': 'fail-on: warning\n' }];

  test('is one thing to do, although two audits see it', async () => {
    const { text, exitCode } = await review(skip(), { base });
    expect(exitCode).toBe(1);
    expect(text).toContain('2 warnings, in 1 item. To pass, resolve it.');
    expect(text).toMatch(
      /^1\. warning test\/cart.test.js:1: The change skips.*\n +- Also specs\/001-cart\/spec.md:3: AC-001/m,
    );
  });

  test('fails nothing once it is accepted in the code and in a commit', async () => {
    const message = `Skip\n\nHindsight-Accept: orphaned-criterion ${specPath} Checked by hand`;
    const outcome = await review(skip('// hindsight:accept test-skipped It needs a till\n'), { base, message });
    expect(outcome).toMatchObject({ exitCode: 0, conclusion: 'success', findings: [] });
    expect(outcome.accepted).toMatchObject([
      { rule: 'orphaned-criterion', path: specPath, reason: 'Checked by hand', source: 'commit' },
      { rule: 'test-skipped', path: testPath, reason: 'It needs a till', source: 'code' },
    ]);
    expect(outcome.text).toContain('Nothing is left to do. 2 warnings are accepted.');
  });

  test('can be accepted for one audit alone, and keeps its fingerprint when its line moves', async () => {
    const [{ fingerprint }] = (await runInProcess(tddGate, changeOf(skip()))).findings;
    const report = await runInProcess(tddGate, changeOf(skip('\n\n// hindsight:accept test-skipped Meant\n')));
    expect(report).toMatchObject({ findings: [], result: { accepted: [{ line: 4, fingerprint }] } });
    expect(textOf(report)).toContain('1 warning is accepted, and none is left.');
  });
});

test("a loosened setting of Hindsight's own can be accepted too", async () => {
  const path = '.github/hindsight.yml';
  const change = [{ [path]: 'fail-on: never\n' }, { base: [{ ...start, [path]: 'fail-on: warning\n' }] }] as const;
  expect((await review(...change)).exitCode).toBe(1);
  const message = `Relax\n\nHindsight-Accept: check-loosened ${path} Agreed`;
  expect(await review(change[0], { ...change[1], message })).toMatchObject({ exitCode: 0, accepted: [{ path }] });
});
