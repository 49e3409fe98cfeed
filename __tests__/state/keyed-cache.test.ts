import { describe, expect, test } from '@jest/globals';
import { workTree } from '../../src/sources/files/work-tree.js';
import { findCheckout, type Checkout } from '../../src/sources/git/checkout.js';
import type { Cache } from '../../src/state/cache.js';
import { KeyedCache } from '../../src/state/keyed-cache.js';
import { TempRepo } from '../support/temp-repo.js';

function countingCache() {
  const entries = new Map<string, unknown>();
  const counts = { reads: 0, writes: 0 };
  const cache: Cache = {
    read: (name) => (counts.reads++, structuredClone(entries.get(name))),
    write: (name, _, data) => void (counts.writes++, entries.set(name, structuredClone(data))),
  };
  return { cache, counts };
}

/** Returns the keys that had to be derived. */
async function run(cache: Cache, keys: string[], scope = '') {
  const [known, derived] = [new KeyedCache<number>(cache, 'lengths', scope), [] as string[]];
  const values = await known.of(keys, String, (missing) => {
    derived.push(...missing);
    return Promise.resolve(missing.map(({ length }) => length));
  });
  known.save();
  expect([...values]).toEqual(keys.map((key) => [key, key.length]));
  return derived;
}

const keys = (prefix: string, length = 5000) => Array.from({ length }, (_, index) => `${prefix}${index}`);

describe('the keyed cache', () => {
  test('a small run touches one shard, and drops nothing of a large one', async () => {
    const { cache, counts } = countingCache();
    await run(cache, keys('a'));
    Object.assign(counts, { reads: 0, writes: 0 });
    expect(await run(cache, ['new'])).toEqual(['new']);
    expect(counts).toEqual({ reads: 1, writes: 1 });
    expect(await run(cache, keys('a'))).toEqual([]);
    expect(counts.writes).toBe(1);
  });

  test('what has long gone unused is dropped', async () => {
    const { cache } = countingCache();
    for (const prefix of ['a', 'b', 'c', 'd', 'e']) await run(cache, keys(prefix));
    expect(await run(cache, keys('e'))).toEqual([]);
    expect(await run(cache, keys('a'))).toHaveLength(5000);
  });

  test('values of another scope are not used', async () => {
    const { cache } = countingCache();
    await run(cache, ['a'], 'one');
    expect(await run(cache, ['a'], 'two')).toEqual(['a']);
  });
});

test('a file that is saved during a run is not kept as its committed version', async () => {
  const [repo, { cache }] = [TempRepo.create(), countingCache()];
  repo.commit('Start', { 'a.txt': 'committed' });
  const read = async (meanwhile = {}) => {
    const tree = workTree(repo.dir, (await findCheckout(repo.dir)) as Checkout);
    const [files, known] = [await tree.list(), new KeyedCache<string>(cache, 'texts')];
    repo.write(meanwhile);
    const texts = await known.ofFiles(tree, files, (_, text) => text);
    known.save();
    return texts.get('a.txt');
  };
  expect(await read({ 'a.txt': 'edited' })).toBe('edited');
  repo.git('restore', 'a.txt');
  expect(await read()).toBe('committed');
});
