import { describe, expect, test } from '@jest/globals';
import { plainText } from '../../../src/report/document.js';
import type { Files } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';
import { audit, cart, cartPath, cartTests, login, loginPath, spec, tests, twoSpecs } from './project.js';

const start = { ...twoSpecs, 'a.test.ts': cartTests('AC-001', 'AC-002') };
const reworded = { [cartPath]: spec(['An idle basket expires after two days', cart[1]]) };

function history(...steps: Files[]) {
  const repo = TempRepo.create();
  repo.commitAll(steps.map((files, index) => ({ message: 'step', files, date: `2025-03-0${index + 1}T12:00:00Z` })));
  return repo;
}

describe('staleness', () => {
  test('shows both wordings, from a cold cache and a warm one', async () => {
    const repo = history(start, reworded);
    const { withStatus, messages, result } = await audit(repo.dir);
    expect(withStatus('stale')).toEqual(['cart AC-001']);
    expect(messages('stale')[0]).toMatch(/2025-03-02.*Was: ".*one day" Now: ".*two days"/);
    expect(result.criteria[0].lastVerified).toBe('2025-03-01');
    expect((await audit(repo.dir)).result).toEqual(result);
  });

  test('ticking, reflowing and other lines change nothing, except by file', async () => {
    const tidied = spec(cart, '**Status:** Done').replaceAll('[ ]', '[x]').replace('basket ', '*basket*\n  ');
    const repo = history(start, { [cartPath]: `${tidied}\nA closing note.\n` });
    expect((await audit(repo.dir)).withStatus('stale')).toEqual([]);
    expect((await audit(repo.dir, { staleness: 'file' })).withStatus('stale')).toHaveLength(2);
  });

  test.each<[string, Files[], number]>([
    ['the test followed', [start, reworded, { 'a.test.ts': cartTests('AC-001', 'AC-002 x') }], 0],
    ['the wording came back', [start, reworded, twoSpecs], 0],
    ['the test came first', [{ ...start, [cartPath]: spec([]) }, twoSpecs], 0],
    ['the test only moved', [start, reworded, { 'a.test.ts': null, 'b.test.ts': start['a.test.ts'] }], 1],
    ['the number was reused', [start, { [cartPath]: spec([undefined, cart[1]]) }, reworded], 1],
  ])('when %s', async (_, steps, stale) => {
    expect((await audit(history(...steps).dir)).withStatus('stale')).toHaveLength(stale);
  });

  test('counts work that is not committed', async () => {
    const repo = history(start);
    repo.write(reworded);
    expect((await audit(repo.dir)).withStatus('stale')).toEqual(['cart AC-001']);
    repo.write({ 'a.test.ts': cartTests('AC-001 two days') });
    expect((await audit(repo.dir)).withStatus('stale')).toEqual([]);
  });

  test('is unknown in a shallow clone', async () => {
    const { withStatus, notes } = await audit(history(start, reworded).clone('--depth=1').dir);
    expect(withStatus('covered')).toHaveLength(2);
    expect(notes.join()).toContain('Staleness is unknown');
  });
});

describe('a Kiro item', () => {
  const path = '.kiro/specs/library/requirements.md';
  const items = (...wordings: string[]) => ({
    [path]: `### Requirement 1\n\n${wordings.map((wording, at) => `${at + 1}. THE desk SHALL ${wording}\n`).join('')}`,
  });
  const citing = (number: string, ...more: string[]) => ({
    'a.test.ts': `// Validates: Requirements ${number}\n${tests('works', ...more)}`,
  });
  const first = { ...items('record a loan'), ...citing('1.1') };
  const inserted = items('greet each reader', 'record a loan');

  test.each<[string, Files[], string[]]>([
    ['takes no test from the one that it displaced', [first, inserted, citing('1.1', 'more')], []],
    ['is credited once the number is corrected', [first, inserted, citing('1.2')], ['library 1.2']],
    [
      'keeps its test when it is reworded',
      [first, items('note each borrowing'), citing('1.1', 'more')],
      ['library 1.1'],
    ],
  ])('%s', async (_, steps, covered) => {
    expect((await audit(history(...steps).dir)).withStatus('covered')).toEqual(covered);
  });
});

