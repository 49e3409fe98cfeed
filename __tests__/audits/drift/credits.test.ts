import { describe, expect, test } from '@jest/globals';
import { audit, cart, cartPath, cartTests, login, loginPath, spec, tests, twoSpecs } from './project.js';

const requirement = (title: string, ...scenarios: string[]) =>
  `### Requirement: ${title}\n\nIt SHALL.\n\n${scenarios.map((name) => `#### Scenario: ${name}\n\n- **WHEN** x\n\n`).join('')}`;
const kiro = (...sections: [number, ...string[]][]) =>
  sections
    .map(
      ([number, ...items]) =>
        `### Requirement ${number}\n\n${items.map((item, at) => `${at + 1}. ${item}\n`).join('')}`,
    )
    .join('\n');

describe('a citation needs a test that can run', () => {
  test.each([
    [false, 'a.test.ts', '// Covers AC-001'],
    [false, 'a.test.ts', "// AC-001\nimport { cart } from './cart.js';\nexport const full = cart(3);"],
    [false, 'a.test.ts', `describe('AC-001', () => {\n  beforeEach(() => reset());\n});\n\n${tests('other')}`],
    [false, 'a.test.ts', "it.skip('sums', () => {});\n\n// AC-001"],
    [false, 'a.test.ts', "it.todo('AC-001');"],
    [false, 'a.spec.ts', `test('AC-001', () => {\n  test.fixme(true, 'a bug ' + '${'x'.repeat(300)}');\n});`],
    [false, 'test_a.py', 'class TestCart(unittest.TestCase):\n    """AC-001"""\n'],
    [false, 'CartTests.swift', '// AC-001\nimport XCTest\n'],
    [false, 'src/cart.rs', '#[cfg(test)]\nmod tests {\n  #[test]\n  fn a() {}\n}\n\n// AC-001\nfn sum() {}'],
    [true, 'src/cart.rs', '#[cfg(test)]\nmod tests {\n  const A: &str = "}";\n  // AC-001\n  #[test]\n  fn a() {}\n}'],
    [true, 'a.test.ts', `${tests('sums')}\n// That was AC-001.`],
    [true, 'a.test.ts', "describe('AC-001', () => {\n  runStoreTests(cart);\n});"],
    [true, 'test_a.py', 'class TestCart(StoreContract):\n    """AC-001"""\n'],
    [true, 'test/cart.js', '// AC-001\nassert.equal(sum([1]), 1);'],
    [true, 'cart.bats', '# AC-001\n@test "sums" {\n  run cart\n}'],
  ])('%s: %s with %j', async (isCovered, path, text) => {
    const { withStatus } = await audit({ [cartPath]: spec(cart), [path]: text });
    expect(withStatus('covered')).toEqual(isCovered ? ['cart AC-001'] : []);
  });
});

describe('a short title', () => {
  const specs = {
    'openspec/specs/cli-init/spec.md': requirement('Interactive Mode') + requirement('Error handling'),
    'openspec/specs/cli-archive/spec.md': requirement('Error handling'),
  };
  const suite = (outer: string, inner: string) => ({
    [`test/${outer}.test.ts`]: `describe('${outer}', () => {\n  describe('${inner}', () => {\n${tests('x')}});\n});`,
  });

  test.each([
    ['init', 'interactive mode', ['cli-init Interactive Mode']],
    ['archive', 'interactive mode', []],
    ['deploy', 'interactive mode', []],
    ['archive', 'error handling', ['cli-archive Error handling']],
  ])('counts only in the tests of its own subject: %s, %s', async (outer, inner, covered) => {
    const { withStatus } = await audit({ ...specs, ...suite(outer, inner) });
    expect([withStatus('covered'), withStatus('ambiguous')]).toEqual([covered, []]);
  });
});

