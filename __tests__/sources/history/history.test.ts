import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { Caveats } from '../../../src/core/caveats.js';
import { githubForge } from '../../../src/sources/forge/github-forge.js';
import { Git } from '../../../src/sources/git/git.js';
import { ApiHistory } from '../../../src/sources/history/api-history.js';
import { GitHistory } from '../../../src/sources/history/git-history.js';
import { noCache } from '../../../src/state/cache.js';
import { clientFor } from '../../support/client.js';
import { GitHubStandIn } from '../../support/github/stand-in.js';
import { TempRepo } from '../../support/temp-repo.js';

const utf16 = Buffer.from('\ufeffplan', 'utf16le');
const prose = (word) => `${word} is a line that is long enough to be followed through a rename\n`.repeat(5);
let repo, github, first, renamed, wide, head;

beforeAll(async () => {
  repo = TempRepo.create();
  first = repo.commit('Start\r\n\r\nWith a body.', {
    'web/a b.txt': prose('a'),
    'web/é.md': utf16,
    'api/x.txt': prose('x'),
    'web/big.txt': 'é'.repeat(400_000),
  });
  repo.git('tag', '--annotate', '--message=First', 'v1.0.0');
  repo.commitAll(
    Array.from({ length: 260 }, (_, index) => ({
      message: `Same second ${index}`,
      date: '2025-02-01T00:00:00Z',
      files: { 'web/n.txt': `${index}\n` },
    })),
  );
  repo.git('switch', '--quiet', '--create', 'side');
  renamed = repo.commit('Move', {
    'web/a b.txt': null,
    'web/c.txt': prose('a'),
    'api/x.txt': null,
    'web/x.txt': prose('x'),
  });
  repo.git('switch', '--quiet', 'main');
  wide = repo.commit(
    'Wide',
    Object.fromEntries(Array.from({ length: 320 }, (_, index) => [`web/many/${index}.txt`, `${index}\n`])),
  );
  head = repo.merge('side');
  repo.git('tag', 'light');
  github = await GitHubStandIn.start(repo, { enterprise: true });
});

describe.each(['', 'web/'])('with the project at "%s", git and the API agree', (prefix) => {
  const inProject = (path) => `web/${path}`.slice(prefix.length);
  const both = async (ask) => {
    const fromGit = await ask(new GitHistory({ git: new Git(repo.dir), prefix }));
    expect(await ask(new ApiHistory(clientFor(github), prefix, new Caveats()))).toEqual(fromGit);
    return fromGit;
  };

  test('on the commits and their order, past one page and past the 250 of a comparison', async () => {
    const all = await both((history) => history.commits(head));
    expect(all.map(({ message }) => message).slice(2, 5)).toEqual(['Move', 'Same second 259', 'Same second 258']);
    expect(all.at(-1)).toMatchObject({
      sha: first,
      parents: [],
      message: 'Start\n\nWith a body.',
      author: 'dev@example.com',
    });
    expect(await both((history) => history.commits(head, first))).toHaveLength(263);
    expect(
      (await both((history) => history.commitsTouching(head, [inProject('c.txt'), inProject('many')]))).map(
        ({ sha }) => sha,
      ),
    ).toEqual([wide, renamed]);
  });

  test('on names, tags and merge bases', async () => {
    expect(await both((history) => history.tags())).toEqual([
      { name: 'light', sha: head },
      { name: 'v1.0.0', sha: first },
    ]);
    expect(await both((history) => history.resolve('v1.0.0'))).toBe(first);
    expect(await both((history) => history.resolve('absent'))).toBeUndefined();
    expect(await both((history) => history.mergeBase(renamed, wide))).toBe(repo.git('rev-parse', `${wide}^`));
  });

  test('on changed files, past the 300 of a page and of a comparison', async () => {
    const changes = await both((history) => history.changedFiles([renamed, wide, head], { countLines: true }));
    expect(changes.get(wide)).toHaveLength(320);
    expect(changes.get(renamed)).toEqual([
      { path: inProject('c.txt'), previousPath: inProject('a b.txt'), status: 'renamed', additions: 0, deletions: 0 },
      expect.objectContaining({ path: inProject('x.txt'), status: prefix ? 'added' : 'renamed' }),
    ]);
    expect(await both((history) => history.diff(first, wide))).toHaveLength(321);
  });

  test('on contents, also where GraphQL has no text or cuts it short', async () => {
    const versions = ['é.md', 'big.txt', 'absent', 'many'].map((path) => ({ commit: head, path: inProject(path) }));
    const contents = await both(async (history) =>
      (await history.readVersions(versions)).map((bytes) => bytes?.toString('base64')),
    );
    expect(contents).toEqual([
      utf16.toString('base64'),
      Buffer.from('é'.repeat(400_000)).toString('base64'),
      undefined,
      undefined,
    ]);
  });

  test('on the files of a commit, also when GitHub cuts the tree off', async () => {
    const { limits } = github.repository;
    const usual = limits.treeEntries;
    limits.treeEntries = 322;
    expect(await both((history) => history.listFiles(head))).toHaveLength(325);
    limits.treeEntries = usual;
  });
});

