import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readMeasurements } from '../../../src/audits/test-optimizer/files/contents.js';
import { NamedFolder } from '../../../src/sources/files/named-folder.js';
import { asJson } from '../../../src/audits/test-optimizer/files/folder.js';
import type { Choices } from '../../../src/audits/test-optimizer/files/formats.js';
import { draftCommit } from '../../../src/audits/test-optimizer/plan/commit-draft.js';
import { defaultStyle } from '../../../src/audits/test-optimizer/plan/commit-style.js';
import { makePlan } from '../../../src/audits/test-optimizer/plan/make-plan.js';
import { UsageError } from '../../../src/core/errors.js';
import { baseline, saves } from './measurements.js';

const folder = new NamedFolder(process.cwd(), '.pytest-optimizer');

function planOf(benchmarks: unknown, choices: Partial<Choices> = {}, hypotheses: object[] = []) {
  const contents = new Map([
    ['baseline.json', asJson(baseline)],
    ['hypotheses.json', asJson(hypotheses)],
    ['benchmarks.json', Buffer.isBuffer(benchmarks) ? benchmarks : asJson(benchmarks)],
  ]);
  const plan = makePlan(
    readMeasurements(folder, contents),
    { minScore: 0, drop: [], order: [], ...choices },
    { style: defaultStyle, verify: 'pytest' },
  );
  const entries = plan.steps.map(({ entry }) => entry);
  return { ...plan, entries, ids: entries.map(({ id }) => id) };
}

const scoring = (id: string, value: number, more = {}) =>
  saves(id, 5, {
    score: { safety: value, impact: value, effort: value, confidence: value, reversibility: value },
    ...more,
  });

describe('scores', () => {
  test('the worked example gives 0.855', () => {
    const score = { safety: 0.9, impact: 0.7, effort: 1, confidence: 0.9, reversibility: 0.9 };
    expect(planOf([saves('H33-a', 5, { score })]).entries[0]?.score).toEqual({ ...score, total: 0.855 });
  });

  test.each([
    [5, 0.5],
    [15, 0.5],
    [22, 0.7],
    [31, 0.85],
    [40, 1],
    [250, 1],
  ])('saving %d s of 100 has the impact %d', (seconds, impact) => {
    expect(planOf([saves('H33-a', seconds)]).entries[0]?.score.impact).toBe(impact);
  });

  test('what is absent is derived, and says from what', () => {
    const hypotheses = [{ id: 'slow', heuristic: 'H33', est_effort: 'medium', evidence: 'see tests/test_poll.py:12' }];
    const [step] = planOf([saves('slow', 22, { score: { safety: 0.8 } })], {}, hypotheses).steps;
    expect(step?.entry).toMatchObject({ files: ['tests/test_poll.py'], score: { safety: 0.8, effort: 0.3 } });
    expect(step?.item.derivation).toMatchObject({
      safety: 'given in benchmarks.json',
      impact: 'it saves 22.0 s of 100.0 s (22%)',
    });
  });

  test('a fix that only enables a speed-up has its impact, and goes when that goes', () => {
    const benchmarks = [saves('H19-xdist', 40), saves('H17-order', 0)];
    expect(planOf(benchmarks).entries).toMatchObject([
      { id: 'H17-order', score: { impact: 1 } },
      { id: 'H19-xdist', depends_on: ['H17-order'] },
    ]);
    expect(planOf(benchmarks, { drop: ['H19-xdist'] }).ids).toEqual([]);
  });
});

test('a commit states its saving once, and follows a style that puts the scope first', () => {
  const item = planOf([saves('H33-test_poll-a', 22)]).steps[0]!.item;
  expect(draftCommit(item, { ...defaultStyle, form: 'colon', scopeFirst: true })).toEqual({
    subject: 'poll(test): remove real sleeps',
    body: 'why: suite 100.0 s -> 78.0 s (-22%), with noise of 0.90 s\n\nwhat:\n- remove real sleeps\n- in tests/test_poll.py\n\nRefs: pytest-optimizer H33',
  });
});