describe('a path names one spec', () => {
  const paths = (result) => result.criteria.filter(({ tests }) => tests.length > 0).map((found) => found.spec);
  const titled = [
    'openspec/specs/kiosk/login/spec.md',
    'openspec/specs/web/login/spec.md',
    'openspec/specs/login/spec.md',
  ];
  const numbered = ['apps/a/specs/001-cart/spec.md', 'apps/b/specs/001-cart/spec.md', 'docs/prd.md', 'srs.md'];

  test.each(titled)('%s', async (path) => {
    const files = Object.fromEntries(titled.map((each) => [each, requirement('Idle logout')]));
    const { result } = await audit({ ...files, 'a.test.ts': `// Spec: ${path}\n${tests('Idle logout')}` });
    expect(paths(result)).toEqual([path]);
  });

  test.each([...numbered.map((path) => [path, path]), ['specs/001-cart/spec.md', numbered[1]]])(
    '%s',
    async (written, path) => {
      const files = Object.fromEntries(numbered.map((each) => [each, spec(cart)]));
      const { result } = await audit({ ...files, 'apps/b/a.test.ts': `// Covers: ${written} AC-001\n${tests('x')}` });
      expect(paths(result)).toEqual([path]);
    },
  );

  test('for the whole file, however many specs have the id', async () => {
    const others = Array.from({ length: 15 }, (_, index) => [`specs/1${index}-other/spec.md`, spec(login)]);
    const files = { ...Object.fromEntries(others), [cartPath]: spec(cart) };
    const { withStatus } = await audit({ ...files, 'a.test.ts': cartTests('AC-001', 'x', 'y', 'z', 'AC-002') });
    expect(withStatus('covered')).toEqual(['cart AC-001', 'cart AC-002']);
  });

  test('with a requirement and its scenario', async () => {
    const path = 'openspec/specs/cart/spec.md';
    const { result } = await audit({
      [path]: requirement('Coupons', 'Refused') + requirement('Gift coupons', 'Refused'),
      'a.test.ts': `// Covers: Gift coupons > Refused (${path})\n${tests('x')}`,
    });
    expect(result.criteria.map(({ status }) => status)).toEqual(['orphaned', 'orphaned', 'covered', 'covered']);
  });
});

describe('an unsure inference is no credit', () => {
  test("a plan that lists the test, where the wording is another spec's", async () => {
    const { withStatus } = await audit({
      ...twoSpecs,
      'specs/002-login/tasks.md': '- T1 write `a.test.ts`',
      'a.test.ts': tests(`${loginPath.slice(6, 15)}/AC-002`, 'AC-001 basket'),
    });
    expect(withStatus('covered')).toEqual(['login AC-002']);
  });

  const library = kiro([1, 'THE desk SHALL record a loan', 'THE desk SHALL charge a daily fine for late books']);
  test.each([
    ['a number that has moved', 'Feature: library, Property 1', []],
    ['a spec that was not read', 'Feature: shop-fix, Property 1', []],
    ['unless the path overrules it', 'Spec: .kiro/specs/library/requirements.md', ['library 1.1']],
  ])('%s', async (_, name, covered) => {
    const title = name.includes('shop') ? 'x' : 'charges a daily fine for late books';
    const { withStatus } = await audit({
      '.kiro/specs/library/requirements.md': library,
      'a.test.ts': `// ${name}\n// Validates: Requirements 1.1\n${tests(title)}`,
    });
    expect(withStatus('covered')).toEqual(covered);
  });
});

test("a header's Kiro numbers count only where the file's tests bear them out", async () => {
  const others = ['renew', 'reserve', 'extend', 'cancel', 'export'].map(
    (verb) => `THE desk SHALL ${verb} an overdue loan`,
  );
  const { withStatus } = await audit({
    '.kiro/specs/library/requirements.md': kiro(
      [1, 'THE desk SHALL record a loan', 'THE desk SHALL print a barcode for a loan'],
      [2, ...others],
    ),
    'a.test.ts': `// Tests of an overdue loan at the desk\n// Requirements: 1.1, 1.2\n\n${tests('records it')}`,
  });
  expect(withStatus('covered')).toEqual(['library 1.1']);
  expect(withStatus('ambiguous')).toEqual(['library 1.2']);
});

