import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { buildOf } from '../../src/results/merge.js';
import { episodeUpdate } from '../../src/regressions/records/episodes.js';
import { folderStore } from '../../src/state/folder-store.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { junitReport, sampleRun, times, type Tests } from '../audits/regression-prioritization/sample-runs.js';
import { configure, lines, nullError, run, shop } from './project.js';

const idsByTitle = async (repo: TempRepo) =>
  Object.fromEntries(
    (await run(repo, 'regressions')).result.regressions.map(({ title, id }: Record<string, string>) => [title, id]),
  );

describe('records', () => {
  test('come from fixes to the product, each with its evidence', async () => {
    const { repo, shaOf } = shop();
    const { regressions, patterns } = (await run(repo, 'regressions')).result;
    expect(regressions.map(({ id }: { id: string }) => id)).toEqual(['REG-0003', 'REG-0002', 'REG-0001']);
    expect(regressions[2]).toMatchObject({
      category: 'null_undefined_access',
      error: nullError,
      files: ['src/cart.js'],
      fix: { commit: shaOf('empty cart') },
      introducedBy: { commit: shaOf('add prices'), basis: 'suspect' },
      hoursToFix: 2,
      escaped: null,
    });
    expect(patterns).toMatchObject([
      {
        id: 'RP-001',
        occurrences: 2,
        share: 0.667,
        files: ['src/cart.js'],
        meanHoursToFix: 2,
        recurrences: 1,
        effectiveness: null,
        trend: 'unknown',
      },
    ]);
    expect(patterns[0].template.examples).toMatchObject([{ id: 'REG-0002' }, { id: 'REG-0001' }]);
  });

  test('do not come from prose in the code, or from mending unmerged work', async () => {
    const { repo } = shop();
    const before = await idsByTitle(repo);
    repo.commit('fix: a typo', { 'src/quiet.js': `// The steps\n${lines(5)}` });
    repo.git('checkout', '--quiet', '-b', 'topic');
    repo.commit('feat: add tax', { 'src/tax.js': 'floor();\n' });
    repo.commit('fix: round tax', { 'src/tax.js': 'round();\n' });
    repo.commit('fix: an older fault', { 'src/pool.js': 'open(url);\nclose();\n' });
    repo.git('checkout', '--quiet', 'main');
    repo.merge('topic');
    expect(await idsByTitle(repo)).toEqual({ ...before, 'fix: an older fault': 'REG-0004' });
  });

  test('do not blame the manifest for a version raised with a fix', async () => {
    const { repo } = shop();
    repo.commit('fix: a step', { 'src/quiet.js': lines(6), 'package.json': '{"version": "1.0.1"}' });
    expect((await run(repo, 'regressions')).result.regressions[0].files).toEqual(['src/quiet.js']);
  });

  test('a revert declares its cause', async () => {
    const { repo } = shop();
    const cause = repo.commit('Add steps', { 'src/quiet.js': lines(7) });
    repo.git('revert', '--no-edit', 'HEAD');
    const [newest] = (await run(repo, 'regressions')).result.regressions;
    expect(newest).toMatchObject({ sources: ['revert'], introducedBy: { commit: cause, basis: 'declared' } });
  });

  test('keep their ids when an older branch is merged, with or without state, and the cache changes nothing', async () => {
    const { repo } = shop();
    const before = await idsByTitle(repo);
    repo.git('checkout', '--quiet', '-b', 'old', 'HEAD~6');
    repo.commit('fix: an old fault', { 'src/quiet.js': lines(4) }, { date: '2025-01-06T10:30:00Z' });
    repo.git('checkout', '--quiet', 'main');
    repo.merge('old');
    const { result } = await run(repo, 'regressions');
    expect(await idsByTitle(repo)).toEqual({ ...before, 'fix: an old fault': 'REG-0004' });
    rmSync(join(repo.dir, '.git/hindsight'), { recursive: true });
    expect((await run(repo, 'regressions')).result).toEqual(result);
  });

  test('keep their ids through the state when less history is read', async () => {
    const { repo } = shop();
    await run(repo, 'regressions');
    configure(repo, { 'history-limit': 2 });
    expect(await idsByTitle(repo)).toEqual({ 'fix: stop a connection leak': 'REG-0003' });
  });

  test('expire after a year, while their pattern stays and they can still be found', async () => {
    const { repo } = shop();
    repo.commit('Much later', { 'src/quiet.js': '' }, { date: '2026-02-01T00:00:00Z' });
    expect((await run(repo, 'regressions')).result).toMatchObject({ regressions: [], patterns: [{ occurrences: 2 }] });
    expect((await run(repo, 'similar', { text: nullError })).result.matches).toMatchObject([{ id: 'REG-0001' }]);
  });

  test('follow corrections, and the scores follow them', async () => {
    const { repo, shaOf } = shop();
    const [before] = (await run(repo, 'regressions')).result.hotspots;
    const corrections = {
      'REG-0001': { 'false-alarm': true },
      [shaOf('null check').slice(0, 9)]: { category: 'resource_leak' },
      'REG-0099': {},
    };
    configure(repo, { corrections });
    const { result, notes } = await run(repo, 'regressions');
    expect(result).toMatchObject({
      falseAlarms: [{ id: 'REG-0001' }],
      patterns: [{ category: 'resource_leak', occurrences: 2 }],
    });
    expect(result.hotspots.find(({ path }: { path: string }) => path === before.path).score).toBeLessThan(before.score);
    expect(notes).toEqual([expect.stringContaining('REG-0099')]);
  });

  test('a damaged stored file is named and left as it is', async () => {
    const { repo } = shop();
    const state = scratchFolder();
    const path = 'memory/records.json.gz';
    await folderStore(state).update(async () => ({ summary: 'Damage', write: new Map([[path, Buffer.from('junk')]]) }));
    const { result, notes } = await run(repo, 'regressions', {}, { state });
    expect([result.regressions.length, notes]).toEqual([3, [expect.stringContaining(`${path} is damaged`)]]);
    expect(String((await (await folderStore(state).snapshot()).read([path])).get(path))).toBe('junk');
  });

  test('in a monorepo, only the project counts', async () => {
    const { repo } = shop();
    repo.commit('fix: elsewhere', { 'other/x.js': 'x\n' });
    const { regressions, hotspots } = (await run(repo, 'regressions', {}, { repo: join(repo.dir, 'src') })).result;
    expect([regressions.length, regressions[2].introducedBy.basis, hotspots[0].path]).toEqual([
      3,
      'suspect',
      'cart.js',
    ]);
  });
});

