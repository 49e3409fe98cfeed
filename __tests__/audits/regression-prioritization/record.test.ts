import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { conclusionOf } from '../../../src/report/report.js';
import { recentPath } from '../../../src/results/layout.js';
import { encodeRuns } from '../../../src/results/runs-file.js';
import { repoOfTheSample } from '../../proof/released/state-sample.js';
import { runCommand } from '../../proof/sample-project.js';
import { scratchFolder } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';
import { junitReport, sampleRun, times, type Tests } from './sample-runs.js';

const [cart, tax] = ['test/cart.test.js', 'test/tax.test.js'];
const green: Tests = { [cart]: 5, [tax]: 5 };
const red: Tests = { [cart]: [5, 'adds'], [tax]: 5 };

function shop() {
  const repo = TempRepo.create();
  repo.commit('Start', { [cart]: '', [tax]: '', 'src/cart.js': '1', 'test/prices.csv': '1' });
  return repo;
}

function record(repo: TempRepo, report: Tests | string, { base, state, ...typed }: Record<string, unknown> = {}) {
  const junit = [scratchFolder({ 'r.xml': typeof report === 'string' ? report : junitReport(report) })];
  return runCommand({ repo: repo.dir, base, state } as never, 'record', { junit, memory: false, ...typed });
}

function startChange(repo: TempRepo, files = {}) {
  repo.git('checkout', '--quiet', '-b', 'change');
  repo.commit('Change', { 'src/cart.js': 'changed', ...files });
}

const rulesOf = ({ findings }) => findings.map(({ rule, level }) => `${level} ${rule}`);
const regressionsOf = async (repo: TempRepo) =>
  (await runCommand({ repo: repo.dir }, 'regressions')).result.regressions;

test('a run that arrives late is placed by its commit', async () => {
  const repo = shop();
  await record(repo, green);
  const broken = repo.commit('Speed up', { 'src/cart.js': '2' });
  const fixed = repo.commit('Go back', { 'src/cart.js': '3' });
  await record(repo, green);
  repo.git('reset', '--quiet', '--hard', broken);
  await record(repo, red);
  repo.git('reset', '--quiet', '--hard', fixed);
  repo.commit('Go on', { 'src/cart.js': '4' });

  expect(await regressionsOf(repo)).toMatchObject([{ fix: { commit: fixed }, introducedBy: { commit: broken } }]);
  expect((await runCommand({ repo: repo.dir }, 'regression-report')).findings).toEqual([]);
  startChange(repo);
  expect(rulesOf(await record(repo, red, { base: 'main' }))).toEqual(['error new-failure']);
});

test('red and green while only documents change is a flake, and no regression', async () => {
  const repo = shop();
  const passing = junitReport(red).replace(/<failure[^>]*>/, '');
  for (const [index, tests] of [passing, red, passing].entries()) {
    repo.commit('Explain', { 'README.md': String(index) });
    await record(repo, tests);
  }
  expect(await regressionsOf(repo)).toEqual([]);
  startChange(repo);
  expect(rulesOf(await record(repo, red, { base: 'main' }))).toEqual(['notice known-flaky']);
});

test('a flake follows its file through renames on the default branch', async () => {
  const repo = shop();
  repo.commit('Write the test', { [cart]: 'adds();' });
  await record(repo, red);
  await record(repo, junitReport(red).replace(/<failure[^>]*>/, ''));
  for (const [from, to] of [
    [cart, 'test/basket.test.js'],
    ['test/basket.test.js', 'test/bag.test.js'],
  ]) {
    repo.commit('Rename', { [from]: null, [to]: 'adds();' });
    await record(repo, { [to]: 5, [tax]: 5 });
  }
  startChange(repo);
  const report = await record(repo, { 'test/bag.test.js': [5, 'adds'], [tax]: [5, 'adds'] }, { base: 'main' });
  expect(rulesOf(report)).toEqual(['notice known-flaky', 'error new-failure']);
});

test('accepting the warning of a missing result does not make the run a success', async () => {
  const repo = shop();
  await record(repo, green);
  repo.git('checkout', '--quiet', '-b', 'change');
  repo.commit('Change\n\nHindsight-Accept: tests-missing . The shard is slow', { 'src/cart.js': '2' });
  const report = await record(repo, { [cart]: 5 }, { base: 'main' });
  expect([report.accepted.length, conclusionOf(report, 'warning')]).toEqual([1, 'neutral']);
  expect(report.document.verdict[0]).toMatchObject({ tone: 'muted' });
});

test('an edited fixture is other code, and so is another commit under the same run id', async () => {
  const repo = shop();
  await record(repo, green, { 'run-id': '1' });
  repo.write({ 'test/prices.csv': '2' });
  expect(rulesOf(await record(repo, red))).toEqual(['warning new-failure']);
  startChange(repo);
  await record(repo, red, { base: 'main', 'run-id': '1' });
  expect(rulesOf(await record(repo, red, { base: 'main' }))).toEqual(['error new-failure']);
});

test("a branch's retention limits delete nothing, in a recording or an import", async () => {
  const repo = shop();
  await record(repo, green);
  startChange(repo, { '.github/hindsight.yml': 'regression-prioritization: { max-runs: 1 }' });
  await record(repo, green);
  await record(repo, green, { import: 'file' });
  expect((await record(repo, green, { base: 'main' })).result.runs).toBe(4);
});

