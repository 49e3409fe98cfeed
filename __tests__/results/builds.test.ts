import { describe, expect, test } from '@jest/globals';
import { Caveats } from '../../src/core/caveats.js';
import type { RecordedRun } from '../../src/results/build.js';
import { StoredHistory } from '../../src/results/history.js';
import { buildOf, mergeRuns } from '../../src/results/merge.js';
import { decodeRuns, encodeRuns } from '../../src/results/runs-file.js';
import { storeRuns } from '../../src/results/store-runs.js';
import { folderCache } from '../../src/state/cache.js';
import { folderStore } from '../../src/state/folder-store.js';
import type { StateSnapshot } from '../../src/state/state-store.js';
import { scratchFolder } from '../support/scratch.js';
import { knowledgeOf, sampleRun, times } from '../audits/regression-prioritization/sample-runs.js';

const day = 24 * 3600;

function newHistory(limits = {}, clock = { now: 1_700_000_000 }) {
  const store = folderStore(scratchFolder());
  const context = { state: async () => store, caveats: new Caveats() };
  const retention = { 'retention-days': 180, 'max-runs': 2000, 'max-megabytes': 10, ...limits };
  const add = (...runs: RecordedRun[]) =>
    storeRuns(context, runs, retention, Math.max(clock.now, ...runs.map(({ time }) => time)));
  return {
    store,
    caveats: context.caveats,
    add,
    async addEach(runs: RecordedRun[]) {
      for (const run of runs) await add(run);
    },
    open: () => StoredHistory.open(context),
    paths: async (folder = '') => (await store.snapshot()).list(`tests/${folder}`),
    put: (path: string, content: Buffer) =>
      store.update(async () => ({ summary: '', write: new Map([[path, content]]) })),
    get: async (path: string) => (await (await store.snapshot()).read([path])).get(path),
  };
}

function busyRun(index: number) {
  const tests = { a: index % 3 ? 100 + (index % 7) : [300, 'x'], b: 50 + index, c: index % 5 ? 9 : [9, 'y'] };
  return sampleRun(index, tests as never, { changed: [`src/${index % 3}.ts`], closeness: new Map([['a', 0.5]]) });
}

describe('the stored form of runs', () => {
  // Users have files like this one. Never change it: add another for a new version.
  test('of version 1 stays readable', () => {
    const header = `"time":1700000000,"ref":"refs/heads/main","edited":false,"onDefaultBranch":true`;
    const job = `"job":"test","leg":"","attempt":1`;
    const json = `{"version":1,"data":{"names":["a","b","c","src/a.ts"],"runs":[
      {"id":"1","commit":"commit-1",${header},"changed":[3],"renamed":[{"from":"old","to":"b"}],
       "closeness":{"tests":[0],"percent":[50]},
       "parts":[{${job},"tests":[0,1],"ms":[10,20],"skipped":[2],"unmapped":[1],"flaky":[],
                 "failed":[{"test":0,"cases":[{"name":"x","message":"x went wrong"}]}]}]},
      {"id":"2","commit":"commit-2",${header},"renamed":[],"closeness":{"tests":[],"percent":[]},
       "parts":[{${job},"tests":[1,1],"ms":[0,30],"skipped":[],"unmapped":[],"failed":[],"flaky":[]}]}]}}`;
    const change = { changed: ['src/a.ts'], renamed: [{ from: 'old', to: 'b' }], closeness: new Map([['a', 0.5]]) };
    expect(decodeRuns('runs.json', Buffer.from(json))).toEqual({
      status: 'ok',
      data: [
        sampleRun(1, { a: [10, 'x'], b: 20 }, { ...change, skipped: new Set(['c']), unmapped: new Set(['b']) }),
        sampleRun(2, { b: 20, c: 30 }),
      ],
    });
  });

  test('gives back what was put in', () => {
    const first = sampleRun(1, { 'é/a b.test.ts': [12, 'adds'], Other: 7 }, { changed: ['x.ts', 'Other'] });
    first.parts[0]?.unmapped.add('Other');
    const second = sampleRun(2, { Other: 7, New: 1 }, { renamed: [{ from: 'a', to: 'b' }], ref: undefined });
    second.closeness.set('New', 0.35);
    expect(decodeRuns('runs.json.gz', encodeRuns([first, second]))).toEqual({ status: 'ok', data: [first, second] });
  });
});

