import { describe, expect, test } from '@jest/globals';
import { regressionPrioritization } from '../../src/audits/regression-prioritization/audit.js';
import { diffLines } from '../../src/core/line-diff.js';
import { openProject } from '../../src/hosts/cli/open-project.js';
import { hasSameCode } from '../../src/regressions/history/comments-only.js';
import { rangeInParent } from '../../src/regressions/origin/lineage.js';
import { regressionTestsOf } from '../../src/regressions/regression-tests.js';
import { silentLog } from '../support/silent-log.js';
import { TempRepo } from '../support/temp-repo.js';
import { lines, run } from './project.js';

const source = (parts: Record<string, string> = {}) => {
  const { guard, limit, extra, keys, more } = {
    guard: '  if (order.coupon === undefined) return order.price;\n',
    limit: '  return items.slice(0, size);\n',
    extra: '',
    keys: '  return slot.key + branch;\n',
    more: '',
    ...parts,
  };
  return `function total(order) {\n  audit(order);\n${guard}  record(order);\n  return discount(order);\n}

function page(items, size) {\n${limit}}

function save(file) {\n  write(file);\n${extra}  flush(file);\n}

function keyOf(slot, branch) {\n  prepare(slot);\n${keys}}

function other() {\n  idle();\n${more}}\n`;
};
const faults = {
  guard: '',
  limit: '  return items.slice(0, size + 1);\n',
  extra: '  truncate(file);\n',
  keys: '  return slot.key;\n',
};

