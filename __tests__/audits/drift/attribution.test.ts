import { describe, expect, test } from '@jest/globals';
import { TempRepo } from '../../support/temp-repo.js';
import { audit, cart, cartPath, cartTests, login, loginPath, spec, tests, twoSpecs } from './project.js';

const withTest = (text: string, more = {}) => audit({ ...twoSpecs, 'a.test.ts': text, ...more });

describe('which spec a reference means', () => {
  test.each([
    'spec 002 AC-001',
    '002-login AC-001',
    'AC-001 (login)',
    'login/AC-001',
    'AC-001, see specs/002-login/spec.md',
    'AC-002-01',
  ])('is told by "%s", whatever the header says', async (title) => {
    const { withStatus } = await withTest(cartTests(title));
    expect(withStatus('covered')).toEqual(['login AC-001']);
  });

  test('is left open where nothing tells, with the edit that settles it', async () => {
    const open = await withTest(tests('AC-001 works (#2002)'));
    expect(open.withStatus('ambiguous')).toEqual(['cart AC-001', 'login AC-001']);
    expect(open.result.criteria.flatMap(({ tests }) => tests)).toEqual([]);
    const [message] = open.messages('ambiguous');
    expect(message).toContain(loginPath);

    const edit = /`(\/\/ Spec: .*?)`/.exec(message)[1];
    const settled = await withTest(`${edit}\n${tests('AC-001 works (#2002)')}`);
    expect(settled.withStatus('covered')).toEqual(['cart AC-001']);
    expect(settled.withStatus('ambiguous')).toEqual([]);
  });

  test("the edit that settles it is a comment in the test's own language", async () => {
    const { messages } = await audit({
      ...twoSpecs,
      'test_a.lua': '-- AC-001\nfunction test_works()\nend\n',
      '.github/hindsight.yml': 'drift: { tests: ["*.lua"] }',
    });
    expect(messages('ambiguous')).toEqual([expect.stringContaining('`-- Spec: ')]);
  });

  test('a number that two specs share is settled by the wording, or not at all', async () => {
    const more = { 'specs/002-invoices/spec.md': spec(['Invoices are numbered', 'Refunds are credited']) };
    const { withStatus } = await withTest(tests('spec 002 AC-001 invoices are numbered', 'spec 002 AC-002'), more);
    expect([withStatus('covered'), withStatus('ambiguous')]).toEqual([
      ['invoices AC-001'],
      ['invoices AC-002', 'login AC-002'],
    ]);
  });

  test('a feature key in a file name stands for its spec', async () => {
    const { withStatus } = await audit({
      'docs/requirements/CART-002-expiry.md': spec(cart),
      'docs/requirements/AUTH-001.md': spec(login),
      'a.test.ts': tests('CART-002 AC-1', 'AUTH-001-AC-2', '[CART-002] AC2'),
    });
    expect(withStatus('covered')).toEqual(['AUTH-001 AC-002', 'CART-002-expiry AC-001', 'CART-002-expiry AC-002']);
  });

  test('a generated header speaks for every suite below it', async () => {
    const header = '<?php\n/**\n * Feature ID: 002-login\n */\n';
    const suite = (number: number) =>
      `class Part${number}Test {\n    /** Traces to: US-001, AC-00${number} */\n    public function testIt() {}\n}\n\n`;
    const { withStatus } = await audit({ ...twoSpecs, 'LoginTest.php': header + suite(1) + suite(2) });
    expect(withStatus('covered')).toEqual(['login AC-001', 'login AC-002']);
  });

  test('a banner applies downward only', async () => {
    const text = `${cartTests('AC-001')}\n// --- ${loginPath} ---\n\n${tests('x', 'y', 'z', 'AC-002')}`;
    const { withStatus, evidence } = await withTest(text);
    expect(withStatus('covered')).toEqual(['cart AC-001', 'login AC-002']);
    expect(evidence).toEqual(['named by the file', 'named by a banner']);
  });

  test("a suite's name reaches to its end", async () => {
    const text = `describe('002-login', () => {\n  it('AC-001', () => {});\n});\n\n${tests('AC-002')}`;
    const { withStatus } = await withTest(text);
    expect(withStatus('covered')).toEqual(['login AC-001']);
  });

  test("a header does not take a later test that is plainly another spec's", async () => {
    const { withStatus } = await withTest(cartTests('AC-001', 'x', 'y', 'AC-002 passwords are hashed with a salt'));
    expect(withStatus('covered')).toEqual(['cart AC-001', 'login AC-002']);
  });

  test('a header that lacks the id yields only to a spec whose wording fits', async () => {
    const more = { [loginPath]: spec([...login, 'Sessions end at midnight']) };
    expect((await withTest(cartTests('AC-003 sessions end'), more)).withStatus('covered')).toEqual(['login AC-003']);
    const { withStatus, messages } = await withTest(cartTests('AC-003 shipping is free'), more);
    expect(withStatus('covered')).toEqual([]);
    expect(messages('orphaned-test')).toEqual(['The test names the spec `001-cart`, which defines no AC-003.']);
  });

  test('a test for a spec that was not read credits no other', async () => {
    const files = { ...twoSpecs, 'a.test.ts': cartTests('AC-001') };
    expect((await audit(files, { specs: loginPath })).withStatus('covered')).toEqual([]);
  });

  test.each([
    ['only spec with the id', 'login AC-003', 'AC-003', { [loginPath]: spec([...login, 'Sessions end']) }],
    ['spec lists the test', 'login AC-001', 'AC-001', { 'specs/002-login/tasks.md': '- T1 write `a.test.ts`' }],
    ['shared wording', 'login AC-001', 'AC-001 refuses a locked account', {}],
  ])('%s', async (reason, criterion, title, more) => {
    const { withStatus, evidence } = await withTest(tests(title), more);
    expect([withStatus('covered'), evidence]).toEqual([[criterion], [reason]]);
  });

  test('one shared word, or a neighbour alone, is not enough', async () => {
    expect((await withTest(tests('AC-001 account'))).withStatus('covered')).toEqual([]);
    expect((await withTest(tests('login/AC-002', 'AC-001'))).withStatus('covered')).toEqual(['login AC-002']);
  });

  test('the commit that added the line changed one spec', async () => {
    const repo = TempRepo.create();
    repo.commitAll([
      { message: 'cart', files: { [cartPath]: spec(cart) } },
      { message: 'login', files: { [loginPath]: spec(login), 'a.test.ts': tests('AC-001') } },
      { message: 'more', files: { 'a.test.ts': tests('AC-001', 'AC-002') } },
    ]);
    const { withStatus, evidence } = await audit(repo.dir);
    expect([withStatus('covered'), evidence]).toEqual([['login AC-001'], ['committed with the spec']]);
  });

  test.each([
    ['a month', '2025-04-01', ['cart AC-001']],
    ['an hour', '2025-03-01', []],
  ])('a spec that is added %s after the test', async (_, day, covered) => {
    const repo = TempRepo.create();
    repo.commitAll([
      { message: 'cart', files: { [cartPath]: spec(cart) }, date: '2025-03-01T10:00:00Z' },
      { message: 'test', files: { 'a.test.ts': tests('AC-001') }, date: '2025-03-01T11:00:00Z' },
      { message: 'login', files: { [loginPath]: spec(login) }, date: `${day}T12:00:00Z` },
      { message: 'more', files: { 'a.test.ts': tests('AC-001', 'x') }, date: `${day}T13:00:00Z` },
    ]);
    expect((await audit(repo.dir)).withStatus('covered')).toEqual(covered);
  });

  test('a header does not take a test that came with another spec', async () => {
    const repo = TempRepo.create();
    repo.commitAll([
      { message: 'cart', files: { [cartPath]: spec(cart), 'a.test.ts': cartTests('AC-001') } },
      { message: 'login', files: { [loginPath]: spec(login), 'a.test.ts': cartTests('AC-001', 'x', 'y', 'AC-002') } },
    ]);
    expect((await audit(repo.dir)).withStatus('covered')).toEqual(['cart AC-001']);
  });

  test("a remark in a test's body does not outweigh the header", async () => {
    const body = "it('x', () => {\n  a();\n  // Changed by spec 002.\n  b();\n  // AC-001\n  c();\n});";
    expect((await withTest(cartTests() + body)).withStatus('covered')).toEqual(['cart AC-001']);
  });

  test('a bare digit names no spec', async () => {
    expect((await withTest(tests('AC-001 of feature 2'))).withStatus('covered')).toEqual([]);
  });

  test('two numbers with a hyphen are a range, unless a spec defines the whole', async () => {
    const { result } = await audit({
      'docs/requirements.md': ['01', '02', '03', '04', '05', '06', '05-06']
        .map((n) => `- FR-CART-${n}: Rule`)
        .join('\n'),
      'a.test.ts': tests('FR-CART-01-03', 'FR-CART-05-06'),
    });
    const covered = result.criteria.filter(({ status }) => status === 'covered').map(({ id }) => id.slice(8));
    expect(covered).toEqual(['01', '02', '03', '05-06']);
  });

  test('a list at the top of the file follows the tests below it', async () => {
    const { result } = await withTest(`// Covers AC-001\n\n${tests('AC-001 refuses a locked account')}`);
    expect(result.ambiguous).toEqual([]);
  });

  test('initials and milestones may be part of the id, and a clause counts for its criterion', async () => {
    const { withStatus, result } = await audit({
      'specs/cart-expiry.md': spec(cart),
      'specs/login.md': spec(login),
      'a.test.ts': tests('AC-CE-001', 'login/AC-002b', 'M3-AC-001 (login)', 'AC-ZZ-002'),
    });
    expect(withStatus('covered')).toEqual(['cart-expiry AC-001', 'login AC-001', 'login AC-002']);
    expect(result.orphanedTests).toMatchObject([{ id: 'AC-ZZ-002' }]);
  });

  test('spaces, other scripts, CRLF and a byte order mark change nothing', async () => {
    const saved = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    const { result } = await audit({
      [loginPath]: spec(login),
      'specs/003 購物 車/spec.md': saved(spec(['購物車は一日で期限切れ'])),
      'my tests/корзина.test.ts': saved(`// Spec: specs/003 購物 車/spec.md\n\n${tests('AC-001')}`),
    });
    expect(result.criteria.at(-1)).toMatchObject({ line: 5, tests: [{ path: 'my tests/корзина.test.ts', line: 3 }] });
  });
});

