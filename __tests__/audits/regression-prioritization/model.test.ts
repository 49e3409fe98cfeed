import { describe, expect, test } from '@jest/globals';
import { orderTests } from '../../../src/audits/regression-prioritization/rank/order.js';
import type { RecordedRun } from '../../../src/results/build.js';
import type { Knowledge, RankingInput } from '../../../src/results/model/knowledge.js';
import { knownFlakyCases } from '../../../src/results/model/test-status.js';
import { weightsSchema } from '../../../src/results/model/weighted.js';
import {
  budgetSchema,
  chanceOfAny,
  mustRun,
  selectWithin,
  totalMs,
} from '../../../src/audits/regression-prioritization/rank/budget.js';
import { idsOf } from '../../../src/audits/regression-prioritization/rank/rank-report.js';
import { runAllMatcher } from '../../../src/reach/run-all.js';
import { splitIntoShards } from '../../../src/audits/regression-prioritization/rank/shards.js';
import { knowledgeOf, sampleRun, times, usualSettings, type Tests } from './sample-runs.js';

function rank(knowledge: Knowledge, question: Partial<RankingInput> = {}, settings = {}) {
  const usual = { tests: [...knowledge.tests.keys()], unmapped: new Set<string>(), changed: [], closeness: new Map() };
  return orderTests(knowledge, { ...usual, ...question }, { ...usualSettings, ...settings });
}

const steady = (tests: Tests) => knowledgeOf(times(10, (index) => sampleRun(index, tests)));
const onPullRequest = { onDefaultBranch: false };

describe('the learned model', () => {
  test("rates a change's own tests high in a suite that never fails", () => {
    const change = { closeness: new Map([['near', 0.8]]) };
    const knowledge = knowledgeOf(times(200, (index) => sampleRun(index, { near: 1, far: 1 }, change)));
    expect(rank(knowledge, change).map(({ tier }) => tier)).toEqual(['high', 'low']);
  });

  test('puts a failing test first, and the rest by speed', () => {
    expect(idsOf(rank(steady({ slow: 900, fast: 100, failing: [500, 'x'] })))).toEqual(['failing', 'fast', 'slow']);
  });

  test('learns which test fails with which file', () => {
    const names = ['a', 'b', 'c', 'd', 'e'];
    const culprits = [...'abcdeecabddbeacbadce'];
    const knowledge = knowledgeOf(
      culprits.map((name, index) =>
        sampleRun(
          index,
          { a: 9, b: 9, c: 9, d: 9, e: 9, [name]: [9, 'x'] },
          { changed: [`src/${name}`], ...onPullRequest },
        ),
      ),
    );
    expect(names.map((name) => idsOf(rank(knowledge, { changed: [`src/${name}`] }))[0])).toEqual(names);
  });

  test.each<[string, Partial<RankingInput>]>([
    ['changed', { changed: ['z'] }],
    ['close to the change', { changed: ['src'], closeness: new Map([['z', 0.5]]) }],
    [
      'that reaches a hot spot',
      { closeness: new Map(Object.entries({ a: 0.5, z: 0.5 })), hotSpots: new Map([['z', 0.8]]) },
    ],
  ])('prefers a test that is %s, with results stored and without', (_, question) => {
    for (const knowledge of [steady({ a: 9, z: 9 }), knowledgeOf([])]) {
      expect(idsOf(rank(knowledge, { tests: ['a', 'z'], ...question }))).toEqual(['z', 'a']);
    }
  });

  test('prefers a new test, and assumes the typical duration for it', () => {
    const [first] = rank(steady({ a: 10, b: 20, c: 90 }), { tests: ['a', 'b', 'c', 'z'] });
    expect(first?.evidence).toMatchObject({ id: 'z', durationMs: 20 });
  });

  test('matches a class that has no file by its name', () => {
    const tests = ['shop.AppleTest', 'shop.CartTest', 'till.AppleTest', 'zoo.ZebraTest'];
    const question = { tests, unmapped: new Set(tests), changed: ['src/main/java/shop/Cart.java'] };
    expect(idsOf(rank(knowledgeOf([]), question)).slice(0, 2)).toEqual(['shop.CartTest', 'shop.AppleTest']);
  });

  test('follows the renames of tests and of source files', () => {
    const renamed = [
      { from: 'old.test', to: 'new.test' },
      { from: 'old.ts', to: 'new.ts' },
    ];
    const knowledge = knowledgeOf([
      ...times(4, (index) =>
        sampleRun(index, { 'old.test': index ? 9 : [9, 'x'] }, { changed: index ? [] : ['old.ts'] }),
      ),
      sampleRun('move', { 'new.test': 9 }, { renamed }),
    ]);
    const [moved] = rank(knowledge, { tests: ['new.test'], changed: ['new.ts'] });
    expect(moved?.evidence).toMatchObject({ history: { runs: 5, failures: 1 }, sharedFailures: { path: 'new.ts' } });
  });
});

