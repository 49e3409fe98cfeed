import { describe, expect, it } from '@jest/globals';
import {
  readingLimit,
  closeness,
  structuralSignals,
} from '../../../../src/audits/regression-prioritization/structure/signals.js';
import { Caveats } from '../../../../src/core/caveats.js';
import type { Change } from '../../../../src/project/context.js';
import { isTestFile } from '../../../../src/project/roles.js';
import { workTree } from '../../../../src/sources/files/work-tree.js';
import { noCache } from '../../../../src/state/cache.js';
import { hindsightJson } from '../../../support/bundles.js';
import { scratchFolder, type Files } from '../../../support/scratch.js';
import { TempRepo } from '../../../support/temp-repo.js';

async function signalsIn(root: string, changed: string[], base?: Files) {
  const files = workTree(root);
  const change = base && ({ baseFiles: workTree(scratchFolder(base)) } as Change);
  const tests = (await files.list()).map(({ path }) => path).filter(isTestFile);
  const context = { root, files, change, cache: noCache, caveats: new Caveats() };
  const { byTest, unreached } = await structuralSignals(context, changed, tests);
  const order = [...byTest].sort(([, a], [, b]) => closeness(b) - closeness(a)).map(([test]) => test);
  return { byTest, unreached, order, notes: context.caveats.notes };
}

const signals = (files: Files, changed: string[], base?: Files) => signalsIn(scratchFolder(files), changed, base);

const cart = `import { round } from './money.js';
export class Cart {
  add(item) {
    this.items.push(item);
  }

  /** The sum. */
  total() {
    return round(this.sum);
  }
}
`;
const barrel = {
  'src/index.js': `export * from './cart.js';\nexport { greet as welcome } from './mail.js';`,
  'src/cart.js': cart,
  'src/money.js': 'export function round(x) {\n  return x;\n}',
  'src/mail.js': 'export const greet = () => 1;',
  'test/a.test.js': `import { Cart } from '../src/index.js';\nconst total = new Cart().add(1); // .total()`,
  'test/b.test.js': `import * as shop from '../src/index.js';\nshop.welcome();`,
  'test/c.test.js': `import { Cart } from '../src/index.js';\nnew Cart().total();`,
};