test("a TC id leads through the spec's own test cases", async () => {
  const testCases = '#### TC-001: Idle\n\n| A | B |\n|-|-|\n| **Lié à** | US-001, AC-002 |\n\n#### TC-002: Smoke\n';
  const { withStatus, messages } = await withTest(cartTests('TC-001', 'TC-002', 'TC-003'), {
    'specs/001-cart/test-cases.md': testCases,
    'specs/002-login/test-cases.md': testCases,
  });
  expect(withStatus('covered')).toEqual(['cart AC-002']);
  expect(messages('orphaned-test')).toEqual([
    'TC-002 in `specs/001-cart/test-cases.md` leads to no criterion.',
    'The test names the spec `001-cart`, which defines no TC-003.',
  ]);
});

test("Kiro's feature tag may follow the number", async () => {
  const requirements = '### Requirement 2\n\n#### Acceptance Criteria\n\n1. WHEN a\n2. WHEN b\n';
  const { withStatus } = await audit({
    '.kiro/specs/cart/requirements.md': requirements,
    '.kiro/specs/login/requirements.md': requirements,
    'test_a.py': 'def test_a():\n    """\n    Validates: Requirements 2.2\n    Feature: login, Property 1\n    """\n',
  });
  expect(withStatus('covered')).toEqual(['login 2.2']);
});

