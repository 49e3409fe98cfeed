import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { Audit } from '../../src/audits/audit.js';
import { regressionPrioritization } from '../../src/audits/regression-prioritization/audit.js';
import { rankCommand } from '../../src/audits/regression-prioritization/rank/command.js';
import { openProject } from '../../src/hosts/cli/open-project.js';
import { collect, type MeasuredRun } from '../../src/reach/collect.js';
import { testsIn } from '../../src/reach/measurement.js';
import { classifyOutsideChange } from '../../src/reach/outside-change.js';
import { reachPath, storeMeasurements, withMeasurement } from '../../src/reach/stored-reach.js';
import { openReach } from '../../src/reach/tests-reaching.js';
import { objectionsToSelecting } from '../../src/reach/whole-suite.js';
import type { ReachRecord } from '../../src/runners/reach-records.js';
import { workTree } from '../../src/sources/files/work-tree.js';
import { runInProcess } from '../support/in-process.js';
import { scratchFolder, writeFiles, type Files } from '../support/scratch.js';
import { silentLog } from '../support/silent-log.js';
import { TempRepo } from '../support/temp-repo.js';

const ranking: Audit = { ...regressionPrioritization, commands: [rankCommand] };
const shop = 'src/shop.js';
const [price, tax, other] = ['price.test.js', 'tax.test.js', 'other.test.js'];
const files = {
  [shop]:
    'const rate = 1;\nfunction price() {\n  return 2;\n}\nfunction tax() {\n  return 3;\n}\nfunction unused() {\n  return 4;\n}\n',
  [price]: "require('./src/shop');",
  [tax]: "require('./src/shop');",
  [other]: '',
  'yarn.lock': '1',
  'guide.md': '1',
  'notes.md': '1',
  'schema.sql': '1',
  'samples/a.md': '1',
};
const record = (test: string, facts: Partial<ReachRecord> = {}): ReachRecord => ({
  ...{ test, executed: {}, idle: {}, loaded: [], read: [], listed: [], checked: [], opaque: false },
  ...facts,
});
const usualRecords = [
  record(price, { executed: { [shop]: ['', 'price'] }, idle: { [shop]: ['tax', 'unused'] } }),
  record(tax, { executed: { [shop]: ['', 'tax'] } }),
  record(other, { read: ['guide.md'], listed: ['samples'] }),
];
const run = { commit: 'c0ffee0', source: 'job', isShard: false, passed: [price, tax, other], pathOf: String };

async function project({ extra = {}, records = usualRecords, daysAgo = 0 } = {}) {
  const repo = TempRepo.create();
  repo.commitAll([{ message: 'Start', files: { ...files, ...extra } }]);
  const state = scratchFolder();
  const open = async (base?: string) => (await openProject({ repo: repo.dir, state, base }, [], silentLog)).context;
  const context = await open();
  const measuredAt = context.run.startedAt - daysAgo * 86_400;
  await storeMeasurements(context, [collect(records, { ...run, measuredAt, files: await context.files.list() })]);
  const edit = (path: string, from: string, to: string) =>
    repo.write({ [path]: readFileSync(join(repo.dir, path), 'utf8').replace(from, to) });
  async function rank(settings = {}, base = 'HEAD') {
    const typed = { select: 'affected', memory: false, ...settings };
    const { result, notes } = await runInProcess(ranking, { repo: repo.dir, state, base }, typed);
    return { ...result, notes, ids: result.tests.map(({ id }: { id: string }) => id).sort() };
  }
  return { repo, state, open, edit, rank };
}

