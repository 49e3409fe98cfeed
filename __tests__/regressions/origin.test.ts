import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import { Caveats } from '../../src/core/caveats.js';
import { commitRules } from '../../src/project/commits/rules.js';
import { hunksOf } from '../../src/regressions/history/patch.js';
import { readPatches } from '../../src/regressions/history/read-patches.js';
import { loadTimeline } from '../../src/regressions/history/timeline.js';
import { Blame } from '../../src/regressions/origin/blame.js';
import { declaredCauses } from '../../src/regressions/origin/declared.js';
import { blobNumber } from '../../src/regressions/origin/lineage.js';
import { Git } from '../../src/sources/git/git.js';
import { noCache } from '../../src/state/cache.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { lines, run } from './project.js';

const originOf = async (repo: TempRepo, fix: string) =>
  (await run(repo, 'origin', { commits: [fix] })).result.origins[0];

test('every line has the author that git blame gives it, through merges, renames and respacing', async () => {
  const repo = TempRepo.create();
  const path = 'odd "name"\t.js'.replace(process.platform === 'win32' ? /["\t]/g : /^$/, '');
  const start = lines(30);
  repo.commit('Start', { 'a.js': start });
  repo.git('checkout', '--quiet', '-b', 'side');
  repo.commit('Side', { 'a.js': start.replace('step3();\n', 'side();\n-- more\n++ more\n').replace('step8();\n', '') });
  repo.git('checkout', '--quiet', 'main');
  repo.commit('Main', { 'a.js': start.replace('step20();\n', 'main();\n').replace('step25();\n', '') });
  repo.git('merge', '--quiet', '--no-commit', 'side');
  const merged = `${repo.git('show', ':a.js')}\n`.replace('step14();\n', 'evil();\n');
  repo.commit('Merge', { 'a.js': merged });
  repo.commit('Move and respace', { 'a.js': null, [path]: merged.replace('main();', '  main( );\nlast();') });

  const log = { info() {}, warn() {}, progress() {} };
  const repository = { git: new Git(repo.dir), prefix: '' };
  const timeline = await loadTimeline(
    { cache: noCache, commitRules: commitRules.parse({}), caveats: new Caveats(), log },
    repository,
    {
      head: repo.head,
      limit: Infinity,
    },
  );
  const expected = repo
    .git('blame', '-w', '-l', '-s', '--root', '--', path)
    .split('\n')
    .map((line) => line.slice(0, 40));
  const blob = blobNumber(repo.git('rev-parse', `HEAD:${path}`));
  const authors = new Blame(timeline, noCache).authorsOf(
    blob,
    expected.map((_, index) => index + 1),
  );
  expect(authors.map((commit) => commit?.sha)).toEqual(expected);
  expect(new Set(expected).size).toBe(5);
  expect(timeline.commits[0]?.paths).toEqual([path]);
});

describe('origin', () => {
  test('sees through a merge of a rename with an edit', async () => {
    const repo = TempRepo.create();
    repo.commit('Start', { 'a.js': lines(30) });
    repo.git('checkout', '--quiet', '-b', 'side');
    repo.commit('Move', { 'a.js': null, 'b.js': lines(30) });
    repo.commit('Extend', { 'b.js': lines(31) });
    repo.git('checkout', '--quiet', 'main');
    const cause = repo.commit('Cause', { 'a.js': lines(30).replace('step4', 'wrong') });
    repo.merge('side');
    expect((await originOf(repo, repo.commit('fix: a step', { 'b.js': lines(31) }))).blamed).toBe(cause);
  });

  test('blames the code, whatever the message declares', async () => {
    const repo = TempRepo.create();
    const first = repo.commit('Start', { 'a.js': lines(9), 'a.test.js': 'one\n' });
    const cause = repo.commit('Cause', { 'a.js': lines(9).replace('step4', 'wrong') });
    repo.commit('Touch the neighbours', {
      'a.js': lines(9).replace('step4', 'wrong').replace('step5', 'near'),
      'a.test.js': 'two\n',
    });
    const files = { 'a.js': lines(9).replace('step5', 'near'), 'a.test.js': 'three\n' };
    const fix = repo.commit(`Mend\n\nFixes: ${first.slice(0, 12)} ("Start")`, files);
    expect(await originOf(repo, 'HEAD')).toMatchObject({ fix, declared: first, blamed: cause });
  });

  test('blames the lines around an insertion, and nothing for a new file', async () => {
    const repo = TempRepo.create();
    repo.commit('Start', { 'a.js': lines(9) });
    const cause = repo.commit('Add', { 'a.js': `${lines(9)}open();\nuse();\n` });
    const fix = repo.commit('Mend', { 'a.js': `${lines(9)}open();\nuse();\nclose();\n` });
    expect(await originOf(repo, fix)).toMatchObject({ declared: null, blamed: cause });
    expect(await originOf(repo, repo.commit('fix: add', { 'b.js': 'x\n' }))).toMatchObject({ blamed: null });
  });

  test('takes fixes on other branches, and names an unknown commit', async () => {
    const repo = TempRepo.create();
    const cause = repo.commit('Start', { 'a.js': 'one();\n' });
    repo.git('checkout', '--quiet', '-b', 'side');
    repo.commit('Mend', { 'a.js': 'two();\n' });
    repo.git('checkout', '--quiet', 'main');
    repo.commit('Mend', { 'a.js': 'three();\n' });
    expect((await run(repo, 'origin', { commits: ['side', 'main'] })).result.origins).toMatchObject([
      { blamed: cause },
      { blamed: cause },
    ]);
    await expect(originOf(repo, 'nowhere')).rejects.toThrow('"nowhere" is not a commit here');
  });

  test('a missing object gives a partial result and no wrong suspect', async () => {
    const repo = TempRepo.create();
    const start = repo.commit('Start', { 'a.js': lines(3), 'b.js': 'one();\n' });
    repo.commit('Lost', { 'a.js': lines(4) });
    const blob = repo.git('rev-parse', 'HEAD:a.js');
    repo.commit('More', { 'a.js': lines(5) });
    const blind = repo.commit('fix: a', { 'a.js': lines(5).replace('step3', 'right') });
    const sighted = repo.commit('fix: b', { 'b.js': 'two();\n' });
    rmSync(join(repo.dir, '.git/objects', blob.slice(0, 2), blob.slice(2)));
    const { result, notes, partial } = await run(repo, 'origin', { commits: [blind, sighted] });
    expect(result.origins).toMatchObject([{ blamed: null }, { blamed: start }]);
    expect([partial, notes]).toEqual([true, [expect.stringMatching(/partial.*2 commits/)]]);
    expect((await run(repo, 'regressions')).result.regressions).toHaveLength(2);
  });
});

test.each([
  ['x\n\nFixes: 0123abcd ("y")\nfixes: commit 89abcdef', ['0123abcd', '89abcdef']],
  ['Revert "x"\n\nThis reverts commit 0123ABCD.', ['0123abcd']],
  ['Mend a regression introduced in 0123abcd', ['0123abcd']],
  ['Fixes: #1234567\nSee commit 0123abcd\n    Fixes: 89abcdef (in a quoted log)', []],
])('the causes that %j declares', (message, causes) => {
  expect(declaredCauses(message)).toEqual(causes);
});

test('a large import is not diffed, and can still be blamed', async () => {
  const repo = TempRepo.create();
  const files = Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`${index}.js`, lines(3)]));
  const start = repo.commitAll([{ message: 'Import', files }]);
  const fix = repo.commitAll([{ message: 'fix: a step', files: { '7.js': lines(3).replace('step1', 'right') } }]);
  const added: number[] = [];
  await readPatches({ git: new Git(repo.dir), prefix: '' }, [{ sha: start, parents: [] }], (_, patches) =>
    added.push(patches.length, patches.flatMap(hunksOf).length),
  );
  expect(added).toEqual([1001, 0]);
  expect((await originOf(repo, fix)).blamed).toBe(start);
});