describe('a criterion that is gone', () => {
  test("does not hand its test to another spec's id", async () => {
    const repo = history(
      { ...twoSpecs, 'a.test.ts': tests('AC-002 coupons lower the price') },
      { [cartPath]: spec([cart[0]]) },
    );
    const { withStatus, messages } = await audit(repo.dir);
    expect(withStatus('covered')).toEqual([]);
    expect(messages('orphaned-test')).toEqual([
      `AC-002 was removed from \`${cartPath}\` on 2025-03-02. It said: "${cart[1]}"`,
    ]);
  });

  test('is followed to its new number', async () => {
    const { messages } = await audit(history(start, { [cartPath]: spec([cart[0], undefined, cart[1]]) }).dir);
    expect(messages('orphaned-test')[0]).toContain('It became AC-003.');
  });

  test('is found when its whole spec went', async () => {
    const { withStatus, messages } = await audit(history(start, { [cartPath]: null }).dir);
    expect(withStatus('covered')).toEqual([]);
    expect(messages('orphaned-test')).toHaveLength(2);
  });
});

describe('against a base', () => {
  const change = (files: Files) => audit(history(start, files).dir, { base: 'HEAD~1' });

  test('old faults are silent, also when they move or are renumbered', async () => {
    expect((await change({ [loginPath]: null, 'specs/009-signin/spec.md': spec(login) })).findings).toEqual([]);
    const { findings, result } = await change({ [loginPath]: spec(['Something new', ...login]) });
    expect(findings).toMatchObject([{ message: expect.stringContaining('Something new') }]);
    expect(result.specs).toMatchObject([{ path: loginPath, total: 3 }]);
  });

  test('a lost test and a rewording are new', async () => {
    expect((await change({ 'a.test.ts': cartTests('AC-001') })).findings).toMatchObject([
      { rule: 'orphaned-criterion', line: 6 },
    ]);
    expect((await change(reworded)).findings).toMatchObject([{ rule: 'stale' }]);
  });

  test('what was mended is credited, and a deletion is not', async () => {
    const { result, document } = await change({ 'b.test.ts': tests('login/AC-001'), [loginPath]: spec([login[0]]) });
    expect(result.mended).toEqual([{ rule: 'orphaned-criterion', path: loginPath, id: 'AC-001' }]);
    expect(plainText(document.verdict)).toContain('fixes 1 orphaned criterion');
  });

  test('a rewording that costs a criterion its test is heard of', async () => {
    const repo = history(
      { ...twoSpecs, 'a.test.ts': tests('AC-001 idle basket expires after a day; account') },
      { [cartPath]: spec(['Wish lists are shared', cart[1]]) },
    );
    const { findings } = await audit(repo.dir, { base: 'HEAD~1' });
    expect(findings).not.toEqual([]);
  });

  test('a new spec with old ids is charged with its own criteria alone', async () => {
    const repo = history(
      start,
      { 'b.test.ts': tests('AC-001 locked account') },
      {},
      {},
      {
        'specs/003-search/spec.md': spec(['A locked account cannot search']),
      },
    );
    expect((await audit(repo.dir, { base: 'HEAD~1' })).findings).toMatchObject([{ path: 'specs/003-search/spec.md' }]);
  });

  test.each([
    ['README.md', 'This change adds no drift.'],
    ['cart.ts', '1 criterion is failing. This change adds no other drift.'],
  ])('a failing test, when %s changed', async (path, verdict) => {
    const xml = '<testsuite><testcase file="a.test.ts" name="AC-001"><failure/></testcase></testsuite>';
    const repo = history({ ...start, 'junit.xml': xml }, { [path]: 'x' });
    const { document } = await audit(repo.dir, { base: 'HEAD~1', junit: 'junit.xml' });
    expect(plainText(document.verdict)).toContain(verdict);
  });

  test('a lost test is heard of even where an old doubt remains', async () => {
    const repo = history({ ...start, 'b.test.ts': tests('AC-001') }, { 'a.test.ts': cartTests('AC-002') });
    expect((await audit(repo.dir, { base: 'HEAD~1' })).findings).toMatchObject([{ rule: 'ambiguous' }]);
  });

  test('settling an ambiguity makes nothing worse', async () => {
    const repo = history({ ...twoSpecs, 'a.test.ts': tests('AC-001') }, { 'a.test.ts': cartTests('AC-001') });
    expect((await audit(repo.dir, { base: 'HEAD~1' })).findings).toEqual([]);
  });
});

test('a cached link does not outlive the history of the specs that it was inferred from', async () => {
  const repo = history({ [cartPath]: spec(cart) }, { 'a.test.ts': tests('AC-001') }, { [loginPath]: spec(login) });
  expect((await audit(repo.dir)).withStatus('covered')).toEqual([]);
  repo.git('reset', '--quiet', '--hard', 'HEAD~1');
  repo.commit('step', { [loginPath]: spec(login) }, { date: '2025-06-01T12:00:00Z' });
  expect((await audit(repo.dir)).withStatus('covered')).toEqual(['cart AC-001']);
});
