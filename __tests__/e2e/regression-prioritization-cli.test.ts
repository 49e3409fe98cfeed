import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { folderStore } from '../../src/state/folder-store.js';
import { junitReport, times, type Tests } from '../audits/regression-prioritization/sample-runs.js';
import { hindsight, hindsightJson } from '../support/bundles.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

const [cart, tax, slow] = ['tests/cart.test.js', 'tests/tax.test.js', 'tests/slow.test.js'];
const green: Tests = { [cart]: 100, [tax]: 200, [slow]: 9000 };
const ids = (tests: { id: string }[]) => tests.map(({ id }) => id);

function shop() {
  const repo = TempRepo.create();
  const tests = Object.fromEntries([cart, tax, slow].map((path) => [path, `test('${path}', () => {});\n`]));
  repo.commit('Start', { ...tests, 'src/money.js': '', '.gitignore': '*.xml\n' });
  return repo;
}

function record(repo: TempRepo, tests: Tests, ...args: string[]) {
  repo.write({ 'junit.xml': junitReport(tests) });
  return hindsightJson(repo.dir, ['record', '--junit', 'junit.xml', ...args]);
}

describe('with a test that fails on the default branch', () => {
  const repo = shop();
  beforeAll(() => record(repo, { ...green, [tax]: [200, 'rounds'] }));

  test('rank puts it first, and drops nothing', async () => {
    const { result } = await hindsightJson(repo.dir, ['rank', '--shards', '2']);
    expect(result).toMatchObject({ runs: 1, deferred: [], shards: [[slow], [tax, cart]] });
    expect(result.tests[0]).toMatchObject({ id: tax, tier: 'critical', durationMs: 200 });
    expect(result.tests[0].reasons).toContain('fails on the default branch');
  });

  test('a budget defers the slow test, unless a lockfile changed', async () => {
    const printed = await hindsight(repo.dir, ['rank', '--budget', '25%', '--runner', 'list']);
    expect(printed.stdout).toBe(`${tax}\n${cart}\n`);
    const { result, notes } = await hindsightJson(repo.dir, ['rank', 'yarn.lock', '--budget', '25%']);
    expect(result.deferred).toEqual([]);
    expect(notes).toContainEqual(expect.stringContaining('`yarn.lock` changed'));
  });

  test('one shard can be printed for a runner', async () => {
    const shard = (number: string) => hindsight(repo.dir, ['rank', '--shards', '2', '--shard', number]);
    expect((await shard('2')).stdout).toBe(`${tax}\n${cart}\n`);
    expect(await shard('3')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('no shard 3') });
  });

  test('a named folder stands for its files, and a name that fits nothing is noted', async () => {
    const { result, notes } = await hindsightJson(repo.dir, ['rank', 'src', 'mony.js']);
    expect(result.changed).toEqual(['src/money.js', 'mony.js']);
    expect(notes).toContainEqual(expect.stringContaining('taken as removed: `mony.js`'));
  });

  test('the report names it, and is the same when written again', async () => {
    const write = async () => {
      await hindsight(repo.dir, ['regression-report', '--write']);
      return readFileSync(join(repo.dir, 'docs/test-readiness/regressions.md'), 'utf8');
    };
    const first = await write();
    expect(first).toMatch(/tax\.test\.js.*failing \| 1 \| 100% \| 0% \| 200 ms/);
    expect(await write()).toBe(first);
  });

  test('record blames a branch only for its own failure, and a renamed test keeps its past', async () => {
    const moved = 'tests/vat.test.js';
    repo.git('checkout', '--quiet', '-b', 'topic');
    repo.git('mv', tax, moved);
    repo.commit('Rename');
    const { findings, exitCode } = await record(
      repo,
      { [moved]: [200, 'rounds'], [cart]: [100, 'adds'] },
      '--base',
      'main',
    );
    expect(exitCode).toBe(1);
    expect(findings).toMatchObject([
      { rule: 'tests-missing', level: 'warning', message: expect.stringContaining(slow) },
      { rule: 'already-failing', level: 'notice', path: moved },
      { rule: 'new-failure', level: 'error', path: cart, line: 2 },
    ]);
    const { result } = await hindsightJson(repo.dir, ['rank']);
    expect(ids(result.tests).sort()).toEqual([cart, slow, moved]);
  });
});

