/*
 * Where a document's blocks begin and end, from mdast. That parser is slow, and quadratic in a document's length. So it
 * is given one top-level block at a time, with the words of each line replaced by "x". Few such skeletons are distinct,
 * and each is parsed once. A property test holds this to the parse of the whole text.
 *
 * There are two departures from GFM, so that no criterion or task is hidden by accident: link definitions are
 * paragraphs, and of HTML only comments make a block.
 */
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { maxNesting, nestingError } from '../files/limits.js';

export interface BlockSpan {
  kind: 'heading' | 'paragraph' | 'item' | 'table' | 'code' | 'comment' | 'frontMatter';
  /** Where its text starts, which for fenced code is below the fence. */
  line: number;
  /** Where its text ends: before a closing fence or an underline, and for an item with its first paragraph. */
  lastTextLine: number;
  /** An item reaches to the end of everything nested in it. */
  lastLine: number;
  /** A heading's level, or else the number of list items around the block. */
  depth: number;
}

// It takes one level more than the limit, so that passing the limit shows.
const containerMarks = /^(?:[ \t]{0,170}(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))){0,41}[ \t]*/;
const mayStartBlock = /^(?:#{1,6} |(?:[-*+]|\d{1,9}[.)]) +\S|```|~~~|<!--)/;

/** A line without its indentation and its marks of quotes and lists. */
export function withoutContainers(line: string): string {
  return line.replace(containerMarks, '');
}

/** The blocks from the line at index `start` on, in order. */
export function readStructure(path: string, lines: readonly string[], start = 0): BlockSpan[] {
  const spans: BlockSpan[] = [];
  const opensBlock = (index: number): boolean =>
    mayStartBlock.test(lines[index] ?? '') || (lines[index - 1] === '' && /^\S/.test(lines[index] ?? ''));
  while (start < lines.length) {
    let piece = lines[start] === '' ? { spans: [], end: start + 1 } : delimitedBlock(lines, start);
    // A line may only look like the start of a block. The piece then doubles, which keeps the work linear.
    for (let end = start + 1; !piece; end += end - start) {
      while (end < lines.length && !opensBlock(end)) end++;
      piece = parsePiece(path, lines, start, Math.min(end, lines.length));
    }
    for (const span of piece.spans) spans.push(span);
    start = piece.end;
  }
  return spans;
}

interface Piece {
  spans: BlockSpan[];
  /** The index of the line after it. */
  end: number;
}

/** An unindented fence or comment that is closed. Its content is too varied to have a skeleton worth keeping. */
function delimitedBlock(lines: readonly string[], start: number): Piece | undefined {
  const opener = /^(?:`{3,}(?=[^`]*$)|~{3,}|<!--)/.exec(lines[start] ?? '')?.[0];
  if (opener === undefined) return undefined;
  const isCode = opener !== '<!--';
  const closes = (line: string): boolean =>
    isCode ? line.includes(opener) && /^ {0,3}(?:`+|~+)[ \t]*$/.test(line) : line.includes('-->');
  let last = isCode ? start + 1 : start;
  while (last < lines.length && !closes(lines[last] ?? '')) last++;
  if (last === lines.length) return undefined;
  const [line, lastTextLine] = isCode ? [start + 2, last] : [start + 1, last + 1];
  const span: BlockSpan = { kind: isCode ? 'code' : 'comment', line, lastTextLine, lastLine: last + 1, depth: 0 };
  return { spans: [span], end: last + 1 };
}

const parsedSkeletons = new Map<string, ReturnType<typeof parseStructure>>();

/** Parses the line at `end` too. Undefined unless that one starts a top-level block or item. */
function parsePiece(path: string, lines: readonly string[], start: number, end: number): Piece | undefined {
  const own = lines.slice(start, end + 1);
  const skeletons = own.map((line, index) => skeletonOf(line, own[index + 1]));
  // The middle of a run of like lines, as in a long table or paragraph, changes no structure.
  const kept: number[] = [];
  for (const [index, line] of skeletons.entries()) {
    const isMiddle = line === skeletons[index + 1] && line === skeletons[index - 1] && line === skeletons[index - 2];
    if (!isMiddle || !/^[\s>]*x?$/.test(line)) kept.push(index);
  }
  const skeleton = kept.map((index) => skeletons[index]).join('\n');
  let parsed = parsedSkeletons.get(skeleton);
  if (!parsed) {
    refuseDeepNesting(path, own, start);
    parsedSkeletons.set(skeleton, (parsed = parseStructure(skeleton)));
  }
  const isLast = end === lines.length;
  if (!isLast && parsed.lastStart !== kept.length) return undefined;

  const lastOf = (line: number): number => start + (kept[line] ?? own.length);
  const spans = (isLast ? parsed.spans : parsed.spans.slice(0, parsed.spansBeforeLast)).map((span) => ({
    kind: span.kind,
    line: lastOf(span.line - 1) + 1,
    lastTextLine: lastOf(span.lastTextLine),
    lastLine: lastOf(span.lastLine),
    depth: span.depth,
  }));
  return { spans, end };
}

function skeletonOf(line: string, next = ''): string {
  const content = withoutContainers(line);
  if (/^(?:[-*+_=|: \t]*|\d+[.)])$/.test(content)) return line.includes('|') ? line.replace(/-{3,}/g, '---') : line;
  const marks = line
    .slice(0, line.length - content.length)
    .replace(/\d+/g, (n) => (n === '1' ? n : '2'.repeat(n.length)));
  if (/^(?:```|~~~)/.test(content)) return marks + content;
  const commentEnd = content.includes('-->') ? '-->' : '';
  const opener = /^(?:#{1,6}(?:[ \t]|$)|<!--)/.exec(content)?.[0];
  if (opener) return `${marks}${opener}x${commentEnd}`;
  if (/^(?:<\/?\w+(?: [^<>]*)?\/?>\s*)+$/.test(content) && !commentEnd) return marks;
  // A table's header must have as many cells as the rule below it.
  const mayBeHeader = /^[\s>|:-]+$/.test(next);
  return (
    marks +
    (mayBeHeader
      ? content.replace(/[^|\\\s][^|\\]*/g, (cell) => (cell.includes('-->') ? 'x-->' : 'x'))
      : `x${commentEnd}`)
  );
}

