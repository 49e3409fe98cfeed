import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import type { MeasuredBaseline } from '../../../src/audits/test-optimizer/measure/baseline.js';
import { runInRandomOrders } from '../../../src/audits/test-optimizer/measure/gates.js';
import { pytestIdeas } from '../../../src/audits/test-optimizer/measure/pytest/ideas.js';
import { applyPatch } from '../../../src/audits/test-optimizer/measure/run-experiments.js';
import { suiteIn, type Suite, type MeasuredCommand } from '../../../src/audits/test-optimizer/measure/suite.js';
import { recogniseCommand } from '../../../src/runners/detect.js';
import { withScratchCopy, type ScratchCopy } from '../../../src/sources/commands/scratch-copy.js';
import { workTree } from '../../../src/sources/files/work-tree.js';
import { projectRoot } from '../../support/bundles.js';
import { cleanEnvironment } from '../../support/environment.js';
import { describeWithPytest, hasXdist } from '../../support/pytest.js';
import { scratchFolder } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';

function withSuite(
  root: string,
  given: Partial<MeasuredCommand>,
  use: (suite: Suite, copy: ScratchCopy) => Promise<void>,
) {
  const environment = cleanEnvironment();
  const command: MeasuredCommand = {
    ...recogniseCommand(given.line, new Map()),
    junit: [],
    shuffleFlags: undefined,
    ...given,
  };
  const log = { info() {}, warn() {}, progress() {} };
  const session = {
    command,
    environment,
    log,
    deadline: Infinity,
    hangsAfterMs: 1e6,
    isPytest: command.line.includes('pytest'),
  };
  return withScratchCopy({ root, environment }, (copy) => use(suiteIn(copy, session), copy));
}

describeWithPytest('with real pytest', (python) => {
  const line = `${python} -m pytest`;

  test('each idea is a patch that applies in a sub-project, and does what it says', async () => {
    const repo = TempRepo.create();
    repo.commit('start', {
      'api/pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-q"\n',
      'api/retry.py': 'from time import sleep\ndef again():\n    sleep(0.2)\n    return 1\n',
      'api/idle-1.0.dist-info/METADATA': 'Name: pytest-idle\nVersion: 1.0\n',
      'api/idle-1.0.dist-info/entry_points.txt': '[pytest11]\nidle = idle_plugin\n',
      'api/idle_plugin.py': 'def pytest_addoption(parser):\n    parser.getgroup("idle").addoption("--idle")\n',
      'api/tests/test_retry.py': 'from retry import again\ndef test_again():\n    assert again()\n',
      'api/tests/test_shop.py': `import threading, time, pytest
@pytest.fixture
def stock():
    threading.Event().wait(0.2)
    return [1]
@pytest.fixture
def folder(tmp_path):
    threading.Event().wait(0.2)
@pytest.mark.parametrize("n", [1, 2])
def test_stock(stock, folder, n):
    stock.append(n)
def test_race():
    done = threading.Event()
    threading.Thread(target=done.wait).start()
    time.sleep(0.1)
    done.set()
`,
      'api/tests/test_server.py': `import subprocess, sys, time
def test_server():
    server = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    time.sleep(0.1)
    server.communicate(b"stop")
`,
    });
    const root = join(repo.dir, 'api');
    await withSuite(root, { line }, async (suite, copy) => {
      const { tests, profile } = await suite('', { profile: true });
      const baseline = { tests, median: 1, timings: [] } as unknown as MeasuredBaseline;
      const slowToCollect = { ...profile!, cpus: 2, collectionSeconds: 1 };
      const { experiments, followUps } = await pytestIdeas(workTree(root), line, baseline, slowToCollect);
      const find = (start: string) => experiments.find(({ id }) => id.startsWith(start))!;
      expect(followUps).toMatchObject([{ text: expect.stringMatching(/`folder`.*`tmp_path`/), line: 6 }]);
      const sleepRisks = ['retry', 'server', 'shop'].map((name) => find(`H33-test_${name}`).risk);
      expect(sleepRisks).toEqual(['medium', 'high', 'high']);
      expect(find('H22').patch?.toString()).toContain('+testpaths = ["tests"]');
      const xdist = { name: 'xdist', package: 'pytest-xdist', version: '3.6.1', options: [], gaveFixture: false };
      const parallel = await pytestIdeas(workTree(root), line, baseline, { ...slowToCollect, plugins: [xdist] });
      const inParallel = parallel.experiments.find(({ heuristic }) => heuristic === 'H19');
      expect(inParallel?.patch?.toString()).toContain('+addopts = "-q -n auto"');
      const used = await pytestIdeas(workTree(root), `${line} --idle=1`, baseline, profile!);
      expect(used.experiments.map(({ evidence }) => evidence).join()).not.toContain('pytest-idle');

      expect(await applyPatch(copy, find('H10-stock'))).toEqual(['tests/test_shop.py']);
      expect(await applyPatch(copy, find('H33-test_retry'))).toEqual(['tests/test_retry.py']);
      expect(await applyPatch(copy, find('H44'))).toEqual(['pyproject.toml']);
      const after = await suite('', { profile: true, fixtures: ['stock'] });
      expect(after).toMatchObject({ exitCode: 0, sharing: { stock: 'changed' } });
      expect(after.profile?.fixtures.find(({ name }) => name === 'stock')?.setups).toHaveLength(1);
      expect(after.profile?.sleeps.map(({ path }) => path)).toEqual(['tests/test_server.py', 'tests/test_shop.py']);
      expect(after.profile?.plugins.map(({ name }) => name)).not.toContain('idle');
    });
  });

  (hasXdist ? test : test.skip)(
    'a parallel suite can be run serially, and shuffled alike in every worker',
    async () => {
      const root = scratchFolder({
        'pytest.ini': '[pytest]\naddopts = -n 2\n',
        'test_a.py': 'import pytest\n@pytest.mark.parametrize("n", range(6))\ndef test_a(n): pass\n',
      });
      await withSuite(root, { line }, async (suite) => {
        const serial = await suite('', { serial: true, profile: true });
        expect([serial.collected?.length, serial.profile?.distribution]).toEqual([6, '2 load']);
        const parallel = await suite('', { shuffle: 1 });
        expect([parallel.exitCode, parallel.tests?.length, parallel.collected]).toEqual([0, 6, []]);
      });
    },
  );

  test('random orders find a test that another disturbs', async () => {
    const root = scratchFolder({
      'test_a.py': 'import os\ndef test_clean(): assert "DIRT" not in os.environ\n',
      'test_b.py': 'import os\ndef test_dirty(): os.environ["DIRT"] = "1"\n',
    });
    await withSuite(root, { line }, async (suite) => {
      expect((await runInRandomOrders(suite, {})).failure?.fix).toMatchObject({
        path: 'test_a.py',
        text: expect.stringMatching(/test_clean.*It passes alone/),
      });
    });
  });
});

