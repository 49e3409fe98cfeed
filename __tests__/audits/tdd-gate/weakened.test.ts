import { findWeakenings } from '../../../src/audits/tdd-gate/weakened/find-weakened.js';
import { describe as messageOf } from '../../../src/audits/tdd-gate/weakened/report-weakened.js';
import { hindsight, hindsightJson } from '../../support/bundles.js';
import { TempRepo } from '../../support/temp-repo.js';

const test = (title, call, value) => `it('${title}', () => {\n  expect(${call}).toBe(${value});\n});\n`;
const [totals, discounts] = [test('totals', 'total([1, 2])', 3), test('discounts', 'discount(50)', 45)];
const total = 'export function total(items) {\n  return items.reduce((a, b) => a + b);\n}\n';
const discount = 'export function discount(price) {\n  return price * 0.9;\n}\n';

async function judge(files, facts = {}) {
  const edits = Object.entries(files).map(([path, [before, after, previousPath]]) => ({
    path,
    before,
    after,
    previousPath,
  }));
  return findWeakenings(edits, facts);
}
const rulesOf = async (files, facts = {}) => (await judge(files, facts)).map(({ rule }) => rule);

describe('a test that is gone', () => {
  const cut = { 'cart.test.js': [totals + discounts, totals] };

  it('is reported while its code stays', async () => {
    const changed = { 'cart.js': [total + discount, total + discount.replace('0.9', '0.8')] };
    expect([...(await judge(cut)), ...(await judge({ ...cut, ...changed }))].map((one) => messageOf(one))).toEqual([
      'The change removes `discounts`, while the code under test stays. Restore what was removed.',
      'The change removes `discounts`. Restore what was removed, unless the behaviour that it checked is gone.',
    ]);
  });

  it.each([
    ['uses the coupon', []],
    ['retries', ['test-removed']],
  ])('%j goes with a name that leaves the file under test only if it is about that', async (title, rules) => {
    const files = {
      'cart.test.js': [totals + test(title, 'pay({ coupon: 5 })', 45), totals],
      'cart.js': [`${total}use(coupon);\n`, total],
      'till.js': ['use(coupon);\n', 'take(coupon);\n'],
    };
    expect(await rulesOf(files)).toEqual(rules);
  });

  it('is reported once for a whole file', async () => {
    expect(await rulesOf({ 'spec/cartSpec.js': [totals + discounts, ''] })).toEqual(['test-removed']);
  });

  it('is not excused by a new test of something else', async () => {
    const swapped = totals + test('totals nothing', 'total([])', 0);
    expect(await rulesOf({ 'cart.test.js': [totals + discounts, swapped] })).toEqual(['test-removed']);
  });

  it.each([
    ['its function goes too', { ...cut, 'cart.js': [total + discount, total] }],
    [
      'a function of the project declares it',
      { 'cart.test.js': [totals + discounts, totals + discounts.replace('it(', 'inBrowser(\n  ')] },
    ],
    ['it moves', { ...cut, 'discount.test.js': ['', discounts] }],
    ['it is renamed', { 'cart.test.js': [discounts, discounts.replace('discounts', 'takes a tenth off')] }],
    ['a copy stays', { 'cart.test.js': [discounts + discounts.replace('discounts', 'again'), discounts] }],
    [
      'it was a repeated row',
      { 'cart.test.js': ['1, 1, 2', '1, 2'].map((rows) => `it.each([${rows}])${totals.slice(2)}`) },
    ],
    ['it was skipped', { 'cart.test.js': [`${totals}x${discounts}`, totals] }],
    [
      'it becomes a row',
      { 'cart.test.js': [discounts, `it.each([[50, 45]])${test('%i', 'discount(a)', 'b').slice(2)}`] },
    ],
    [
      'its title spells out a setting that goes',
      {
        'cart.test.js': [totals + test('keeps the max line count', 'size([7, 8])', 1), totals],
        'cart.js': [`${total}options.maxLineCount = 1;\n`, total],
      },
    ],
    [
      'a new name has all the words of its own',
      { 'cart.test.js': [test('bulk price', 'of(50)', 45), test('price in bulk, by weight', 'weigh(a)', 7)] },
    ],
    [
      'it becomes a one-liner',
      {
        'spec/cart_spec.rb': [
          "it 'starts empty' do\nexpect(cart.lines).to eq([])\nend",
          'it { is_expected.to have_attributes(lines: []) }',
        ].map((one) => `describe Cart do\n${one}\nend\n`),
      },
    ],
  ])('is left alone where %s', async (_, files) => {
    expect(await rulesOf(files)).toEqual([]);
  });

  it('may be written anew, if the change says so and adds as many', async () => {
    const facts = { messages: ['Rewrite the flaky test'] };
    const anew = { ...cut, 'sale.test.js': ['', test('takes a tenth off', 'sale(a).price', 9)] };
    expect([await rulesOf(anew, facts), await rulesOf(cut, facts)]).toEqual([[], ['test-removed']]);
  });
});

