import { expect, test } from '@jest/globals';
import { findWeakenings } from '../../../src/audits/tdd-gate/weakened/find-weakened.js';

async function levelsOf(files: Record<string, [string, string]>, messages: string[] = []): Promise<string[]> {
  const edits = Object.entries(files).map(([path, [before, after]]) => ({ path, before, after }));
  return (await findWeakenings(edits, { messages })).map(({ isDoubtful }) => (isDoubtful ? 'notice' : 'warning'));
}

const it = (title: string, ...lines: string[]): string => `it('${title}', () => {\n${lines.join(';\n')};\n});\n`;
const totals = it('totals', 'expect(total([1, 2])).toBe(3)');
const taxes = it('taxes', 'expect(tax(100)).toBe(19)');
const ships = it('ships', 'const box = pack(order)', 'expect(box.days).toBe(2)', "expect(box.note).toBe('on its way')");
const withoutNote = ships.replace(/.*note.*\n/, '');

/** The code under test, in which the change replaces this many lines. */
const cart = (lines: number, old = 'a'): [string, string] =>
  [old, 'its own way'].map((text) => Array.from({ length: lines }, (_, at) => `set(${at}, '${text}');\n`).join('')) as [
    string,
    string,
  ];

test.each([
  [2, 'a', 'warning'],
  [2, 'on its way', 'warning'],
  [5, 'on its way', 'notice'],
  [20, 'a', 'warning'],
  [50, 'a', 'notice'],
])('an assertion that goes while %i lines with %j are replaced is a %s', async (lines, text, level) => {
  expect(await levelsOf({ 'cart.test.js': [ships, withoutNote], 'cart.js': cart(lines, text) })).toEqual([level]);
});

test.each([
  ['Remove a redundant test', []],
  ['Move the logo', ['warning']],
  ['Move to the latest image', ['warning']],
])('a test that goes with no code, in "%s", gives %j', async (message, levels) => {
  expect(await levelsOf({ 'cart.test.js': [totals + ships, totals] }, [message])).toEqual(levels);
});

test('a loss is in doubt where the code and the tests beside it are both edited', async () => {
  const others = totals + taxes + it('rounds', 'expect(round(0.5)).toBe(1)');
  const edited = others.replaceAll('toBe(', 'toBe(7');
  const tests: [string, string] = [others + ships, edited];
  expect(await levelsOf({ 'cart.test.js': tests, 'cart.js': cart(20) })).toEqual(['notice']);
  expect(await levelsOf({ 'cart.test.js': tests, 'cart.js': cart(2) })).toEqual(['warning']);
});

test('a loosened assertion is in doubt only where its test follows the code', async () => {
  const loosened = ships.replace('toBe(2)', 'toBeDefined()');
  const levelsWith = (after: string) => levelsOf({ 'cart.test.js': [ships, after], 'cart.js': cart(50) });
  expect(await levelsWith(loosened)).toEqual(['warning']);
  expect(await levelsWith(loosened.replace('(order)', '(order, carrier)'))).toEqual(['notice']);
});

test.each(['Math.floor(price(2))', 'label(2).toLowerCase()'])('an assertion on %s can be loosened', async (value) => {
  const [before = '', after = ''] = ['toBe(shown)', 'toBeDefined()'].map((end) =>
    it('shows', `expect(${value}).${end}`),
  );
  expect(await levelsOf({ 'cart.test.js': [before, after] })).toEqual(['warning']);
});

test('a like test takes the place of an old one only where that stood', async () => {
  const anew = it('sends by air', 'const box = pack(order, air)', 'expect(box.plane).toBe(jet)');
  expect(await levelsOf({ 'cart.test.js': [ships + totals, anew + totals] })).toEqual(['notice']);
  expect(await levelsOf({ 'cart.test.js': [ships + totals, totals + anew] })).toEqual(['warning']);
});

test('a new test of other inputs does not make up for an assertion that it repeats', async () => {
  const other = it('returns', 'const box = unpack(parcel, label, today)', "expect(box.note).toBe('on its way')");
  const split = it('notes', 'const box = pack(order)', "expect(box.note).toBe('on its way')");
  expect(await levelsOf({ 'cart.test.js': [ships, withoutNote + other] })).toEqual(['warning']);
  expect(await levelsOf({ 'cart.test.js': [ships, withoutNote + split] })).toEqual([]);
});

test('a related test may take the place of one whose code is edited', async () => {
  const tests: [string, string] = [ships + totals, it('bills', 'expect(invoice(order).sum).toBe(19)') + totals];
  expect(await levelsOf({ 'cart.test.js': tests, 'cart.js': cart(5) })).toEqual(['notice']);
  expect(await levelsOf({ 'cart.test.js': tests, 'cart.js': cart(1) })).toEqual(['warning']);
});

