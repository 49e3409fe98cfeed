import { readOutline } from '../../../sources/markdown/outline.js';
import type { MarkdownTable } from '../../../sources/markdown/tables.js';

export interface Line {
  line: number;
  text: string;
}

export interface Section {
  /** Empty before the first heading. */
  heading: Line;
  depth: number;
  /** The lines of its paragraphs and lists, without emphasis. */
  prose: Line[];
  code: Line[];
  tables: MarkdownTable[];
}

/** A Markdown file, heading by heading. */
export interface Outline {
  path: string;
  title: string;
  sections: Section[];
  tables: MarkdownTable[];
  /** What its HTML comments say. */
  comments: Line[];
}

export function outlineOf(path: string, text: string): Outline {
  let section: Section = { heading: { line: 1, text: '' }, depth: 0, prose: [], code: [], tables: [] };
  const sections = [section];
  for (const block of readOutline(path, text)) {
    if (block.kind === 'heading') {
      section = {
        heading: { line: block.line, text: block.text },
        depth: block.depth,
        prose: [],
        code: [],
        tables: [],
      };
      sections.push(section);
    } else if (block.kind === 'table') section.tables.push(block);
    else if (block.kind === 'code') section.code = section.code.concat(linesOf(block));
    else {
      const lines = linesOf(block);
      adoptRows(path, section, lines.filter(isRow));
      for (const line of block.kind === 'html' ? [] : lines) {
        if (!isRow(line))
          section.prose.push({ ...line, text: line.text.slice(0, 500).replace(/[*`]/g, '').replaceAll('：', ':') });
      }
    }
  }
  const title = sections.find(({ depth }) => depth > 0 && depth < 3)?.heading.text ?? '';
  const tables = sections.flatMap((one) => one.tables);
  return { path, title, sections, tables, comments: text.includes('<!--') ? commentsOf(text, sections) : [] };
}

function linesOf({ line, source }: { line: number; source: string }): Line[] {
  const lines = source.replace(/\n$/, '').split('\n');
  return lines.map((text, index) => ({ line: line + index, text: text.trim() }));
}

function isRow({ text }: Line): boolean {
  return text.startsWith('|');
}

/** Markdown ends a table at a blank line or a comment. The criteria below one must not vanish for that. */
function adoptRows(path: string, { tables }: Section, rows: readonly Line[]): void {
  if (rows.length === 0) return;
  const isRule = ({ text }: Line): boolean => /^[\s|:-]+$/.test(text);
  const continued = rows.some(isRule) ? undefined : tables.at(-1);
  const filled = rows.filter((row) => !isRule(row));
  const width = continued?.headers.length ?? (filled[0]?.text.split('|').length ?? 1) - 1;
  const [parsed] = readOutline(
    path,
    ['|x'.repeat(width), '|-'.repeat(width), ...filled.map(({ text }) => text)].join('\n'),
  );
  if (parsed?.kind !== 'table') return;

  const adopted = parsed.rows.map((row, index) => ({ ...row, line: filled[index]?.line ?? 1 }));
  if (continued) continued.rows = continued.rows.concat(adopted);
  else if (adopted[0]) tables.push({ line: adopted[0].line, headers: adopted[0].cells, rows: adopted.slice(1) });
}

function commentsOf(text: string, sections: readonly Section[]): Line[] {
  const codeLines = new Set(sections.flatMap(({ code }) => code.map(({ line }) => line)));
  const outsideCode = text
    .split('\n')
    .map((line, index) => (codeLines.has(index + 1) ? '' : line))
    .join('\n');
  const comments: Line[] = [];
  let line = 1;
  for (const [whole, comment] of outsideCode.matchAll(/`[^`\n]*`|<!--([^]*?)(?:-->|$)|\n/g)) {
    if (comment !== undefined) comments.push({ line, text: comment.replace(/\s+/g, ' ').trim() });
    line += whole.split('\n').length - 1;
  }
  return comments;
}
