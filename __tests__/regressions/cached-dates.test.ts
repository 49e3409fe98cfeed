import { afterEach, expect, jest, test } from '@jest/globals';
import { openProject } from '../../src/hosts/cli/open-project.js';
import { loadTimeline } from '../../src/regressions/history/timeline.js';
import { Blame } from '../../src/regressions/origin/blame.js';
import { noCache, type Cache } from '../../src/state/cache.js';
import { MemoryCache } from '../../src/state/memory-cache.js';
import { silentLog } from '../support/silent-log.js';
import { TempRepo } from '../support/temp-repo.js';

afterEach(() => void jest.useRealTimers());

async function readOn(day: string, repo: TempRepo, head: string, cache: Cache) {
  jest.useFakeTimers({
    now: new Date(day),
    advanceTimers: true,
    doNotFake: ['nextTick', 'setImmediate', 'setTimeout'],
  });
  const { context } = await openProject({ repo: repo.dir }, [], silentLog);
  const timeline = await loadTimeline({ ...context, cache }, await context.repository(), { head, limit: 100 });
  const blame = new Blame(timeline, cache);
  const suspect = blame.suspectOf(timeline.find(head));
  blame.save();
  return { suspect, dates: timeline.commits.map(({ time, authoredAt }) => [time, authoredAt]) };
}

const code = (a: string, b: string) => ({
  'src/cart.js': `const price = ${a};\nconst tax = ${b};\n`,
});
const on = (day: string) => ({ date: `${day}T00:00:00Z` });

test('a suspect is found anew once a date that lay in the future has passed', async () => {
  const repo = TempRepo.create();
  repo.commit('Start', code('start(1)', 'start(2)'), on('2020-01-01'));
  const misdated = repo.commit('Add the tax', code('start(1)', 'rate(2)'), on('2030-01-01'));
  const fix = repo.commit('fix: the sums', code('sum(1)', 'sum(2)'), on('2030-01-02'));
  const cache = new MemoryCache();
  const early = await readOn('2025-01-01', repo, fix, cache);
  const late = await readOn('2031-01-01', repo, fix, noCache);
  expect([early.suspect === misdated, late.suspect]).toEqual([false, misdated]);
  expect(await readOn('2031-01-01', repo, fix, cache)).toEqual(late);
});

test("a commit that took its parent's date follows it, also when the parent was read anew without it", async () => {
  const repo = TempRepo.create();
  repo.commit('Start', code('1', '1'), on('2020-01-01'));
  const parent = repo.commit('Soon', code('2', '1'), on('2030-01-01'));
  const child = repo.commit('Much later', code('3', '1'), on('2090-01-01'));
  const cache = new MemoryCache();
  await readOn('2025-01-01', repo, child, cache);
  await readOn('2031-01-01', repo, parent, cache);
  expect(await readOn('2031-01-01', repo, child, cache)).toEqual(await readOn('2031-01-01', repo, child, noCache));
});
