import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { nullError, run, shop } from './project.js';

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
