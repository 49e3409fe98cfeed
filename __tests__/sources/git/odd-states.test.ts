import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { openProject } from '../../../src/hosts/cli/open-project.js';
import { decodeFileNames, escapedNameBytes } from '../../../src/sources/files/file-names.js';
import { commitTree, readTexts, selectFiles } from '../../../src/sources/files/file-tree.js';
import { followLinks } from '../../../src/sources/files/symbolic-links.js';
import { workTree } from '../../../src/sources/files/work-tree.js';
import { findCheckout, RepositoryRefused } from '../../../src/sources/git/checkout.js';
import { explainFailure } from '../../../src/sources/git/failure.js';
import { correctDates } from '../../../src/sources/history/commit-dates.js';
import { GitHistory } from '../../../src/sources/history/git-history.js';
import { noCache } from '../../../src/state/cache.js';
import { KeyedCache } from '../../../src/state/keyed-cache.js';
import { runCommand } from '../../proof/sample-project.js';
import { scratchFolder } from '../../support/scratch.js';
import { silentLog } from '../../support/silent-log.js';
import { TempRepo } from '../../support/temp-repo.js';

const onLinux = process.platform === 'linux' ? test : test.skip;
const contextOf = async (repo: string, place = {}) => (await openProject({ repo, ...place }, [], silentLog)).context;
const treeOf = async (root: string) => workTree(root, await findCheckout(root));
const contentsOf = async (tree, files?) =>
  Object.fromEntries(
    await readTexts(
      tree,
      (files ?? (await tree.list())).map(({ path }) => path),
    ),
  );

function repoWith(files) {
  const repo = TempRepo.create();
  repo.commit('Start', files);
  return repo;
}

describe('the work tree', () => {
  test.each(['--assume-unchanged', '--skip-worktree'])('gives no blob for an edit hidden by %s', async (mark) => {
    const repo = repoWith({ 'edited.txt': 'a', 'kept.txt': 'b' });
    repo.git('update-index', mark, 'edited.txt', 'kept.txt');
    repo.write({ 'edited.txt': 'changed' });
    expect(await (await treeOf(repo.dir)).list()).toEqual([
      { path: 'edited.txt' },
      { path: 'kept.txt', blob: repo.git('rev-parse', 'HEAD:kept.txt') },
    ]);
  });

  test("never takes what was cached of a blob for a filtered file's text, nor the other way round", async () => {
    const repo = repoWith({ '.gitattributes': '*.txt filter=loud\n', 'app/a.txt': 'quiet', 'app/b.md': 'plain' });
    repo.git('config', 'filter.loud.smudge', 'tr a-z A-Z');
    repo.git('config', 'filter.loud.clean', 'tr A-Z a-z');
    rmSync(join(repo.dir, 'app/a.txt'));
    repo.git('checkout', '--', '.');
    const root = join(repo.dir, 'app');
    const history = new GitHistory(await findCheckout(root));
    const [onDisk, committed] = [await treeOf(root), commitTree(async () => history, repo.head)];
    const known = new KeyedCache<string>(noCache, 'texts');
    const derived: string[] = [];
    for (const tree of [onDisk, committed, onDisk])
      await known.ofFiles(tree, await tree.list(), (_, text) => (derived.push(text), text));
    expect(derived).toEqual(['QUIET', 'plain', 'quiet', 'QUIET']);
  });

  test('reads what a sparse, partial clone lacks, or names the cause', async () => {
    const files = Object.fromEntries(['in/a', 'out/1', 'out/2', 'out/3', 'out/4'].map((path) => [path, path]));
    const repo = repoWith(files);
    repo.git('config', 'uploadpack.allowFilter', 'true');
    const [clone, cutOff] = [1, 2].map(() => repo.clone('--filter=blob:none', '--sparse'));
    expect(await contentsOf(await treeOf(clone.dir))).toEqual(files);
    cutOff.git('remote', 'set-url', 'origin', scratchFolder());
    await expect(contentsOf(await treeOf(cutOff.dir))).rejects.toThrow('git fetch');
  });

  onLinux('tells apart and reads files whose names are not UTF-8', async () => {
    const repo = repoWith({ 'é/a': 'a' });
    for (const byte of [0xe8, 0xe9])
      writeFileSync(Buffer.concat([Buffer.from(join(repo.dir, 'é/caf')), Buffer.from([byte])]), String(byte));
    const head = repo.commit('Add');
    const expected = { 'é/a': 'a', 'é/caf%E8': '232', 'é/caf%E9': '233' };
    const history = new GitHistory(await findCheckout(repo.dir));
    for (const tree of [await treeOf(repo.dir), workTree(repo.dir), commitTree(async () => history, head)])
      expect(await contentsOf(tree)).toEqual(expected);
  });

  test.each(['ff', 'c3a9e9', 'eda080', 'e282', 'f09f9880c0af'])('the name with the bytes %s is restored', (hex) => {
    expect(escapedNameBytes(decodeFileNames(Buffer.from(hex, 'hex'))).toString('hex')).toBe(hex);
  });

  test('of a bare repository is its head, and is never written to', async () => {
    const repo = repoWith({ 'a.txt': 'a' });
    repo.commit('More', { 'b.txt': 'b' });
    const { dir } = repo.clone('--bare');
    const { files, change } = await contextOf(dir, { base: 'HEAD~1' });
    expect(await contentsOf(files)).toEqual({ 'a.txt': 'a', 'b.txt': 'b' });
    expect(await change.changedFiles()).toMatchObject([{ path: 'b.txt', status: 'added' }]);
    await expect(contextOf(dir, { write: true })).rejects.toThrow('bare repository');
  });
});