/** Told from the columns of the marks, since the parser would take seconds to find it out. */
function refuseDeepNesting(path: string, lines: readonly string[], start: number): void {
  const open: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (/^[-* ]*$/.test(line)) continue;
    for (const { index: column } of containerMarks.exec(line)?.[0].matchAll(/[>*+-]|\d+/g) ?? []) {
      while ((open.at(-1) ?? -1) >= column) open.pop();
      if (open.push(column) > maxNesting.markdown)
        throw nestingError(`${path}:${start + index + 1}`, maxNesting.markdown);
    }
  }
}

/** The full parse. `lastStart` is the line of the last top-level block or item. */
export function parseStructure(text: string): { spans: BlockSpan[]; lastStart: number; spansBeforeLast: number } {
  const lines = text.split('\n');
  const spans: BlockSpan[] = [];
  const startOf = (node: Nodes): number => node.position?.start.line ?? 0;
  const endOf = (node: Nodes): number => {
    let line = (node.position?.end.line ?? 0) - Number(node.position?.end.column === 1);
    while (line > startOf(node) && /^[\s>]*$/.test(lines[line - 1] ?? '')) line--;
    return line;
  };
  const visit = (node: Nodes, depth: number): void => {
    const [line, lastLine] = [startOf(node), endOf(node)];
    const span = { line, lastTextLine: lastLine, lastLine, depth };
    if (node.type === 'paragraph' || node.type === 'table') spans.push({ ...span, kind: node.type });
    else if (node.type === 'html') spans.push({ ...span, kind: 'comment' });
    else if (node.type === 'heading')
      spans.push({ ...span, kind: 'heading', lastTextLine: Math.max(line, lastLine - 1), depth: node.depth });
    else if (node.type === 'code') {
      const isFenced = /[`~]/.test(text.charAt(node.position?.start.offset ?? 0));
      const isClosed = isFenced && lastLine > line && /^[\s>]*(?:`{3,}|~{3,})\s*$/.test(lines[lastLine - 1] ?? '');
      spans.push({ ...span, kind: 'code', line: line + Number(isFenced), lastTextLine: lastLine - Number(isClosed) });
    } else if (node.type === 'listItem') {
      const [first] = node.children;
      const hasText = first?.type === 'paragraph';
      if (hasText) spans.push({ ...span, kind: 'item', line: startOf(first), lastTextLine: endOf(first) });
      for (const child of node.children.slice(Number(hasText))) visit(child, depth + 1);
    } else if ('children' in node) for (const child of node.children) visit(child, depth);
  };

  const extensions = [gfmTable(), { disable: { null: ['definition'] } }];
  const { children } = fromMarkdown(text, { extensions, mdastExtensions: [gfmTableFromMarkdown()] });
  let [lastStart, spansBeforeLast] = [0, 0];
  for (const node of children.flatMap((child): Nodes[] => (child.type === 'list' ? child.children : [child]))) {
    [lastStart, spansBeforeLast] = [startOf(node), spans.length];
    visit(node, 0);
  }
  return { spans, lastStart, spansBeforeLast };
}