test('a remark on an id that the code under test handles is no credit', async () => {
  const parsing = (title: string) =>
    `it('${title}', () => {\n  // AC-001 is kept\n  expect(parse('AC-001')).toBe(1);\n});`;
  const covered = async (text: string) =>
    (await audit({ [cartPath]: spec(cart), 'a.test.ts': text })).withStatus('covered');
  expect(await covered(parsing('reads a reference'))).toEqual([]);
  expect(await covered(parsing('expires an idle basket'))).toEqual(['cart AC-001']);
  expect(await covered(`// Spec: ${cartPath}\n${parsing('reads a reference')}`)).toEqual(['cart AC-001']);
});

test.each([
  ['idle basket expires (AC-001; narrowed per spec 002)', 'cart AC-001'],
  ['works (AC-001; spec 002)', 'login AC-001'],
])('a spec that is named after a semicolon: %s', async (title, covered) => {
  const { withStatus } = await audit({ ...twoSpecs, 'a.test.ts': tests(title) });
  expect(withStatus('covered')).toEqual([covered]);
});

test('under a header that names a spec which is gone, a shared word hands no Kiro number to another', async () => {
  const { withStatus } = await audit({
    '.kiro/specs/build/requirements.md': kiro([1, 'THE build SHALL copy the icon fonts to the output']),
    '.kiro/specs/login/requirements.md': kiro([1, 'THE form SHALL refuse a locked account']),
    'a.test.ts': `// Feature: project-docs\n\nimport fs from 'fs';\n\n${tests('other', 'the readme credits the icon fonts (Req 1.1)')}`,
  });
  expect(withStatus('covered')).toEqual([]);
});

test.each([
  ['is gone', ['the readme has a licence (Req 1.2)', 'the readme has a logo (Req 1.3)'], []],
  ['was renamed', ['minifies each script bundle (Req 1.2)'], ['build 1.1', 'build 1.2']],
])('a close wording under the name of a spec that %s', async (_, others, covered) => {
  const { withStatus } = await audit({
    '.kiro/specs/build/requirements.md': kiro([
      1,
      'Vite SHALL copy the icon fonts',
      'Minify each script bundle',
      'Hash',
    ]),
    '.kiro/specs/login/requirements.md': kiro([1, 'Refuse a locked account', 'Show a logo', 'Show a licence']),
    'a.test.ts': `// Feature: project-docs\n\n${tests('other', 'copy of the Vite icon fonts (Req 1.1)', ...others)}`,
  });
  expect(withStatus('covered')).toEqual(covered);
});

test('a title is the same whether its accents are composed or not', async () => {
  const { withStatus } = await audit({
    'features/cafe.feature': 'Feature: Cafe\n  Scenario: Paying at the café\n    Given a bill\n'.normalize('NFD'),
    'a.test.ts': `// Scenario: Paying at the café\n${tests('pays')}`,
  });
  expect(withStatus('covered')).toHaveLength(1);
});

describe('duplicate-id', () => {
  const lines = async (path: string, text: string) =>
    (await audit({ [path]: text })).findings.filter(({ rule }) => rule === 'duplicate-id').map(({ line }) => line);
  const story = '### User Story 1\n\n1. **Given** a, **When** b, **Then** c\n\n';

  test.each([
    [[2], '- **FR-001**: Carts expire\n- **FR-1**: Prices are private'],
    [[4], '| ID | Requirement |\n|-|-|\n| FR-1 | Carts expire |\n| FR-1 | Prices are private |'],
    [[8], kiro([2, 'Renew', 'Remind'], [2, 'Fine', 'Block'])],
    [[5], '### Requirement 1\n\n1. Lend\n2. Renew\n2. Fine\n3. Block'],
    [[5], requirement('Expiry') + requirement('Expiry')],
    [[7], story + story],
    [[], '### Requirement 1\n\n1. Lend\n1. Renew\n1. Fine\n\nNotes:\n\n1. Later\n\n### Requirement 1a\n\n1. Block'],
    [[], '- **FR-1**: Idle carts expire\n\n## Checklist\n\n- **FR-1**: Carts expire'],
    [[], '- **FR-1**: Carts expire\n- **FR-1 rollout (risk):** needs a migration'],
    [[], '| ID | Requirement |\n|-|-|\n| FR-1 | Carts expire |\n\n| ID | Risk summary |\n|-|-|\n| FR-1 | Clock skew |'],
  ])('is on lines %j of %j', async (expected, text) => {
    expect(await lines(cartPath, text)).toEqual(expected);
  });

  test('a test of the second use does not cover the first', async () => {
    const { withStatus } = await audit({
      [cartPath]: '- **FR-001**: Carts expire\n- **FR-001**: Prices are private',
      'a.test.ts': tests('FR-001 keeps prices private'),
    });
    expect(withStatus('covered')).toEqual([]);
  });
});

