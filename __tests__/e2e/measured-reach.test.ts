import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { Audit } from '../../src/audits/audit.js';
import { regressionPrioritization } from '../../src/audits/regression-prioritization/audit.js';
import { rankCommand } from '../../src/audits/regression-prioritization/rank/command.js';
import { hindsightJson } from '../support/bundles.js';
import { pushEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runInProcess } from '../support/in-process.js';
import { runAction } from '../support/runner.js';
import { scratchFolder, type Files } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { goProject, jestProject, pytestProject, vitestProject, type TestProject } from '../support/test-projects.js';

const ranking: Audit = { ...regressionPrioritization, commands: [rankCommand] };
const timeLimit = 300_000;

interface Shop extends Pick<TestProject, 'isInstalled' | 'command'> {
  files: Files;
  /** Holds `price`, which returns 41, and `tax`. */
  source: string;
  /** `price` and `tax` call those through a barrel, `data` reads rates.txt and looks for guide.md, and `process` starts one. */
  tests: Record<'price' | 'tax' | 'data' | 'process', string>;
}

function scriptShop(runner: TestProject, isModule: boolean, config: Files): Shop {
  const load = (names: string, from: string) =>
    isModule ? `import { ${names} } from '${from}';` : `const { ${names} } = require('${from}');`;
  const file = (head: string, body: string) =>
    `${load('price, Cart', '../src/index.js')}\n${head}\ntest('works', async () => { ${body} });`;
  const tests = { price: 'test/a.test.js', tax: 'test/b.test.js', data: 'test/c.test.js', process: 'test/d.test.js' };
  const code = 'function price() {\n  return 41;\n}\nclass Cart {\n  get tax() {\n    return 7;\n  }\n}\n';
  return {
    ...runner,
    source: 'src/shop.js',
    tests,
    files: {
      ...config,
      'src/shop.js': code + (isModule ? 'export { price, Cart };' : 'module.exports = { price, Cart };'),
      'src/index.js': isModule ? "export * from './shop.js';" : "module.exports = require('./shop.js');",
      [tests.price]: file('', 'expect(price()).toBe(41);'),
      [tests.tax]: file('', 'expect(new Cart().tax).toBe(7);'),
      [tests.data]: file(
        load('access, readFile', 'node:fs/promises'),
        "await readFile('rates.txt'); await access('guide.md');",
      ),
      [tests.process]: file(load('execFileSync', 'node:child_process'), "execFileSync('git', ['--version']);"),
    },
  };
}

const jestShop = scriptShop(jestProject, false, { 'package.json': jestProject.files['package.json'] ?? '' });
const vitestConfig = (options: string) => ({
  'package.json': '{}',
  'unit.config.mjs': `export default { test: { globals: true, cache: false, ${options} } };`,
});

const pytestShop: Shop = {
  ...pytestProject,
  source: 'shop/cart.py',
  tests: { price: 'test_a.py', tax: 'test_b.py', data: 'test_c.py', process: 'test_d.py' },
  files: {
    'shop/__init__.py': 'from .cart import *\n',
    'shop/cart.py': `import functools
def price():
    return 41
class Cart:
    def tax(self):
        return 7
def at_import():
    return 51
def behind_cache():
    return 61
def for_session():
    return 71
def lazily():
    yield 81
LIMIT = at_import()
@functools.lru_cache
def cached():
    return behind_cache()
`,
    'conftest.py':
      'import pytest, shop\n@pytest.fixture(scope="session")\ndef once():\n    return shop.for_session()\n',
    'test_a.py': 'import shop\ndef test_it(once):\n    assert shop.price() == 41 and shop.cached()\n',
    'test_b.py':
      'import pytest, shop\n@pytest.mark.parametrize("n", map(str, shop.lazily()))\ndef test_it(once, n):\n    assert shop.Cart().tax() and shop.cached()\n',
    'test_c.py':
      'import pathlib, shop\ndef test_it():\n    pathlib.Path("rates.txt").read_text()\n    assert pathlib.Path("guide.md").exists()\n',
    'test_d.py': 'import subprocess\ndef test_it():\n    subprocess.run(["git", "--version"])\n',
  },
};

const goTest = (name: string, imports: string, body: string) =>
  `package ${name}\nimport ("testing"; ${imports})\nfunc TestIt(t *testing.T) { ${body} }\n`;