describe('the weighted model', () => {
  const knowledge = knowledgeOf(
    times(10, (index) =>
      sampleRun(index, { a: index < 5 ? 100 : [100, 'x'], b: 400 }, { changed: [index < 5 ? 'calm' : 'hot'] }),
    ),
  );

  test('is the five-factor sum, from 0 to 10', () => {
    const [a, b] = rank(knowledge, { changed: ['hot'] }, { model: 'weighted' });
    expect(a?.priority).toBeCloseTo(3 + 2.5 + 2 + 1.5 * 0.5 + 0.75);
    expect([a?.tier, b?.tier, b?.priority]).toEqual(['critical', 'low', 0]);
  });

  test('takes other weights, but not all zero', () => {
    const none = Object.fromEntries(Object.keys(usualSettings.weights).map((name) => [name, 0]));
    const [a] = rank(knowledge, {}, { model: 'weighted', weights: weightsSchema.parse({ ...none, efficiency: 3 }) });
    expect(a).toMatchObject({ priority: 7.5, tier: 'high' });
    expect(weightsSchema.safeParse(none).success).toBe(false);
  });
});

describe('what is failing and what is flaky', () => {
  test('only the default branch makes a test currently failing, or clears it', () => {
    const knowledge = knowledgeOf([
      sampleRun(1, { a: [9, 'x'], b: 9 }),
      sampleRun(2, { a: 9, b: [9, 'y'] }, onPullRequest),
    ]);
    expect([...knowledge.failingOnDefault.keys()]).toEqual(['a']);
  });

  test('an old report that is imported late counts, but not as the last run', () => {
    const { tests, failingOnDefault } = knowledgeOf([
      sampleRun(1, { a: [9, 'x'] }),
      sampleRun('import-1', { a: 9 }, { time: 5 }),
    ]);
    expect([tests.get('a'), failingOnDefault.size]).toMatchObject([{ runs: 2, streak: 1 }, 1]);
  });

  test('an old run that is recorded late does not', () => {
    expect(
      knowledgeOf([sampleRun(1, { a: 9 }), sampleRun(2, { a: [9, 'x'] }, { late: true })]).failingOnDefault.size,
    ).toBe(0);
  });

  test.each([
    ['on one commit', {}, ['x']],
    ['on another commit', { commit: 'other' }, []],
    ['with uncommitted edits', { edited: true }, []],
    ['in another job', { job: 'windows' }, []],
  ])('both results %s', (_, difference, flaky) => {
    const orders: [Tests, Tests][] = [
      [{ a: [9, 'x', 'y'] }, { a: [9, 'y'] }],
      [{ a: 9 }, { a: [9, 'x'] }],
    ];
    for (const [first, second] of orders) {
      const knowledge = knowledgeOf([
        sampleRun(1, first, { commit: 'same' }),
        sampleRun(2, { a: 9 }, onPullRequest),
        sampleRun(3, second, { commit: 'same', ...difference }),
      ]);
      expect(knownFlakyCases(knowledge, 'a')).toEqual(flaky);
    }
  });

  test('flakiness stops being an excuse after 30 steady days', () => {
    const flaked = [sampleRun(1, { a: [9, 'x'] }, { time: 0 }), sampleRun(1, { a: 9 }, { time: 0 })];
    const after = (days: number) => knowledgeOf([...flaked, sampleRun(2, { a: 9 }, { time: days * 86_400 })]);
    expect([knownFlakyCases(after(29), 'a'), knownFlakyCases(after(31), 'a')]).toEqual([['x'], []]);
  });
});

