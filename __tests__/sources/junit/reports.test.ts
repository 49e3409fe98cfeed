import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { workTree } from '../../../src/sources/files/work-tree.js';
import { findReports } from '../../../src/sources/junit/find-reports.js';
import { readReports } from '../../../src/sources/junit/reports.js';
import { testIdOf, titleOf } from '../../../src/sources/junit/test-case.js';
import { scratchFolder, type Files } from '../../support/scratch.js';

function read(files: Files, patterns = ['**/*.xml']) {
  const root = scratchFolder(files);
  return readReports({ root, workTree: workTree(root) }, patterns);
}

const suite = (cases: string, attributes = 'name="s"') => `<testsuite ${attributes}>${cases}</testsuite>`;
const passing = suite('<testcase name="ok"/>');
const casesOf = async (xml: string | Buffer, files: Files = {}) => (await read({ 'r.xml': xml, ...files })).cases;

describe('finding reports', () => {
  const names = ['a/r.xml', 'a/b/r.xml', 'a/notes.txt', '.out/r.xml', 'node_modules/x/r.xml', '[id]/r.xml'];
  const root = join(scratchFolder(Object.fromEntries(names.map((name) => [`p [1]/${name}`, '']))), 'p [1]');

  it.each([
    [['**/r.xml'], ['.out/r.xml', '[id]/r.xml', 'a/b/r.xml', 'a/r.xml']],
    [['.\\a\\**\\*.xml'], ['a/b/r.xml', 'a/r.xml']],
    [[join(root, 'a/*.xml')], ['a/r.xml']],
    [
      ['a', 'a/r.xml'],
      ['a/b/r.xml', 'a/r.xml'],
    ],
    [['a', '!**/b/**'], ['a/r.xml']],
    [['{a/b,.out}/r.xml'], ['.out/r.xml', 'a/b/r.xml']],
    [['[id]/r.xml'], ['[id]/r.xml']],
    [['node_modules/**/*.xml'], ['node_modules/x/r.xml']],
    [['absent/**', 'a/r.xml/below', ''], []],
  ])('%j', (patterns, paths) => {
    expect(findReports(root, patterns).map(({ path }) => path)).toEqual(paths);
  });

  it('takes an absolute pattern outside the project, but follows no link that it comes upon', () => {
    const [project, outside] = [scratchFolder(), scratchFolder({ 'r.xml': passing })];
    symlinkSync(join(outside, 'r.xml'), join(project, 'link.xml'));
    symlinkSync(project, join(project, 'loop'));
    expect(findReports(project, ['**/*.xml'])).toEqual([]);
    expect(findReports(project, [join(outside, '*.xml')])).toHaveLength(1);
  });

  it('follows a link to a file in the folder that it searches', () => {
    const project = scratchFolder({ 'out/run-5.log': passing });
    symlinkSync('run-5.log', join(project, 'out/latest.xml'));
    expect(findReports(project, ['out/*.xml']).map(({ path }) => path)).toEqual(['out/latest.xml']);
  });
});

it('a link in the project leads to no report outside it', async () => {
  const root = scratchFolder();
  symlinkSync(scratchFolder({ 'r.xml': passing }), join(root, 'out'));
  await expect(readReports({ root, workTree: workTree(root) }, ['out/*.xml'])).rejects.toThrow('symbolic link');
});

describe('outcomes', () => {
  it('come from the children of cases at any depth, never from headers', async () => {
    const { cases, counts } = await read({
      'r.xml': `<testsuites tests="99"><testcase name="top"/>${suite(
        suite(`<testcase name="a"><failure/><failure/><rerunFailure/></testcase>
        <testcase name="b"><error/><flakyFailure/></testcase>
        <testcase name="c"><flakyError message="once"/></testcase>
        <testcase name="d"><skipped/></testcase>
        <testcase name="e"><skipped type="todo"/><failure/></testcase>
        <testcase name="f" status="notrun"/>
        <testcase name="g"><system-out><![CDATA[<failure/>]]><error/></system-out></testcase>`),
      )}</testsuites>`,
    });
    expect(cases.map(({ outcome }) => outcome).join(' ')).toBe(
      'passed failed failed flaky skipped skipped skipped passed',
    );
    expect(counts).toEqual({ testcases: 8, failed: 3, skipped: 2, flaky: 1 });
  });

  const attempts = (names: string) =>
    `<testcase ${names}><failure message="first"/></testcase><testcase ${names}><failure/></testcase><testcase ${names}/>`;

  it.each(['classname="shop.CartTest" name="adds()"', 'classname="example.com/shop" name="TestAdd/one"'])(
    'join the attempts of %s into one flaky case',
    async (names) => {
      expect(await casesOf(suite(attempts(names), 'name="example.com/shop"'))).toMatchObject([
        { outcome: 'flaky', failure: { message: 'first' } },
      ]);
    },
  );

  it.each([
    'classname="cart adds" name="cart adds"',
    'classname="cart.test.ts" name="adds"',
    'classname="test" name="Test"',
    'classname="shop.CartTest" name="adds"',
    'classname="Shop.CartTests" name="TestAdd"',
    'classname="shop.CartTest" name="[1] 0"',
  ])('keep the failures of %s, which two tests may share', async (names) => {
    expect((await casesOf(suite(attempts(names)))).map(({ outcome }) => outcome)).toEqual([
      'failed',
      'failed',
      'passed',
    ]);
  });

  it('take no pass in another suite for a retry', async () => {
    const names = 'classname="shop.CartTest" name="adds()"';
    const xml = `<testsuites>${suite(`<testcase ${names}><failure/></testcase>`)}${suite(`<testcase ${names}/>`)}</testsuites>`;
    expect((await casesOf(xml)).map(({ outcome }) => outcome)).toEqual(['failed', 'passed']);
  });
});