test('OpenSpec is cited by title, and a scenario counts for its requirement but not the reverse', async () => {
  const requirement = (title: string, ...scenarios: string[]) =>
    `### Requirement: ${title}\n\nIt SHALL.\n\n${scenarios.map((name) => `#### Scenario: ${name}\n\n- **WHEN** x\n\n`).join('')}`;
  const { withStatus } = await audit({
    'openspec/specs/cart/spec.md':
      requirement('Cart expiry [CORE]', 'Idle for a day') +
      requirement('Gift cards', 'Unknown code is refused', 'Success') +
      requirement('Coupon codes', 'Unknown code is refused'),
    'openspec/changes/archive/old/specs/cart/spec.md': requirement('Cart expiry'),
    'a.test.ts': `${tests('Cart expiry — and more', 'Success', 'Idle for a day or two')}
describe('coupon', () => {\n  it('Unknown code is refused: with a reason', () => {});\n});`,
  });
  expect(withStatus('covered')).toEqual(['cart Cart expiry', 'cart Coupon codes', 'cart Unknown code is refused']);
});

test('a requirements table is not doubled by the documents that restate it', async () => {
  const { result } = await audit({
    'docs/requirements.md': '| ID | Requirement |\n|-|-|\n| FR-CART-01 | Carts expire |\n',
    'openspec/specs/cart/spec.md': '### Requirement: Expiry\n\nA cart SHALL lapse (FR-CART-01).\n',
    'specs/slice.md': '- **FR-CART-01**: Time limit\n',
    'a.test.ts': `// @trace FR-CART-01\n${tests('expires')}`,
  });
  expect(result.criteria).toMatchObject([{ spec: 'docs/requirements.md', status: 'covered' }]);
});
