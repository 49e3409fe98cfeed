/*
 * A flat view of a Markdown document, for readers that go through many plans or long tables. It is built on
 * markdown-it, which reads a table some fifty times faster than mdast does.
 */
import { memoize } from 'es-toolkit';
import MarkdownIt from 'markdown-it';
import { maxNesting, nestingError, refuseOversized } from '../files/limits.js';
import { withPlainSpaces } from '../files/text.js';
import type { MarkdownTable } from './tables.js';

export interface InlineText {
  /** What a reader sees, on one line: no markup, comments or link addresses. */
  text: string;
  /** As written. */
  source: string;
}

export type OutlineBlock = { line: number } & (
  | ({ kind: 'heading'; depth: number } & InlineText)
  | ({ kind: 'paragraph' } & InlineText)
  /** The first paragraph of a list item. A checkbox is taken off `text`. */
  | ({ kind: 'item'; checked: boolean | undefined; nesting: number } & InlineText)
  | ({ kind: 'table' } & MarkdownTable)
  /** `line` is that of the content's first line. */
  | { kind: 'code' | 'html'; source: string }
);

type Token = ReturnType<ReturnType<typeof parser>['parse']>[number];

const parser = memoize(() => new MarkdownIt({ html: true }));

export function readOutline(path: string, text: string): OutlineBlock[] {
  refuseOversized(path, text.length);
  const blocks: OutlineBlock[] = [];
  const tokens = parser().parse(withPlainSpaces(text), {});
  let table: MarkdownTable | undefined;
  let [nesting, quoting] = [0, 0];

  for (const [index, token] of tokens.entries()) {
    const line = (token.map?.[0] ?? 0) + 1;
    const inline = (): InlineText => inlineText(tokens[index + 1]);
    switch (token.type) {
      case 'heading_open':
        blocks.push({ kind: 'heading', line, depth: Number(token.tag.slice(1)), ...inline() });
        break;
      case 'blockquote_open':
      case 'blockquote_close':
        quoting += token.nesting;
        break;
      case 'list_item_open':
      case 'list_item_close':
        nesting += token.nesting;
        break;
      case 'paragraph_open':
        if (tokens[index - 1]?.type === 'list_item_open')
          blocks.push({ kind: 'item', line, nesting, ...withCheckbox(inline()) });
        else blocks.push({ kind: 'paragraph', line, ...inline() });
        break;
      case 'table_open':
        table = { line, headers: [], rows: [] };
        blocks.push({ kind: 'table', ...table });
        break;
      case 'th_open':
        table?.headers.push(inline().text);
        break;
      case 'tr_open':
        if (tokens[index + 1]?.type === 'td_open') table?.rows.push({ line, cells: [], sources: [] });
        break;
      case 'td_open': {
        const cell = inline();
        table?.rows.at(-1)?.cells.push(cell.text);
        table?.rows.at(-1)?.sources.push(cell.source);
        break;
      }
      case 'fence':
      case 'code_block':
        blocks.push({ kind: 'code', line: token.type === 'fence' ? line + 1 : line, source: token.content });
        break;
      case 'html_block':
        blocks.push({ kind: 'html', line, source: token.content });
        break;
    }
    if (nesting + quoting > maxNesting.markdown) throw nestingError(`${path}:${line}`, maxNesting.markdown);
  }
  return blocks;
}

function inlineText(token: Token | undefined): InlineText {
  const pieces = (token?.children ?? []).map(({ type, content }) =>
    type === 'html_inline' || type.endsWith('break') ? ' ' : content,
  );
  // Word processors and language models put typographic hyphens into ids.
  const text = pieces.join('').replace(/[\u2010\u2011]/g, '-');
  return { text: text.replace(/\s+/g, ' ').trim(), source: token?.content ?? '' };
}

function withCheckbox({ text, source }: InlineText): InlineText & { checked: boolean | undefined } {
  const box = /^\[(.?)\] ?/.exec(text);
  // Only x and a space make a checkbox on GitHub, but people also mark tasks with - or ~.
  if (!box || !/^[ xX~/-]?$/.test(box[1] ?? '')) return { text, source, checked: undefined };
  return { text: text.slice(box[0].length), source, checked: /x/i.test(box[0]) };
}