test('effectiveness and trend are measured once there are enough fixes', async () => {
  const repo = TempRepo.create();
  const leak = (file: string, date: string) => ({ message: 'fix: memory leak', files: { [file]: `${date}\n` }, date });
  repo.commitAll([
    ...times(5, (index) => leak(`old${index}.c`, `2025-01-0${index + 1}`)),
    leak('old0.c', '2025-01-20'),
    ...times(6, (index) => leak(`new${index}.c`, `2025-10-0${index + 1}`)),
  ]);
  expect((await run(repo, 'regressions')).result.patterns).toMatchObject([
    { judgedFixes: 6, effectiveness: 0.833, trend: 'rising' },
  ]);
});

test('two fixes of dependencies are no recurrence, and a slow pattern is judged by years', async () => {
  const repo = TempRepo.create();
  const dates = ['2022-01-01', ...times(6, (index) => `2025-0${index + 1}-01`)];
  repo.commitAll([
    ...dates.map((date, index) => ({
      message: 'fix(deps): pin qs',
      files: { 'package.json': `"qs": "6.${index}"` },
      date,
    })),
    { message: 'Later', files: { 'a.js': '' }, date: '2025-12-01' },
  ]);
  expect((await run(repo, 'regressions')).result.patterns).toMatchObject([
    { recurrences: 0, effectiveness: null, trend: 'rising' },
  ]);
});

