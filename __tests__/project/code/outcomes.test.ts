import { expect, test } from '@jest/globals';
import { matchCases } from '../../../src/project/code/outcomes.js';
import { readCode } from '../../../src/project/code/read-code.js';

const files = {
  'a.test.ts': `describe('sum', () => {
  it('is > 0', () => {});
  it('is < 0', () => {});
  it.each([1])('adds %s apples', () => {});
  it('works', () => {});
});`,
  'b.test.ts': `describe('sum', () => {\n  it('works', () => {});\n});`,
  'test_a.py': 'class TestA:\n    def test_x(self): pass\nclass TestB:\n    def test_x(self): pass',
  'a_test.go': 'func TestA(t *testing.T) {\n\tt.Run("two words", func(t *testing.T) {})\n}',
};
const declared = new Map(
  await Promise.all(
    Object.entries(files).map(async ([path, text]) => [path, (await readCode(path, text)).tests] as const),
  ),
);

test.each([
  [{ name: 'sum is < 0' }, 3],
  [{ name: 'sum > adds 1 apples', file: 'a.test.ts' }, 4],
  [{ name: 'sum works', file: 'a.test.ts' }, 5],
  [{ name: 'sum works' }, undefined],
  [{ name: 'test_x[1-a]', classname: 'test_a.TestB', file: 'test_a.py' }, 4],
  [{ name: 'TestA/two_words' }, 2],
  [{ name: 'TestA/from_a_table' }, 1],
])('%j ran the test on line %s', (testCase, line) => {
  const [matched] = matchCases(declared, [{ classname: '', ...testCase }]).keys();
  expect(matched?.line).toBe(line);
});