describe('a change to the code of an earlier fix', () => {
  const repo = TempRepo.create();
  const { limit, extra, keys } = faults;
  const tests = "it('adds up', () => {\n  check(1);\n});\n";
  const head = repo.commitAll([
    { message: 'Start', files: { 'src/shop.js': source(faults), 'test/shop.test.js': tests } },
    {
      message: 'fix: add a null check for coupons',
      files: {
        'src/shop.js': source({ limit, extra, keys }),
        'test/shop.test.js': `${tests}it('needs no coupon', () => {\n  check(2);\n});\n`,
      },
    },
    { message: 'fix: return one item less (#12)', files: { 'src/shop.js': source({ extra, keys }) } },
    { message: 'fix: keep what was written', files: { 'src/shop.js': source({ keys }) } },
    { message: 'fix: avoid leaking slot branch keys', files: { 'src/shop.js': source() } },
    { message: 'Add a heading', files: { 'src/shop.js': `// The shop.\n\n${source()}` } },
  ]);
  function rate(parts: Record<string, string>, files = {}, message?: string) {
    repo.git('reset', '--quiet', '--hard', head);
    repo.commit(message ?? 'Tidy up', { 'src/shop.js': `// The shop.\n\n${source(parts)}`, ...files });
    return run(repo, 'risk', {}, { base: head });
  }

  test('that removes its guard is a warning which names the fix and its test', async () => {
    const { findings, result, text } = await rate({ guard: '' });
    expect(findings).toMatchObject([{ rule: 'fix-undone', level: 'warning', path: 'src/shop.js', line: 4 }]);
    expect(findings[0].message).toMatch(/REG-0001.*null check for coupons.*"needs no coupon" in `test\/shop.test.js`/);
    expect(result.earlierFixes).toMatchObject([
      { effect: 'undoes', linesRemoved: 1, tests: [{ name: 'needs no coupon' }] },
    ]);
    expect(text).toContain('This change undoes the fix of REG-0001.');
  });

  test.each([
    ['a line that it replaced', { limit }, 'REG-0002'],
    ['a line that it only removed', { extra }, 'REG-0003'],
  ])('that puts back %s undoes it', async (_, parts, id) => {
    const { findings } = await rate(parts);
    expect(findings).toMatchObject([{ rule: 'fix-undone', message: expect.stringContaining(id) }]);
    expect(findings[0].message).toContain('came with no test');
  });

  test.each([
    `Go back\n\nThis reverts commit ${repo.git('rev-parse', `${head}~3`)}.`,
    'Page as before, since #12 broke the last page',
    'Revert "fix: return one item less"',
  ])('that names the fix is only a notice', async (message) => {
    expect((await rate({ limit }, {}, message)).findings).toMatchObject([{ rule: 'fix-undone', level: 'notice' }]);
  });

  test.each([
    ['a name in a long import', 'import {\n  a,\n  b,\n} from "c";\n', 'import {\n  a,\n} from "c";\n'],
    ['a variable that nothing uses', 'run();\n', 'const isMac = check();\nrun();\n'],
  ])('does not undo it over %s', async (_, before, after) => {
    const own = TempRepo.create();
    own.commitAll([
      { message: 'Start', files: { 'src/a.js': before } },
      { message: 'fix: the build', files: { 'src/a.js': after } },
      { message: 'Tidy up', files: { 'src/a.js': before } },
    ]);
    expect((await run(own, 'risk')).findings).not.toContainEqual(expect.objectContaining({ level: 'warning' }));
  });

  test.each([
    [
      'a.js',
      'open();\nsend();\nlock();\nend();\n',
      'open();\nlock();\nsend();\nend();\n',
      'lock();\nopen();\nsend();\nend();\n',
    ],
    [
      'a.js',
      'if (a) {\n  b();\n  c();\n}\nd();\n',
      'if (a) {\n  b();\n}\nc();\nd();\n',
      'if (a) {\nb();\n}\n  c();\nd();\n',
    ],
    ['a.py', 'if a:\n    b()\n    c()\nd()\n', 'if a:\n    b()\nc()\nd()\n', 'if a:\n  b()\nc()\nd()\n'],
  ])('that only moved or indented a line of %s undoes it by moving it back', async (name, faulty, fixed, harmless) => {
    const own = TempRepo.create();
    const base = own.commitAll([
      { message: 'Start', files: { [`shop/src/${name}`]: faulty } },
      { message: 'fix: the order', files: { [`shop/src/${name}`]: fixed } },
    ]);
    const findingsFor = async (text: string) => {
      own.commit('Tidy up', { [`shop/src/${name}`]: `start();\n${text}` });
      return (await run(own, 'risk', {}, { repo: `${own.dir}/shop`, base })).findings;
    };
    expect(await findingsFor(faulty)).toMatchObject([
      { rule: 'fix-undone', message: expect.stringContaining('moves code back') },
    ]);
    expect(await findingsFor(harmless)).toEqual([]);
  });

  test('that also raised a version is undone by its code alone', async () => {
    const own = TempRepo.create();
    const settings = (version: number) => ['a', 'b', 'c'].map((tool) => `${tool}: ${version}\n`).join('');
    own.commitAll([
      { message: 'Start', files: { 'src/a.js': 'run();\nreject();\nend();\n', 'tools.yaml': settings(1) } },
      { message: 'fix: accept it', files: { 'src/a.js': 'run();\nend();\n', 'tools.yaml': settings(2) } },
      { message: 'Tidy up', files: { 'src/a.js': 'run();\nreject();\nend();\n' } },
    ]);
    expect((await run(own, 'risk')).findings).toMatchObject([{ rule: 'fix-undone' }]);
  });

  test('that rewrites it is a notice', async () => {
    const { findings } = await rate({ limit: '  return take(items, size);\n' });
    expect(findings).toMatchObject([
      { rule: 'fix-rewritten', level: 'notice', message: expect.stringContaining('REG-0002') },
    ]);
  });

  test('that words its guard differently elsewhere does not undo it', async () => {
    const { findings } = await rate({
      guard: '',
      more: '  const price = order.coupon === undefined && order.price;\n',
    });
    expect(findings).toMatchObject([{ rule: 'fix-rewritten' }]);
  });

  test.each([
    [
      'moves it to another file',
      { guard: '' },
      { 'src/guard.js': 'if (order.coupon === undefined) return order.price;\n' },
    ],
    ['formats it', { limit: '  return items.slice(\n    0,\n    size,\n  );\n' }, {}],
    ['writes the removed line somewhere else', { more: extra }, {}],
    ['removes the whole file', {}, { 'src/shop.js': null }],
  ])('that %s gets no finding', async (_, parts, files) => {
    expect((await rate(parts, files)).findings).toEqual([]);
  });

  test('gets advice only in the function that was fixed, and only where the diff bears out the category', async () => {
    const adviceFor = async (parts: Record<string, string>) => (await rate(parts)).result.failurePoints;
    const guard = `  if (order.coupon === undefined) return order.price;\n  wait();\n`;
    expect(await adviceFor({ guard })).toMatchObject([
      { category: 'null_undefined_access', regressions: ['REG-0001'] },
    ]);
    expect(await adviceFor({ more: '  wait();\n' })).toEqual([]);
    expect(await adviceFor({ keys: '  return slot.key + branch + 1;\n' })).toEqual([]);
  });

  test('other audits can ask which tests a fix added', async () => {
    const { context } = await openProject({ repo: repo.dir, base: head }, [regressionPrioritization], silentLog);
    expect(await regressionTestsOf(context, ['test/shop.test.js'])).toMatchObject([
      { titles: ['needs no coupon'], regression: { id: 'REG-0001' } },
    ]);
  });
});

