import { expect, test } from '@jest/globals';
import { catalog } from '../../src/audits/catalog.js';

test.each(catalog)('the entry of $name has its name, its config and its commands', async (entry) => {
  const { name, config, commands } = await entry.load();
  expect(entry.name).toBe(name);
  expect(await entry.loadConfig()).toBe(config);
  expect(new Set(entry.commands)).toEqual(new Set(commands.map((command) => command.name.split(' ')[0])));
});