describe('the parts of one run', () => {
  test('legs form one build, and a failure on one leg is no flakiness', () => {
    const run = mergeRuns(
      sampleRun(1, { a: [5, 'x'], b: 1 }, { leg: 'linux' }),
      sampleRun(1, { a: 9, c: 2 }, { leg: 'mac' }),
    );
    const build = buildOf(run);
    expect(build).toMatchObject({ tests: ['a', 'b', 'c'], durations: [9, 1, 2] });
    expect([[...build.failed.keys()], build.flaky.size]).toEqual([['a'], 0]);
  });

  test.each(['in order', 'out of order'])('a later attempt replaces the earlier and marks flaky cases, %s', (order) => {
    const first = sampleRun(1, { healed: [5, 'x'], broken: [5, 'y'], broke: 5, unreached: [5, 'w'] });
    const second = sampleRun(1, { healed: 6, broken: [6, 'y'], broke: [6, 'z'] }, { attempt: 2 });
    const build = buildOf(order === 'in order' ? mergeRuns(first, second) : mergeRuns(second, first));
    expect([...build.failed.keys()].sort()).toEqual(['broke', 'broken', 'unreached']);
    expect([...build.flaky.keys()].sort()).toEqual(['broke', 'healed']);
  });

  test.each([
    ['fail, then pass', [[5, 'x'], 6]],
    ['pass, then fail', [6, [5, 'x']]],
  ] as const)('legs that cannot be told apart are no attempts: %s', (_, [first, second]) => {
    const build = buildOf(mergeRuns(sampleRun(1, { a: first as never }), sampleRun(1, { a: second as never })));
    expect([[...build.failed.keys()], build.flaky.size]).toEqual([['a'], 0]);
  });

  test('a differing outcome on other code is not flaky', () => {
    const run = mergeRuns(sampleRun(1, { a: [5, 'x'] }), sampleRun(1, { a: 5 }, { commit: 'fixed' }));
    expect(buildOf(run).flaky.size).toBe(0);
  });
});

