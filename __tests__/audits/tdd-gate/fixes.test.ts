import { expect, test } from '@jest/globals';
import { findWeakenings } from '../../../src/audits/tdd-gate/weakened/find-weakened.js';
import { fixFor } from '../../../src/audits/tdd-gate/weakened/fixes.js';

const script = `const { sum } = require('./sum');

test('adds', () => {
  const total = sum([1, 2]);
  expect(total).toBe(3);
  expect(sum([])).toBe(0);
});

test('refuses text', () => {
  expect(() => sum('ab')).toThrow('no list');
});

test('is last', () => {
  expect(sum([4])).toBe(4);
});
`;
const python = 'import pytest\n\n\ndef test_adds():\n    assert add(1, 2) == 3\n';
const go = 'package a\n\nfunc TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fatal("no")\n\t}\n}\n';

/** The file with the fix of its one weakening applied, or undefined where that has no fix. */
async function fixed(path: string, before: string, after: string) {
  const edit = { path, before, after };
  const weakenings = await findWeakenings([edit]);
  expect(weakenings).toHaveLength(1);
  const fix = fixFor(weakenings[0], edit);
  if (!fix) return undefined;
  const { line, endLine = line - 1, text } = fix;
  return after
    .split('\n')
    .toSpliced(line - 1, endLine - line + 1, ...(text === '' ? [] : [text]))
    .join('\n');
}

test.each([
  ['a.test.js', script, "test('adds'", "test.only('adds'"],
  ['a.test.js', script, "test('adds'", "test.skip('adds'"],
  ['a.test.js', script, "test('adds'", "xtest('adds'"],
  ['a.test.js', script, '.toBe(3)', '.toBeDefined()'],
  ['a.test.js', script, '  expect(sum([])).toBe(0);\n', ''],
  ['a.test.js', script, /test\('refuses[^]*?\n\n/, ''],
  ['test_a.py', python, 'def test', '@pytest.mark.skip(reason="later")\ndef test'],
  ['test_a.py', python, '== 3', 'is not None'],
  ['a_test.go', go, '\tif Add', '\tt.Skip("later")\n\tif Add'],
])('the fix restores %s (%#)', async (path, before, old, weaker) => {
  expect(await fixed(path, before, before.replace(old, weaker))).toBe(before);
});

test('the fix keeps what else the change did to the line', async () => {
  const renamed = script.replace("'adds'", "'adds up'");
  expect(
    await fixed('a.test.js', renamed, renamed.replace("test('adds up', ()", "test.only('adds up', async ()")),
  ).toBe(renamed.replace("'adds up', ()", "'adds up', async ()"));
});

test.each([
  ['a condition around the test', script.replace(/test\('is last[^]*/, 'if (process.env.ALL) {\n$&}\n')],
  [
    'an assertion that went with other edits',
    script.replace('  expect(sum([])).toBe(0);\n', '').replace('[1, 2]', '[2, 1]'),
  ],
])('there is no fix for %s', async (_, after) => {
  expect(await fixed('a.test.js', script, after)).toBeUndefined();
});
