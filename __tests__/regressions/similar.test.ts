import { describe, expect, test } from '@jest/globals';
import { readFailure } from '../../src/regressions/faults/read-failure.js';
import { searchableBody } from '../../src/regressions/records/pull-requests.js';
import { TempRepo } from '../support/temp-repo.js';
import { nullError, run, shop } from './project.js';

describe('an error', () => {
  const { repo, shaOf } = shop();

  test('gives the fix that quotes it, with its diff, and no other of its category', async () => {
    repo.git('remote', 'add', 'origin', 'git@github.com:acme/shop.git');
    const log = `${'noise\n'.repeat(500)}\x1b[31m${nullError}\x1b[0m\n    at other (/ci/build-77/src/cart.js:90:1)`;
    const { result } = await run(repo, 'similar', { text: log });
    expect(result).toMatchObject({ category: 'null_undefined_access', template: { name: 'null-check' } });
    expect(result.matches).toMatchObject([
      {
        id: 'REG-0001',
        similarity: 1,
        basis: ['text', 'category', 'file'],
        url: `https://github.com/acme/shop/commit/${shaOf('empty cart')}`,
        diff: '--- a/src/cart.js\n+++ b/src/cart.js\n@@ -2,1 +2,1 @@\n-  sum(item.price);\n+  sum(item?.price);',
      },
    ]);
  });

  test.each([
    'the printer is on fire',
    nullError.replace('price', 'token'),
    nullError.replace('price', '0'),
    'Error: cart failed',
    `FAILED t/a.py::test_b\n    out = "${nullError}"\nE   assert 1 == 2`,
    'collected 9 items\n\ntests/empty_cart.py ....',
    'TypeError: ...',
    'E   TypeError: got an unexpected keyword\nFAILED tests/test_cart.py::test_total - TypeError: price...',
    'TypeError: null is not an object\n    at f (src/cart.js:1:1)',
    'Error: expect(received).toBe(expected) // Object.is equality',
  ])('%j is like nothing', async (text) => {
    const report = await run(repo, 'similar', { text });
    expect(report.result.matches).toEqual([]);
    expect(report.text).toContain('Nothing like it');
  });
});

describe('with the messages and tests of fixes', () => {
  const repo = TempRepo.create();
  const it = (title: string, ...body: string[]) =>
    `  it('${title}', () => {\n${body.map((line) => `    ${line};\n`).join('')}  });\n`;
  const suite = (...tests: string[]) => `describe('out', () => {\n${tests.join('')}});\n`;
  const [closes, rejects] = [
    it('closes', 'check(3)'),
    it('rejects', "expect(f).toThrow('the quota for uploads is spent')"),
  ];
  const flushes = it('flushes', 'check(1)', 'check(2)');
  const change = (message: string, tests?: string) => ({
    message,
    files: {
      'src/out.js': `run(${message.length}, '${message.slice(5, 12)}');\n`,
      ...(tests && { 'test/out.test.js': tests }),
    },
  });
  repo.commitAll([
    change('Start', suite(it('flushes', 'check(1)'), it('closes twice', 'check(0)'))),
    change(
      'fix: streams\n\nThe second call ended in "I/O operation on closed file".',
      suite(it('flushes', 'check(1)'), closes),
    ),
    change('fix: flushing', suite(flushes, closes)),
    change('fix: limits', suite(flushes, closes, rejects, it('leaves a borrowed handle open'))),
    { message: 'Add more', files: { 'test/in.test.js': suite(closes) } },
  ]);
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commitAll([change('fix: retries')]);
  repo.git('checkout', '--quiet', 'main');
  repo.git('merge', '--quiet', '--no-ff', 'topic', '-m', 'Merge pull request #7\n\nThe broker dropped our lease');

  test.each([
    ['an error quoted in a body', 'ValueError: I/O operation on closed file', ['fix: streams']],
    ['an error that a test expects', 'Error: the quota for uploads is spent', ['fix: limits']],
    ['the text of a pull request', 'broker dropped lease', ['fix: retries']],
    ['a long title alone', 'FAIL leaves a borrowed handle open', ['fix: limits']],
    ['a test that a fix added', ' FAIL  test/out.test.js > out > closes', ['fix: streams']],
    [
      'a test before any text',
      'FAIL test/out.test.js\n  ● out › rejects\nError: I/O operation on closed file',
      ['fix: limits', 'fix: streams'],
    ],
    [
      'a line that a fix added to a test',
      'FAIL test/out.test.js > out > flushes\n ❯ test/out.test.js:4:5',
      ['fix: flushing'],
    ],
    ['a decorated title with a frame', '✘ [fail]: out › closes at once\n  test/out.test.js:7', ['fix: streams']],
    ['a frame in a test of another title', '✘ [fail]: out › opens\n  test/out.test.js:7', []],
    ['another line of that test', 'FAIL test/out.test.js > out > flushes\n ❯ test/out.test.js:3:5', []],
    ['a namesake in another file', ' FAIL  test/in.test.js > out > closes', []],
    ['a test that passed', '✓ leaves a borrowed handle open\n× opens\nError: Process completed with exit code 1.', []],
  ])('%s', async (_, text, titles) => {
    const { matches } = (await run(repo, 'similar', { text })).result;
    expect(matches.map(({ title }: { title: string }) => title)).toEqual(titles);
  });
});