describe('attributes', () => {
  it('a file may end in its line', async () => {
    const cases = await casesOf(suite('<testcase file="test/fee_test.exs:7"/>'), { 'test/fee_test.exs': '' });
    expect(cases).toMatchObject([{ file: 'test/fee_test.exs', line: 7 }]);
  });

  it.each(['&#27;', '#x1B', '\\u001b', '\ufffd'])('colours that start with %s are dropped', async (escape) => {
    const xml = suite(`<testcase><failure message="${escape}[31mNone${escape}[39;49;00m [1m]"/></testcase>`);
    expect(await casesOf(xml)).toMatchObject([{ failure: { message: 'None [1m]' } }]);
  });

  it.each([
    ['0.0125', 12.5],
    ['0,25', 250],
    ['1,200.5', 1_200_500],
    ['1.200,5', 1_200_500],
    ['1e-3', 1],
    ['', undefined],
    ['NaN', undefined],
    ['1e308', undefined],
    ['-1', undefined],
  ])('time="%s" is %s ms', async (time, durationMs) => {
    expect(await casesOf(suite(`<testcase time="${time}"/>`))).toMatchObject([{ durationMs }]);
  });

  it.each([
    ['2025-01-01T00:00:10', 1735689610],
    ['2025-01-01T09:00:10.5+09:00', 1735689610],
    ['Wed, 01 Jan 2025 00:00:10 GMT', 1735689610],
    ['0001-01-01T00:00:00Z', undefined],
    ['1970-01-01T00:00:00', undefined],
    ['soon 5', undefined],
  ])('timestamp="%s" is %s', async (timestamp, startedAt) => {
    const result = await read({ 'r.xml': suite('<testcase/>', `timestamp="${timestamp}"`) });
    expect(result).toMatchObject({ reports: [{ startedAt }] });
    expect(result.reports[0].zoned).toBe(/\+|GMT/.test(timestamp));
  });

  it.each([
    ['classname="cart adds" name="cart adds"', 'cart adds'],
    ['classname="adds" name="cart adds"', 'cart adds'],
    ['classname="cart" name="adds"', 'cart › adds'],
    ['classname="shop.CartTest" name="adds"', 'CartTest › adds'],
    ['classname="tests.test_cart" name="test_adds"', 'test_adds'],
    ['classname="src/cart.test.ts" name="cart &gt; adds"', 'cart > adds'],
  ])('%s has the title %s', async (names, title) => {
    expect((await casesOf(suite(`<testcase ${names}/>`))).map(titleOf)).toEqual([title]);
  });
});

it("a suite's time beyond its cases goes to its test file, if it has only one", async () => {
  const testIn = (file: string) => `<testcase file="${file}" time="0.25"/>`;
  const suites = [
    suite(testIn('a.js') + testIn('a.js'), 'time="2"'),
    suite(testIn('b.js') + testIn('c.js'), 'time="2"'),
    suite(testIn('d.js') + suite(testIn('d.js'), 'time="1"'), 'time="9"'),
  ];
  const { setupMs } = await read({ 'r.xml': `<testsuites>${suites.join('')}</testsuites>` });
  expect(Object.fromEntries(setupMs)).toEqual({ 'a.js': 1500, 'd.js': 750 });
});

