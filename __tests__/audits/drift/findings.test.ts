import { describe, expect, test } from '@jest/globals';
import { NothingToAnalyse } from '../../../src/core/errors.js';
import { audit, cart, cartPath, cartTests, login, loginPath, spec, tests, twoSpecs } from './project.js';

const levelsOf = ({ findings }) => findings.map(({ rule, level }) => `${rule} ${level}`);

test('no criteria is never a pass', async () => {
  const run = audit({ 'README.md': '# Hello', 'a.test.ts': tests('AC-001') });
  await expect(run).rejects.toThrow(NothingToAnalyse);
  await expect(run).rejects.toThrow('`**/specs/*.md`');
});

test.each([
  '.specify/specs/001-cart/spec.md',
  'app/.tool/specs/shop/CART-001/acceptance.md',
  'specs/004-email-templates/spec.md',
  'docs/requirements/CART-002-expiry.md',
  'docs/plans/cart.md',
])('%s is found with no config, and templates are not', async (path) => {
  const { result } = await audit({
    [path]: spec(cart),
    'specs/_template.md': spec(login),
    'tests/fixtures/specs/a.md': spec(login),
  });
  expect(result.specs.map((found) => found.path)).toEqual([path]);
});

test.each([
  ['docs/releases/v2.md', spec(cart)],
  ['docs/archive/plan.md', spec(cart)],
  ['docs/architecture.md', '- **FR-012**: is why the cache exists'],
])('%s is not taken for a spec', async (path, text) => {
  await expect(audit({ [path]: text })).rejects.toThrow(NothingToAnalyse);
});

test('production code with the name of a test covers nothing', async () => {
  const { withStatus } = await audit({
    [cartPath]: spec(cart),
    'src/api-spec.ts': '// AC-001\nexport function describeApi() {}',
    'app/webhook_test.py': '# AC-002\ndef send_sample():\n    pass',
  });
  expect(withStatus('covered')).toEqual([]);
});

test('ids of a form that no spec uses are a note, and no orphaned tests', async () => {
  const { result, notes } = await audit({
    [cartPath]: '- REQ-CART-1: One',
    'a.test.ts': tests('REQ-100', 'REQ-GIFT-1'),
  });
  expect(result.orphanedTests).toMatchObject([{ id: 'REQ-GIFT-1' }]);
  expect(notes.join()).toContain('such as REQ-100');
});

describe('settings', () => {
  const files = { 'design/cart.md': spec(cart), 'checks/one.check.js': tests('AC-001') };

  test.each([
    ['.sdd/config', 'drift:\n  spec_patterns: [design/*.md]\n  test_patterns: "*.check.js"'],
    ['.specify/config.json', '\ufeff{\n\t"drift": {"spec_patterns": ["design"], "test_patterns": ["./checks/"]}}'],
    ['.github/hindsight.yml', 'drift:\n  specs: [design/*.md]\n  tests: [checks/**]'],
  ])('patterns come from %s', async (path, text) => {
    expect((await audit({ ...files, [path]: text })).withStatus('covered')).toEqual(['cart AC-001']);
  });

  test('a wrong pattern list is named with its line', async () => {
    await expect(audit({ '.sdd/config': 'drift:\n  spec_patterns: 3' })).rejects.toThrow('.sdd/config:2');
    await expect(audit({ '.sdd/config': 'drift.spec_patterns = a/*.md' })).rejects.toThrow('not JSON or YAML');
  });

  test('prefixes and their levels', async () => {
    const report = await audit({
      [cartPath]: '- BR-1: One\n- SC-1: Two\n- NFR-1: Three\n- AC-1: Four',
      '.github/hindsight.yml': 'drift:\n  prefixes: [BR, SC, NFR]\n  levels: { BR: error, SC: off }',
    });
    expect(levelsOf(report)).toEqual(['orphaned-criterion error', 'orphaned-criterion warning']);
  });
});

