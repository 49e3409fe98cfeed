import { describe, expect, jest, test } from '@jest/globals';
import { openProject } from '../../../src/hosts/cli/open-project.js';
import { FileHistory, followRenames } from '../../../src/project/history/file-history.js';
import { findVersions, readFolderHistory, readRecentHistory } from '../../../src/project/history/read-history.js';
import type { FileChange } from '../../../src/sources/history/history.js';
import { folderCache, noCache, type Cache } from '../../../src/state/cache.js';
import { lines, run, shop } from '../../regressions/project.js';
import { scratchFolder } from '../../support/scratch.js';
import { silentLog } from '../../support/silent-log.js';
import { TempRepo } from '../../support/temp-repo.js';

/** `+a` adds a file, `a` edits it and `a>b` renames it. */
function changeOf(text: string): FileChange {
  const [from, to] = text.split('>');
  if (to) return { path: to, previousPath: from, status: 'renamed' };
  return { path: text.replace('+', ''), status: text.startsWith('+') ? 'added' : 'modified' };
}

test.each([
  ['a chain of renames', '+a, a>b, b, b>c', 'c, c, c, c'],
  ['a new file at an old path', '+a, a>b, +a, a', 'b, b, a, a'],
  ['an edit on a branch that lacks the rename', '+a, a>b, a', 'b, b, b'],
  ['an old path that a merge kept', '+kept, kept>b, kept', 'b, b, kept'],
  ['two branches that rename one file', '+a, a>b, a>c, b', 'b, b, c, b'],
  ['a swap', '+a +b, a>b b>a', 'b a, b a'],
])('renames are followed through %s', (_, history, paths) => {
  const commits = history.split(', ').map((commit) => commit.split(' ').map(changeOf));
  const tracked = followRenames(commits, (path) => path === 'kept');
  expect(tracked.map((pairs) => pairs.map(([, file]) => file.path).join(' ')).join(', ')).toBe(paths);
});

test('every reader gives a renamed file one history', async () => {
  const repo = TempRepo.create();
  repo.commitAll([
    'Start',
    { message: 'feat: cart', files: { 'src/basket.js': lines(3), 'src/main.js': lines(1, 'main') } },
    { message: 'fix: crash', files: { 'src/basket.js': lines(4), 'src/main.js': lines(2, 'main') } },
    { message: 'Rename', files: { 'src/basket.js': null, 'src/cart.js': lines(4), 'src/main.js': lines(3, 'main') } },
  ]);
  const { context } = await openProject({ repo: repo.dir }, [], silentLog);
  const { history, head } = await context.history();
  const pathsIn = (read: FileHistory) => read.editsOf('src/cart.js').map(({ path }) => path);
  const old = ['src/basket.js', 'src/basket.js'];

  expect(pathsIn(new FileHistory((await readFolderHistory(context, ['src/cart.js'])).revisions))).toEqual(old);
  expect(pathsIn(await readRecentHistory(repo.dir, ['src/main.js']))).toEqual(old);
  const versions = await findVersions(history, (paths) => history.commitsTouching(head, paths), ['src/cart.js']);
  expect(versions.map(({ path }) => path)).toEqual(['src/cart.js', ...old]);
  expect((await run(repo, 'regressions')).result.regressions[0].files).toEqual(['src/cart.js', 'src/main.js']);
});

test('a folder’s history is the same whichever commit the cache is from', async () => {
  const repo = TempRepo.create();
  const edit = (path: string, length: number) => repo.commit(`Edit ${path}`, { [path]: lines(length, path) });
  const heads = [edit('src/a.js', 1), edit('other.js', 1), edit('src/a.js', 2)];
  repo.git('switch', '--quiet', '--create', 'side', 'HEAD~1');
  heads.push(edit('src/b.js', 1));
  repo.git('merge', '--quiet', '--no-edit', 'main');
  heads.push(repo.git('rev-parse', 'HEAD'), edit('src/b.js', 2));

  const read = async (head: string, cache: Cache) => {
    const { context } = await openProject({ repo: repo.dir }, [], silentLog);
    const repository = async () => ({ ...(await context.repository()), head });
    const { revisions, committed } = await readFolderHistory({ ...context, repository, cache }, ['src/a.js']);
    return { revisions, committed };
  };
  for (const [older, newer] of ['01', '02', '04', '05', '20', '23', '24', '35', '45'].map((pair) =>
    [...pair].map((at) => heads[Number(at)]),
  )) {
    const cache = folderCache(scratchFolder());
    await read(older, cache);
    expect(await read(newer, cache)).toEqual(await read(newer, noCache));
  }
});