test.each([
  ['before an edit', [1, 4], [1, 4], false],
  ['after it', [8, 9], [6, 7], false],
  ['inside it', [6, 6], [5, 5], true],
  ['around a removal', [19, 20], [17, 22], true],
  ['just after a removal', [20, 21], [22, 23], false],
])('lines %s are followed into the parent', (_, lines, range, isEdited) => {
  expect(rangeInParent([1, 5, 3, 1, 20, 0, 4], lines as [number, number])).toEqual({ range, isEdited });
});

test('a diff gives each run of changed lines with its place on both sides', () => {
  expect(diffLines('a\nb\nc\nd\n', 'a\nx\ny\nc\n')).toEqual([
    { oldStart: 2, newStart: 2, removed: ['b'], added: ['x', 'y'] },
    { oldStart: 4, newStart: 5, removed: ['d'], added: [] },
  ]);
});

describe('a commit that changes only comments', () => {
  test.each([
    ['a.js', 'f(); // old\n', 'f(); // new\n', true],
    ['a.c', '/*\n  old words\n*/\nf();\n', '/*\n  new\n  words\n*/\nf();\n', true],
    ['a.py', 'def f():\n    """Old.\n\n    x = 1\n    """\n    g()\n', 'def f():\n    """New."""\n    g()\n', true],
    ['a.yml', '# old\na: 1\n', '# new\na: 1\n', true],
    ['a.py', 'run(\n    """select 1"""\n)\n', 'run(\n    """select 2"""\n)\n', false],
    ['a.py', 'x = """a"""\n', 'x = """b"""\n', false],
    ['a.py', 'if a:\n    b()\n    c()  # old\n', 'if a:\n    b()\nc()  # new\n', false],
    ['a.js', 'f("// old");\n', 'f("// new");\n', false],
    ['a.ts', 'const a = f();\n', 'const a = /*@__PURE__*/ f();\n', false],
    ['a.go', '//go:build linux\n', '//go:build unix\n', false],
    ['a.yml', 'url: a#b\n', 'url: a#c\n', false],
  ])('%s: %j to %j is such a change: %s', (path, before, after, expected) => {
    expect(hasSameCode(path, before, after)).toBe(expected);
  });

  test('is no regression, whatever its message says', async () => {
    const repo = TempRepo.create();
    const file = (words: string, code: string) =>
      `def f():\n    """\n    ${words}\n    """\n    return ${code}\n${lines(3)}`;
    const first = repo.commit('Start', { 'a.py': file('Gives one', '1') });
    repo.commitAll([
      { message: 'fix: wrong value for empty input', files: { 'a.py': file('Gives two', '1') } },
      { message: `Say it better\n\nFixes: ${first}`, files: { 'a.py': file('Gives 2', '1') } },
      { message: 'fix: the value itself', files: { 'a.py': file('Gives 2, always', '2') } },
    ]);
    expect((await run(repo, 'regressions')).result.regressions).toMatchObject([{ title: 'fix: the value itself' }]);
  });
});
