import { commentsOf, readMarkdown, type MarkdownDocument, type TextLine } from '../../../sources/markdown/document.js';
import { TableRow, type MarkdownTable } from '../../../sources/markdown/tables.js';

export interface OutlineSection {
  /** Empty before the first heading. */
  heading: TextLine;
  depth: number;
  /** The lines of its paragraphs and lists, without emphasis. */
  prose: TextLine[];
  code: TextLine[];
  tables: MarkdownTable[];
}

/** A Markdown file, grouped by heading. */
export interface Outline {
  path: string;
  document: MarkdownDocument;
  title: string;
  sections: OutlineSection[];
  tables: MarkdownTable[];
  comments: TextLine[];
}

export function outlineOf(path: string, text: string): Outline {
  const document = readMarkdown(path, text);
  const open = (heading: TextLine, depth: number): OutlineSection => ({
    heading,
    depth,
    prose: [],
    code: [],
    tables: [],
  });
  let section = open({ line: 1, text: '' }, 0);
  const sections = [section];
  for (const block of document.blocks) {
    if (block.kind === 'heading') sections.push((section = open({ line: block.line, text: block.text }, block.depth)));
    else if (block.table) section.tables.push({ ...block.table, rows: [...block.table.rows] });
    else if (block.kind === 'code') for (const line of block.sourceLines) section.code.push(line);
    else if (block.kind !== 'comment') {
      const lines = block.sourceLines;
      adoptRows(section.tables, lines.filter(isRow));
      for (const { line, text: written } of lines.filter((one) => !isRow(one)))
        section.prose.push({ line, text: written.slice(0, 500).replace(/[*`]/g, '').replaceAll('：', ':') });
    }
  }
  const title = sections.find(({ depth }) => depth > 0 && depth < 3)?.heading.text ?? '';
  const tables = sections.flatMap((one) => one.tables);
  return { path, document, title, sections, tables, comments: text.includes('<!--') ? commentsOf(document) : [] };
}

function isRow({ text }: TextLine): boolean {
  return text.startsWith('|');
}

/** Markdown ends a table at a blank line or a comment. The rows below one must not vanish for that. */
function adoptRows(tables: MarkdownTable[], lines: readonly TextLine[]): void {
  const rows = lines.filter(({ text }) => !/^[\s|:-]+$/.test(text)).map(({ line, text }) => new TableRow(line, text));
  const continued = rows.length === lines.length ? tables.at(-1) : undefined;
  if (continued) for (const row of rows) continued.rows.push(row);
  else if (rows[0]) tables.push({ line: rows[0].line, headers: rows[0].cells, rows: rows.slice(1) });
}