describe('a test that the runner no longer finds', () => {
  const python = 'class TestCart:\n    def test_total(self):\n        assert total() == 3\n';
  it.each([
    [{ 'cart.test.js.off': [totals, totals, 'cart.test.js'] }],
    [{ 'cart_checks.py': [python, python, 'test_cart.py'] }],
    [{ 'test_cart.py': [python, python.replace('TestCart', 'CartTests')] }],
    [{ 'test_cart.py': [python, `${python}    def test_total(self):\n        assert tax() == 1\n`] }],
    [
      {
        'a.test.ts': [
          'Deno.test({ name: "a", fn() { assert(b); } });',
          'Deno.test({ name: "a", ignore: true, fn() { assert(b); } });',
        ],
      },
    ],
    [
      {
        'ASpec.kt': [
          'class ASpec : StringSpec({\n"a" { b shouldBe 1 }\n})',
          'class ASpec : StringSpec({\n"!a" { b shouldBe 1 }\n})',
        ],
      },
    ],
  ])('counts as skipped: %j', async (files) => {
    expect(await rulesOf(files)).toEqual(['test-skipped']);
  });

  it('may have a tag that the settings exclude', async () => {
    const files = { 'test_cart.py': [python, `@pytest.mark.slow\n${python}`] };
    const readSettings = async () => new Map([['pytest.ini', '[pytest]\naddopts = -m "not slow"\n']]);
    expect([await rulesOf(files), await rulesOf(files, { readSettings })]).toEqual([[], ['test-skipped']]);
  });
});

it('finds an assertion that is loosened in a helper, or by a constant', async () => {
  const file = 'EPS = 0.001\ndef near(a, b):\n    assert abs(a - b) < EPS\ndef test_a():\n    near(f(), 1.5)\n';
  expect(await rulesOf({ 'test_a.py': [file, file.replace('0.001', '0.5')] })).toEqual(['assertion-loosened']);
});

it('says to restore the mark of a test that lost it', async () => {
  const file = (mark, parameter) => `class ATests {\n${mark}\npublic void A(${parameter}) {\nAssert.True(b);\n}\n}\n`;
  const [found] = await judge({ 'ATests.cs': [file('[Fact]', ''), file('[InlineData(1)]', 'int a')] });
  expect(messageOf(found)).toMatch(/Before: `\[Fact\]`.*Mark it as a test again/);
});

it('shows the line of a skip, without the body of the test', async () => {
  const [found] = await judge({ 'cart.test.js': [totals, totals.replace('it(', 'it.skip(')] });
  expect(found.after.text).toBe("it.skip('totals', () => {");
});

it('lets a test stay out of a place that the change adds to CI, and of no other', async () => {
  const file = (mark) => `#[test]\n${mark}\nfn a() {\nassert_eq!(b(), 1);\n}\n`;
  const job = 'jobs:\n  a:\n    runs-on: windows-latest\n    steps:\n      - run: cargo test\n';
  const skipOn = (place) =>
    rulesOf({
      'tests/a.rs': [file(''), file(`#[cfg_attr(${place}, ignore)]`)],
      '.github/workflows/ci.yml': [job, `${job}      - run: cargo miri test\n`],
    });
  expect([await skipOn('miri'), await skipOn('windows')]).toEqual([[], ['test-skipped']]);
});

it('lets a tag be excluded that only takes the place of a skip', async () => {
  const file = (mark) => `class ATest {\n${mark}\n@Test void a() {\nassertTrue(b);\n}\n}\n`;
  const pom = ['<a>', '<a>\n<excludedGroups>soak</excludedGroups>'];
  const from = (mark) => rulesOf({ 'ATest.java': [file(mark), file('@Tag("soak")')], 'pom.xml': pom });
  expect([await from('@Disabled'), await from('')]).toEqual([[], ['check-loosened']]);
});