describe('`select: affected`', () => {
  test.each([
    ['a function', shop, 'return 3', 'return 0', [tax], 'runs `tax` in `src/shop.js`'],
    ['the top level', shop, 'rate = 1', 'rate = 0', [price, tax], 'imports `src/shop.js`'],
    [
      'code that no test runs',
      shop,
      'return 4',
      'return 0',
      [price],
      'loads `src/shop.js`, whose changed code no test runs',
    ],
    ['a document that a test reads', 'guide.md', '1', '2', [other], 'reads `guide.md`'],
    ['any other document', 'notes.md', '1', '2', [], undefined],
    ['a test', other, '', '// new', [other], 'its own file changed'],
  ])('after an edit to %s', async (_, path, from, to, expected, reason) => {
    const { edit, rank } = await project();
    edit(path, from, to);
    const { ids, tests, unaffected, deferred } = await rank();
    expect([ids, tests[0]?.reasons[0], unaffected.length]).toEqual([expected, reason, 3 - expected.length]);
    expect(deferred).toEqual(unaffected);
  });

  test('runs the test that lists a folder when a file is added there', async () => {
    const { repo, rank } = await project();
    repo.write({ 'samples/b.md': '' });
    expect((await rank()).ids).toEqual([other]);
  });

  test.each<[string, Files, string[]]>([
    ['a document that it looks for is deleted', { 'notes.md': null }, [tax]],
    ['that document is renamed', { 'notes.md': null, 'other.md': '1' }, [tax]],
    ['a document that it could not open is added', { 'docs/old/a.md': '' }, [tax]],
    ['a folder that it looks for goes', { 'samples/a.md': null }, [tax]],
    ['that folder only grows, or another document is added', { 'samples/b.md': '', 'new.md': '' }, []],
  ])('judges a test where %s', async (_, change, expected) => {
    const looking = record(tax, { checked: ['', 'notes.md', 'samples'], read: ['docs/old/a.md'] });
    const { repo, rank } = await project({ records: [record(price), looking, record(other)] });
    repo.write(change);
    expect((await rank()).ids).toEqual(expected);
  });

  test('runs everything if a test uses a changed document outside its package', async () => {
    const repo = TempRepo.create();
    const base = repo.commit('Start', { 'guide.md': '1', [`app/${other}`]: '' });
    const place = { repo: join(repo.dir, 'app'), state: scratchFolder() };
    const { context } = await openProject(place, [], silentLog);
    const facts = { ...run, measuredAt: context.run.startedAt, files: await context.files.list() };
    await storeMeasurements(context, [collect([record(other, { checked: ['../guide.md'] })], facts)]);
    repo.commit('Drop the guide', { 'guide.md': null });
    const { result } = await runInProcess(ranking, { ...place, base }, { select: 'affected', memory: false });
    expect(result.selectedAllBecause).toContain('a test uses it');
  });

  test('runs a test that was not measured, and one whose code was edited since', async () => {
    const { repo, edit, rank } = await project({ records: usualRecords.slice(0, 2) });
    edit(shop, 'return 2', 'return tax()');
    repo.commit('Add the tax to the price');
    edit(shop, 'return 3', 'return 0');
    expect((await rank()).ids).toEqual([other, price, tax]);
  });

  test('takes build output for the sources beside it', async () => {
    const records = [...usualRecords, record(other, { executed: { 'src/out/shop.js': ['price'] } })];
    const { edit, rank } = await project({ records });
    edit(shop, 'return 3', 'return 0');
    expect((await rank()).ids).toEqual([other, tax]);
  });

  type Project = Awaited<ReturnType<typeof project>>;
  test.each<[string, object, (project: Project) => unknown]>([
    ['no test is known to reach `schema.sql`', {}, ({ edit }) => edit('schema.sql', '1', '2')],
    ['`yarn.lock` changed', {}, ({ edit }) => edit('yarn.lock', '1', '2')],
    ['never measured', { records: [] }, () => undefined],
    ['over 30 days ago', { daysAgo: 31 }, () => undefined],
    ['where `yarn.lock` was different', {}, ({ repo }) => repo.commit('Upgrade', { 'yarn.lock': '2' })],
    ['never measured', {}, ({ state }) => writeFiles(state, { [`data/${reachPath}`]: 'damaged' })],
    [
      'loads for every test through `boot.js`',
      {
        extra: {
          'jest.config.js': "module.exports = { globalSetup: './boot.js' }",
          'boot.js': "require('./src/shop')",
        },
      },
      () => undefined,
    ],
  ])('runs everything, and says: %s', async (why, options, prepare) => {
    const made = await project(options);
    prepare(made);
    made.edit(shop, 'return 3', 'return 0');
    const { ids, selectedAllBecause, notes } = await made.rank();
    expect([ids.length, selectedAllBecause]).toEqual([3, expect.stringContaining(why)]);
    expect(notes).toContain(`Every test counts as affected: ${selectedAllBecause}.`);
  });

  test('a trailer or a label asks for every test, also of a budget', async () => {
    const { repo, open, edit, rank } = await project();
    edit(shop, 'return 3', 'return 0');
    const context = await open('HEAD');
    const change = { ...context.change, pullRequest: { labels: ['bug', 'hindsight:all-tests'] } };
    const question = { changed: [], base: undefined, tests: [], graph: undefined, affectsEverything: () => false };
    expect((await objectionsToSelecting({ ...context, change }, question)).toAny).toContain('hindsight:all-tests');
    repo.commit('Drop the tax\n\nHindsight-Select: all');
    expect((await rank({ budget: '1%' }, 'HEAD~')).deferred).toEqual([]);
  });
});

