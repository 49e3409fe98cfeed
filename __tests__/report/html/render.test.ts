import { createHash } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { range } from 'es-toolkit';
import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import { htmlPage } from '../../../src/hosts/html-page.js';
import {
  abridged,
  code,
  details,
  failureOutput,
  failureText,
  fileLink,
  heading,
  list,
  numeric,
  paragraph,
  status,
  strong,
  table,
  type Block,
} from '../../../src/report/document.js';
import { withFullFailureText } from '../../../src/report/failure-text.js';
import { axisTicks } from '../../../src/report/html/chart.js';
import { renderHtml } from '../../../src/report/html/page.js';
import { sortValue } from '../../../src/report/html/sort-value.js';
import { renderMarkdown } from '../../../src/report/markdown.js';
import { renderTerminal } from '../../../src/report/terminal.js';
import { hostileText, seeded } from '../../support/hostile-text.js';
import { parseCommands } from '../../support/workflow-commands.js';
import { links, pageOf, reportOf } from './pages.js';

const elements = (html: string, name?: string) =>
  DomUtils.findAll((node) => name === undefined || node.name === name, parseDocument(html).children);
const texts = (html: string, name: string) => elements(html, name).map((node) => DomUtils.textContent(node));
const noAssets = { script: '', style: '' };

test('the page has the whole form of an abridged block, and the other formats the short one', async () => {
  const rows = range(500).map((index) => [`row ${index}`]);
  const blocks = [details('More', [abridged([paragraph('Too many.')], [table(['Name'], rows)])])];
  const html = await pageOf(blocks);
  expect(texts(html, 'td')).toEqual(rows.flat());
  expect(html).not.toContain('Too many.');

  const { document } = reportOf(blocks);
  const markdown = renderMarkdown(document, { links, maxBytes: 200 });
  for (const text of [markdown, renderTerminal(document, { colour: false, unfold: true })]) {
    expect(text).toContain('Too many.');
    expect(text).not.toContain('row');
  }
});

test('text adds no element or attribute, and no command for a runner, wherever it stands', () => {
  const pageWith = (text: string) => {
    const chart = {
      kind: 'chart' as const,
      title: text,
      axis: text,
      labels: [text],
      series: [{ style: 'bar' as const, name: text, values: [1] }],
    };
    const blocks: Block[] = [
      heading(text),
      paragraph([text, code(text), strong(text), status('bad', text), fileLink(text), failureText(text)]),
      details(text, [table([text], [[text]]), list([text])]),
      { kind: 'listing', language: 'text', text },
      failureOutput(text),
      chart,
      { ...chart, horizontal: true },
    ];
    const findings = [{ rule: text, level: 'error' as const, message: text, path: text }];
    return renderHtml(
      reportOf([], { document: { title: text, verdict: text, blocks }, findings, notes: [text] }),
      links,
      noAssets,
    );
  };
  const shape = (html: string) =>
    elements(html).flatMap(({ name, attribs }) =>
      name === 'code' ? [] : [name, ...Object.keys(attribs).filter((key) => key !== 'class')],
    );
  const expected = shape(pageWith('plain'));
  const closers = fc.constantFrom('', '</noscript>', '</title>', '<script>', '" onclick="');
  fc.assert(
    fc.property(hostileText, closers, (text, closer) => {
      const html = pageWith(`x${text}${closer}`);
      expect(shape(html)).toEqual(expected);
      expect(parseCommands(html)).toEqual([]);
    }),
    { ...seeded, numRuns: 100 },
  );
});

test("a failure's values are left out, unless they were asked for", async () => {
  const failure = "AssertionError: expected 'hunter2-value' to equal 42";
  const findings = [{ rule: 'failing', level: 'error' as const, message: 'It fails.', failure }];
  const report = reportOf([table(['Why'], [[failureText(failure)]]), failureOutput(failure)], { findings });
  const html = await htmlPage(report, links);
  expect(html.match(/AssertionError/g)).toHaveLength(3);
  expect(html).not.toContain('hunter2');
  expect((await htmlPage(withFullFailureText(report), links)).match(/hunter2/g)).toHaveLength(3);
});