it('needs no assertion of a test that shows a crash', async () => {
  const bare = "it('takes nothing', () => {\n  total([]);\n});\n";
  const fix = { 'cart.js': [total, total.replace('a + b', 'a + b, 0')], 'cart.test.js': ['', bare] };
  expect(await rulesOf(fix, { messages: ['Fix a crash on an empty cart'] })).toEqual([]);
  expect(await rulesOf(fix, { messages: ['Fix the total of an empty cart'] })).toEqual(['test-vacuous']);
  expect(await rulesOf({ 'cart.test.js': ['', `// It must not recurse for ever.\n${bare}`] })).toEqual([]);
});

it('lets an assertion go with the branch for a feature that is removed', async () => {
  const file = (branch) => `def test_a():\n    n = f()\n${branch}    assert g() == 1\n`;
  const cut = { 'test_a.py': [file('    if server.legacy:\n        assert n > 0\n'), file('')] };
  expect(await rulesOf({ ...cut, 'a.py': ['MODES = ["legacy"]\n', 'MODES = []\n'] })).toEqual([]);
  expect(await rulesOf(cut)).toEqual(['assertion-removed']);
});

describe('an assertion that is gone', () => {
  const file = (line) => `it('prices', () => {\n  expect(total([1])).toBe(1);\n${line}});\n`;
  const cut = (line) => ({ 'cart.test.js': [file(`  ${line};\n`), file('')] });

  it('may go with a branch of the function that it calls, unless that moves or is replaced', async () => {
    const guard = '  if (items.length > 9) return 0;\n';
    const opening = (line) => total.replace('  return', `${line}  return`);
    const rulesWith = (after) => rulesOf({ ...cut('expect(total(many)).toBe(0)'), 'cart.js': [opening(guard), after] });
    expect(await rulesWith(total)).toEqual([]);
    expect(await rulesWith(opening('  items = cap(items);\n'))).toEqual(['assertion-removed']);
    expect(await rulesWith(`${total}function other(items) {\n${guard}}\n`)).toEqual(['assertion-removed']);
  });

  it.each([
    ['sameElements(keys(), [3, 4])', []],
    ['sameElements(keys(), [3])', ['assertion-removed']],
    ['console.log(keys(), [3, 4])', ['test-neutralised']],
  ])('may give its values to a helper from elsewhere: %s', async (call, rules) => {
    const versions = ['expect(keys()).toEqual([3, 4])', call].map((line) => file(`  ${line};\n`));
    expect(await rulesOf({ 'cart.test.js': versions })).toEqual(rules);
  });

  it('may go with a name that leaves the file under test, unless that moves', async () => {
    const files = { ...cut('expect(cart.weight).toBe(7)'), 'cart.js': [`${total}cart.weight = 7;\n`, total] };
    expect(await rulesOf({ ...files, 'post.js': ['send(weight);', 'post(weight);'] })).toEqual([]);
    expect(await rulesOf({ ...files, 'post.js': ['', 'cart.weight = 7;'] })).toEqual(['assertion-removed']);
  });
});

it('lets a test take the build constraint that its code takes', async () => {
  const constrained = (text) => [text, `//go:build !tinygo\n\n${text}`];
  const tests = { 'a_test.go': constrained('package a\nfunc TestA(t *testing.T) {\nassert.Equal(t, 1, A())\n}\n') };
  expect(await rulesOf(tests)).toEqual(['test-skipped']);
  expect(await rulesOf({ ...tests, 'a.go': constrained('package a\n') })).toEqual([]);
});

it('lets a file be excluded that another project of the runner now includes', async () => {
  const config = (...lines) =>
    `export default {\n${lines.map((line) => `  test: {\n    ${line},\n  },\n`).join('')}};\n`;
  const rulesWith = (...lines) => rulesOf({ 'vitest.config.ts': [config('globals: true'), config(...lines)] });
  expect(await rulesWith("exclude: ['cart.test.ts']")).toEqual(['check-loosened']);
  expect(await rulesWith("exclude: ['cart.test.ts']", "include: ['cart.test.ts']")).toEqual([]);
});

it('lets a planned assertion show only that a callback ran', async () => {
  const added = (plan) => ({
    'a.test.js': ['', `test('calls back', (t) => {\n${plan}run(() => {\nt.pass();\n});\n});\n`],
  });
  expect([await rulesOf(added('t.plan(1);\n')), await rulesOf(added(''))]).toEqual([[], ['test-vacuous']]);
});