describe('a failing test that a fix added, and later work changed', () => {
  const repo = TempRepo.create();
  const names = ['adds', 'rounds', 'taxes', 'ships', 'bills'];
  const tests = (some: string[], changed: string[] = [], call = 'check') => ({
    'test/cart.test.js': some
      .map((name) => `it('${name}', () => {\n  ${call}('${name}');\n  is(${changed.includes(name)});\n});\n`)
      .join(''),
  });
  const changed = ['adds', 'bills'];
  repo.commitAll([
    { message: 'Start', files: { 'src/cart.js': 'a();\n', ...tests(names.slice(0, -1)) } },
    { message: 'fix: bill once', files: { 'src/cart.js': 'b();\n', ...tests(names) } },
    { message: 'feat: add fees', files: { 'src/cart.js': 'c();\n', ...tests(names, changed) } },
    { message: 'test: rename a helper', files: tests(names, changed, 'verify') },
  ]);

  test.each([
    ['leads to it alone', ['bills'], 1],
    ['leads to it beside a test that only a sweep changed', ['bills', 'ships'], 1],
    ['does not where the other tests of that work fail too', changed, 0],
  ])('%s', async (_, failing, matches) => {
    const text = failing.map((name) => `FAIL test/cart.test.js > ${name}`).join('\n');
    expect((await run(repo, 'similar', { text })).result.matches).toHaveLength(matches);
  });
});

test.each([
  [
    'pytest',
    '=== test session starts ===\n>   raise KeyError("x")\nE   KeyError: 7\nFAILED t/test_a.py::test_b[1] - KeyError: 7',
    't/test_a.py::test_b[1]',
    'KeyError: 7',
  ],
  [
    'Jest',
    '> app@1.0.0 test\n  console.error\n    Error: logged\n  ● cart › adds\n    RangeError: too far\nnpm ERR! Error: failed',
    'cart › adds',
    'RangeError: too far',
  ],
  [
    'Vitest on Actions',
    '2026-01-05T10:00:00.1234567Z  FAIL  |unit| a.spec.ts > b\n2026-01-05T10:00:00.1234567Z Error: late\n 3| throw new Error: x',
    'a.spec.ts > b',
    'Error: late',
  ],
  [
    'Go',
    '=== RUN   TestA\n--- FAIL: TestA/b (0.00s)\n    a_test.go:9: lease is gone\nFAIL',
    'TestA/b',
    'lease is gone',
  ],
  ['Cargo', "test a::b ... FAILED\nthread 'a::b' panicked at src/a.rs:3:5:\nno such row", 'a::b', 'no such row'],
  [
    'Maven',
    '[INFO] Running\n[ERROR] a.CartTest.adds -- Time elapsed: 1 s <<< ERROR!\njava.lang.IllegalStateException: shut',
    'a.CartTest.adds',
    'IllegalStateException: shut',
  ],
  [
    'Mocha',
    '  1 failing\n\n  1) cart\n       totals\n         rounds:\n     RangeError: too far\n      at f (t/a.js:4:1)',
    'cart > totals > rounds',
    'RangeError: too far',
  ],
  [
    'Playwright',
    '  1) [webkit] › a.spec.ts:5:3 › b ─────\n\n    Error: late',
    '[webkit] › a.spec.ts:5:3 › b',
    'Error: late',
  ],
  ['unittest', 'ERROR: test_a (t.Cart.test_a)\nValueError: too far', 'test_a', 'ValueError: too far'],
  ['Minitest', '  1) Error:\nCartTest#test_a:\nNoMethodError: price', 'CartTest#test_a', 'NoMethodError: price'],
  [
    'Go with -v',
    '=== RUN   TestA\n    a_test.go:3: fine\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n    a_test.go:9: gone\n--- FAIL: TestB (0.00s)',
    'TestB',
    'gone',
  ],
  [
    'gotestsum with testify',
    '=== FAIL: cart TestA (0.00s)\n    a_test.go:9: \n    \tError:      \tReceived unexpected error:\n    \t    \tlease is gone',
    'TestA',
    'Received unexpected error: lease is gone',
  ],
  ['pytest in Docker', 'web-1  | FAILED t/a.py::test_b - KeyError: 7', 't/a.py::test_b', 'KeyError: 7'],
  [
    'pytest on Jenkins',
    '[2026-01-05T10:00:00.123Z] FAILED t/a.py::test_b - KeyError: 7',
    't/a.py::test_b',
    'KeyError: 7',
  ],
  ['TAP', 'ok 1 - a\r\nnot ok 2 - b c\r\n  TypeError: no', 'b c', 'TypeError: no'],
])('the failure is taken from a log of %s, and not its banner', (_, log, heading, error) => {
  expect(readFailure(log)).toMatchObject({ headings: [heading], errors: [error] });
});

test("a pull request's template is not searched", () => {
  expect(searchableBody('<!-- Say why -->\nThe lease was lost.\n- [x] Tests pass')).toBe('The lease was lost.');
});
