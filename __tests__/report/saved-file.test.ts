/* What Docusaurus, VitePress and Jekyll need of a report that is saved among a site's pages. */
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { code, details, fileLink, heading, list, paragraph, strong, table } from '../../src/report/document.js';
import { isForeignFile, renderSavedFile } from '../../src/report/saved-file.js';
import { hostileText, seeded } from '../support/hostile-text.js';

const repositoryUrl = 'https://github.test/acme/shop';
const links = { repositoryUrl, prefix: '', defaultBranch: 'main' };
const save = (blocks, base: typeof links | { prefix: string } = links) =>
  renderSavedFile({ path: 'docs/r/report.md', document: { title: 'T', verdict: 'V', blocks }, verdicts: [] }, base);
const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const parse = (markdown) =>
  descendants(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));

const templateText = fc
  .array(
    fc.oneof(
      hostileText,
      fc.constantFrom('{id}', '${{ matrix.os }}', '{% if', 'import x ', '<<< x', '<3', '<!--@include: a-->'),
    ),
  )
  .map((parts) => parts.slice(0, 3).join(''));

test('no text is evaluated as JSX, Vue or Liquid, or misread by kramdown', () => {
  fc.assert(
    fc.property(templateText, templateText, (a, b) => {
      const markdown = save([
        heading(`h${a}`),
        paragraph([a, code(b), strong(a), b]),
        table(['x'], [[[a, code(b)]]]),
        details(a, [list([[b, '.']]), { kind: 'listing', language: 'text', text: b }]),
      ]);
      expect(markdown).not.toMatch(/\{[{%]|<!--\s*@/);
      const nodes = parse(markdown);
      expect(nodes.filter(({ type }) => type === 'tableCell')).toHaveLength(2);
      for (const { type, position } of nodes) {
        const source = markdown.slice(position?.start.offset, position?.end.offset);
        if (position && (type === 'text' || type === 'html')) expect(source).not.toContain('{');
        if (position && type === 'text') expect(source).not.toMatch(/[<|]/);
        if (type === 'inlineCode') expect(source).toMatch(/^`[^`|]*`$/);
        if (type === 'paragraph') expect(source).not.toMatch(/^(?:import |export |:::)/);
      }
    }),
    { ...seeded, numRuns: 150 },
  );
});

test('the text still reads the same', () => {
  const nodes = parse(save([paragraph(['import /carts/{id} ', code('${{ a_b | *c* }}')])]));
  const shown = nodes.filter(({ type }) => type === 'text').map(({ value }) => value);
  expect(shown.slice(2).join('')).toBe('import /carts/{id} ${{ a_b | *c* }}');
});

test('a fold has its summary on a line of its own, and asks for its Markdown to be rendered', () => {
  expect(save([details('More', [paragraph('x')])])).toContain('<details markdown="1">\n<summary>More</summary>\n\nx\n');
});

test('only a page beside the report gets a relative link', () => {
  const blocks = [list(['docs/r/plan.md', 'docs/r/a.ts', 'specs/cart.md'].map((path) => fileLink(path)))];
  const urls = (markdown) => parse(markdown).flatMap(({ url }) => url ?? []);
  expect(urls(save(blocks))).toEqual([
    'plan.md',
    `${repositoryUrl}/blob/main/docs/r/a.ts`,
    `${repositoryUrl}/blob/main/specs/cart.md`,
  ]);
  expect(urls(save(blocks, { prefix: '' }))).toEqual(['plan.md']);
});

test("a file is Hindsight's own by its first line, however it was saved since", () => {
  const released = '<!-- Written by Hindsight. Edits will be overwritten. Verdicts: 4f53cda18c2baa0c -->\n# Drift\n';
  const texts = [save([]), released, `\ufeff${released.replaceAll('\n', '\r\n')}`, '', `# Notes\n\n${released}`];
  expect(texts.map(isForeignFile)).toEqual([false, false, false, false, true]);
});