test('Jest lists its tests, in a random order too, and runs one alone', async () => {
  const root = scratchFolder({
    'package.json': '{"jest": {"transform": {}}}',
    'a.test.js': 'test("adds", () => {}); test.skip("later", () => {});',
    'b.test.js': 'describe("Cart", () => { test("adds (1)", () => {}); test("adds (1) again", () => {}); });',
  });
  const line = `node "${join(projectRoot, 'node_modules/jest/bin/jest.js')}"`;
  await withSuite(root, { line, shuffleFlags: '--randomize --seed={seed}' }, async (suite) => {
    const { tests = [], output } = await suite('', { shuffle: 3 });
    expect(tests.map(({ id, outcome }) => `${id} ${outcome}`).sort()).toEqual([
      'a.test.js::adds passed',
      'a.test.js::later skipped',
      'b.test.js::Cart › adds (1) again passed',
      'b.test.js::Cart › adds (1) passed',
    ]);
    expect(output).toMatch(/Seed: +3/);
    const alone = await suite('', { only: ['b.test.js::Cart › adds (1)'] });
    expect(alone.tests?.filter(({ outcome }) => outcome === 'passed')).toMatchObject([
      { id: 'b.test.js::Cart › adds (1)' },
    ]);
  });
});

test('node:test lists its tests alike in every copy', async () => {
  const root = scratchFolder({ 'a.test.js': 'require("node:test").test("adds", () => {});' });
  const lists = [];
  while (lists.length < 2) {
    await withSuite(root, { line: 'node --test' }, async (suite) => {
      lists.push((await suite('')).tests?.map(({ id, outcome }) => `${id} ${outcome}`));
    });
  }
  expect(lists).toEqual([[expect.stringMatching(/adds passed$/)], lists[0]]);
});

test('any command lists its tests in a JUnit report, but not in an old one', async () => {
  const report = '<testsuite name="s"><testcase classname="c" name="adds"/></testsuite>';
  const root = scratchFolder({ 'once.xml': report });
  await withSuite(root, { line: 'mv once.xml out.xml', junit: ['out.xml'] }, async (suite) => {
    expect((await suite('')).tests).toMatchObject([{ id: 'c::adds', outcome: 'passed' }]);
    expect((await suite('')).tests).toBeUndefined();
  });
});