test("a package's budget is set aside when the lockfile above it changes, and not for a neighbour's", async () => {
  const repo = TempRepo.create();
  repo.commit('Start', Object.fromEntries([cart, tax, slow].map((path) => [`packages/shop/${path}`, ''])));
  const deferredAfter = async (path: string) => {
    repo.commit('Upgrade', { [path]: 'new' });
    const args = ['rank', '--repo', 'packages/shop', '--base', 'HEAD~', '--budget', '34%'];
    return (await hindsightJson(repo.dir, args)).result.deferred.length;
  };
  expect([await deferredAfter('packages/other/package.json'), await deferredAfter('yarn.lock')]).toEqual([2, 0]);
});

test('edits that are judged against a base do not count as the default branch', async () => {
  const repo = shop();
  await record(repo, green);
  repo.write({ 'src/money.js': 'broken' });
  const broken = () => record(repo, { ...green, [tax]: [200, 'rounds'] }, '--base', 'main');
  await broken();
  expect((await broken()).findings).toMatchObject([{ rule: 'new-failure' }]);
});

test('a cut-off report is named, and the rest is not called a pass', async () => {
  const repo = shop();
  repo.write({ 'a.xml': junitReport(green), 'b.xml': junitReport(green).slice(0, 90) });
  const { stdout, exitCode } = await hindsight(repo.dir, ['record', '--junit', '*.xml']);
  expect(stdout).toMatch(/Results are missing[^]*b\.xml is cut off/);
  expect(exitCode).toBe(0);

  const unusable = await hindsight(repo.dir, ['record', '--junit', 'b*.xml']);
  expect(unusable).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`b*.xml in ${repo.dir}`) });
});

test("a file's time includes its loading, and a budget is set aside while the history is damaged", async () => {
  const [repo, state] = [shop(), scratchFolder()];
  const suite = (file: string) =>
    `<testsuite name="${file}" time="3"><testcase file="${file}" classname="a" name="b" time="1"/></testsuite>`;
  repo.write({ 'junit.xml': `<testsuites>${[cart, tax, slow].map(suite).join('')}</testsuites>` });
  await hindsightJson(repo.dir, ['record', '--junit', 'junit.xml', '--state', state]);
  await folderStore(state).update(async () => ({
    summary: '',
    write: new Map([['tests/recent/2.json.gz', Buffer.from('junk')]]),
  }));

  const { result, notes } = await hindsightJson(repo.dir, ['rank', '--budget', '3s', '--state', state]);
  expect(result).toMatchObject({ deferred: [], timeMs: { all: 9000 } });
  expect(notes).toContainEqual(expect.stringContaining('tests/recent/2.json.gz is damaged'));
});

test('old reports are imported once each, and can be replayed', async () => {
  const repo = shop();
  repo.write(
    Object.fromEntries(times(14, (day) => [`old/${day}/junit.xml`, junitReport({ ...green, [tax]: [200, 'rounds'] })])),
  );
  const importAll = () => hindsightJson(repo.dir, ['record', '--junit', 'old/**/*.xml', '--import', 'folder']);
  expect([(await importAll()).result.runs, (await importAll()).result.runs]).toEqual([14, 14]);

  const { result } = await hindsightJson(repo.dir, ['backtest', '--orders']);
  expect(result).toMatchObject({ builds: 14, scored: 12, caught: { 10: 1, 25: 1, 50: 1 } });
  expect(result.orders.at(-1)).toEqual([tax, cart, slow]);
});

test('rank needs neither git nor stored results, and backtest no repository', async () => {
  const history = times(5, () => '{"tests": [["a", 5, 0], ["b", 5, 1]]}\n').join('');
  const folder = scratchFolder({
    [cart]: '',
    [tax]: '',
    [slow]: '',
    '__tests__/plain.js': 'it("works", work);',
    'tests/fixtures/sample.test.js': '',
    '__tests__/samples.js': 'export const items = [];',
    'history.jsonl': history,
  });
  const ranked = await hindsightJson(folder, ['rank', tax]);
  expect(ids(ranked.result.tests)).toEqual([tax, '__tests__/plain.js', cart, slow]);
  expect((await hindsightJson(folder, ['backtest', '--history', 'history.jsonl'])).result.apfd).toBe(0.75);
});
