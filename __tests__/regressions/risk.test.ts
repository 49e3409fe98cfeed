import { describe, expect, test } from '@jest/globals';
import { describeRank } from '../../src/audits/regression-prioritization/memory/risk-findings.js';
import { encodeReach, reachPath } from '../../src/reach/stored-reach.js';
import type { PastCommit } from '../../src/regressions/history/timeline.js';
import { calibrate } from '../../src/regressions/risk/calibration.js';
import { ceilingOf, sizeOf } from '../../src/regressions/risk/change-size.js';
import { landingsOf, isAlarm, levelsInOrder } from '../../src/regressions/risk/levels.js';
import { folderStore } from '../../src/state/folder-store.js';
import { times } from '../audits/regression-prioritization/sample-runs.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { configure, lines, run, shop } from './project.js';

describe('the risk of a change', () => {
  const { repo } = shop();
  const cart = repo.git('show', 'HEAD:src/cart.js');
  const longer = (count: number) => `${cart.replace('\n', `\n${lines(count)}`)}\n`;
  async function rate(files: Record<string, string>) {
    repo.git('reset', '--quiet', '--hard');
    repo.git('clean', '--quiet', '-fd', '--exclude=.github');
    repo.write(files);
    return run(repo, 'risk', {}, { base: 'HEAD' });
  }

  test('is high for a large change to a hot spot, and annotated at the changed line', async () => {
    const { result, findings, text } = await rate({ 'src/cart.js': longer(100) });
    expect(result).toMatchObject({
      level: 'high',
      calibrated: false,
      failurePoints: [{ path: 'src/cart.js', category: 'null_undefined_access' }],
      suggestedTests: ['src/cart.test.js'],
    });
    expect(result.factors.map(({ factor }: { factor: string }) => factor)).toEqual(
      expect.arrayContaining(['size', 'known-hot-spot', 'recent-regression']),
    );
    expect(findings).toMatchObject([{ rule: 'risky-change', level: 'warning', path: 'src/cart.js', line: 2 }]);
    expect(text).toContain('too few past regressions');
  });

  test('is low for tests and documents alone, and the ranking reads no history for that', async () => {
    await rate({ 'src/cart.test.js': lines(900), 'README.md': lines(900) });
    const { result, text } = await run(repo, 'rank', {}, { base: 'HEAD' });
    expect(result.risk).toMatchObject({ level: 'low', percentile: null, basis: { changes: 0 } });
    expect(text).toContain('only tests, data or documents');
  });

  test.each([
    ['bin/deploy', 200, 'critical'],
    ['utilities/control.in', 200, 'critical'],
    ['tests/bridge.at', 200, 'low'],
    ['requirements.in', 50, 'low'],
    ['MAINTAINERS', 50, 'low'],
    ['data/words', 50, 'low'],
  ])('counts 200 lines of %s as %d, and rates them %s at most', (path, size, level) => {
    const files = [{ path, additions: 200, deletions: 0 }];
    expect([sizeOf(files), ceilingOf(files)]).toEqual([size, level]);
  });

  test('suggests running the tests that came with past fixes, and not their fixtures', async () => {
    const own = TempRepo.create();
    const tests = { 'tests/test_page.py': 'def test_page():\n    pass\n', 'tests/fixtures/page.html': '<p>\n' };
    own.commitAll([
      { message: 'Start', files: { 'src/page.py': 'read()\n' } },
      { message: 'fix: read an empty page', files: { 'src/page.py': 'read(empty)\n', ...tests } },
    ]);
    own.write({ 'src/page.py': 'read(empty)\nshow()\n' });
    const { result } = await run(own, 'risk', {}, { base: 'HEAD' });
    expect(result.suggestedTests).toEqual(['tests/test_page.py']);
  });

  test('suggests no test for data that a fix once changed along with the code', async () => {
    const own = TempRepo.create();
    const files = (version: number) => ({ 'src/page.py': `read(${version})\n`, 'data/sites.yaml': `a: ${version}\n` });
    own.commitAll([
      { message: 'Start', files: files(1) },
      { message: 'fix: read a page', files: { ...files(2), 'tests/test_page.py': 'def test_page():\n    pass\n' } },
    ]);
    own.write({ 'data/sites.yaml': 'a: 3\n' });
    expect((await run(own, 'risk', {}, { base: 'HEAD' })).result.provenTests).toEqual([]);
  });

  test('is one finding, and a mere notice where there is nothing to do', async () => {
    const findingsOf = async (files: Record<string, string>) => (await rate(files)).findings;
    const large = { 'src/cart.js': longer(100), 'src/quiet.js': lines(100) };
    expect(await findingsOf(large)).toMatchObject([
      { level: 'warning', message: expect.stringContaining('Add a test') },
    ]);
    expect(await findingsOf({ ...large, 'src/cart.test.js': 'more\n' })).toMatchObject([{ level: 'notice' }]);
    expect(await findingsOf({ 'src/quiet.js': lines(900) })).toMatchObject([{ level: 'notice' }]);
  });

  test.each(
    [
      ['output/animals.json', lines(9000), 'low'],
      ['prices.csv', lines(9000), 'low'],
      ['docs/guide.md', lines(9000), 'low'],
      ['src/cart.test.js', lines(9000), 'low'],
      ['src/api.js', `// Code generated by protoc. DO NOT EDIT.\n${lines(9000)}`, 'low'],
      ['settings.yml', lines(9000), 'medium'],
    ].map(([path = '', text = '', level]) => ({ path, text, level })),
  )('of a long $path is $level', async ({ path, text, level }) => {
    const { result, findings } = await rate({ [path]: text });
    expect([result.level, findings]).toEqual([level, []]);
  });

  test('is low and silent for a small one, and shows how its like ended', async () => {
    const hot = await rate({ 'src/cart.js': longer(1) });
    const cold = await rate({ 'src/quiet.js': 'one();\n' });
    expect([hot.result.level, hot.findings]).toEqual(['low', []]);
    expect(hot.text).not.toContain('scores above');
    expect(hot.result.probability).toBeGreaterThan(cold.result.probability);
    expect(hot.result.similarChanges).toContainEqual(
      expect.objectContaining({ title: 'feat: add prices', regression: expect.objectContaining({ id: 'REG-0001' }) }),
    );
  });

  test('counts a file that is not tracked yet, but no lockfile', async () => {
    expect((await rate({ 'src/new.js': lines(1000) })).result.level).toBe('critical');
    expect((await rate({ 'package-lock.json': lines(5000) })).result.level).toBe('low');
  });

  test('rises on a critical path', async () => {
    const before = await rate({ 'src/quiet.js': 'one();\n' });
    configure(repo, { 'critical-paths': ['src/quiet.js'] });
    const after = await rate({ 'src/quiet.js': 'one();\n' });
    expect(after.result.probability).toBeGreaterThan(1.1 * before.result.probability);
    expect(after.result.factors).toContainEqual(expect.objectContaining({ factor: 'critical-path' }));
  });
});

