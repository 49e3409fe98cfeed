import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { Regression } from '../../src/regressions/records/regression.js';
import { createLookup } from '../../src/regressions/similar/matching.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { nullError, run, shop } from './project.js';

describe('similar', () => {
  const { repo, shaOf } = shop();

  test('gives the closest first, with the diff of its fix and the template', async () => {
    const { result } = await run(repo, 'similar', { text: `${nullError}\n    at other (/ci/build-77/lib/x.js:90:1)` });
    expect(result).toMatchObject({
      category: 'null_undefined_access',
      template: { name: 'null-check' },
      effectiveness: null,
    });
    expect(result.matches).toMatchObject([
      { id: 'REG-0001', similarity: 1, basis: ['text', 'category'], fix: { commit: shaOf('empty cart') } },
      { id: 'REG-0002', basis: ['category'] },
    ]);
    expect(result.matches[0].diff).toBe(
      '--- a/src/cart.js\n+++ b/src/cart.js\n@@ -2,1 +2,1 @@\n-  sum(item.price);\n+  sum(item?.price);',
    );
  });

  test('finds the error in a long, coloured log, and prefers the file that it names', async () => {
    const log = `${'noise\n'.repeat(500)}\x1b[31mTypeError\x1b[0m: null is not an object\n    at f (/ci/src/cart.js:1:1)`;
    const { result } = await run(repo, 'similar', { text: log });
    expect(result.matches[0].basis).toEqual(['category', 'file']);
  });

  test('a bare assertion is like only the failures of its own test', () => {
    const error = 'Error: expect(received).toBe(expected) // Object.is equality Expected: 3 Received: 4';
    const past = { error, title: 'Round up', category: 'logic_error', confidence: 0.4, files: [], caughtBy: ['a'] };
    const lookUp = createLookup([past as unknown as Regression], []);
    expect(['a', 'b'].map((test) => lookUp({ text: error, test }).matches.length)).toEqual([1, 0]);
  });

  test('links the fix where the repository has a web address', async () => {
    const own = shop();
    own.repo.git('remote', 'add', 'origin', 'git@github.com:acme/shop.git');
    const [match] = (await run(own.repo, 'similar', { text: nullError })).result.matches;
    expect(match.url).toBe(`https://github.com/acme/shop/commit/${own.shaOf('empty cart')}`);
  });

  test('says so when nothing matches', async () => {
    const { result, text } = await run(repo, 'similar', { text: 'the printer is on fire' });
    expect(result).toMatchObject({ category: 'other', matches: [], template: null });
    expect(text).toContain('Nothing like it');
  });
});

describe('the pool', () => {
  const { repo } = shop();
  function newcomer() {
    const other = TempRepo.create();
    other.commit('Begin', { 'a.js': '' });
    return other;
  }
  async function exported() {
    const dir = scratchFolder();
    await run(repo, 'pool export', { dir });
    return { dir, text: readFileSync(join(dir, readdirSync(dir)[0]!), 'utf8') };
  }

  test('an export holds categories, counts and shapes, and nothing else', async () => {
    expect(JSON.parse((await exported()).text)).toEqual({
      version: 1,
      data: {
        project: expect.stringMatching(/^[0-9a-f]{16}$/),
        replaces: expect.stringMatching(/^[0-9a-f]{16}$/),
        patterns: [
          {
            category: 'null_undefined_access',
            occurrences: 2,
            shapes: [{ shape: 'typeerror cannot read properties of undefined reading _', count: 1 }],
          },
        ],
      },
    });
  });

  test('importing twice counts once, passes over a foreign file, and informs `similar`', async () => {
    const { dir } = await exported();
    writeFiles(dir, { 'foreign.json': '{}' });
    const other = newcomer();
    await run(other, 'pool import', { source: dir });
    expect((await run(other, 'pool import', { source: dir })).notes).toEqual([expect.stringContaining('foreign.json')]);
    const { result } = await run(other, 'similar', { text: nullError.replace('price', 'id') });
    expect(result).toMatchObject({ matches: [], pool: { sameShape: 1, sameCategory: 2 } });
  });

  test('projects from one template both count, and an older export is named and skipped', async () => {
    const [template, dir, other] = [newcomer(), scratchFolder(), newcomer()];
    for (const name of ['shop', 'blog']) {
      const project = template.clone();
      project.commitAll(
        ['a.b', 'a?.b', 'a?.b?.c'].map((code, index) => ({
          message: index > 0 ? 'fix: add a null check' : 'Add it',
          files: { [`src/${name}.js`]: `use(${code});\n` },
        })),
      );
      await run(project, 'pool export', { dir });
    }
    const older = JSON.parse(readFileSync(join(dir, readdirSync(dir)[0]!), 'utf8'));
    older.data.patterns[0].occurrences = 1;
    writeFiles(dir, { 'z-older.json': JSON.stringify(older) });
    expect(await run(other, 'pool import', { source: dir })).toMatchObject({
      result: { projects: 2, patterns: [{ occurrences: 4 }] },
      notes: [expect.stringContaining('z-older.json was skipped')],
    });
    const again = await run(other, 'pool import', { source: join(dir, 'z-older.json') });
    expect(again.notes).toEqual([expect.stringContaining('the pool has a later one')]);
  });

  test("a project's own export is no news to it", async () => {
    await run(repo, 'pool import', { source: (await exported()).dir });
    expect((await run(repo, 'similar', { text: nullError })).result.pool).toBeNull();
  });

  test("imports from another repository's state branch", async () => {
    const source = TempRepo.create();
    source.git('checkout', '--quiet', '-b', 'hindsight/state');
    source.commit('State', { 'memory/pool/published.json': (await exported()).text });
    expect((await run(newcomer(), 'pool import', { source: source.dir })).result.patterns).toMatchObject([
      { occurrences: 2 },
    ]);
  });

  test('a source without patterns is an error', async () => {
    await expect(run(repo, 'pool import', { source: scratchFolder() })).rejects.toThrow('holds no patterns');
    await expect(run(repo, 'pool import', { source: newcomer().dir })).rejects.toThrow(
      'hindsight/state could not be fetched',
    );
  });
});
