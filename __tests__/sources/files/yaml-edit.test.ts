import { expect, test } from '@jest/globals';
import { setYamlValue } from '../../../src/sources/files/yaml-edit.js';

test.each([
  ['', 0, 'a:\n  q:\n    - x: 1\n'],
  ['# Only this', 0, '# Only this\na:\n  q:\n    - x: 1\n'],
  ['---\n# Top\n', 0, '---\na:\n  q:\n    - x: 1\n# Top\n'],
  ['b:   "c" # d\n\n# End\n', 0, 'b:   "c" # d\na:\n  q:\n    - x: 1\n\n# End\n'],
  ['a: # Soon\n  # r: 1\nb: 2\n', 0, 'a: # Soon\n  q:\n    - x: 1\n  # r: 1\nb: 2\n'],
  ['a:\r\n    r: |\r\n      text\r\nb: 2', 0, 'a:\r\n    r: |\r\n      text\r\n    q:\r\n      - x: 1\r\nb: 2'],
  ['a:\r  r:\rb: 2\r', 0, 'a:\r  r:\r  q:\r    - x: 1\rb: 2\r'],
  ['a:\n  q: [] # None\n', 0, 'a:\n  q: # None\n    - x: 1\n'],
  ['a:\n  q:', 0, 'a:\n  q:\n    - x: 1\n'],
  ['a:\n  q:\n  - x: 0 # Old\n  # Next\n  r: 1\n', 1, 'a:\n  q:\n  - x: 0 # Old\n  - x: 1\n  # Next\n  r: 1\n'],
  ['a:\n  q:\n    - { x: 0 }', 1, 'a:\n  q:\n    - { x: 0 }\n    - x: 1\n'],
  ['a: { q: [{ x: 0 }, ] }', 1, 'a: { q: [{ x: 0 }, {"x":1}, ] }'],
  ['{ "b": 2 }', 0, '{ "b": 2, "a":{"q":[{"x":1}]} }'],
  ['{}', 0, 'a:\n  q:\n    - x: 1\n'],
  ['```yaml\nb: 2\n```\n', 0, '```yaml\nb: 2\na:\n  q:\n    - x: 1\n```\n'],
  ['b: &b { r: 1 }\na: *b\n', 0, undefined],
  ['a: &a { r: 1 }\nb: *a\n', 0, undefined],
])('appending to %j', (before, index, after) => {
  expect(setYamlValue(before, ['a', 'q', index], { x: 1 })).toBe(after);
});

test.each([
  ['a: old # Why\n', 'a: "new: #1" # Why\n'],
  ['a: >\n  old\nb: 2\n', 'a: "new: #1"\nb: 2\n'],
])('replacing in %j', (before, after) => {
  expect(setYamlValue(before, ['a'], 'new: #1')).toBe(after);
});