test('a failure that no case shows fails a change', async () => {
  const repo = shop();
  startChange(repo);
  const report = `<testsuite name="rspec" errors="1"><testcase name="a" file="${cart}"/></testsuite>`;
  expect(rulesOf(await record(repo, report, { base: 'main' }))).toEqual(['error incomplete-report']);
});

describe('tests without a result', () => {
  test('are a warning beside the default branch, unless the change deleted them', async () => {
    const repo = shop();
    await record(repo, green);
    startChange(repo);
    const report = await record(repo, { [cart]: 5 }, { base: 'main' });
    expect([rulesOf(report), report.result.missing]).toEqual([['warning tests-missing'], [tax]]);
    repo.commit('Drop the tax', { [tax]: null });
    expect(rulesOf(await record(repo, { [cart]: 5 }, { base: 'main' }))).toEqual([]);
  });

  test('are not those that moved to another shard', async () => {
    const repo = shop();
    const shard = (id: string, leg: string, tests: Tests) => record(repo, tests, { 'run-id': id, leg });
    await shard('1', 'a', { [cart]: 5, 'src/cart.js': 5 });
    await shard('1', 'b', { [tax]: 5 });
    expect((await shard('2', 'a', { [cart]: 5 })).result.missing).toEqual([]);
    expect((await shard('2', 'b', { 'src/cart.js': 5 })).result.missing).toEqual([tax]);
  });

  test('are an error where an order had them, and nothing where it deferred them', async () => {
    const repo = shop();
    const judged = async (order: object, typed = {}) => {
      const json = JSON.stringify({ version: 1, runner: 'jest', deferred: [], ...order });
      const file = join(scratchFolder({ 'order.json': json }), 'order.json');
      return rulesOf(await record(repo, { [cart]: 5 }, { 'order-file': file, ...typed }));
    };
    const both = { tests: [cart, tax], shards: [[cart], [tax]] };
    await record(repo, green);
    expect(await judged({ tests: [cart], deferred: [tax], shards: [[cart]] })).toEqual([]);
    expect(await judged(both)).toEqual(['error tests-missing']);
    expect(await judged(both, { shard: 1 })).toEqual([]);
  });
});

// The first release wrote this state, and `ranked` is what it made of it. Never write the file again.
test('results of format version 1 open whole, and still prove failures old or flaky', async () => {
  const { files, ranked } = JSON.parse(readFileSync(new URL('results-1.json', import.meta.url), 'utf8'));
  const state = scratchFolder(
    Object.fromEntries(
      Object.entries<string>(files).map(([path, text]) => [`data/${path}`, Buffer.from(text, 'base64')]),
    ),
  );
  const repo = repoOfTheSample();
  const { result, notes } = await runCommand({ repo: repo.dir, state }, 'rank', { memory: false });
  expect(result).toMatchObject(ranked);
  expect(notes.filter((note) => note.includes('stored file'))).toEqual([]);

  const failing = (file: string, name: string, message: string) =>
    `<testcase file="${file}" classname="${file}" name="${name}"><failure message="${message}"/></testcase>`;
  const report = `<testsuite>${[
    failing(tax, 'rounds', 'expected 3 to be 4'),
    failing(tax, 'adds', 'tax is not a function'),
    failing(cart, 'loads', 'Timed out after 70 ms'),
  ].join('')}</testsuite>`;
  startChange(repo);
  const judged = (await record(repo, report, { base: 'main', state })).result;
  expect(judged.failures.map(({ status }) => status)).toEqual(['already-failing', 'new', 'known-flaky']);

  // Enough further runs to rewrite the archive in the present format.
  const more = scratchFolder(
    Object.fromEntries(times(12, (index) => [`${index}.xml`, junitReport({ other: index + 1 })])),
  );
  await runCommand({ repo: repo.dir, state }, 'record', { junit: [more], import: 'file' });
  const again = await record(repo, report.replace(/<testcase[^>]*loads.*?<\/testcase>/, ''), { base: 'main', state });
  expect(again.result).toMatchObject({
    runs: ranked.runs + 14,
    failures: [{ status: 'already-failing' }, { status: 'new' }],
  });
});

test('the values that the first release stored are neither shown nor stored again', async () => {
  const repo = shop();
  const firstRed = repo.commit('Speed up', { 'src/cart.js': '2' });
  const fixed = repo.commit('Go back', { 'src/cart.js': '3' });
  const message = "AssertionError: expected 'correcthorse' to be 42";
  const run = sampleRun(1, { [cart]: [5, 'adds'] }, { commit: firstRed });
  run.parts[0].failed.set(cart, [{ name: 'adds', message }]);
  const episode = { test: tax, name: 'rounds', message, firstRed, lastRed: firstRed, green: fixed };
  const state = scratchFolder({
    [`data/${recentPath(1, '1')}`]: encodeRuns([run]),
    'data/memory/records.json.gz': gzipSync(JSON.stringify({ version: 1, data: { ids: {}, episodes: [episode] } })),
  });
  for (const index of times(11, Number)) await record(repo, { [cart]: 5 + index }, { state, memory: true });

  const shown = JSON.stringify((await runCommand({ repo: repo.dir, state }, 'regressions')).result);
  const stored = readdirSync(join(state, 'data'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.gz'))
    .map((name) => gunzipSync(readFileSync(join(state, 'data', name))).toString());
  for (const text of [shown, stored.join()]) {
    expect(text).toContain('to be 42');
    expect(text).not.toContain('correcthorse');
  }
});