describe('the API', () => {
  const readAll = () => new ApiHistory(clientFor(github), '', new Caveats()).commits(head);

  test.each([
    ['a primary rate limit', () => github.faults.primaryRateLimit({ graphql: 'history', nth: 2 })],
    [
      'a secondary rate limit in a reply of 200',
      () => github.faults.secondaryRateLimit({ graphql: 'history' }, { retryAfter: 1, status: 200 }),
    ],
    [
      'pages that time out',
      () => github.faults.status({ when: ({ body }) => body.variables.first > 25, times: Infinity }, 502),
    ],
    ['a dropped connection', () => github.faults.dropConnection({ graphql: 'history' })],
  ])('gives the whole history in spite of %s', async (_name, inject) => {
    const fault = inject();
    expect(await readAll()).toHaveLength(264);
    expect(fault.hits).toBeGreaterThan(0);
    github.faults.clear();
  });

  test('does not wait an hour for a rate limit, and marks what it has as partial', async () => {
    github.faults.primaryRateLimit({ graphql: 'history', nth: 2 }, { resetInSeconds: 3600 });
    const caveats = new Caveats();
    expect(await new ApiHistory(clientFor(github), '', caveats).commits(head)).toHaveLength(100);
    expect(caveats).toMatchObject({ partial: true, notes: [expect.stringContaining('rate limit')] });
  });

  test('does not repeat a request that was refused', async () => {
    const fault = github.faults.status({ graphql: 'refs', times: 5 }, 403, 'Resource not accessible by integration');
    await expect(new ApiHistory(clientFor(github), '', new Caveats()).tags()).rejects.toMatchObject({
      kind: 'permission',
    });
    expect(fault.hits).toBe(1);
    github.faults.clear();
  });

  test("lists a pull request's commits past one page, and gives none rather than the first 250 of more", async () => {
    const messages = (length) => Array.from({ length }, (_, index) => `Step ${index}`);
    github.addMergedPullRequests([
      { mergeSha: wide, commits: messages(130) },
      { mergeSha: renamed, commits: messages(251) },
    ]);
    const merged = await githubForge(clientFor(github), new Caveats(), noCache).mergedPullRequests();
    expect(merged.find(({ mergeCommit }) => mergeCommit === wide).commits.map(({ message }) => message)).toEqual(
      messages(130),
    );
    expect(merged.find(({ mergeCommit }) => mergeCommit === renamed).commits).toBeUndefined();
  });
});

test('a clone that lacks a blob still gives the paths that changed', async () => {
  const stripped = TempRepo.create();
  const before = stripped.commit('Start', { 'large.bin': prose('large'), 'a.txt': prose('a') });
  const lost = stripped.git('rev-parse', 'HEAD:large.bin');
  const after = stripped.commit('Move', {
    'large.bin': null,
    'new.txt': prose('newer'),
    'a.txt': null,
    'b.txt': prose('a'),
  });
  rmSync(join(stripped.dir, '.git/objects', lost.slice(0, 2), lost.slice(2)));

  const history = new GitHistory({ git: new Git(stripped.dir), prefix: '' });
  const changes = [
    { path: 'b.txt', status: 'renamed', previousPath: 'a.txt' },
    { path: 'large.bin', status: 'removed' },
    { path: 'new.txt', status: 'added' },
  ];
  expect((await history.changedFiles([after], { countLines: true })).get(after)).toEqual(changes);
  expect(await history.diff(before, after)).toEqual(changes);
});

test('a missing blob costs no other commit its renames, and what it left unknown is not kept', async () => {
  const stripped = TempRepo.create();
  stripped.commit('Start', { 'large.bin': prose('large'), 'a.txt': prose('a'), 'c.txt': prose('c') });
  const lost = stripped.git('rev-parse', 'HEAD:large.bin');
  const first = stripped.commit('Move a', { 'a.txt': null, 'b.txt': `${prose('a')}more\n` });
  const damaged = stripped.commit('Replace', { 'large.bin': null, 'new.txt': prose('newer') });
  const edit = stripped.commit('Edit', { 'new.txt': prose('newest') });
  const last = stripped.commit('Move c', { 'c.txt': null, 'd.txt': `${prose('c')}more\n` });
  rmSync(join(stripped.dir, '.git/objects', lost.slice(0, 2), lost.slice(2)));

  const history = new GitHistory({ git: new Git(stripped.dir), prefix: '' });
  const known = new Map();
  const changes = await history.changedFiles([first, damaged, edit, last], { known });
  expect([...changes.values()].map((files) => files.map(({ status }) => status))).toEqual([
    ['renamed'],
    ['removed', 'added'],
    ['modified'],
    ['renamed'],
  ]);
  expect([known.has(damaged), known.has(last)]).toEqual([false, true]);
  expect(await history.changedFiles([first, damaged, edit, last], { known })).toEqual(changes);
});