describe('symbolic links', () => {
  onLinux('give each selected file once, on disk and in a commit, also from outside the project', async () => {
    const repo = repoWith({ 'web/specs/own.md': 'own', 'shared/one.md': 'one', 'shared/folder/two.md': 'two' });
    const links = { 'one.md': '../../shared/one.md', more: '../../shared/folder', 'again.md': 'own.md' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repo.dir, 'web/specs', name));
    const head = repo.commit('Link');
    const root = join(repo.dir, 'web');
    const history = new GitHistory(await findCheckout(root));
    for (const tree of [await treeOf(root), commitTree(async () => history, head)]) {
      expect(await contentsOf(tree, await selectFiles(tree, (path) => path.startsWith('specs/')))).toEqual({
        'specs/more/two.md': 'two',
        'specs/one.md': 'one',
        'specs/own.md': 'own',
      });
    }
  });

  test('are followed through each other, but not out of the repository or in a circle', () => {
    const links = { chain: 'hop/f', hop: 'd', up: '../d/f', absolute: '/d/f', circle: 'circle', 'd/above': '.' };
    const found = followLinks('', [{ path: 'd/f' }], new Map(Object.entries(links)));
    expect(Object.fromEntries(found.map(({ path, target }) => [path, target ?? null]))).toEqual({
      chain: 'd/f',
      'hop/f': 'd/f',
      up: null,
      absolute: null,
      circle: null,
    });
  });

  onLinux('that lead out of the repository are named, where they may be specs', async () => {
    const repo = repoWith({ 'specs/cart/spec.md': '# Cart\n\n- **AC-001:** A cart sums\n', 'a.test.js': '' });
    const outside = scratchFolder({ 'spec.md': '# Pay\n\n- **AC-002:** A card is charged\n' });
    for (const name of ['specs/pay', 'toolchain']) symlinkSync(outside, join(repo.dir, name));
    repo.commit('Link');
    const { notes, result } = await runCommand({ repo: repo.dir }, 'drift');
    expect([notes, result.summary.orphaned]).toEqual([[expect.stringMatching(/read from `specs\/pay`\.$/)], 1]);
  });
});

