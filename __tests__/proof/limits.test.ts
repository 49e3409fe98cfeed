import { expect, test } from '@jest/globals';
import { loadAudits } from '../../src/audits/catalog.js';
import { parseConfig } from '../../src/config/parse-config.js';
import { configSchema } from '../../src/config/config-schema.js';
import { describeSchema, type JsonSchema } from '../../src/config/explain-issue.js';
import { UsageError } from '../../src/core/errors.js';
import { parseYamlFile } from '../../src/sources/files/yaml-file.js';
import { readMarkdown } from '../../src/sources/markdown/document.js';
import { lines, nestedList, overLimits } from './over-limits.js';
import { readers } from './readers.js';

const audits = await loadAudits();

const read = async (reader: string, text: string) => readers.find(({ name }) => name === reader).read(text);

test.each(overLimits)('$name is refused, with the limit', async ({ reader, text, message }) => {
  // One bad report among many is a warning, not the end of the run.
  const said = await read(reader, text()).then(
    ({ problems }) => problems?.[0].message,
    (error) => error instanceof UsageError && error.message,
  );
  expect(said).toMatch(message);
});

test('input that is right at a limit is read whole, and one step more is not', async () => {
  expect((await read('spec', nestedList(40))).criteria).toHaveLength(40);
  await expect(read('spec', nestedList(41))).rejects.toThrow('spec.md:41 is nested');
  expect(readMarkdown('a.md', nestedList(40)).blocks).toHaveLength(40);
  expect(() => readMarkdown('a.md', nestedList(41))).toThrow('a.md:41 is nested');

  const yaml = (text: string) => parseYamlFile('a.yml', text).data as unknown[];
  expect(yaml(`${'- '.repeat(100)}a`).flat(Infinity)).toEqual(['a']);
  expect(() => yaml(`${'- '.repeat(101)}a`)).toThrow('is nested');
  expect(yaml(`- &a x\n${lines(1000, () => '- *a')}`)).toHaveLength(1001);
  expect(() => yaml(`- &a x\n${lines(1001, () => '- *a')}`)).toThrow('a.yml:1002 expands');
});

test.each([
  ['table', '| Id | Criterion |\n| - | - |\n', (number: number) => `| AC-${number} | It holds ${number} items |`],
  ['list', '# Cart\n\n', (number: number) => `- AC-${number}: It holds ${number} items`],
])('each criterion of a long %s keeps its line', async (_name, head, row) => {
  const { criteria } = await read('spec', head + lines(500, (index) => row(index + 3)));
  expect(criteria.map(({ id, line }) => `${id} ${line}\n`).join('')).toBe(lines(500, (at) => `AC-${at + 3} ${at + 3}`));
});

test.each([
  ['drift:\n  junit: [a]\n  junit: [b]\n', 'a.yml:3: The key "junit" is there twice.'],
  ['fail-on: never\n---\nfail-on: error\n', 'a.yml:2: A second document starts here.'],
])('the ambiguous YAML %j is refused', (text, message) => {
  expect(() => parseYamlFile('a.yml', text)).toThrow(message);
});

test('each config key is suggested for its usual misspellings', () => {
  const keysIn = ({ properties = {} }: JsonSchema, above: string[] = []): string[][] =>
    Object.entries(properties).flatMap(([key, inner]) => [[...above, key], ...keysIn(inner, [...above, key])]);
  const misspellings = (key: string) => [
    key.toUpperCase(),
    key.replaceAll('-', '_'),
    key.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
    key.slice(0, -1),
    key.replace(/^(.)(.)(.)/, '$1$3$2'),
  ];
  const keys = keysIn(describeSchema(configSchema(audits)));
  expect(keys.length).toBeGreaterThan(50);
  for (const path of keys) {
    const key = path.at(-1);
    for (const typed of misspellings(key).filter((spelling) => spelling !== key)) {
      const text = JSON.stringify(
        path.slice(0, -1).reduceRight((inner, above) => ({ [above]: inner }), { [typed]: 1 }),
      );
      expect(() => parseConfig({ path: 'a.yml', text }, audits)).toThrow(`Did you mean "${key}"?`);
    }
  }
});
