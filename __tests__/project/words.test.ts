import { expect, test } from '@jest/globals';
import { braunBlanquet, jaccard, keywordsOf, overlapCoefficient, tokenise } from '../../src/project/words.js';

test.each([
  ['parseHTTPServer_v2', 'parse http server v 2'],
  ['Größe, тест: 5×3', 'größe тест 5 3'],
  ['购物车 is 空', '购物 物车 is 空'],
  ['— !', ''],
])('the words of %j', (text, words) => {
  expect(tokenise(text).join(' ')).toBe(words);
});

test('keywords are stems, without stop words or boilerplate, up to a limit', () => {
  expect(keywordsOf('The system MUST expire idle carts')).toEqual(keywordsOf('testExpiresIdleCart_001'));
  expect(keywordsOf('apple banana cherry', 2)).toEqual(keywordsOf('apple banana'));
  expect(keywordsOf('apple')).not.toEqual(keywordsOf('banana'));
});

test('each measure of overlap has its own name and value', () => {
  const measures = (a: string[], b: string[]) =>
    [jaccard, overlapCoefficient, braunBlanquet].map((measure) => measure(a, b));
  expect(measures([...'abcd'], [...'cdefghijk'])).toEqual([2 / 11, 2 / 4, 2 / 9]);
  expect(measures([], [])).toEqual([0, 0, 0]);
});
