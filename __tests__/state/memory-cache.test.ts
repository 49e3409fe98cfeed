import { expect, test } from '@jest/globals';
import { MemoryCache } from '../../src/state/memory-cache.js';

test('writing what it holds already is no change', () => {
  const first = new MemoryCache();
  first.write('a', 1, [1, 2]);
  const second = new MemoryCache(first.entriesWithin(Infinity));
  second.write('a', 1, [1, 2]);
  expect([first.isChanged, second.isChanged, second.read('a', 2)]).toEqual([true, false, undefined]);
});

test('what has gone unused for longest is dropped to keep within the bound', () => {
  let cache = new MemoryCache();
  for (const name of ['a', 'b', 'c']) {
    cache = new MemoryCache(cache.entriesWithin(Infinity));
    cache.write(name, 1, name.repeat(1000));
  }
  cache.read('a', 1);
  cache.write('huge', 1, 'x'.repeat(5000));
  expect([...cache.entriesWithin(2500).keys()]).toEqual(['a.v1', 'c.v1']);
});