describe('tests that went red and then green', () => {
  const red: Tests = { t: [1, 'adds'] };
  const green: Tests = { t: 1 };
  const episodesOf = (...runs: ReturnType<typeof sampleRun>[]) => episodeUpdate(runs.map(buildOf))([]);

  test('count only on the default branch, and not when flaky', () => {
    expect(
      episodesOf(sampleRun(1, green), sampleRun(2, red), sampleRun(3, { other: 1 }), sampleRun(4, green)),
    ).toMatchObject([{ test: 't', lastGreen: 'commit-1', firstRed: 'commit-2', green: 'commit-4' }]);
    expect(episodesOf(sampleRun(1, red, { onDefaultBranch: false }), sampleRun(2, green))).toEqual([]);
    const rerun = [sampleRun(1, red), sampleRun(2, green, { commit: 'commit-1' })];
    expect(episodesOf(...rerun, sampleRun(3, red), sampleRun(4, green))).toEqual([]);
  });

  test('outlive their builds, unless the case turns out to be flaky', () => {
    const known = episodesOf(sampleRun(1, red), sampleRun(2, green));
    expect(episodeUpdate([])(known)).toHaveLength(1);
    const rerun = [sampleRun(3, red), sampleRun(4, green, { commit: 'commit-3' })];
    expect(episodeUpdate(rerun.map(buildOf))(known)).toEqual([]);
  });

  test('make a record, which the next like failure finds', async () => {
    const repo = TempRepo.create();
    const junit = join(scratchFolder(), 'junit.xml');
    const record = (tests: Tests) => {
      writeFileSync(junit, junitReport(tests));
      return run(repo, 'record', { junit: [junit] });
    };
    const failing: Tests = { 'tax.test.js': [1, 'rounding of cents'] };
    repo.commit('Start', { 'tax.js': 'round();\n', 'tax.test.js': '' });
    await record({ 'tax.test.js': 1 });
    const cause = repo.commit('Speed up', { 'tax.js': 'floor();\n' });
    await record(failing);
    const fix = repo.commit('Go back to halves', { 'tax.js': 'roundHalf();\n' });
    await record({ 'tax.test.js': 1 });
    repo.commit('fix: a fault that no test saw', { 'other.js': 'x\n' });

    expect((await run(repo, 'regressions')).result.regressions).toMatchObject([
      { caughtBy: [], escaped: true },
      {
        id: 'REG-0001',
        sources: ['test'],
        fix: { commit: fix },
        introducedBy: { commit: cause },
        caughtBy: ['tax.test.js'],
        escaped: false,
      },
    ]);
    const again = await record(failing);
    expect(again.result.similarFailures[0].matches).toMatchObject([
      { id: 'REG-0001', diff: expect.stringContaining('+roundHalf();') },
    ]);
    expect(again.text).toContain('Similar past failures');
  });
});

describe('hot spots', () => {
  const scoresOf = async (repo: TempRepo, typed = {}) =>
    Object.fromEntries(
      (await run(repo, 'regressions', typed)).result.hotspots.map(({ path, score }: Record<string, string>) => [
        path,
        score,
      ]),
    );

  test('follow renames, and leave out what people do not write', async () => {
    const { repo } = shop();
    const cart = readFileSync(join(repo.dir, 'src/cart.js'));
    repo.commit('Move', {
      'src/cart.js': null,
      'lib/basket.js': cart,
      'dist/a.js': 'x\n',
      't/t0001-cart.sh': 'x\n',
      'src/api.js': '// Code generated by x. DO NOT EDIT.\n',
    });
    const { hotspots } = (await run(repo, 'regressions')).result;
    expect(hotspots.map(({ path }: { path: string }) => path)).toEqual([
      'lib/basket.js',
      'src/pool.js',
      'src/quiet.js',
    ]);
    expect(hotspots[0]).toMatchObject({
      regressions: ['REG-0002', 'REG-0001'],
      regressionsPerKloc: 400,
      changes7: 6,
      contributors: 1,
    });
    expect(hotspots[0].recommendations[0]).toMatch(/^Null or undefined access came up 2 times/);
  });

  test('rise on a critical path and with poor coverage, and fall with good coverage', async () => {
    const { repo } = shop();
    const before = await scoresOf(repo);
    configure(repo, { 'critical-paths': ['src/quiet.js'] });
    const lcov =
      'SF:C:\\ci\\src\\cart.js\r\nDA:1,1\r\nDA:2,0\r\nend_of_record\r\nSF:pool.js\r\nLF:2\r\nLH:2\r\nend_of_record\r\n';
    repo.write({ 'lcov.info': lcov, 'wrong.info': '<coverage/>' });
    const after = await scoresOf(repo, { coverage: 'lcov.info' });
    expect(['src/quiet.js', 'src/cart.js', 'src/pool.js'].map((path) => Math.sign(after[path] - before[path]))).toEqual(
      [1, 1, -1],
    );
    await expect(scoresOf(repo, { coverage: 'wrong.info' })).rejects.toThrow('wrong.info is not an LCOV file');
  });
});

test('a squash of other work is no regression for the fixes made on its way', async () => {
  const repo = TempRepo.create();
  const squash = (...subjects: string[]) => ({
    message: subjects.join('\n\n* '),
    files: { 'src/a.js': `run('${subjects[0]}');\n` },
  });
  repo.commitAll([
    squash('Start'),
    squash('Positional options (#1)', 'Add the option', 'Fix a crash', 'Add tests', 'Update the readme'),
    squash('Empty arguments (#2)', 'Fix a crash', 'Add tests', 'Rename it', 'Update the readme'),
    squash('Fix the parser (#3)', 'Add a test', 'Skip spaces', 'Rename it', 'Update the readme'),
  ]);
  const { regressions } = (await run(repo, 'regressions')).result;
  expect(regressions.map(({ title }: { title: string }) => title).sort()).toEqual([
    'Empty arguments (#2)',
    'Fix the parser (#3)',
  ]);
});