const goShop: Shop = {
  ...goProject,
  source: 'cart/cart.go',
  tests: { price: 'a/a_test.go', tax: 'b/b_test.go', data: 'c/c_test.go', process: 'd/d_test.go' },
  files: {
    'go.mod': 'module example.com/shop\n\ngo 1.21\n',
    'cart/cart.go': 'package cart\n\nfunc Price() int {\n\treturn 41\n}\n\nfunc Tax() int {\n\treturn 7\n}\n',
    'a/a_test.go': goTest('a', '"example.com/shop/cart"', 'if cart.Price() != 41 { t.Fail() }'),
    'b/b_test.go': goTest('b', '"example.com/shop/cart"', 'cart.Tax()'),
    'c/c_test.go': goTest('c', '"os"', 'os.ReadFile("../rates.txt"); os.Stat("../guide.md")'),
    'd/d_test.go': goTest('d', '"os/exec"', 'exec.Command("git", "--version").Run()'),
  },
};

function repoOf({ files }: Shop) {
  const repo = TempRepo.create();
  repo.commitAll([{ message: 'Start', files: { ...files, 'rates.txt': '1', 'guide.md': '' } }]);
  return repo;
}

async function measured(shop: Shop) {
  const repo = repoOf(shop);
  const run = (...flags: string[]) =>
    hindsightJson(repo.dir, ['test', '--test-command', shop.command, '--no-memory', '--retries=0', ...flags], {
      env: { MARKS: scratchFolder() },
    });
  const stderr = expect.not.stringContaining('of statements');
  expect(await run()).toMatchObject({ exitCode: 0, stderr, result: { cases: { passed: 4 } } });
  expect(repo.git('status', '--porcelain')).toBe('');
  const edit = (path: string, from?: string, to = '') => {
    repo.git('checkout', '.');
    repo.write({ [path]: from === undefined ? null : readFileSync(join(repo.dir, path), 'utf8').replace(from, to) });
  };
  async function selectedAfter(path: string, from?: string, to?: string) {
    edit(path, from, to);
    const settings = { select: 'affected', memory: false };
    const { result } = await runInProcess(ranking, { repo: repo.dir, base: 'HEAD' }, settings);
    expect(result.selectedAllBecause).toBeNull();
    return result.tests.map(({ id }: { id: string }) => id).sort();
  }
  return { run, edit, selectedAfter };
}

const shops: Record<string, Shop> = {
  Jest: jestShop,
  "Jest with V8's coverage and a script that sets NODE_OPTIONS": {
    ...jestShop,
    command: `NODE_OPTIONS=--no-warnings ${jestShop.command} --coverage --coverageProvider=v8 --coverageReporters=none --coverageDirectory="$MARKS"`,
  },
  Vitest: scriptShop(vitestProject, true, vitestConfig('')),
  pytest: pytestShop,
  Go: goShop,
};

for (const [name, shop] of Object.entries(shops)) {
  (shop.isInstalled ? describe : describe.skip)(`reach measured with ${name}`, () => {
    const { source, tests } = shop;
    test(
      'selects the tests that run a function or read a file, and those that start a process',
      async () => {
        const { run, edit, selectedAfter } = await measured(shop);
        expect(await selectedAfter(source, '41', '42')).toEqual([tests.price, tests.process]);
        expect(await selectedAfter(source, 'return 7', 'return 8')).toEqual([tests.tax, tests.process]);
        expect(await selectedAfter('rates.txt', '1', '2')).toEqual([tests.data, tests.process]);
        expect(await selectedAfter('guide.md')).toEqual([tests.data, tests.process]);
        if (shop === pytestShop) {
          expect(await selectedAfter(source, '81', '0')).toEqual([tests.tax, tests.process]);
          for (const runsOnce of ['51', '61', '71']) expect(await selectedAfter(source, runsOnce, '0')).toHaveLength(4);
        }
        if (shop !== jestShop) return;

        edit(source, '41', '42');
        const { exitCode, result } = await run('--select=affected', '--base=HEAD');
        expect([exitCode, result.ran.sort(), result.deferred.sort()]).toEqual([
          1,
          [tests.price, tests.process],
          [tests.tax, tests.data],
        ]);
      },
      timeLimit,
    );
  });
}