describe('a project that was moved into a subfolder', () => {
  test('keeps its regressions and their origins, with and without the cache', async () => {
    const { repo } = shop();
    const summary = async (folder: string) =>
      (await run(repo, 'regressions', {}, { repo: folder })).result.regressions.map(
        ({ fix, files, introducedBy, category }: Record<string, unknown>) => ({ fix, files, introducedBy, category }),
      );
    const before = await summary(repo.dir);
    repo.commit('fix: crash in the other project', { 'other/main.js': lines(2, 'other') });
    repo.commit('chore: make room', { 'packages/shop/package.json': '{}' });
    repo.git('mv', 'src', 'packages/shop');
    repo.commit('chore: move the shop');
    expect(before).toHaveLength(3);
    expect(await summary(`${repo.dir}/packages/shop`)).toEqual(before);
    expect(await summary(`${repo.dir}/packages/shop`)).toEqual(before);
  });
});

test('a date in the future is corrected until it has passed, whatever is cached', async () => {
  const repo = TempRepo.create();
  repo.commitAll([
    { message: 'feat: cart', files: { 'src/cart.js': lines(3) }, date: '2025-01-01' },
    { message: 'fix: crash', files: { 'src/cart.js': lines(4) }, date: '2025-06-01' },
  ]);
  const datesOn = async (today: string) => {
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.parse(today));
    try {
      const { context } = await openProject({ repo: repo.dir }, [], silentLog);
      const [latest] = (await readFolderHistory(context, ['src/cart.js'])).revisions;
      const [regression] = (await run(repo, 'regressions')).result.regressions;
      return [new Date(latest.committedAt * 1000).toISOString(), regression.date].map((date) => date.slice(0, 10));
    } finally {
      clock.mockRestore();
    }
  };
  expect(await datesOn('2025-02-01')).toEqual(['2025-01-01', '2025-01-01']);
  expect(await datesOn('2025-07-01')).toEqual(['2025-06-01', '2025-06-01']);
});

test("a partial clone fetches a file's versions in one request", async () => {
  const origin = TempRepo.create();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.commitAll([1, 2, 3, 4].map((size) => ({ message: 'Edit', files: { 'plan.md': lines(size) } })));
  const clone = origin.clone('--filter=blob:none');
  const packs = () => Number(/^packs: (\d+)/m.exec(clone.git('count-objects', '-v'))![1]);
  const before = packs();
  const { history, head } = await (await openProject({ repo: clone.dir }, [], silentLog)).context.history();
  const versions = await findVersions(history, (paths) => history.commitsTouching(head, paths), ['plan.md']);
  expect((await history.readVersions(versions)).map(String)).toEqual([4, 3, 2, 1].map((size) => lines(size)));
  expect(packs()).toBe(before + 1);
});

test.each([
  ['blob:none', 1],
  ['tree:0', 2],
])('a clone with the filter %s follows edited renames with %i requests, not one for each', async (filter, requests) => {
  const origin = TempRepo.create();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const steps = [1, 2, 3, 4, 5, 6];
  origin.commitAll(
    steps.map((n) => ({ message: 'Move', files: { [`src/${n - 1}.js`]: null, [`src/${n}.js`]: lines(20 + n) } })),
  );
  const clone = origin.clone(`--filter=${filter}`);
  const packs = () => Number(/^packs: (\d+)/m.exec(clone.git('count-objects', '-v'))![1]);
  const before = packs();
  const { history, head } = await (await openProject({ repo: clone.dir }, [], silentLog)).context.history();
  const commits = await history.commitsTouching(head, ['src']);
  const changes = [...(await history.changedFiles(commits.map(({ sha }) => sha))).values()].flat();
  expect(changes.flatMap(({ previousPath }) => previousPath ?? [])).toEqual([5, 4, 3, 2, 1].map((n) => `src/${n}.js`));
  expect(packs()).toBe(before + requests);
});