test.each([
  [0, 'warning'],
  [1, 'notice'],
])('with a test elsewhere in the change, and %i measured to reach the lines, it is a %s', async (reaching, level) => {
  const { repo } = shop();
  const state = scratchFolder();
  const cart = { path: 'src/cart.js', loaded: 1, read: 0, functions: [['total', reaching]] as [string, number][] };
  const measurement = {
    commit: 'a',
    measuredAt: 0,
    source: '',
    isShard: false,
    listed: [],
    checked: [],
    built: [],
    settings: [],
  };
  const reach = encodeReach([
    { ...measurement, tests: ['src/cart.test.js'], sets: ['', '01'], files: [cart], opaque: 0 },
  ]);
  await folderStore(state).update(() => Promise.resolve({ summary: '', write: new Map([[reachPath, reach]]) }));
  repo.write({
    'src/cart.js': repo.git('show', 'HEAD:src/cart.js').replace('\n', `\n${lines(100)}`),
    'src/pool.test.js': 'x\n',
  });
  const { findings, text } = await run(repo, 'risk', {}, { base: 'HEAD', state });
  expect(findings).toMatchObject([{ rule: 'risky-change', level }]);
  expect(text.includes('none reaches the new lines')).toBe(level === 'warning');
});

describe('risk --each', () => {
  test('knows nothing of later commits, and learns where faults come from', async () => {
    const repo = TempRepo.create();
    const round = (index: number) => [
      { message: `Extend the core`, files: { 'core/a.js': lines(20, `core${index}_`) } },
      { message: `Extend the edge`, files: { 'edge/b.js': lines(20, `edge${index}_`) } },
      { message: 'fix: core', files: { 'core/a.js': lines(20, `core${index}_`).replace('_3', '_x') } },
    ];
    const first = repo.commit('Start', { 'README.md': '' });
    const middle = repo.commitAll(times(10, round).flat());
    const early = (await run(repo, 'risk', { each: `${first}..${middle}` })).result.commits;
    repo.commitAll([
      ...times(10, (index) => round(index + 10)).flat(),
      { message: 'Move', files: { 'core/a.js': null, 'edge/a.ts': lines(20, 'core19_') } },
    ]);
    const late = (await run(repo, 'risk', { each: `${first}..` })).result.commits;
    expect(late.slice(0, 30)).toEqual(early);
    expect(late.at(-4).probability).toBeGreaterThan(2 * late.at(-3).probability);
  });

  test.each([
    ['HEAD', 'is no range'],
    ['HEAD~1...HEAD', 'is no range'],
    ['nowhere..HEAD', '"nowhere" in --each is not a commit'],
    ['HEAD..HEAD~1', 'holds no commit'],
  ])('refuses %s', async (each, message) => {
    await expect(run(shop().repo, 'risk', { each })).rejects.toThrow(message);
  });
});