test('an unrelated test does not take the place of an old one, though both use the same matchers', async () => {
  const tests: [string, string] = [totals + taxes, totals + it('greets', 'expect(greet(ann)).toBe(hi)')];
  expect(await levelsOf({ 'cart.test.js': tests })).toEqual(['warning']);
  expect(await levelsOf({ 'cart.test.js': tests, 'cart.js': cart(5) })).toEqual(['warning']);
});

test('tests that are weakened too do not make a loss part of a rewrite', async () => {
  const others = totals + taxes + it('counts', 'expect(size(items)).toBe(4)');
  const loosened = others.replace(/toBe\(\d+\)/g, 'toBeDefined()');
  const levels = await levelsOf({ 'cart.test.js': [others + ships, loosened], 'cart.js': cart(20) });
  expect(levels).toEqual(['warning', 'warning', 'warning', 'warning']);
});

test('a rewrite of a file that the test does not name leaves a loss certain', async () => {
  expect(await levelsOf({ 'cart.test.js': [ships, withoutNote], 'banner.js': cart(300) })).toEqual(['warning']);
});

test.each([
  [['Remove a debug call'], ['warning']],
  [['Revert "Trace the banner"', 'Fix the build'], ['warning']],
  [['Remove the taxes'], []],
  [['Revert "Trace the banner"'], []],
])('a test that goes with the messages %j gives %j', async (messages, levels) => {
  const banner: [string, string] = ['draw();\ntrace();\n', 'draw();\n'];
  expect(await levelsOf({ 'cart.test.js': [totals + taxes, totals], 'banner.js': banner }, messages)).toEqual(levels);
});

test('a test is no copy of one in another suite', async () => {
  const suite = (title: string, tests: string): string => `describe('${title}', () => {\n${tests}});\n`;
  const [before, after] = [totals + taxes, totals].map((own) => suite('net', taxes) + suite('gross', own));
  expect(await levelsOf({ 'cart.test.js': [before ?? '', after ?? ''] })).toEqual(['warning']);
});

test.each([
  ['ci.yml', 'warning'],
  ['publish.yml', 'notice'],
  ['test-and-deploy.yml', 'warning'],
])('a step that runs the tests and goes from %s is a %s', async (name, level) => {
  const job = 'jobs:\n  a:\n    steps:\n      - run: npm ci\n';
  expect(await levelsOf({ [`.github/workflows/${name}`]: [`${job}      - run: npm test\n`, job] })).toEqual([level]);
});

test("a package's name does not make its test script a release job", async () => {
  const script = (command: string): string => `{\n  "scripts": {\n    "test": "${command}"\n  }\n}\n`;
  expect(await levelsOf({ 'release-notes/package.json': [script('jest'), script('echo ok')] })).toEqual(['warning']);
});

test.each([
  ['exit', []],
  ['exit 0', ['warning']],
])('`%s` after the tests of a script gives %j', async (last, levels) => {
  expect(await levelsOf({ 'test.sh': ['pytest\n', `pytest\n${last}\n`] })).toEqual(levels);
});

test.each([
  ['the cart is serializable', []],
  ['the item is available', ['warning']],
  ['an expired coupon is not applicable', ['warning']],
])('a new test %j with no assertion gives %j', async (title, levels) => {
  expect(await levelsOf({ 'cart.test.js': [totals, totals + it(title, 'store(cart)')] })).toEqual(levels);
});

test.each([
  ['Cart.Run(new Options\n{\nOnDone = sum => Assert.Equal(3, sum),\n});', []],
  ['Action<int> onDone = sum => Assert.Equal(3, sum);', ['warning']],
])('an assertion in %j gives %j', async (body, levels) => {
  const file = `public class CartTests {\n[Fact]\npublic void Reports() {\n${body}\n}\n}\n`;
  expect(await levelsOf({ 'Shop.Tests/CartTests.cs': ['', file] })).toEqual(levels);
});

test('files that leave coverage are one notice', async () => {
  const omit = '[run]\nomit =\n';
  expect(await levelsOf({ '.coveragerc': [omit, `${omit}  app/train.py\n  app/score.py\n`] })).toEqual(['notice']);
});

test('an assertion that is rewritten is neither counted nor shown as removed', async () => {
  const before = it('ships', "expect(note(box)).toContain('sent')", 'expect(days(box)).toBe(2)');
  const after = it('ships', "expect(note(crate)).toContain('sent')");
  const edits = [
    { path: 'cart.test.js', before, after },
    { path: 'cart.js', before: 'set(1);\n', after: 'set(2);\n' },
  ];
  expect(await findWeakenings(edits)).toMatchObject([
    {
      what: 'removes 1 assertion from TESTS',
      before: { text: 'expect(days(box)).toBe(2)' },
      remedy: 'Restore what was removed, unless the behaviour that it checked is gone',
    },
  ]);
});