test('the policy allows the script and style by their hashes, even from a checkout with CRLF', () => {
  const html = renderHtml(reportOf([]), links, { script: 'a();\r\n', style: 'a {}\r\n' });
  const hash = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = elements(html, 'meta').find(({ attribs }) => attribs['http-equiv'] === 'Content-Security-Policy');
  expect(policy?.attribs.content).toContain(
    `default-src 'none'; script-src ${hash('a();\n')}; style-src ${hash('a {}\n')};`,
  );
});

test('files link to the commit, and to nothing without a web address', () => {
  const report = reportOf([paragraph(fileLink('a b.js', 3))]);
  const addresses = (base: typeof links) =>
    elements(renderHtml(report, base, noAssets), 'a').map(({ attribs }) => attribs.href);
  expect(addresses(links)).toContain(`https://github.test/acme/shop/blob/${'a'.repeat(40)}/a%20b.js#L3`);
  expect(addresses({ prefix: '', files: { relativeTo: '' } })).toEqual(['#report']);
  expect(addresses({ ...links, repositoryUrl: 'javascript:void(0)//' })).toEqual(['#report']);
});

test('a long list becomes a table, and a column with nothing in it is left out', async () => {
  const items = range(30).map((index) => [
    status(index % 2 ? 'bad' : 'muted', index % 2 ? 'error' : 'notice'),
    `: item ${index}`,
  ]);
  expect(texts(await pageOf([list(items)]), 'td').slice(0, 4)).toEqual(['notice', 'item 0', 'error', 'item 1']);
  expect(texts(await pageOf([table(['Case', 'Owners'], [['adds', []]])]), 'th')).toEqual(['Case']);
});

test('an item keeps the lines under it, in a short list and in a long one', async () => {
  const toDo = (length: number): Block => ({ kind: 'list', items: Array(length).fill('Do'), subItems: [['Why']] });
  expect(await pageOf([toDo(2)])).toContain('<li>Do<ul><li>Why</li></ul></li><li>Do</li>');
  expect(texts(await pageOf([toDo(30)]), 'td').slice(0, 2)).toEqual(['Do\nWhy', 'Do']);
});

test.each([
  ['1,200', 1200],
  ['-0.5', -0.5],
  ['<0.1%', 0.05],
  ['50% (2 of 4)', 50],
  ['850 ms', 0.85],
  ['4 min 5 s', 245],
  ['2 h 10 min', 7800],
  ['unknown', undefined],
])('%s sorts as %s', (text, value) => {
  expect(sortValue(text, numeric('Figure'))).toBe(value);
});

test.each([
  [0.31, false, [0, 0.1, 0.2, 0.3, 0.4]],
  [100, true, [0, 20, 40, 60, 80, 100]],
  [2, true, [0, 1, 2]],
  [0, true, [0, 1]],
])('an axis up to %s has round ticks', (highest, areCounts, ticks) => {
  expect(axisTicks(highest, areCounts)).toEqual(ticks);
});

test('a horizontal chart of several series shows each row as shares of its whole', async () => {
  const series = [
    { style: 'bar' as const, name: 'Covered', tone: 'good' as const, values: [1, 30] },
    { style: 'bar' as const, name: 'Not traced', tone: 'muted' as const, values: [3, 10] },
  ];
  const html = await pageOf([
    { kind: 'chart', title: 'Share', axis: 'Criteria', labels: ['a', 'b'], series, horizontal: true },
  ]);
  expect(elements(html, 'rect').map(({ attribs }) => attribs.width)).toEqual(['25%', '75%', '75%', '25%']);
  expect(texts(html, 'b')).toEqual(['1 of 4', '30 of 40']);
});
