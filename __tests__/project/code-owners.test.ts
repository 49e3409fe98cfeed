import { expect, test } from '@jest/globals';
import { Caveats } from '../../src/core/caveats.js';
import { parseCodeOwners, readCodeOwners } from '../../src/project/code-owners.js';
import { workTree } from '../../src/sources/files/work-tree.js';
import { scratchFolder } from '../support/scratch.js';

test.each([
  ['*', ['a', 'a/b/.c'], []],
  ['*.js', ['a.js', 'x/y/a.js', '.js'], ['a.JS', 'a.json']],
  ['/build/logs/', ['build/logs/a', 'build/logs/x/a'], ['x/build/logs/a', 'build/logs']],
  ['docs/*', ['docs/a.md'], ['docs/x/a.md', 'x/docs/a.md']],
  ['apps/', ['apps/a', 'x/apps/y/a'], ['apps', 'myapps/a']],
  ['/apps/web', ['apps/web', 'apps/web/x/a'], ['apps/website']],
  ['**/logs', ['logs/a', 'x/y/logs/z/a'], ['x/blogs/a']],
  ['src/**/a?.ts', ['src/a1.ts', 'src/x/y/a2.ts'], ['src/a.ts']],
  ['src/**', ['src/a', 'src/x/a'], ['src']],
  ['my\\ tests/\\[id\\]', ['my tests/[id]/a'], ['my tests/i/a']],
  [`${'*a'.repeat(30)}b`, [], ['a'.repeat(200)]],
])('the pattern %s', (pattern, owned, others) => {
  const { ownersOf } = parseCodeOwners(`${pattern}\t@kim # Ask @lee`);
  expect(owned.map(ownersOf)).toEqual(owned.map(() => ['@kim']));
  expect(others.flatMap(ownersOf)).toEqual([]);
});

test('the last valid match decides, even without owners', () => {
  const { ownersOf, invalidLines } = parseCodeOwners(
    '* @acme/all kim@example.com\n/free\n!a.c @x\n*.[ch] @x\n*.c lee\n\\#a @x',
  );
  expect([ownersOf('a.c'), ownersOf('free/a'), invalidLines]).toEqual([
    ['@acme/all', 'kim@example.com'],
    [],
    [3, 4, 5, 6],
  ]);
});

test('only the first file that exists counts, however it was saved', async () => {
  const files = workTree(scratchFolder({ '.github/CODEOWNERS': '\ufeffa @first\r\n', CODEOWNERS: '* @second' }));
  const ownersOf = await readCodeOwners({ files, prefix: '', caveats: new Caveats() });
  expect([ownersOf('a'), ownersOf('b')]).toEqual([['@first'], []]);
});