describe('imports and names', () => {
  it('puts a direct importer before a distant one, and leaves out a stranger', async () => {
    const files = {
      'x.js': '',
      'y.js': `import './x.js'`,
      'a.test.js': `import './y.js'`,
      'b.test.js': `import './x.js'`,
      'c.test.js': '',
    };
    const { order, byTest } = await signals(files, ['x.js']);
    expect(order).toEqual(['b.test.js', 'a.test.js']);
    expect(byTest.get('a.test.js')).toMatchObject({
      importDistance: 2,
      reasons: ['imports `x.js` through `y.js`'],
      reaches: ['x.js'],
    });
  });

  it('sees through a barrel to the test that calls the changed code', async () => {
    const { order, byTest } = await signals(barrel, ['src/money.js']);
    expect(order).toEqual(['test/c.test.js', 'test/a.test.js', 'test/b.test.js']);
    expect(byTest.get('test/c.test.js')?.reasons[0]).toBe('uses `total`, which leads to `round` in `src/money.js`');
  });

  it('follows a renamed export, and gives each changed file its own best test', async () => {
    const { byTest } = await signals(barrel, ['src/mail.js', 'src/money.js']);
    expect(byTest.get('test/b.test.js')).toMatchObject({ usage: 1, reaches: ['src/mail.js'] });
    expect(byTest.get('test/c.test.js')).toMatchObject({ usage: 1, reaches: expect.arrayContaining(['src/money.js']) });
  });

  it.each([
    ['an edit', cart.replace('push', 'unshift'), 'test/a.test.js'],
    ['an edit below a comment', cart.replace('this.sum', '0').replace('The sum', 'Nothing'), 'test/c.test.js'],
    ['a removal', cart.replace('total', 'sum'), 'test/c.test.js'],
  ])('narrows %s to the method that it touches', async (_, edited, expected) => {
    const { byTest } = await signals({ ...barrel, 'src/cart.js': edited }, ['src/cart.js'], barrel);
    expect([...byTest].filter(([, { usage }]) => usage > 0.1).map(([test]) => test)).toEqual([expected]);
  });

  it('ties a test to a removed file, and to data that it imports', async () => {
    const files = { 'a.test.js': `import './gone'`, 'b.test.js': `require('./rates')`, 'rates.json': '{}' };
    expect((await signals(files, ['gone.js', 'rates.json'])).order).toEqual(['a.test.js', 'b.test.js']);
  });

  it.each<[string, Files, string, string]>([
    [
      'Python, through a fixture',
      {
        'shop/__init__.py': 'from .x import Cart\nfrom .y import greet',
        'shop/x.py': 'class Cart:\n    def __init__(self):\n        pass',
        'shop/y.py': 'def greet():\n    pass',
        'conftest.py': 'import shop\n@pytest.fixture\ndef basket():\n    return shop.Cart()',
        'test_a.py': 'from shop import greet\ndef test_a():\n    greet()',
        'test_b.py': 'def test_b(basket):\n    assert basket',
      },
      'shop/x.py',
      'test_b.py',
    ],
    [
      'Go',
      {
        'go.mod': 'module shop',
        'x.go': 'package shop\nfunc (c *Cart) Total() int {\n\treturn 1\n}',
        'a_test.go': 'package shop\nfunc TestA(t *testing.T) { Greet() }',
        'b_test.go': 'package shop\nfunc TestB(t *testing.T) { cart.Total() }',
      },
      'x.go',
      'b_test.go',
    ],
    [
      'Java',
      {
        'main/X.java': 'package shop;\npublic class X\n{\n  public static int total(int a)\n  {\n    return a;\n  }\n}',
        'test/ATest.java': 'package shop;\nclass ATest { void a() { Y.greet(); } }',
        'test/BTest.java': 'package shop;\nclass BTest { void b() { X.total(1); } }',
      },
      'main/X.java',
      'test/BTest.java',
    ],
  ])('finds the user within one package in %s', async (_, files, changed, expected) => {
    const { order } = await signals(files, [changed]);
    expect(order).toHaveLength(2);
    expect(order[0]).toBe(expected);
  });
});

describe('naming', () => {
  it.each([
    ['app/models/line_item.rb', 'spec/models/line_item_spec.rb', 'spec/views/line_item_spec.rb'],
    ['src/LineItem.cs', 'tests/LineItemTests.cs', 'tests/LineItemTaxTests.cs'],
    ['src/line-item/index.ts', 'test/lineItem.spec.ts', 'test/item.spec.ts'],
    ['src/cart.service.ts', 'src/cart.service.spec.ts', 'src/cart.controller.spec.ts'],
    ['web/__snapshots__/cart.test.tsx.snap', 'web/cart.test.tsx', 'web/mail.test.tsx'],
    ['pkg/_tokens.py', 'tests/test_token.py', 'tests/tokens/test_expiry.py'],
  ])('ties %s to %s before %s', async (changed, first, second) => {
    const { order, byTest } = await signals({ [first]: '', [second]: '', 'other/zebra.test.js': '' }, [changed]);
    expect(order).toEqual([first, second]);
    expect(byTest.get(first)?.reasons[0]).toBe(`is named after \`${changed}\``);
  });
});

describe('history', () => {
  function repository(folder = '') {
    const repo = TempRepo.create();
    const commit = (version: number, ...paths: string[]) => ({
      message: `Change ${version}`,
      files: Object.fromEntries(paths.map((path) => [folder + path, `// ${version}`])),
    });
    const sweep = Array.from({ length: 40 }, (_, index) => `f${index}.txt`);
    repo.commitAll([
      commit(0, 'schema.sql', 'a.test.js', 'b é.test.js'),
      commit(1, 'schema.sql', 'b é.test.js'),
      commit(2, 'schema.sql', 'b é.test.js'),
      commit(3, 'schema.sql', 'a.test.js'),
      commit(4, 'schema.sql', 'a.test.js', ...sweep),
      commit(5, 'a.test.js'),
    ]);
    return repo;
  }

  it.each(['', 'app/'])('counts shared commits in the folder %j, but no first commit and no sweep', async (folder) => {
    const { byTest } = await signalsIn(`${repository(folder).dir}/${folder}`, ['schema.sql']);
    expect([...byTest].map(([test, { reasons }]) => [test, reasons])).toEqual([
      ['b é.test.js', ['changed with `schema.sql` in 2 of its last 3 commits']],
    ]);
  });

  it('makes nothing of a depth-1 checkout', async () => {
    expect((await signalsIn(repository().clone('--depth=1').dir, ['schema.sql'])).order).toEqual([]);
  });
});