describe('gates', () => {
  test('exactly 3 MAD is noise, and a safety of exactly 0.4 passes', () => {
    const benchmarks = [saves('H33-a', 0.9), saves('H33-b', 0.91, { score: { safety: 0.4 } })];
    expect(planOf(benchmarks).ids).toEqual(['H33-b']);
  });

  test('an unsafe item takes its dependants along, and its refactoring is only a follow-up', () => {
    const { ids, dropped } = planOf([
      saves('H10-db', 30, { observed_risk: 'high', prerequisite: 'Reset the database.' }),
      saves('H34-a', 9, { depends_on: ['H10-db'] }),
      saves('H34-b', 9, { depends_on: ['H34-a'] }),
      saves('H33-c', 9, { verdict: 'rejected' }),
      saves('H34-d', 9, { depends_on: 'H33-c' }),
    ]);
    expect(ids).toEqual([]);
    expect(Object.fromEntries(dropped.map(({ id, reason, followUp }) => [id, [reason, followUp]]))).toEqual({
      'H10-db': ['Its safety of 0.1 is under 0.4: observed risk is high.', 'Reset the database.'],
      'H34-a': ['It depends on H10-db, which was dropped.', null],
      'H34-b': ['It depends on H34-a, which was dropped.', null],
      'H34-d': ['It depends on H33-c, which was not validated.', null],
    });
  });

  test('an applied item is not planned again, and holds up nothing', () => {
    const benchmarks = [saves('H10-a', 9), saves('H33-b', 9, { depends_on: ['H10-a'] })];
    expect(planOf(benchmarks, {}, [{ id: 'H10-a', status: 'applied' }]).ids).toEqual(['H33-b']);
  });
});

describe('order', () => {
  const benchmarks = [
    scoring('H19-xdist', 1),
    scoring('H33-b', 0.9),
    scoring('H33-a', 0.9),
    scoring('H10-scope', 0.7),
    scoring('H17-order', 0.6),
    scoring('H27-types', 0.5),
  ];

  test('goes by score, then by id, but for the rules', () => {
    expect(planOf(benchmarks).ids).toEqual(['H17-order', 'H27-types', 'H33-a', 'H33-b', 'H10-scope', 'H19-xdist']);
  });

  test('the cap keeps the best items whose prerequisites fit', () => {
    expect(planOf(benchmarks, { maxCommits: 1 }).ids).toEqual(['H33-a']);
    expect(planOf(benchmarks, { maxCommits: 2 }).ids).toEqual(['H17-order', 'H19-xdist']);
  });

  test('a bar that a gate fix misses also stops parallelism', () => {
    expect(planOf(benchmarks, { minScore: 0.9 }).ids).toEqual(['H33-a', 'H33-b']);
  });

  test('a person can reorder, which changes the hash', () => {
    const reordered = planOf(benchmarks, { order: ['H27-types', 'H10-scope'] });
    expect(reordered.ids).toEqual(['H27-types', 'H10-scope', 'H33-a', 'H33-b', 'H17-order', 'H19-xdist']);
    expect(reordered.hash).not.toBe(planOf(benchmarks).hash);
  });

  test.each([
    [['H27-types', 'H10-scope', 'H19-xdist'], /H17-order must come before H19-xdist, because safety-gate fixes/],
    [['H27-types', 'H17-order', 'H19-xdist'], /H10-scope must come before H19-xdist, because scope/],
    [['H33-a'], /H27-types must come before H33-a, because typing/],
    [['H27-types', 'H27-types'], /names H27-types twice/],
    [['H27-typs'], /Did you mean H27-types\?/],
  ])('%j is refused', (order, reason) => {
    expect(() => planOf(benchmarks, { order })).toThrow(reason);
  });
});

test.each([
  [Buffer.from('[\n{"id": "a" "b"}]'), /benchmarks\.json:2 is not valid JSON/],
  [{ id: 'a' }, /benchmarks\.json: the content cannot be/],
  [[saves('a', 1), saves('b', 1, { score: { impact: 1.2 } })], /entry 2 \(b\): score\.impact cannot be 1\.2/],
  [[saves('a', 1, { score: { safty: 0.1 } })], /entry 1 \(a\): score.*safty/],
  [[saves('a', 1), saves('a', 2)], /entry 2: the id a is a duplicate of entry 1/],
  [[saves('a', 1, { depends_on: ['b'] }), saves('b', 1, { depends_on: ['a'] })], /cycle: a -> b -> a/],
  [[saves('H17-a', 1, { depends_on: ['H19-b'] }), saves('H19-b', 1)], /cycle: H17-a -> H19-b -> H17-a/],
  [[saves('a', 1, { depends_on: ['gone'] })], /a depends on gone, which no entry has/],
])('bad input %# names the file and the entry', (benchmarks, message) => {
  expect(() => planOf(benchmarks)).toThrow(message);
});

