import { expect, test } from '@jest/globals';
import { diagnoseError, diagnoseFix } from '../../src/regressions/faults/diagnose.js';
import { diffSigns } from '../../src/regressions/faults/diff-signs.js';
import { errorShape } from '../../src/regressions/pool/shapes.js';
import { errorWordsOf } from '../../src/regressions/similar/text-search.js';

test.each([
  ["TypeError: Cannot read properties of undefined (reading 'id')", 'null_undefined_access'],
  ["TypeError: Cannot read property 'id' of null", 'null_undefined_access'],
  [
    "Traceback (most recent call last):\n  File \"lock.py\", line 3\nAttributeError: 'NoneType' object has no attribute 'x'",
    'null_undefined_access',
  ],
  ['panic: runtime error: invalid memory address or nil pointer dereference', 'null_undefined_access'],
  ['java.lang.NullPointerException', 'null_undefined_access'],
  ['Expected string but got number', 'type_mismatch'],
  ['TypeError: items.map is not a function', 'type_mismatch'],
  ['IndexError: list index out of range', 'off_by_one'],
  ['WARNING: DATA RACE', 'race_condition'],
  ['ValidationError: email is required', 'missing_validation'],
  ['Error: EMFILE: too many open files', 'resource_leak'],
  ["TypeError: get() got an unexpected keyword argument 'x'", 'api_misuse'],
  ['Config mismatch', 'configuration_error'],
  ['UnhandledPromiseRejection: nope', 'missing_error_handling'],
  ["Error: Cannot find module 'left-pad'", 'dependency_issue'],
  ['the moon is made of cheese', 'other'],
])('%j is %s', (error, category) => {
  expect(diagnoseError(error).category).toBe(category);
});

test.each([
  ['a.js', 'use(cart.total);', 'use(cart?.total);', 'null_undefined_access'],
  ['a.js', '', 'if (!user) {\n  return null;', 'null_undefined_access'],
  ['pyproject.toml', 'version = "1.0"', 'version = "1.1"', 'configuration_error'],
  ['a.js', 'for (i = 0; i <= n; i++) {', 'for (i = 0; i < n; i++) {', 'off_by_one'],
  ['a.js', 'save(cart);', 'await save(cart);', 'race_condition'],
  ['a.py', 'load()', 'try:\n  load()\nexcept OSError:\n  retry()', 'missing_error_handling'],
  ['a.c', 'return 1;', 'free(buffer);\nreturn 1;', 'resource_leak'],
  ['a.js', 'total = a + b;', 'total = a * b;', 'logic_error'],
  ['a.js', '// teh cart', '// the cart', 'other'],
  ['package.json', '"qs": "6.1.0"', '"qs": "6.2.0"', 'dependency_issue'],
  ['app.yml', 'port: 80', 'port: 8080', 'configuration_error'],
])('in %s, changing %j to %j is %s', (path, before, after, category) => {
  const hunk = { oldStart: 1, newStart: 1, removed: before.split('\n'), added: after.split('\n') };
  const signs = diffSigns([{ path, status: 'modified', blob: '2', sides: [{ blob: '1', hunks: [hunk] }] }]);
  expect(diagnoseFix('fix: it', signs).category).toBe(category);
});

test('a subject outweighs a body, and signs that agree raise the confidence', () => {
  const alone = diagnoseFix('Fix a deadlock\n\nUnlike the memory leak of last week.', []);
  expect(alone.category).toBe('race_condition');
  const backed = diagnoseFix('Fix a deadlock', [
    { category: 'race_condition', strength: 0.5, evidence: 'adds a lock' },
  ]);
  expect(backed.confidence).toBeGreaterThan(alone.confidence);
});

test('line numbers, ids, addresses and folders do not tell two errors apart', () => {
  expect(errorWordsOf('No row 17 for 9f3c2a71 at 0x7ffe01 (/home/a/db.js:10:3) after 30ms')).toEqual(
    errorWordsOf('No row 4 for 550e8400-e29b-41d4-a716-abcdefabcdef at 0xdead (C:\\ci\\db.js:99:1) after 5ms'),
  );
});

test('an error shape keeps only common words, and none that was quoted or part of a path', () => {
  expect(
    errorShape("TypeError: Cannot read properties of undefined (reading 'key') at src/config/file.js:3 acmeBilling"),
  ).toBe('typeerror cannot read properties of undefined reading _ at _');
  expect(errorShape('Acme billing exploded')).toBeUndefined();
});
