import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { leavesRepository, projectPath, writeProjectFile } from '../../../src/sources/files/containment.js';
import { globMatcher } from '../../../src/sources/files/globs.js';
import { decodeText } from '../../../src/sources/files/text.js';
import { workTree } from '../../../src/sources/files/work-tree.js';
import { findCheckout } from '../../../src/sources/git/checkout.js';
import { scratchFolder } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';

const text = '# Café — “plan”\nline\n';

test.each([
  ['UTF-8 with a mark and CRLF', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['lone CRs', Buffer.from(text.replaceAll('\n', '\r'))],
  ['UTF-16LE', Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('%s decodes to the same text', (_name, bytes) => {
  expect(decodeText(bytes)).toBe(text);
});

test('a stray byte spoils no other character', () => {
  expect(decodeText(Buffer.concat([Buffer.from(text), Buffer.from([0xff]), Buffer.from('緑茶')]))).toBe(
    `${text}\ufffd緑茶`,
  );
});

test('the work tree lists what is on disk, with a blob only where the content is still that', async () => {
  const repo = TempRepo.create();
  repo.commit('Start', {
    'web/kept é.txt': 'a',
    'web/edited.txt': 'b',
    'web/gone.txt': 'c',
    'other.txt': 'd',
    '.gitignore': '*.log',
  });
  repo.write({ 'web/edited.txt': 'changed', 'web/gone.txt': null, 'web/new.txt': 'e', 'web/ignored.log': 'f' });
  const root = join(repo.dir, 'web');
  expect(await workTree(root, await findCheckout(root)).list()).toEqual([
    { path: 'edited.txt' },
    { path: 'kept é.txt', blob: repo.git('rev-parse', 'HEAD:web/kept é.txt') },
    { path: 'new.txt' },
  ]);
});

test('no path or link leads a read or a write out of the project', async () => {
  const outside = scratchFolder({ 'secret.txt': 'secret', 'project/inside.txt': 'fine' });
  const root = join(outside, 'project');
  symlinkSync(join(outside, 'secret.txt'), join(root, 'file-link'));
  symlinkSync(outside, join(root, 'folder-link'));
  symlinkSync(join(outside, 'absent.txt'), join(root, 'dangling'));
  symlinkSync(join(root, 'inside.txt'), join(root, 'harmless'));

  const read = await workTree(root).read([
    '../secret.txt',
    'file-link',
    'folder-link/secret.txt',
    'harmless',
    'inside.txt/x',
  ]);
  expect([...read.keys()]).toEqual(['harmless']);
  for (const path of ['file-link', 'folder-link/new/report.md', 'dangling'])
    expect(() => writeProjectFile(root, path, 'x')).toThrow('symbolic link');
  for (const path of ['../x', 'a/../../x', join(outside, 'x'), '.git/config', '..\\x'])
    expect(() => projectPath(root, path)).toThrow('outside');
  expect(existsSync(join(outside, 'absent.txt'))).toBe(false);
  expect(projectPath(root, '.\\docs\\plan.md')).toBe('docs/plan.md');
});

test('a pattern from the config file may go up to the root of the repository, and no further', () => {
  const leaves = (pattern) => leavesRepository('web/', pattern);
  expect(['reports/*.xml', '../coverage/lcov.info', '{a,b}/**/*.xml'].filter(leaves)).toEqual([]);
  expect(['../../x', '/etc/x', 'C:\\x', '{a,../..}/x', '**/../../x'].filter((pattern) => !leaves(pattern))).toEqual([]);
});

test('globs take backslashes, dot folders and exclusions', () => {
  const matches = globMatcher(['.specify\\**\\*.md', './docs/*.md', '!**/old.md']);
  expect(['.specify/a/spec.md', 'docs/a.md', 'docs/old.md', 'src/a.md'].map(matches)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
