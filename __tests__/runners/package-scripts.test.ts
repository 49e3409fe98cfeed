import { expect, test } from '@jest/globals';
import { readPackageScripts } from '../../src/runners/detect.js';

const scriptsIn = (text: string | undefined) =>
  readPackageScripts({
    list: async () => [],
    read: async () => new Map(text === undefined ? [] : [['package.json', Buffer.from(text)]]),
  });

test.each([
  ['nothing unusual', '{"scripts": {"test": "jest"}}'],
  ['a byte order mark', '\ufeff{"scripts": {"test": "jest"}}'],
  ['a list used as a comment', '{"scripts": {"//": ["why"], "test": "jest"}}'],
])('reads the scripts of package.json with %s', async (_, text) => {
  expect(await scriptsIn(text)).toEqual(new Map([['test', 'jest']]));
});

test.each([undefined, '{"scripts":', 'null', '{"scripts": ["jest"]}'])('finds no script in %s', async (text) => {
  expect(await scriptsIn(text)).toEqual(new Map());
});
