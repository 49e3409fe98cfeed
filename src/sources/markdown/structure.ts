/*
 * Where a document's blocks begin and end, from mdast. That parser is slow, and quadratic in a document's length, so
 * it is given only the sections that matter, one at a time, with the words of each line replaced by one letter.
 */
import { memoize } from 'es-toolkit';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { maxNesting, nestingError } from '../files/limits.js';

export interface Block {
  kind: 'heading' | 'paragraph' | 'item' | 'header' | 'row' | 'code' | 'html';
  line: number;
  /** An item reaches to the end of everything nested in it. */
  lastLine: number;
  /** A heading's level, or else the number of list items around the block. */
  depth: number;
}

const linesPerPiece = 200;
// It takes one level more than the limit, so that passing the limit shows.
const containerMarks = /^(?:[ \t]{0,170}(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))){0,41}[ \t]*/;
const withTables = memoize(() => ({ extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] }));

/** A line without its indentation and its marks of quotes and lists. */
export function withoutContainers(line: string): string {
  return line.replace(containerMarks, '');
}

/** The blocks of each section in which a line matters, and the headings of all the others, in order. */
export function readStructure(path: string, lines: readonly string[], matters: (line: string) => boolean): Block[] {
  const starts = pieceStarts(lines);
  return starts.flatMap((start, index): Block[] => {
    const piece = lines.slice(start, starts[index + 1]);
    if (piece.some(matters)) {
      refuseDeepNesting(path, piece, start);
      return blocksOfPiece(piece.map(skeletonOf), start);
    }
    const depth = /^(#{1,6}) /.exec(piece[0] ?? '')?.[1]?.length;
    return depth === undefined ? [] : [{ kind: 'heading', line: start + 1, lastLine: start + 1, depth }];
  });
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

/** The middle of a run of like lines, as in a long table or paragraph, changes no structure, and is not parsed. */
function blocksOfPiece(skeletons: readonly string[], start: number): Block[] {
  const isMiddle = (skeleton: string, index: number): boolean =>
    [-2, -1, 1].every((step) => skeletons[index + step] === skeleton) && /^[\s>]*x?$/.test(skeleton);
  const kept = skeletons.flatMap((skeleton, index) => (isMiddle(skeleton, index) ? [] : index));
  return blocksOf(kept.map((index) => skeletons[index]).join('\n')).flatMap((block) => {
    const line = start + (kept[block.line - 1] ?? 0) + 1;
    const lastLine = start + (kept[block.lastLine] ?? skeletons.length);
    if (block.kind !== 'row') return { ...block, line, lastLine };
    return Array.from({ length: lastLine - line + 1 }, (_, row) => ({
      ...block,
      line: line + row,
      lastLine: line + row,
    }));
  });
}

/** Documents that follow a template have few distinct skeletons. */
const parsed = new Map<string, Block[]>();

function blocksOf(skeleton: string): Block[] {
  let blocks = parsed.get(skeleton);
  if (!blocks) {
    parsed.set(skeleton, (blocks = []));
    collect(fromMarkdown(skeleton, withTables()), 0, blocks);
  }
  return blocks;
}

/** Outside code and comments, a heading or an unindented paragraph or item ends all before it, so a cut there is safe. */
function pieceStarts(lines: readonly string[]): number[] {
  const starts = [frontMatterLength(lines)];
  let closes: ((line: string) => boolean) | undefined;
  for (let index = starts[0] ?? 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (closes) {
      if (closes(line)) closes = undefined;
      continue;
    }
    const length = index - (starts.at(-1) ?? 0);
    const startsParagraph = lines[index - 1] === '' && /^(?:[^\s\d>*+-]|\*\*)/.test(line);
    const endsLongPiece = length >= linesPerPiece && (startsParagraph || /^(?:[-*+]|\d{1,9}[.)]) +\S/.test(line));
    if (length > 0 && (endsLongPiece || /^#{1,6} /.test(line))) starts.push(index);
    closes = closerOf(withoutContainers(line));
  }
  return starts;
}

function frontMatterLength(lines: readonly string[]): number {
  return lines[0] === '---' && /^[\w-]+:/.test(lines[1] ?? '') ? lines.indexOf('---', 1) + 1 : 0;
}

function closerOf(content: string): ((line: string) => boolean) | undefined {
  const fence = fenceOf(content);
  if (fence)
    return (line) => fenceOf(withoutContainers(line))?.startsWith(fence) === true && /[`~]$/.test(line.trimEnd());
  return content.startsWith('<!--') && !content.includes('-->') ? (line) => line.includes('-->') : undefined;
}

function fenceOf(content: string): string | undefined {
  const fence = /^(?:`{3,}|~{3,})/.exec(content)?.[0];
  return fence && !content.includes('`', fence.length) ? fence : undefined;
}

function skeletonOf(line: string): string {
  const content = withoutContainers(line).trimEnd();
  const marks = line.slice(0, line.length - withoutContainers(line).length);
  const commentEnd = content.includes('-->') ? '-->' : '';
  if (content === '' || fenceOf(content) || /^(?:[-*_ ]+|=+)$/.test(content)) return line;
  if (content.startsWith('<!--')) return `${marks}<!-- ${commentEnd}`;
  if (/^[|: -]+$/.test(content)) return `${marks}|-|`;
  return marks + (/^#{1,6} /.exec(content)?.[0] ?? '') + 'x' + commentEnd;
}

function collect(node: Nodes, depth: number, blocks: Block[]): void {
  const add = (kind: Block['kind'], { position }: Nodes, level = depth): void => {
    if (position) blocks.push({ kind, line: position.start.line, lastLine: position.end.line, depth: level });
  };
  if (node.type === 'heading') add('heading', node, node.depth);
  else if (node.type === 'paragraph' || node.type === 'code' || node.type === 'html') add(node.type, node);
  else if (node.type === 'table')
    for (const [index, row] of node.children.entries()) add(index ? 'row' : 'header', row);
  else if (node.type === 'listItem') {
    add('item', node);
    const nested = node.children[0]?.type === 'paragraph' ? node.children.slice(1) : node.children;
    for (const child of nested) collect(child, depth + 1, blocks);
  } else if ('children' in node) for (const child of node.children) collect(child, depth, blocks);
}