test.each(['Owner', 'Wave'])('a table of ids by %s defines none of them', async (column) => {
  const routing = `| Requirement | ${column} |\n|-|-|\n| FR-1 | **B1** |`;
  const { result, messages } = await audit({
    [cartPath]: `${routing}\n\n| ID | Requirement |\n|-|-|\n| FR-1 | Carts expire |`,
  });
  expect(result.criteria).toMatchObject([{ line: 7, wording: 'Carts expire' }]);
  expect(messages('duplicate-id')).toEqual([]);
});

test("spec-kit's scenarios are counted, and an uncited one is a notice", async () => {
  const scenario = '**Given** a, **When** b, **Then** c';
  const { result, findings } = await audit({
    [cartPath]: `### User Story 1\n\n1. ${scenario}\n2. ${scenario}\n\n### User Story 2\n\n- ${scenario}\n\n### User Story 3\n\n1. Open the page`,
    'a.test.ts': tests('US1-AC2'),
  });
  expect(result.criteria.map(({ id, status }) => `${id} ${status}`)).toEqual([
    'US1-AC1 orphaned',
    'US1-AC2 covered',
    'US2-AC1 orphaned',
  ]);
  expect(findings.map(({ level }) => level)).toEqual(['notice', 'notice']);
});

describe('feature files', () => {
  const scenario = (title: string, step: string, tag = '') => `  ${tag}\n  Scenario: ${title}\n    Given ${step}\n`;
  const files = {
    'features/cart.feature': `Feature: Cart\n${[
      scenario('Summing', 'a cart of 2 items', '@AC-001'),
      scenario('Expiring', 'a day has passed'),
      scenario('Sharing', 'a cart of 3 items', '@wip'),
      scenario('Merging two guest carts', 'two carts'),
      scenario('Printing', 'a cart of 4 items', '@manual\n  # drift:suppress "Printing" needs a printer'),
    ].join('')}`,
    'features/steps/cart.js': "Given('a cart of {int} items', () => {});",
    'a.test.ts': `// Scenario: Merging two guest carts\n${tests('merges')}`,
  };

  test('are the specs where there are no others, and step definitions make them their own tests', async () => {
    const { result } = await audit(files);
    expect(result.criteria.map(({ id, status, tests }) => [id, status, tests[0]?.path])).toEqual([
      ['AC-001', 'covered', 'features/cart.feature'],
      ['Expiring', 'orphaned', undefined],
      ['Sharing', 'orphaned', undefined],
      ['Merging two guest carts', 'covered', 'a.test.ts'],
      ['Printing', 'suppressed', undefined],
    ]);
  });

  test('are tests beside other specs, unless they are named as specs', async () => {
    const both = { ...files, [cartPath]: spec(cart) };
    expect((await audit(both)).result.specs).toMatchObject([{ path: cartPath, covered: 1 }]);
    expect((await audit(both, { specs: '**/*.feature' })).result.specs).toMatchObject([{ total: 5 }]);
  });

  test('a scenario that fails is failing', async () => {
    const xml = '<testsuite name="Cart"><testcase classname="Cart" name="Summing"><failure/></testcase></testsuite>';
    expect((await audit({ ...files, 'r.xml': xml }, { junit: 'r.xml' })).withStatus('failing')).toHaveLength(1);
  });
});

test('a skipped test is not credited for its neighbour on the same line', async () => {
  const text = "it.skip('AC-001', () => {}); describe('AC-002', () => { it('b', () => {}); });\n";
  expect((await audit({ [cartPath]: spec(cart), 'a.test.ts': text })).withStatus('covered')).toEqual(['cart AC-002']);
});