describe('the history', () => {
  test.each(['.gitattributes', '.git/info/attributes'])(
    'counts the lines of files marked -diff in %s, committed or not, but not those of a binary file',
    async (path) => {
      const repo = repoWith({ 'a.js': '1\n', 'b.bin': '\0\n' });
      repo.commit('Hide the lines', { [path]: '* -diff\n', 'c.js': '' });
      const base = repo.head;
      const head = repo.commit('Grow', { 'a.js': '1\n2\n3\n', 'b.bin': '\0\n\0\n' });
      repo.write({ 'a.js': 'one\n2\n3\n4\n' });
      const history = new GitHistory(await findCheckout(repo.dir));
      const options = { countLines: true };
      const counts = (additions, deletions) => [
        { additions, deletions },
        { additions: 0, deletions: 0 },
      ];
      expect(await history.diff(base, head, options)).toMatchObject(counts(2, 0));
      expect((await history.changedFiles([head], options)).get(head)).toMatchObject(counts(2, 0));
      expect(await history.commits('main', base)).toMatchObject([{ sha: head }]);
      expect(await history.diff(base, undefined, options)).toMatchObject(counts(4, 1));
    },
  );

  test("gives a commit from the future its parent's date, in every list", async () => {
    const repo = repoWith({ 'a.txt': 'a' });
    const base = repo.head;
    const head = repo.commit('Later', { 'a.txt': 'b' }, { date: '2099-01-01T00:00:00Z' });
    const date = Number(repo.git('log', '--format=%ct', base));
    const history = new GitHistory(await findCheckout(repo.dir));
    for (const commits of [
      history.commits(head, base),
      history.commitsTouching(head, ['a.txt']),
      history.commits(head),
    ])
      expect((await commits)[0]).toMatchObject({ sha: head, committedAt: date, authoredAt: date });
  });

  test.each([
    [
      [100, 1e15, NaN, 200],
      [100, 100, 100, 200],
    ],
    [
      [1e15, 100, 200],
      [100, 100, 200],
    ],
    [
      [9e9, 1e15],
      [9e9, 0],
    ],
  ])('the dates %j, oldest first, become %j', async (dates, corrected) => {
    const line = dates.map((date, index) => ({
      sha: `${index}`,
      parents: index ? [`${index - 1}`] : [],
      committedAt: date,
      authoredAt: date,
    }));
    expect((await correctDates(line)).map(({ committedAt }) => committedAt)).toEqual(corrected);
  });

  test('that a graft has changed does not share a cache with the one before', async () => {
    const repo = repoWith({ 'a.txt': 'a' });
    repo.commit('Second');
    (await contextOf(repo.dir)).cache.write('parents', 1, 'one');
    repo.git('replace', '--graft', 'HEAD');
    expect((await contextOf(repo.dir)).cache.read('parents', 1)).toBeUndefined();
    repo.git('replace', '--delete', repo.head);
    expect((await contextOf(repo.dir)).cache.read('parents', 1)).toBe('one');
  });
});

describe('finding the repository', () => {
  test("is not misled by a hook's variables", async () => {
    const repo = repoWith({ 'packages/shop/a.txt': 'a' });
    const environment = { ...process.env, GIT_DIR: join(repo.dir, '.git'), GIT_INDEX_FILE: '.git/index' };
    expect(await findCheckout(join(repo.dir, 'packages/shop'), environment)).toMatchObject({
      prefix: 'packages/shop/',
    });
  });

  test('honours a work tree that is named apart from its repository', async () => {
    const repo = repoWith({ 'a.txt': 'a' });
    const elsewhere = scratchFolder();
    mkdirSync(join(elsewhere, 'web'));
    const environment = { ...process.env, GIT_DIR: join(repo.dir, '.git'), GIT_WORK_TREE: elsewhere };
    expect(await findCheckout(join(elsewhere, 'web'), environment)).toMatchObject({ prefix: 'web/', head: repo.head });
  });

  test('that git refuses gives the cause', async () => {
    const repo = repoWith({ 'a.txt': 'a' });
    repo.git('config', 'core.repositoryFormatVersion', '99');
    expect(await findCheckout(repo.dir)).toBeInstanceOf(RepositoryRefused);
    await expect((await contextOf(repo.dir)).state()).rejects.toThrow('99');
  });

  test.each([
    ['git version 2.30.2', 'fatal: could not read Username', 'This is git 2.30.2. Upgrade to 2.31'],
    ['git version 2.31.0.windows.1', 'fatal: could not read Username', 'credentials'],
    ['git version 3.0.0', 'fatal: detected dubious ownership', 'safe.directory'],
    ['git version 2.39.5 (Apple Git-154)', 'fatal: bad object HEAD', 'git fsck'],
  ])('with %s, "%s" advises "%s"', (version, stderr, advice) => {
    expect(explainFailure({ command: 'log', directory: '.', ending: 'failed', stderr, version }).remedy).toContain(
      advice,
    );
  });
});
