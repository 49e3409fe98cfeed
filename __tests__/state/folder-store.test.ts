import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from '@jest/globals';
import { buildSync } from 'esbuild';
import { UsageError } from '../../src/core/errors.js';
import { FolderJournal } from '../../src/state/folder-journal.js';
import { folderStore } from '../../src/state/folder-store.js';
import { projectRoot, runProcess } from '../support/bundles.js';
import { scratchFolder } from '../support/scratch.js';
import { contentsOf, put } from './stores.js';

describe('the folder store', () => {
  it('creates nothing until there is something to write', async () => {
    const folder = join(scratchFolder(), 'state');
    const store = folderStore(folder);
    expect(await contentsOf(store)).toEqual({});
    expect(await store.update(async () => undefined)).toEqual({ outcome: 'unchanged' });
    expect(await put(store, {}, { remove: ['runs/absent'] })).toEqual({ outcome: 'unchanged' });
    expect(existsSync(folder)).toBe(false);
  });

  it('keeps plain files, and nothing of those removed', async () => {
    const folder = scratchFolder();
    const store = folderStore(folder);
    await put(store, { 'runs/1': 'one', 'runs/2': 'two' });
    expect(await put(store, { 'runs/2': 'TWO' }, { remove: ['runs/1', 'runs/2'] })).toEqual({ outcome: 'stored' });
    expect(await put(store, { 'runs/2': 'TWO' })).toEqual({ outcome: 'unchanged' });
    expect(readFileSync(join(store.location, 'runs/2'), 'utf8')).toBe('TWO');
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.map(({ name }) => name)).toEqual(['2']);
  });

  it('shows a snapshot as it was, whatever is written later', async () => {
    const store = folderStore(scratchFolder());
    await put(store, { 'a/1': 'old', 'a/2': 'old' });
    const snapshot = await store.snapshot();
    await put(store, { 'a/1': 'new' }, { remove: ['a/2'] });
    expect([...(await snapshot.read(await snapshot.list('a/'))).values()].map(String)).toEqual(['old', 'old']);
  });

  it('plans again after others wrote in between', async () => {
    const store = folderStore(scratchFolder());
    const seen: string[][] = [];
    await store.update(async (current) => {
      seen.push(await current.list('a/'));
      if (seen.length < 3) for (const turn of [1, 2, 3]) await put(store, { [`a/${seen.length}`]: `${turn}` });
      return { summary: 'mine', write: new Map([['a/mine', Buffer.from('mine')]]) };
    });
    expect(seen).toEqual([[], ['a/1'], ['a/1', 'a/2']]);
  });

  it('reads and finishes a change whose writer died after committing it', async () => {
    const folder = scratchFolder({ 'data/a/old': 'old' });
    const journal = new FolderJournal(folder);
    journal.commit(journal.position(), new Map([['a/new', Buffer.from('new')]]), ['a/old']);
    expect(await contentsOf(folderStore(folder))).toEqual({ 'a/new': 'new' });
    await put(folderStore(folder), { 'a/next': 'next' });
    expect(readdirSync(join(folder, 'data/a'))).toEqual(['new', 'next']);
  });

  it("keeps a past revision's place taken for an hour, so that a writer who was held up cannot commit into it", async () => {
    const folder = scratchFolder();
    for (const turn of ['1', '2', '3', '4']) await put(folderStore(folder), { 'a/turn': turn });
    const late = scratchFolder({ 'write/a/late': '' });
    expect(() => renameSync(late, join(folder, 'journal/4/1'))).toThrow(/ENOTEMPTY|EEXIST/);

    utimesSync(join(folder, 'journal/4/1'), 0, 0);
    await put(folderStore(folder), { 'a/turn': '5' });
    expect(readdirSync(join(folder, 'journal/5'))).toEqual(['0', '2', '3', '4']);
  });

  it('refuses where it cannot write, and explains a path that is no folder', async () => {
    const folder = scratchFolder({ drafts: 'in the way' });
    expect(await put(folderStore(folder), { 'a/1': '' })).toEqual({
      outcome: 'refused',
      reason: expect.stringContaining(folder),
    });
    await expect(folderStore(join(folder, 'drafts')).snapshot()).rejects.toThrow(UsageError);
  });

  it.each(['../up', '/root', 'a/../../up', 'a\\b', 'C:/a', 'a/.git/config'])('stores nothing at %s', async (path) => {
    await expect(put(folderStore(scratchFolder()), { [path]: '' })).rejects.toThrow('not a path');
  });
});

describe('processes that share a folder', () => {
  const writer = join(scratchFolder(), 'writer.mjs');
  beforeAll(() => {
    const entryPoints = [join(projectRoot, '__tests__/state/folder-writer.ts')];
    buildSync({ entryPoints, outfile: writer, bundle: true, platform: 'node', format: 'esm' });
  });

  async function consistentCount(folder: string) {
    const files = await contentsOf(folderStore(folder));
    const count = Number(files['count/a'] ?? 0);
    expect(Number(files['count/b'] ?? 0)).toBe(count);
    expect(Object.keys(files).filter((path) => path.startsWith('runs/'))).toHaveLength(count);
    return count;
  }

  it('lose nothing when 20 write at once', async () => {
    const folder = join(scratchFolder(), 'state');
    const writers = Array.from({ length: 20 }, (_, job) =>
      runProcess(process.execPath, [writer, folder, `${job}`, '5']),
    );
    expect((await Promise.all(writers)).map(({ stderr }) => stderr).join('')).toBe('');
    expect(await consistentCount(folder)).toBe(100);
  }, 120_000);

  it('leave it whole and writable when they are killed', async () => {
    const folder = scratchFolder();
    let count = 0;
    for (let round = 0; round < 10; round++) {
      const child = spawn(process.execPath, [writer, folder, `${round}`, 'Infinity']);
      await once(child.stdout, 'data');
      await sleep(round);
      child.kill('SIGKILL');
      await once(child, 'close');
      const now = await consistentCount(folder);
      expect(now).toBeGreaterThan(count);
      count = now;
    }
  }, 120_000);
});