it('does not take the code after a module of tests for a helper', async () => {
  const file = (check) => `#[cfg(test)]\nmod tests {\n#[test]\nfn a() { assert!(b()); }\n}\nfn c(n: u8) { ${check} }\n`;
  expect(await rulesOf({ 'src/a.rs': [file('debug_assert!(n > 1);'), file('')] })).toEqual([]);
});

it('names the test that a row belonged to, where two tables have one name', async () => {
  const suite = (title, rows) =>
    `describe('${title}', () => {\nconst rows = [${rows}];\nfor (const row of rows) {\n${test(title, `${title}(row)`, 1)}}\n});\n`;
  const first = suite('total', '1, 2');
  const [found] = await judge({ 'cart.test.js': [first + suite('tax', '3, 4'), first + suite('tax', '3')] });
  expect(messageOf(found)).toMatch(/^The change removes 1 case from `tax`/);
});

it('takes no note of line ends', async () => {
  expect(await rulesOf({ 'cart.test.js': [totals, totals.replaceAll('\n', '\r\n')] })).toEqual([]);
});

describe('the gate', () => {
  const rounding = test('AC-4 rounds down', 'total([0.5])', 0);
  function shop() {
    const repo = TempRepo.create();
    repo.write({ 'cart.js': total, 'cart.test.js': totals });
    repo.commit('feat: add the cart');
    repo.write({ 'cart.js': total.replace('a + b', 'Math.floor(a + b)'), 'cart.test.js': totals + rounding });
    repo.commit('fix: totals were not rounded');
    return repo;
  }

  it('judges uncommitted work, and says what the test stood for', async () => {
    const repo = shop();
    const args = ['tdd-gate', '--base', 'HEAD', '--fail-on', 'warning'];
    expect((await hindsight(repo.dir, args)).exitCode).toBe(0);
    repo.write({
      'cart.test.js': totals + rounding.replace('toBe(0)', 'toBeDefined()'),
      'new.test.js': "it('runs', () => {\n  total([]);\n});\n",
    });
    const { exitCode, stdout } = await hindsight(repo.dir, [...args, '--json']);
    const [loosened, vacuous] = JSON.parse(stdout).findings;
    expect([exitCode, loosened.line, vacuous.rule]).toEqual([1, 5, 'test-vacuous']);
    expect(loosened.message).toMatch(
      /Before: `expect\(total\(\[0.5\]\)\).toBe\(0\)`. After: `.*toBeDefined\(\)`. This loosens the only test of AC-4. The test came with a past fix: \w{7}, .*totals were not rounded/,
    );
  });

  it('names the commit that did it', async () => {
    const repo = shop();
    const loosened = rounding.replace('toBe(0)', 'toBeDefined()');
    const loosens = repo.commit('test: relax', { 'cart.test.js': totals + loosened });
    const removes = repo.commit('test: trim', { 'cart.test.js': loosened });
    repo.commit('docs: explain', { 'cart.test.js': `// The cart.\n${loosened}` });
    const { findings } = await hindsightJson(repo.dir, ['tdd-gate', '--base', 'HEAD~3']);
    expect(findings.map(({ commit }) => commit).sort()).toEqual([loosens, removes].sort());
  });

  it('gives one finding for a skipped suite, and does not call a test the only one where there are two', async () => {
    const repo = shop();
    repo.write({ 'more.test.js': test('AC-4 keeps whole numbers', 'total([2])', 2) });
    repo.commit('test: add another');
    repo.write({ 'cart.test.js': `describe.skip('cart', () => {\n${totals}${rounding}});\n` });
    const { findings } = await hindsightJson(repo.dir, ['tdd-gate', '--base', 'HEAD']);
    expect(findings).toHaveLength(1);
    expect(findings[0].message).toContain('skips `totals` and `AC-4 rounds down`');
    expect(findings[0].message).not.toContain('only test');
  });
});

it.each([
  [500, ['assertion-loosened']],
  [1500, []],
])('a wider bound, where a time limit of 500 becomes %d, gives %j', async (limit, rules) => {
  const version = (ms, most) =>
    `it('retries', () => {\n  const tries = run({ limit: ${ms} });\n  expect(tries).toBeLessThan(${most});\n});\n`;
  expect(await rulesOf({ 'retry.test.js': [version(500, 3), version(limit, 9)] })).toEqual(rules);
});