test('files as a model or Windows writes them give the same plan', () => {
  const loose = { benchmarks: [{ ...saves('H33-a', 9), verdict: 'Validated', reason: null, diff: '+1 -1' }] };
  const bytes = Buffer.from(`\ufeff${JSON.stringify(loose, null, 1).replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(planOf(bytes).hash).toBe(planOf([saves('H33-a', 9)]).hash);
});

test('no generated input breaks a gate or an ordering constraint', () => {
  const fraction = fc.option(fc.constantFrom(0, 0.39, 0.4, 0.7, 1), { nil: undefined, freq: 2 });
  const item = fc.record({
    heuristic: fc.constantFrom('H10', 'H11', 'H25', 'H17', 'H18', 'H19', 'H20', 'H23', 'H27', 'H32', 'H33', 'H99'),
    name: fc.string({ unit: fc.constantFrom(...'abé_'), maxLength: 90, size: 'max' }),
    seconds: fc.constantFrom(0, 0.5, 2, 10, 30, 60),
    verdict: fc.constantFrom('validated', 'validated', 'validated', 'validated', 'rejected'),
    score: fc.record({ safety: fraction, impact: fraction, effort: fraction }),
    after: fc.array(fc.nat(30), { maxLength: 2 }),
    dropped: fc.integer({ min: 0, max: 9 }).map((roll) => roll === 9),
  });
  const seen = { plans: 0, parallelAfterFix: 0, reordered: 0 };
  const is = (id: string, pattern: string) => new RegExp(`^H(${pattern})`).test(id);

  const property = fc.property(
    fc.array(item, { minLength: 3, maxLength: 14, size: 'max' }),
    fc.option(fc.nat(8), { nil: undefined, freq: 2 }),
    fc.constantFrom(0, 0, 0.6),
    fc.array(fc.nat(), { maxLength: 2 }),
    (items, maxCommits, minScore, picks) => {
      const ids = items.map(({ heuristic, name }, index) => `${heuristic}-${name}${index}`);
      const benchmarks = items.map(({ seconds, verdict, score, after }, index) =>
        saves(ids[index]!, seconds, {
          verdict,
          score,
          depends_on: after.filter((at) => at < index).map((at) => ids[at]),
        }),
      );
      const choices = { maxCommits, minScore, drop: ids.filter((_, index) => items[index]!.dropped) };
      const attempt = (order: string[], refusal: RegExp) => {
        try {
          return [planOf(benchmarks, { ...choices, order })];
        } catch (error) {
          if (error instanceof UsageError && refusal.test(error.message)) return [];
          throw error;
        }
      };
      const [usual] = attempt([], /dependency cycle/);
      if (!usual) return;
      expect(planOf(benchmarks.toReversed(), choices).hash).toBe(usual.hash);
      const order = [...new Set(picks.flatMap((pick) => usual.ids[pick % usual.ids.length] ?? []))];
      const validated = ids.filter((_, index) => items[index]!.verdict === 'validated');

      for (const plan of [usual, ...attempt(order, /must come before/)]) {
        seen.plans++;
        if (plan.hash !== usual.hash) seen.reordered++;
        expect([...plan.ids, ...plan.dropped.map(({ id }) => id)].sort()).toEqual(validated.toSorted());
        expect(plan.ids.length).toBeLessThanOrEqual(maxCommits ?? Infinity);
        for (const [index, { id, score, commit }] of plan.entries.entries()) {
          const [earlier, later] = [plan.ids.slice(0, index), plan.ids.slice(index + 1)];
          const fixes = is(id, '19|20|23') ? validated.filter((other) => is(other, '17|18')) : [];
          if (fixes.length > 0) seen.parallelAfterFix++;
          expect(score.safety >= 0.4 && score.impact > 0 && score.total >= minScore).toBe(true);
          expect(choices.drop).not.toContain(id);
          expect(commit.subject.length).toBeLessThanOrEqual(72);
          const named = (benchmarks[ids.indexOf(id)] as { depends_on?: string[] }).depends_on ?? [];
          expect(earlier).toEqual(expect.arrayContaining([...named, ...fixes]));
          if (is(id, '19|20')) expect(later.filter((other) => is(other, '10|11|25'))).toEqual([]);
          const isNeeded = plan.entries.some(({ depends_on }) => depends_on.includes(id));
          if (is(id, '33|99') && !isNeeded) expect(later.filter((other) => is(other, '27|32'))).toEqual([]);
        }
      }
    },
  );
  fc.assert(property, { seed: 7, numRuns: 500 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(30);
});