/** The `data` test of each shop gets at something in a way that leaves no trace in its own coverage. */
const indirect: Record<string, [Shop, Files, edits: [path: string, from: string][]]> = {
  'Jest, through a server from the global set-up': [
    jestShop,
    {
      'package.json': '{"jest": {"transform": {}, "globalSetup": "./up.js"}}',
      'up.js': `module.exports = () => new Promise((done) => {
  const child = require('node:child_process').fork('server.js');
  child.on('message', (port) => { process.env.PORT = port; child.unref(); child.channel.unref(); done(); });
});`,
      'server.js': `process.on('disconnect', process.exit);
const server = require('node:http').createServer((_, answer) => answer.end(String(require('./src/shop.js').price())));
server.listen(0, '127.0.0.1', () => process.send(server.address().port));`,
      [jestShop.tests.data]: "test('works', () => fetch('http://127.0.0.1:' + process.env.PORT));",
      [jestShop.tests.tax]: `test('works', async () => {
  const own = require('node:http').createServer((_, answer) => answer.end());
  await new Promise((done) => own.listen(0, '127.0.0.1', done));
  await fetch('http://127.0.0.1:' + own.address().port);
  own.close().closeAllConnections();
});`,
    },
    [[jestShop.source, '41']],
  ],
  'pytest, through variables and native code': [
    pytestShop,
    {
      'shop/kept.py': `import functools, pathlib
from shop import cart
single, many = None, {}
def first():
    return 11
def second():
    return 21
def get():
    global single
    single = single or first()
    if not many:
        many["key"] = second()
class Settings:
    @functools.cached_property
    def lazy(self):
        return 31
settings = Settings()
# None of these may stop the probe.
class Unit(type):
    __eq__ = lambda cls, other: cls.symbol == other.symbol
metre = Unit("Metre", (), {"symbol": "m"})()
globals()[404] = "missing"
cart.__file__ = pathlib.Path(cart.__file__)
`,
      'test_a.py':
        'from shop import kept\ndef test_it():\n    kept.get(), kept.settings.lazy, open("rates.txt").close()\n',
      'test_c.py':
        'import ctypes\nfrom shop import kept\ndef test_it():\n    kept.get(), kept.settings.lazy, ctypes.c_char_p(b"rates.txt")\n',
    },
    [
      ['shop/kept.py', '11'],
      ['shop/kept.py', '21'],
      ['shop/kept.py', '31'],
      ['rates.txt', '1'],
    ],
  ],
  'Go, before the tests start and through the product': [
    goShop,
    {
      'cart/tool.go': 'package cart\nimport "os/exec"\nfunc Tool() { exec.Command("git", "--version").Run() }\n',
      'a/a_test.go': goTest('a', '"os"', 'os.ReadFile("../rates.txt")'),
      'c/c_test.go': `${goTest('c', '"os"', '')}var rates, _ = os.ReadFile("../rates.txt")\n`,
      'd/d_test.go': goTest('d', '"example.com/shop/cart"', 'cart.Tool()'),
    },
    [['rates.txt', '1']],
  ],
};

for (const [name, [shop, files, edits]] of Object.entries(indirect)) {
  (shop.isInstalled ? test : test.skip)(
    `finds what a test reaches unseen with ${name}`,
    async () => {
      const { selectedAfter } = await measured({ ...shop, files: { ...shop.files, ...files } });
      const { price, data, process } = shop.tests;
      for (const [path, from] of edits) expect(await selectedAfter(path, from, '0')).toEqual([price, data, process]);
    },
    timeLimit,
  );
}

test(
  'Vitest files that share their modules all count as running what any of them loaded',
  async () => {
    const shop = scriptShop(vitestProject, true, vitestConfig('isolate: false, fileParallelism: false'));
    expect(await (await measured(shop)).selectedAfter(shop.source, '41', '42')).toHaveLength(4);
  },
  timeLimit,
);

test(
  'a job that may not write hands its reach to `mode: record`',
  async () => {
    const repo = repoOf(jestShop);
    const github = await GitHubStandIn.start(repo);
    const step = (inputs: Record<string, string>) =>
      runAction('regression-prioritization', {
        github,
        event: pushEvent(github),
        inputs: { memory: 'false', ...inputs },
        env: { MARKS: scratchFolder() },
      });
    const { outputs } = await step({ mode: 'test', 'test-command': jestShop.command, store: 'false' });
    expect(readdirSync(outputs['results-folder'])).toEqual(['junit.xml', 'reach.json.gz']);
    await step({ mode: 'record', junit: outputs['results-folder'] });
    const ranked = await step({ mode: 'rank', select: 'affected' });
    const { result } = JSON.parse(readFileSync(ranked.outputs['json-file'], 'utf8'));
    expect([result.selectedAllBecause, result.unaffected.length]).toEqual([null, 4]);
  },
  timeLimit,
);
