import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { outlineOf } from '../../../src/audits/tdd-gate/documents/sections.js';
import { readPlan } from '../../../src/project/plans/read-plan.js';
import { idGrammar } from '../../../src/project/specs/ids.js';
import { readSpec } from '../../../src/project/specs/spec-document.js';
import { commentsOf, readMarkdown } from '../../../src/sources/markdown/document.js';
import { parsedText, plainText } from '../../../src/sources/markdown/inline.js';
import { parseStructure, readStructure } from '../../../src/sources/markdown/structure.js';

const blocksOf = (text: string) => readMarkdown('a.md', text).blocks;
const runs = { seed: 12, numRuns: 300 };

test('front matter is no heading, task or criterion to any reader', () => {
  const text = '---\n# T-001 a comment\nowner: sam\nAC-1: none\n---\n# Test Plan\n';
  expect(blocksOf(text).map(({ kind }) => kind)).toEqual(['frontMatter', 'heading']);
  expect(outlineOf('a.md', text).title).toBe('Test Plan');
  expect(readSpec('a.md', text, idGrammar()).criteria).toEqual([]);
  expect(readPlan('a.md', text).tasks).toEqual([]);
});

test("a milestone's dates may be in its front matter", () => {
  const { milestones } = readPlan('M2-cart.md', '---\ntitle: Cart\nstarted: "2025-01-06"\n---\n');
  expect(milestones[0].window).toEqual({ from: Date.UTC(2025, 0, 6) / 1000 });
});

test('each block has its lines and its text', () => {
  const text = '## A *b* ##\n\n> - [x] One\n>   `two`\n>   - [ ] [Three][ref]\n\n```sh\n# run\n```\n\n[ref]: x';
  expect(blocksOf(text).map((b) => [b.kind, b.line, b.lastLine, b.depth, b.text, b.checked])).toEqual([
    ['heading', 1, 1, 2, 'A b', undefined],
    ['item', 3, 5, 0, 'One two', true],
    ['item', 5, 5, 1, 'Three', false],
    ['code', 8, 9, 0, '# run', undefined],
    ['paragraph', 11, 11, 0, 'ref: x', undefined],
  ]);
});

test('a table has its cells as seen and as written', () => {
  expect(blocksOf('A | **B**\n-|:-:\n| `x\\|y` | a<br>b |')[0].table).toMatchObject({
    headers: ['A', 'B'],
    rows: [{ line: 3, cells: ['x|y', 'a b'], sources: ['`x|y`', 'a<br>b'] }],
  });
});

test('a tag hides nothing below it, and a comment does', () => {
  const text = '<details>\n- One\n</details>\n---\n<!--\n- Two\n-->\n`<!-- code -->`';
  expect(blocksOf(text).map(({ kind }) => kind)).toEqual(['item', 'comment', 'paragraph']);
  expect(commentsOf(readMarkdown('a.md', text))).toEqual([{ line: 5, text: '- Two' }]);
});

test.each([
  ['**重要：**内容', '重要：内容'],
  ['src/**/*.ts holds List<Item> &amp; ~~more~~', 'src/**/*.ts holds List<Item> & more'],
  ['AC\u20111 ![a](b) <!-- c -->', 'AC-1 a'],
])('the text of %j', (source, text) => {
  expect(plainText(source)).toBe(text);
});

test('parsing skeletons piece by piece gives the blocks of the full parse', () => {
  const prefix = fc.constantFrom(
    '',
    '',
    '',
    '',
    '',
    '',
    ' ',
    '  ',
    '    ',
    '\t',
    '> ',
    '- ',
    '* ',
    '  - ',
    '1. ',
    '12) ',
  );
  const content = fc.constantFrom(
    ...['Some words', '**AC-1**: a | b', '# Title', '### Deep', '#tag', '[a]: b', 'a\nb\nc\nd\ne', '', '\n\n\n\n'],
    ...['```', '````js', '``` `', '~~~', '<!-- open', 'shut -->', '<!-- both -->', '---', '===', '* * *'],
    ...['| a | b |', '|-----|:-:|', '| a \\| b | c |\n|-|-|\n| 1 |\n| 2 |\n| 3 |\n| 4 |\n| 5 |', '| a |\n|-|-|'],
  );
  const line = fc.oneof(
    { arbitrary: fc.tuple(prefix, content).map((parts) => parts.join('')), weight: 3 },
    fc.constant(''),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 16, size: 'max' }), (lines) => {
      const text = lines.join('\n');
      // After indented code, the full parse wrongly takes an empty item, or one not numbered 1, for a paragraph.
      fc.pre(!/^(?: {4}|\t).*\n\s*(?:12\)|(?:[-*]|1\.) $)/m.test(text));
      expect(readStructure('a.md', text.split('\n'))).toEqual(parseStructure(text).spans);
    }),
    runs,
  );
});

test('the shortcut for inline markup gives the text of the full parse', () => {
  const part = fc.constantFrom(
    ...[' ', ' ', 'word', 'a_b', '字', ':', '/', '!', '**', '**bold**', ' *em* ', '~~', '`code`', '`a *b* `', '[P]'],
    ...['[text](a/b.md)', '[/_a](b)', '*', '_', '`', '\\', '[', ']', '(', ')', '<', '>', '&', '&lt;', '<br>'],
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 8 }), (parts) => {
      const source = parts.join('');
      expect(plainText(source)).toBe(parsedText(source).replace(/\s+/g, ' ').trim());
    }),
    { ...runs, numRuns: runs.numRuns * 3 },
  );
});