test('the lines of a huge file are not read', async () => {
  const repo = TempRepo.create();
  const files = { 'data.json': `${'0,'.repeat(3_000_000)}\n`, 'small.js': lines(3) };
  const sha = repo.commitAll([{ message: 'fix: the data', files }]);
  const hunks: Record<string, number> = {};
  await readPatches({ git: new Git(repo.dir), prefix: '' }, [{ sha, parents: [] }], (_, patches) => {
    for (const patch of patches) hunks[patch.path] = hunksOf(patch).length;
  });
  expect(hunks).toEqual({ 'data.json': 0, 'small.js': 1 });
});

test('a partial clone fetches its missing files once, not for each commit', async () => {
  const repo = TempRepo.create();
  repo.commitAll(Array.from({ length: 25 }, (_, index) => ({ message: 'fix: more', files: { 'a.js': lines(index) } })));
  repo.git('config', 'uploadpack.allowFilter', 'true');
  const clone = scratchFolder();
  repo.git('clone', '--quiet', '--filter=blob:none', pathToFileURL(repo.dir).href, clone);
  const packs = () => readdirSync(join(clone, '.git/objects/pack')).filter((name) => name.endsWith('.pack')).length;
  const before = packs();
  const { result, notes } = await run(repo, 'regressions', {}, { repo: clone });
  expect([result.regressions.length, notes, packs()]).toEqual([25, [], before + 1]);
});

test('a clone that lacks a commit still gets its order of tests', async () => {
  const repo = TempRepo.create();
  const lost = repo.commit('Start', { 'a.js': '', 'a.test.js': '' });
  repo.commit('More', { 'b.js': '' });
  repo.commit('Yet more', { 'c.js': '' });
  rmSync(join(repo.dir, '.git/objects', lost.slice(0, 2), lost.slice(2)));
  const { result, notes } = await run(repo, 'rank', { changed: ['a.js'] });
  expect(result.tests).toMatchObject([{ id: 'a.test.js' }]);
  expect(notes).toContainEqual(expect.stringContaining('Regression memory was left out'));
});
