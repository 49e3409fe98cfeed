import { expect, test } from '@jest/globals';
import { findWeakenings } from '../../../src/audits/tdd-gate/weakened/find-weakened.js';

async function levelsOf(files: Record<string, [string, string]>): Promise<string[]> {
  const edits = Object.entries(files).map(([path, [before, after]]) => ({ path, before, after }));
  return (await findWeakenings(edits)).map(({ isDoubtful }) => (isDoubtful ? 'notice' : 'warning'));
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

test('any new test may take the place of one whose code is edited', async () => {
  const tests: [string, string] = [ships + totals, taxes + totals];
  expect(await levelsOf({ 'cart.test.js': tests, 'cart.js': cart(5) })).toEqual(['notice']);
  expect(await levelsOf({ 'cart.test.js': tests, 'cart.js': cart(1) })).toEqual(['warning']);
});

test('a test is no copy of one in another suite', async () => {
  const suite = (title: string, tests: string): string => `describe('${title}', () => {\n${tests}});\n`;
  const [before, after] = [totals + taxes, totals].map((own) => suite('net', taxes) + suite('gross', own));
  expect(await levelsOf({ 'cart.test.js': [before ?? '', after ?? ''] })).toEqual(['warning']);
});

test.each([
  ['ci.yml', 'warning'],
  ['publish.yml', 'notice'],
])('a step that runs the tests and goes from %s is a %s', async (name, level) => {
  const job = 'jobs:\n  a:\n    steps:\n      - run: npm ci\n';
  expect(await levelsOf({ [`.github/workflows/${name}`]: [`${job}      - run: npm test\n`, job] })).toEqual([level]);
});

test('files that leave coverage are one notice', async () => {
  const omit = '[run]\nomit =\n';
  expect(await levelsOf({ '.coveragerc': [omit, `${omit}  app/train.py\n  app/score.py\n`] })).toEqual(['notice']);
});