describe('the stored history', () => {
  test('the summary equals what all the builds teach, and deleting it changes nothing', async () => {
    const history = newHistory();
    await history.add(...times(95, busyRun));
    await history.addEach(times(25, (index) => busyRun(95 + index)));
    const knowledge = await (await history.open()).knowledge();
    expect(knowledge.builds).toBe(120);
    expect(await history.paths('archive/')).toHaveLength(2);

    const summaries = await history.paths('summary/');
    expect(summaries).toHaveLength(1);
    await history.store.update(async () => ({ summary: '', write: new Map(), remove: summaries }));
    expect(await (await history.open()).knowledge()).toEqual(knowledge);
    await history.add();
    expect(await history.paths('summary/')).toEqual(summaries);
  });

  test('ranking takes one read, and no archive', async () => {
    const history = newHistory();
    await history.add(...times(250, busyRun));
    const snapshot = await history.store.snapshot();
    const reads: string[][] = [];
    const watched: StateSnapshot = {
      ...snapshot,
      read: (paths) => (reads.push(paths.map((path) => path.split('/')[1] ?? '')), snapshot.read(paths)),
    };
    expect((await new StoredHistory(watched, new Caveats()).knowledge()).builds).toBe(250);
    expect(reads).toEqual([['recent', 'recent', 'recent', 'recent', 'summary']]);
  });

  test('a late attempt and a late leg join a run that is archived', async () => {
    const history = newHistory();
    await history.add(sampleRun('old', { a: [5, 'x'] }), ...times(30, (index) => sampleRun(index, { b: 5 })));
    await history.add(sampleRun('old', { a: 5 }, { attempt: 2 }));
    expect(await history.add(sampleRun('old', { c: 5 }, { leg: 'mac' }))).toEqual({ runs: 31 });

    const [first] = await (await history.open()).builds();
    expect([first?.id, first?.tests, first?.failed.size, first?.flaky.size]).toEqual(['old', ['a', 'c'], 0, 1]);
    expect((await (await history.open()).knowledge()).failingOnDefault.size).toBe(0);
  });

  test('recording the same results again changes nothing', async () => {
    const history = newHistory();
    await history.addEach([busyRun(0), busyRun(0)]);
    expect(await (await history.open()).knowledge()).toEqual(knowledgeOf([busyRun(0)]));
  });

  test('20 writers at once lose nothing, as runs, as legs and during compaction', async () => {
    const history = newHistory();
    await history.add(...times(9, busyRun));
    await Promise.all([
      ...times(10, (index) => history.add(busyRun(100 + index))),
      ...times(10, (leg) => history.add(sampleRun('matrix', { [`test-${leg}`]: 5 }, { leg: String(leg) }))),
    ]);
    const builds = await (await history.open()).builds();
    expect(builds).toHaveLength(20);
    expect(builds.find(({ id }) => id === 'matrix')?.tests).toHaveLength(10);
    expect(await history.paths('archive/')).toHaveLength(1);
  });

  test('drops runs by age, counted from the newest, and forgets what they taught', async () => {
    const history = newHistory();
    await history.add(...times(15, (index) => sampleRun(index, { old: [5, 'x'] }, { time: index * day })));
    await history.add(sampleRun('back', { a: 5 }, { time: 185 * day }));
    expect(await history.add(sampleRun('new', { a: 5 }, { time: 192.5 * day }))).toEqual({ runs: 4 });
    expect(history.caveats.notes).toEqual([expect.stringMatching(/13 runs were dropped.*retention-days/)]);
    expect((await (await history.open()).knowledge()).tests.get('old')?.runs).toBe(2);
  });

  test('keeps no more than max-runs', async () => {
    const history = newHistory({ 'max-runs': 12 });
    await history.addEach(times(20, busyRun));
    expect((await (await history.open()).builds()).map(({ id }) => Number(id))).toEqual(
      times(12, (index) => 8 + index),
    );
  });

  test('drops the oldest archives past max-megabytes', async () => {
    const history = newHistory({ 'max-megabytes': 0.001 });
    await history.add(...times(250, busyRun));
    await history.add(...times(10, (index) => busyRun(250 + index)));
    expect((await (await history.open()).builds()).map(({ id }) => Number(id))).toEqual(
      times(60, (index) => 200 + index),
    );
    expect(history.caveats.notes).toContainEqual(expect.stringMatching(/200 runs were dropped.*max-megabytes/));
  });

  test.each([
    ['a year ahead', 365 * day],
    ['a year behind', -365 * day],
    ['at 1970', -1_700_000_000],
  ])('a clock that is %s for a while drops nothing', async (_, offset) => {
    const clock = { now: 0 };
    const history = newHistory({}, clock);
    const offsets = [0, 0, 0, offset, offset, offset, 0, 0];
    for (const [index, wrongBy] of offsets.entries()) {
      clock.now = 1_700_000_000 + index * day + wrongBy;
      await history.add(sampleRun(index, { a: index === 3 ? [5, 'x'] : 5 }, { time: clock.now }));
    }
    const { builds, failingOnDefault, newestOnDefault } = await (await history.open()).knowledge();
    expect([builds, failingOnDefault.size, newestOnDefault?.commit]).toEqual([8, 0, 'commit-7']);
  });

  test.each([{ 'max-runs': 130 }, { 'max-megabytes': 0.001 }])(
    'old imports go before newer runs, with %j',
    async (limit) => {
      const history = newHistory(limit);
      await history.add(...times(20, busyRun));
      const old = (index: number) => sampleRun(`import-${index}`, { a: 5 }, { time: 1_699_000_000 + index });
      await history.add(...times(130, old));
      await history.add(...times(12, (index) => old(200 + index)));
      const ids = (await (await history.open()).builds()).map(({ id }) => id);
      expect(ids).toEqual(expect.arrayContaining(times(20, String)));
      expect(ids).not.toContain('import-0');
    },
  );

  test.each(['recent/', 'archive/', 'summary/'])('a damaged file in %s is reported and left alone', async (folder) => {
    const history = newHistory();
    await history.add(...times(12, busyRun));
    const [path = ''] = await history.paths(folder);
    await history.put(path, Buffer.from('junk'));

    await history.add(busyRun(8), ...times(12, (index) => busyRun(50 + index)));
    expect(await history.get(path)).toEqual(Buffer.from('junk'));
    expect(history.caveats.notes).toEqual([expect.stringContaining(`${path} is damaged`)]);
    expect(await (await history.open()).builds()).toHaveLength(folder === 'archive/' ? 16 : 24);
  });

  test('a missing summary is derived once, where there is a cache', async () => {
    const history = newHistory();
    await history.add(...times(12, busyRun));
    const expected = await (await history.open()).knowledge();
    const remove = await history.paths('summary/');
    await history.store.update(async () => ({ summary: '', write: new Map(), remove }));

    const [snapshot, cache] = [await history.store.snapshot(), folderCache(scratchFolder())];
    const withoutArchives: StateSnapshot = {
      list: (folder) => snapshot.list(folder),
      read: (paths) => snapshot.read(paths.filter((path) => !path.includes('archive/'))),
    };
    for (const files of [snapshot, withoutArchives]) {
      const { builds, belief } = await new StoredHistory(files, new Caveats(), cache).knowledge();
      expect([builds, ...belief.weights]).toEqual([12, ...expected.belief.weights]);
    }
  });

  test('no summary is stored while an archive cannot be read', async () => {
    const history = newHistory();
    await history.add(...times(12, busyRun));
    const path = 'tests/archive/00000000-restored.json.gz';
    await history.put(path, Buffer.from('junk'));
    await history.add(busyRun(20));
    await history.put(path, encodeRuns([busyRun(30)]));
    expect((await (await history.open()).knowledge()).builds).toBe(14);
  });

  test('runs that were stored out of turn are replayed in the order of their times', async () => {
    const history = newHistory();
    await history.addEach([3, 1, 2].map((time) => sampleRun(time, { a: 1 }, { time })));
    expect((await (await history.open()).builds()).map(({ id }) => id)).toEqual(['1', '2', '3']);
  });

  test('a run that two archives hold counts once', async () => {
    const history = newHistory();
    await history.add(...times(12, busyRun));
    await history.put('tests/archive/00000001-other.json.gz', encodeRuns(times(3, busyRun)));
    expect(await (await history.open()).builds()).toHaveLength(12);
    expect(await history.add()).toEqual({ runs: 12 });
  });
});