describe('files that no test reaches', () => {
  const files = { ...barrel, 'src/orphan.js': '', 'job.py': '', 'app.rb': '', 'vite.config.js': '' };

  it('are named only in a language whose tests were followed', async () => {
    const changed = ['src/money.js', 'src/orphan.js', 'src/gone.js', 'job.py', 'app.rb', 'vite.config.js'];
    expect((await signals(files, changed)).unreached).toEqual(['src/orphan.js']);
  });

  it('do not include a file that has moved behind the same import', async () => {
    const moved = { 'src/a/index.js': '', 'test/t.test.js': `import '../src/a'` };
    expect((await signals(moved, ['src/a.js', 'src/a/index.js'])).unreached).toEqual([]);
  });

  const spawning = `require('node:child_process').fork`;

  it('are named beside a child process that runs something else', async () => {
    const more = { 'test/d.test.js': `${spawning}('bin/cli.js')`, 'bin/cli.js': '' };
    expect(
      (await signals({ ...barrel, 'src/orphan.js': '', ...more }, ['src/orphan.js', 'bin/cli.js'])).unreached,
    ).toEqual(['src/orphan.js']);
  });

  it.each<[string, Files]>([
    ['a computed import from their folder', { 'src/mail.js': 'import(`../src/${name}.js`)' }],
    [
      'a child process that may load them',
      { 'test/d.test.js': `${spawning}('bin/cli.js')`, 'bin/cli.js': `import '../src/orphan.js'` },
    ],
    [
      'a child process, where imports reach few files',
      { 'test/d.test.js': spawning, 'a.js': '', 'b.js': '', 'c.js': '', 'd.js': '' },
    ],
    ['an unknown alias', { 'test/d.test.js': `import 'app/orphan'` }],
    ['a test in another language', { 'test/cli.bats': 'run node "src/orphan.js"' }],
    ['a set-up file', { 'vitest.setup.js': `import './src/orphan.js'` }],
    ['a test named after them', { 'test/orphan.test.js': '' }],
  ])('are not claimed beside %s', async (_, more) => {
    expect((await signals({ ...files, ...more }, ['src/orphan.js'])).unreached).toEqual([]);
  });
});

it('names a tsconfig that cannot be parsed', async () => {
  const configs = { 'tsconfig.json': '{"compilerOptions": {', 'a/tsconfig.json': '', 'test/bad/package.json': '{' };
  const { notes } = await signals({ ...barrel, ...configs }, ['src/cart.js']);
  expect(notes).toEqual([expect.stringMatching(/^`tsconfig.json` could not be read/)]);
});

it('reads the change first in a very large project, then its namesakes, then its neighbours', () => {
  const { priority } = readingLimit(['z/src/x.js'], 20_000, (path) => Number(path === 'a/x.test.js'));
  const paths = ['a/src/y.js', 'z/test/y.js', 'z/src/y.js', 'a/x.test.js', 'z/src/x.js'];
  expect(paths.toSorted((a, b) => priority(b) - priority(a))).toEqual(paths.toReversed());
});

it('orders the tests of `hindsight rank` when no result is stored', async () => {
  const repo = TempRepo.create();
  repo.commit('Start', barrel);
  repo.write({ 'src/cart.js': cart.replace('this.sum', '0') });
  const { result } = await hindsightJson(repo.dir, ['rank', '--base', 'HEAD']);
  expect(result.runs).toBe(0);
  expect(result.tests[0]).toMatchObject({
    id: 'test/c.test.js',
    reasons: expect.arrayContaining(['uses `total`, from `src/cart.js`']),
  });
});