describe('encodings', () => {
  const xml = `<?xml version="1.0" encoding="UTF-8"?>\r\n${suite('<testcase name="café €5 &amp; &#233; R&D"/>')}\r\n`;

  it.each([
    ['UTF-8 with a mark', Buffer.from(`\ufeff${xml}`)],
    ['UTF-16', Buffer.from(`\ufeff${xml}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${xml}`, 'utf16le').swap16()],
    ['UTF-8 with a stray byte', Buffer.concat([Buffer.from('<!-- \xff -->', 'latin1'), Buffer.from(xml)])],
  ])('%s', async (_, bytes) => {
    expect(await casesOf(bytes)).toMatchObject([{ name: 'café €5 & é R&D' }]);
  });

  it('Windows-1252 loses only its accents', async () => {
    const bytes = Buffer.from(suite('<testcase name="AC-1 \x97 café"><failure/></testcase>'), 'latin1');
    expect(await casesOf(bytes)).toMatchObject([{ name: 'AC-1 \ufffd caf\ufffd', outcome: 'failed' }]);
  });

  it('survive wherever a chunk ends', async () => {
    const cases = `<testcase name="€😀"><failure><![CDATA[a]]></failure></testcase><testcase name="next"/>`;
    const files = Object.fromEntries(
      Array.from({ length: 150 }, (_, shift) => [
        `${shift}.xml`,
        suite(`<system-out><![CDATA[${'<'.repeat(2 * 65_536 - 20 - shift)}]]></system-out>${cases}`),
      ]),
    );
    const result = await read(files);
    expect(result.cases.map(({ name, failure }) => name + (failure?.details ?? '')).join()).toBe(
      Array(150).fill('€😀a,next').join(),
    );
  });

  it('expand no entity of a DTD', async () => {
    const xml = `<!DOCTYPE t [<!ENTITY a "text">]>${suite('<testcase name="&a;"/>')}`;
    expect(await casesOf(xml)).toMatchObject([{ name: '&a;' }]);
  });
});

describe('failures', () => {
  it('have a message, a type and a place, without colours or secrets', async () => {
    const text = `&#27;[31mTypeError: no\n password=hunter2&#27;[0m\n    at f (/ci/src/cart.js:3:1)\n    at /ci/test/cart.test.js:9:2`;
    const [testCase] = await casesOf(suite(`<testcase name="t"><failure>${text}</failure></testcase>`), {
      'src/cart.js': '',
      'test/cart.test.js': '',
    });
    expect(testCase).toMatchObject({
      file: 'test/cart.test.js',
      fileFromStack: true,
      failure: {
        message: 'TypeError: no password=***',
        type: 'TypeError',
        location: { path: 'test/cart.test.js', line: 9 },
      },
    });
    expect(testCase.failure?.details).not.toContain('hunter2');
    expect(testIdOf(testCase)).toBe('s');
  });

  it('keep the end of a long text, where pytest names the line, but store only its start', async () => {
    const text = `${'output\n'.repeat(50_000)}tests/test_a.py:6: AssertionError`;
    const xml = suite(`<testcase classname="tests.test_a" name="test_x"><failure>${text}</failure></testcase>`);
    const [{ failure }] = await casesOf(xml, { 'tests/test_a.py': '' });
    expect(failure?.location).toEqual({ path: 'tests/test_a.py', line: 6 });
    expect(failure?.details).toHaveLength(2000);
  });
});

describe('bad files', () => {
  it.each([
    ['', 'is empty'],
    ['\ufeff \n', 'is empty'],
    ['{"tests": 3}', 'is not a JUnit report'],
    ['<failsafe-summary><testcase/></failsafe-summary>', 'its root element is <failsafe-summary>'],
    ['<testsuite><testcase name="a"/><testcase na', 'is cut off'],
  ])('%j is named and never counts', async (xml, words) => {
    const { problems } = await read({ 'bad.xml': xml, 'good.xml': passing });
    expect(problems).toEqual([{ path: 'bad.xml', message: expect.stringContaining(words) }]);
    await expect(read({ 'bad.xml': xml })).rejects.toThrow(
      /No usable JUnit report matches \*\*\/\*\.xml in .*bad\.xml/,
    );
  });

  it.each([
    ['<testsuites tests="0"/>', 'holds no test cases'],
    ['<testsuite><testcase/><system-out><![CDATA[ </testsuite> ', 'is cut off'],
    [suite('<testcase/>', 'name="s" errors="1"'), 'no test case shows, in s'],
    [suite('<testcase/><error message="setup"/>'), 'no test case shows, in s'],
    [suite('<testcase><failure/></testcase>', 'name="rspec" errors="1" failures="1"'), 'no test case shows, in rspec'],
  ])('%j is read, with a warning', async (xml, words) => {
    const { reports, problems } = await read({ 'r.xml': xml });
    expect(reports).toHaveLength(1);
    expect(problems).toMatchObject([{ path: 'r.xml', message: expect.stringContaining(words) }]);
  });

  it.each(['<failure/></testcase><testca', '<failure message="no">half a sta', '<error/>'])(
    'a failure before a cut counts, and a pass does not: %s',
    async (end) => {
      expect(await read({ 'r.xml': `<testsuite><testcase name="a"/><testcase name="b">${end}` })).toMatchObject({
        cases: [{ name: 'b', outcome: 'failed' }],
        problems: [{ message: expect.stringContaining('is cut off') }],
      });
    },
  );

  it('a comment after the root is no cut', async () => {
    expect(await read({ 'r.xml': `${passing}<!-- done -->` })).toMatchObject({ problems: [], cases: [{ name: 'ok' }] });
  });

  it('no match names the pattern and the folder', async () => {
    await expect(read({}, ['out/*.xml'])).rejects.toThrow(/No JUnit report matches out\/\*\.xml in .*hindsight-/);
  });
});
