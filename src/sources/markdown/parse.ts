import type { Nodes, Root, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { UsageError } from '../../core/errors.js';
import { once } from '../../core/once.js';
import { refuseOversized } from '../files/limits.js';

const linesPerPiece = 200;
const maxNesting = 100;
const tooDeep = new RegExp(`^(?:[ \\t]*(?:>|(?:[-*+]|\\d{1,9}[.)])[ \\t])){${maxNesting + 1}}`);

const gfmOptions = once(() => ({ extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));

/**
 * Parses GitHub's Markdown. The parser is slow, and quadratic in a document's length, so it is given one piece at a
 * time. Line numbers are those of the whole text; offsets are not.
 */
export function parseMarkdown(path: string, text: string): Root {
  refuseOversized(path, text.length);
  const children = splitAtHeadings(path, text).flatMap(({ firstLine, piece }): RootContent[] => {
    const root = fromMarkdown(piece, gfmOptions());
    shiftLines(root, firstLine - 1);
    return root.children;
  });
  return { type: 'root', children };
}

/** A heading outside a code fence or a comment ends whatever came before it, so a cut there changes nothing. */
function splitAtHeadings(path: string, text: string): { firstLine: number; piece: string }[] {
  const lines = text.split('\n');
  const starts = [0];
  let closing: RegExp | undefined;
  for (const [index, line] of lines.entries()) {
    if (closing) {
      if (closing.test(line)) closing = undefined;
      continue;
    }
    if (tooDeep.test(line)) {
      throw new UsageError(`${path}:${index + 1} nests lists or quotes more than ${maxNesting} deep.`, 'Flatten it.');
    }
    if (/^#{1,6} /.test(line) && index - (starts.at(-1) ?? 0) >= linesPerPiece) starts.push(index);
    closing = closerOf(line);
  }
  return starts.map((start, index) => ({
    firstLine: start + 1,
    piece: lines.slice(start, starts[index + 1]).join('\n'),
  }));
}

function closerOf(line: string): RegExp | undefined {
  const fence = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
  if (fence) return new RegExp(`^ {0,3}${fence}+\\s*$`);
  return /^ {0,3}<!--/.test(line) && !line.includes('-->') ? /-->/ : undefined;
}

function shiftLines(node: Nodes, lines: number): void {
  if (node.position) {
    const { start, end } = node.position;
    node.position = { start: { ...start, line: start.line + lines }, end: { ...end, line: end.line + lines } };
  }
  if ('children' in node) for (const child of node.children) shiftLines(child, lines);
}