test('at most one change in ten is an alarm, even when each is the largest so far', () => {
  for (const length of [9, 35, 1000]) {
    const alarms = levelsInOrder(times(length, (index) => ({ score: 7 + index, ceiling: 'critical' as const }))).filter(
      isAlarm,
    );
    expect(alarms).toHaveLength(Math.floor(length / 10));
  }
});

test('the scorecard counts no alarm that `risk` would not raise', async () => {
  const repo = TempRepo.create();
  repo.commitAll([
    ...times(6, (index) => [
      { message: `feat: add part ${index}`, files: { [`src/part${index}.js`]: `read(a${index});\n` } },
      { message: `fix: correct part ${index}`, files: { [`src/part${index}.js`]: `read(b${index});\n` } },
    ]).flat(),
    ...times(50, (index) => ({ message: `Edit ${index}`, files: { 'src/quiet.js': `step(${index});\n` } })),
    { message: 'Add many tests', files: { 'src/quiet.test.js': lines(2000) } },
    { message: 'A year later', files: { 'README.md': 'Shop\n' }, date: '2026-02-01T00:00:00Z' },
  ]);
  const { result } = await run(repo, 'regression-report');
  expect(result.scorecard).toContainEqual(expect.objectContaining({ measure: 'False alarms', value: 0 }));
});

test('nothing scores above 100%', () => {
  expect([1, 0.996, 0.97].map(describeRank).filter((text) => text.includes('%'))).toEqual([
    'scores above 97% of recent changes',
  ]);
});

test('a rebased series is one change, and commits made one by one are not', () => {
  const sizesOf = (waited: number) => {
    const commits = times(60, (index) => {
      const time = 86_400 * Math.floor(index / 3);
      return { sha: `${index}`, landedWith: `${index}`, author: 'a', time, authoredAt: time - waited } as PastCommit;
    });
    return new Set(landingsOf(commits).map(({ length }) => length));
  };
  expect([sizesOf(3600), sizesOf(0)]).toEqual([new Set([3]), new Set([1])]);
});

test('the probability settles on the rate that the repository shows', () => {
  const day = 86_400;
  const outcomes = times(3000, (index) => {
    const score = index % 2 === 0 ? 2 : 6;
    const isFaulty = index % 20 === 0 || index % 4 === 1;
    return { score, time: index * day, fixedBy: isFaulty ? { index: index + 1, time: (index + 1) * day } : undefined };
  });
  const { probabilityOf } = calibrate(outcomes, outcomes.length);
  expect(probabilityOf(2)).toBeCloseTo(0.1, 1);
  expect(probabilityOf(6)).toBeCloseTo(0.5, 1);
});
