import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { code, details, fileLink, heading, list, paragraph, status, strong, table } from '../../src/report/document.js';
import { logText } from '../../src/report/inert-text.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { mermaidChart } from '../../src/report/mermaid.js';
import { renderTerminal } from '../../src/report/terminal.js';
import { hostileText, seeded } from '../support/hostile-text.js';

const links = { repositoryUrl: 'https://github.test/acme/shop', prefix: '', files: { atCommit: 'abc' } };
const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const parse = (markdown) =>
  descendants(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));

const documentOf = (a: string, b: string) => ({
  title: `t${a}`,
  verdict: [status('bad', a), b],
  blocks: [
    heading(`h${a}`),
    paragraph([a, b, code(a), code(b), strong(a), b, '.']),
    list([[a, '.'], [code(b)]]),
    table(
      ['x', a],
      [
        [a, code(b)],
        [[b, code(a)], fileLink(`f${a}`, 3)],
      ],
    ),
    details(a, [{ kind: 'listing' as const, language: 'text' as const, text: b }]),
  ],
});

test('no text changes the structure of the Markdown, or comes alive on GitHub', () => {
  const structure = (nodes) =>
    nodes.map(({ type }) => type).filter((type) => !['text', 'inlineCode', 'strong'].includes(type));
  const expected = structure(parse(renderMarkdown(documentOf('a', 'b'), { links })));
  fc.assert(
    fc.property(hostileText, hostileText, (a, b) => {
      const nodes = parse(renderMarkdown(documentOf(a, b), { links }));
      expect(structure(nodes)).toEqual(expected);
      for (const node of nodes) {
        if (node.type === 'text') expect(node.value).not.toMatch(/@|#\d|\bGH-\d|:\w+:|\$|:\/\//);
        if (node.type === 'link') expect(node.url).toMatch(/^https:\/\/github\.test\/acme\/shop\/blob\/abc\//);
        if (node.type === 'html')
          expect(node.value).toMatch(/^(<details><summary>([^<\n@]|<code>[^<\n]*<\/code>)*<\/summary>|<\/details>)$/);
      }
    }),
    seeded,
  );
});

test('no text leaves its quotes in a chart', () => {
  fc.assert(
    fc.property(hostileText, hostileText, (a, b) => {
      const chart = mermaidChart({
        kind: 'chart',
        title: a,
        axis: b,
        labels: [a, a, b],
        series: [{ style: 'bar', values: [1, 2, 3] }],
      });
      const [, ...lines] = chart.replace(/"[^"\n<>`#;{}]+"/g, 'S').split('\n');
      expect(lines).toEqual([
        'xychart-beta',
        '  title S',
        '  x-axis [S, S, S]',
        '  y-axis S 0 --> 3.3',
        '  bar [1, 2, 3]',
      ]);
      expect(chart.split('\n').slice(1).join()).not.toContain('%%');
    }),
    seeded,
  );
});

test('no text becomes a workflow command or a terminal escape', () => {
  fc.assert(
    fc.property(hostileText, hostileText, (a, b) => {
      for (const text of [logText(a + b), logText(renderTerminal(documentOf(a, b), { colour: false, unfold: true }))]) {
        expect(text).not.toMatch(/^\s*::|##\[/m);
        expect(text.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
      }
    }),
    seeded,
  );
});

test('ordinary text stays as it is, and only the live words become code', () => {
  const verdict = 'Café résumé: thanks @sam (#12), see `a_b`.';
  expect(renderMarkdown({ title: 'T', verdict, blocks: [] }, { links })).toBe(
    '## T\n\nCafé résumé: thanks `@sam` (`#12`), see `a_b`.\n',
  );
});
