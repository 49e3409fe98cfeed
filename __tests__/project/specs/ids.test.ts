import { describe, expect, test } from '@jest/globals';
import { idGrammar, parentKey, splitAlias } from '../../../src/project/specs/ids.js';

const grammar = idGrammar();
const keys = (mentions: { key: string }[]) => mentions.map(({ key }) => key).join(' ');

describe('ids in prose', () => {
  test.each([
    ['AC-001, AC-1, AC1 and ac-01', 'AC-1 AC-1 AC-1 AC-1'],
    ['AC-001a AC-CART-04 AC-US2-04 REQ-F-001 AC-001.3', 'AC-1a AC-CART-4 AC-US2-4 REQ-F-1 AC-1.3'],
    ['NFR-001, DAC-002, MAC-3, SC2086', 'NFR-1'],
    ['FR-001/FR-002 + AC-003', 'FR-1 FR-2 AC-3'],
    ['FR-001/002/005 hold', 'FR-1 FR-2 FR-5'],
    ['AC-CRT-02, 03, 07', 'AC-CRT-2 AC-CRT-3 AC-CRT-7'],
    ['AC-1/2/3 hold', 'AC-1 AC-2 AC-3'],
    ['FR-001..FR-003', 'FR-1 FR-2 FR-3'],
    ['AC-CRT-003..005', 'AC-CRT-3 AC-CRT-4 AC-CRT-5'],
    ['FR-001–FR-003', 'FR-1 FR-2 FR-3'],
    ['FR-001…003', 'FR-1 FR-2 FR-3'],
    ['FR-001-FR-003', 'FR-1 FR-2 FR-3'],
    ['FR-009 through FR-011', 'FR-9 FR-10 FR-11'],
    ['per SC-004, 90% of calls', 'SC-4'],
    ['AC-1, 2 items are left', 'AC-1'],
    ['AC-1 - 3 retries', 'AC-1'],
    ['maps AC-1 to US-2, and AC-1 to FR-3', 'AC-1 AC-1 FR-3'],
    ['AC-1..AC-9999', 'AC-1 AC-9999'],
    ['#3012/FR-004', 'FR-4'],
    ['M3-AC-004 and US2-AC1', 'AC-4 AC-US2-1'],
    ['**Validates: Requirements 2.4, 3.1**', '2.4 3.1'],
    ['_Requirements: 1.1-1.3_', '1.1 1.2 1.3'],
    ['version 2.4 meets requirements 1.2.3', ''],
    ['验证AC-001：购物车', 'AC-1'],
  ])('%s', (text, expected) => {
    expect(keys(grammar.find(text))).toBe(expected);
    if (expected) expect(grammar.mayOccurIn(text)).toBe(true);
  });

  test('a range is spelt out like its ends', () => {
    expect(grammar.find('FR-008..010').map(({ id, range }) => `${id} ${range}`)).toEqual([
      'FR-008 end',
      'FR-009 inside',
      'FR-010 end',
    ]);
  });

  test('prefixes can be chosen', () => {
    expect(keys(idGrammar(['BR']).find('BR-7 and AC-1'))).toBe('BR-7');
  });
});

test.each([
  ['TestCart_AC004_AC005', 'AC-4 AC-5'],
  ['TestAC_CRT004_Expires', 'AC-CRT-4'],
  ['test_sc004_x', 'SC-4'],
  ['test_ac_001_2_items', 'AC-1'],
  ['testAc001aExpires', 'AC-1a'],
  ['test_nfr001_speed', 'NFR-1'],
  ['test_hmac256_and_desc1', ''],
  ['TestHMAC256', ''],
])('ids in the name %s', (name, expected) => {
  expect(keys(grammar.findInName(name))).toBe(expected);
  if (expected) expect(grammar.mayOccurIn(name)).toBe(true);
});

test('only a single id leads a text', () => {
  expect(grammar.leading('AC-004: expires')).toMatchObject({ id: 'AC-004', end: 6 });
  expect(grammar.leading('AUTH-FR-01 signs in')).toMatchObject({ id: 'AUTH-FR-01', key: 'FR-AUTH-1' });
  expect(grammar.leading('AC-004..006 expire')).toBeUndefined();
  expect(grammar.leading('See AC-004')).toBeUndefined();
});

test('a directive has ids and then a reason', () => {
  const { mentions, reason } = grammar.directive('AC-1, AC-3..4 - replaced by AC-9');
  expect([keys(mentions), reason]).toEqual(['AC-1 AC-3 AC-4', 'replaced by AC-9']);
});

test('clauses and aliases', () => {
  expect(['FR-10a', 'AC-1.3', 'AC-1', '2.4'].map(parentKey)).toEqual(['FR-10', 'AC-1', undefined, undefined]);
  expect(['AC-CE-4', 'AC-4'].map(splitAlias)).toEqual([{ alias: 'CE', key: 'AC-4' }, undefined]);
});
