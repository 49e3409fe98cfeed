import { describe, expect, test } from '@jest/globals';
import type { PastCommit } from '../../src/regressions/history/timeline.js';
import { calibrate } from '../../src/regressions/risk/calibration.js';
import { landingsOf, isAlarm, levelsInOrder } from '../../src/regressions/risk/levels.js';
import { times } from '../audits/regression-prioritization/sample-runs.js';
import { TempRepo } from '../support/temp-repo.js';
import { configure, lines, run, shop } from './project.js';

describe('the risk of a change', () => {
  const { repo } = shop();
  async function rate(files: Record<string, string>) {
    repo.git('reset', '--quiet', '--hard');
    repo.git('clean', '--quiet', '-fd', 'src');
    repo.write(files);
    return run(repo, 'risk', {}, { base: 'HEAD' });
  }

  test('is high for a large change to a hot spot, and annotated at the changed line', async () => {
    const { result, findings, text } = await rate({ 'src/cart.js': `function total(item) {\n${lines(100)}` });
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

  test('is one warning, however many files it is shown in', async () => {
    const { findings } = await rate({ 'src/cart.js': lines(100), 'src/quiet.js': lines(100) });
    expect(findings.map(({ level }) => level)).toEqual(['warning', 'notice']);
  });

  test('is low and silent for a small one, and shows how its like ended', async () => {
    const hot = await rate({ 'src/cart.js': 'one();\n' });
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
    const alarms = levelsInOrder(times(length, (index) => 7 + index)).filter(isAlarm);
    expect(alarms).toHaveLength(Math.floor(length / 10));
  }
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