describe('a budget', () => {
  test('defers nothing when a set-up file loads the change', async () => {
    const extra = {
      'jest.config.js': "module.exports = { setupFilesAfterEnv: ['./boot.js'] }",
      'boot.js': "require('./mocks/routes')",
      'mocks/routes.js': '1',
    };
    const { edit, rank } = await project({ extra, records: [] });
    edit('mocks/routes.js', '1', '2');
    expect((await rank({ select: 'all', budget: '25%' })).deferred).toEqual([]);
  });

  test('keeps the test that was seen to run the change, and gives the chance that it defers', async () => {
    const { edit, rank } = await project();
    edit('guide.md', '1', '2');
    const { ids, deferredChance } = await rank({ select: 'all', budget: '25%' });
    expect(ids).toEqual([other]);
    expect(deferredChance).toBeGreaterThan(0);
  });
});

test('tells which tests reach some lines, from imports until reach is measured', async () => {
  const measured = await openReach(await (await project()).open());
  expect(await measured.testsReaching(shop, [6])).toEqual({ tests: [tax], measured: true });
  expect(await measured.testsReaching(shop, [9])).toEqual({ tests: [], measured: true });
  const unmeasured = await openReach(await (await project({ records: [] })).open());
  expect(await unmeasured.testsReaching(shop, [6])).toEqual({ tests: [price, tax], measured: false });
});

describe('a new measurement', () => {
  const listed = Object.keys(files).map((path) => ({ path, blob: 'ab' }));
  const made = (facts: Partial<MeasuredRun>) =>
    collect(usualRecords, { ...run, measuredAt: 0, files: listed, ...facts });
  const later = { commit: 'beef', passed: [price], measuredAt: 60 };

  test.each([
    ['replaces its own leg, and keeps the tests that it did not run', {}, later, [other, tax]],
    ["keeps another leg's", {}, { ...later, source: 'windows' }, [other, price, tax]],
    ['replaces a leg that fell silent', {}, { ...later, source: 'renamed', measuredAt: 200_000 }, [other, tax]],
    ['follows a test to another shard', { isShard: true }, { ...later, source: 'two', isShard: true }, [other, tax]],
  ])('%s', (_, first, second, expected) => {
    const [old] = withMeasurement([made(first)], made(second), new Set(Object.keys(files)));
    expect(old.tests).toEqual(expected);
    const runsTax = old.files.find(({ path }) => path === shop)?.functions.find(([key]) => key === 'tax');
    expect(testsIn(old, runsTax?.[1])).toEqual([tax]);
  });
});

describe('a change beside the project', () => {
  const monorepo: Files = {
    'packages/shop/package.json': '{ "name": "shop", "dependencies": { "@acme/ui": "workspace:*" } }',
    'packages/shop/go.mod': 'module acme/shop\nreplace other => ../../libs/money\n',
    'packages/ui/package.json': '{ "name": "@acme/ui", "dependencies": { "tokens": "*" } }',
    'packages/tokens/package.json': '{ "name": "tokens" }',
    'packages/blog/package.json': '{ "name": "blog", "dependencies": { "shop": "*" } }',
    'libs/money/go.mod': 'module acme/money\n',
  };

  test.each([
    ['packages/ui/button.js', 'dependency'],
    ['packages/tokens/colours.json', 'dependency'],
    ['libs/money/round.go', 'dependency'],
    ['shared/schema.sql', 'unowned'],
    ['packages/blog/post.js', undefined],
    ['packages/ui/README.md', undefined],
    ['packages/ui/button.test.js', undefined],
  ])('to %s counts as %s', async (path, kind) => {
    const verdict = await classifyOutsideChange(workTree(scratchFolder(monorepo)), 'packages/shop/', [path]);
    expect(verdict).toEqual(kind ? { [kind]: path } : {});
  });
});