test.each([
  ['a draft with no test', cartPath, '**Status**: Draft', '', ['notice', 'notice']],
  ['a draft that is being built', cartPath, '**Status**: Draft', tests('AC-001'), ['warning']],
  ['a superseded spec', cartPath, '**Status:** Superseded by 002', '', []],
  ['an archived spec', 'specs/archive/001-cart/spec.md', '', '', []],
])('%s', async (_, path, status, test, levels) => {
  const { findings } = await audit({ [path]: spec(cart, status), 'a.test.ts': test });
  expect(findings.map(({ level }) => level)).toEqual(levels);
});

test("a suppression is for its own spec's criterion, and needs a reason and a use", async () => {
  const markers = ['AC-001 checked by hand', 'AC-002 old', 'AC-009 gone'].map(
    (text) => `<!-- drift:suppress ${text} -->`,
  );
  const report = await audit({
    [cartPath]: spec(cart, markers.join('\n')),
    [loginPath]: spec(login, '<!-- drift:suppress AC-002 -->\n```\n<!-- drift:suppress AC-001 an example -->\n```'),
    'a.test.ts': cartTests('AC-002'),
  });
  expect(report.withStatus('suppressed')).toEqual(['cart AC-001', 'login AC-002']);
  expect(report.result.suppressions[0]).toEqual({ spec: cartPath, line: 2, id: 'AC-001', reason: 'checked by hand' });
  expect(levelsOf(report)).toEqual([
    'orphaned-criterion warning',
    'unneeded-suppression notice',
    'unneeded-suppression notice',
    'suppression-without-reason warning',
  ]);
});

test('an exemption excuses its test, and needs a reason and a use', async () => {
  const exempt = (marker: string, name: string) => `# drift:exempt ${marker}\ndef test_${name}():\n    pass\n\n`;
  const report = await audit({
    [cartPath]: spec([cart[0]]),
    'test_a.py': exempt('TC-007 a smoke test', 'tc_007') + exempt('TC-008', 'ac_009') + exempt('TC-001 old', 'ac_001'),
  });
  expect(report.result.orphanedTests).toEqual([]);
  expect(levelsOf(report)).toEqual(['exemption-without-reason warning', 'unneeded-exemption notice']);
});

test('a prefix that no spec uses, and gaps in a range, are no orphaned tests', async () => {
  const { result, notes } = await audit({
    [cartPath]: spec([cart[0], undefined, cart[1]]),
    'a.test.ts': tests('REQ-7', 'AC-001..003'),
  });
  expect([result.summary.covered, result.orphanedTests]).toEqual([2, []]);
  expect(notes.join()).toContain('1 reference to ids such as REQ-7');
});

describe('test results', () => {
  const junit = (...cases: string[]) => `<testsuites><testsuite name="s">${cases.join('')}</testsuite></testsuites>`;
  const ran = (name: string, outcome = '') => `<testcase classname="${name}" name="${name}">${outcome}</testcase>`;
  const failure = '<failure message="expected 2"/>';
  const suite = `// Spec: ${cartPath} AC-002

describe('cart', () => {
  // AC-001
  it('expires', () => {});
  it('sums', () => {});
});`;
  const run = (report: string, test = suite) =>
    audit({ ...twoSpecs, 'a.test.ts': test, 'junit.xml': report }, { junit: 'junit.xml' });

  test('a failure is an error for its own criterion only', async () => {
    const { withStatus, findings } = await run(junit(ran('cart expires', failure), ran('cart sums')));
    expect([withStatus('failing'), withStatus('covered')]).toEqual([['cart AC-001'], ['cart AC-002']]);
    expect(findings.find(({ level }) => level === 'error')).toMatchObject({
      path: cartPath,
      line: 5,
      failure: expect.stringContaining('expected 2'),
    });
  });

  test('a skipped test is no coverage, whether the report or the source says so', async () => {
    for (const { withStatus, messages } of [
      await run(junit(ran('cart expires', '<skipped/>'), ran('cart sums'))),
      await audit({ ...twoSpecs, 'a.test.ts': suite.replace("it('expires", "it.skip('expires") }),
    ]) {
      expect(withStatus('covered')).toEqual(['cart AC-002']);
      expect(messages('orphaned-criterion')[0]).toContain('only a skipped test, at `a.test.ts:4`');
    }
  });

  test('tests that did not run are noted', async () => {
    expect((await run(junit(ran('other')))).notes.join()).toContain('no result for the tests of 2 criteria');
  });
});