describe('a budget', () => {
  const knowledge = steady({ a: 100, b: 200, c: 300, edited: 5000, failing: [5000, 'x'], smoke: 5000 });

  test.each([
    ['550ms', ['a']],
    ['0.4s', ['b']],
    ['50%', ['a', 'b']],
    ['100%', []],
    ['1ms', ['a', 'b']],
  ])('of %s keeps the likeliest test, which is the slowest, and defers %j', (budget, deferred) => {
    expect(idsOf(selectWithin(budget, rank(knowledge, { tests: ['a', 'b', 'c'] }), () => false).deferred)).toEqual(
      deferred,
    );
  });

  const made = (id: string, probability: number, durationMs: number, tier = 'low') =>
    ({ evidence: { id, durationMs }, probability, tier }) as ReturnType<typeof rank>[number];

  test('never defers a critical test, and says how far that exceeds it', () => {
    const tests = [
      made('quick', 0.01, 10),
      made('first', 0.6, 3000, 'critical'),
      made('second', 0.3, 3000, 'critical'),
    ];
    const { selected, overrunMs } = selectWithin('1s', tests, () => false);
    expect([idsOf(selected), Math.round(overrunMs / 100)]).toEqual([['first', 'second'], 50]);
  });

  test('does not let a quick and safe test keep out a long and risky one', () => {
    const tests = [made('quick', 0.001, 1), made('top', 0.19, 1000), made('risky', 0.1, 1000)];
    expect(idsOf(selectWithin('2s', tests, () => false).deferred)).toEqual(['quick']);
  });

  test('gives the chance that any deferred test fails', () => {
    expect(chanceOfAny([made('a', 0.5, 1), made('b', 0.5, 1)])).toBe(0.75);
  });

  test('keeps a test that failed on this branch, until it passes there', () => {
    const on = (ref: string, slow: Tests[string]) => sampleRun(ref, { slow }, { ref, ...onPullRequest });
    const isKept = (runs: RecordedRun[], ref: string) =>
      rank(knowledgeOf(runs)).every((test) => mustRun(test, knowledgeOf(runs), ref, () => false));
    const runs = [on('mine', [9, 'x']), on('yours', 9)];
    expect([isKept(runs, 'mine'), isKept(runs, 'yours')]).toEqual([true, false]);
    expect(isKept([...runs, on('mine', 9)], 'mine')).toBe(false);
  });

  test('never defers a new, changed, failing or always-run test', () => {
    const ranked = rank(knowledge, { tests: [...knowledge.tests.keys(), 'new'], changed: ['edited'] });
    const selection = selectWithin('1s', ranked, (test) => mustRun(test, knowledge, undefined, (id) => id === 'smoke'));
    expect(idsOf(selection.selected).sort()).toEqual(['edited', 'failing', 'new', 'smoke']);
    expect(selection.overrunMs).toBeGreaterThan(14_000);
  });

  test.each(['90', '0s', '101%', '-1s', 'soon', ''])('cannot be %j', (text) => {
    expect(budgetSchema.safeParse(text).success).toBe(false);
  });

  test('is set aside by lockfiles, and by build and test configuration', () => {
    const matches = runAllMatcher(['schema/**', '!**/Makefile']);
    const yes = [
      'package-lock.json',
      'api/go.sum',
      'yarn.lock',
      'jest.config.js',
      'tests/conftest.py',
      'a/build.gradle.kts',
      'schema/x',
    ];
    expect([...yes, 'src/lock.ts', 'src/config.ts', 'README.md', 'Makefile'].filter(matches)).toEqual(yes);
  });
});

test('shards are balanced, hold every test once, and keep the order', () => {
  const ranked = rank(steady(Object.fromEntries(times(200, (index) => [`t${index}`, 10 + ((index * 7919) % 1000)]))));
  const shards = splitIntoShards(ranked, 7);
  expect(idsOf(shards.flat()).sort()).toEqual(idsOf(ranked).sort());
  for (const shard of shards) expect(shard).toEqual(ranked.filter((test) => shard.includes(test)));
  expect(Math.max(...shards.map(totalMs)) / Math.min(...shards.map(totalMs))).toBeLessThan(1.01);
});

describe('a test that did not run', () => {
  test('is neither new nor failing once it is wholly skipped', () => {
    const skipped = new Set(['broken', 'windows']);
    const knowledge = knowledgeOf([sampleRun(1, { a: 1, broken: [1, 'x'] }), sampleRun(2, { a: 1 }, { skipped })]);
    expect(knowledge.failingOnDefault.size).toBe(0);
    const ranked = rank(knowledge, { tests: ['windows', 'unheard'] });
    expect(idsOf(ranked.filter(({ evidence }) => evidence.isNew))).toEqual(['unheard']);
  });

  test('stops failing if it is no file, and the tests beside it have run again', () => {
    const broken = sampleRun(1, { a: 1, 'shop/cart': [1, '[build failed]'] }, { unmapped: new Set(['shop/cart']) });
    const failingAfter = (tests: Tests) => [...knowledgeOf([broken, sampleRun(2, tests)]).failingOnDefault.keys()];
    expect(failingAfter({ ofAnotherWorkflow: 1 })).toEqual(['shop/cart']);
    expect(failingAfter({ a: 1 })).toEqual([]);
  });
});
