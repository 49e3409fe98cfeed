/* The one model of a Markdown file: a flat list of blocks, whose text is worked out when it is first read. */
import { refuseOversized } from '../files/limits.js';
import { withPlainSpaces } from '../files/text.js';
import { plainText } from './inline.js';
import { readStructure, withoutContainers, type BlockSpan } from './structure.js';
import { TableRow, type MarkdownTable } from './tables.js';

export interface MarkdownDocument {
  lines: readonly string[];
  blocks: readonly MarkdownBlock[];
}

export interface TextLine {
  line: number;
  text: string;
}

/** Only x and a space make a checkbox on GitHub, but people also mark tasks with -, / or ~. */
export const checkbox = /^\[[ xX~/-]?\](?!\() ?/;

export class MarkdownBlock {
  readonly kind: BlockSpan['kind'];
  readonly line: number;
  readonly lastLine: number;
  readonly depth: number;
  #source: string | undefined;
  #text: string | undefined;
  #table: MarkdownTable | undefined;

  constructor(
    private readonly span: BlockSpan,
    private readonly lines: readonly string[],
    private readonly toText: (source: string) => string,
  ) {
    ({ kind: this.kind, line: this.line, lastLine: this.lastLine, depth: this.depth } = span);
  }

  /** As written, without indentation or the marks of lists, quotes and headings. For an item, its first paragraph. */
  get sourceLines(): TextLine[] {
    return this.lines.slice(this.line - 1, this.span.lastTextLine).map((written, index) => {
      let text = index === 0 && this.kind !== 'code' ? withoutContainers(written) : written.replace(/^[\s>]+/, '');
      if (this.kind === 'heading') text = text.replace(/^#+(?:\s|$)|\s#+\s*$/g, '');
      return { line: this.line + index, text: text.trim() };
    });
  }

  get source(): string {
    return (this.#source ??= this.sourceLines.map(({ text }) => text).join('\n'));
  }

  /** What a reader sees, on one line, without an item's checkbox. */
  get text(): string {
    return (this.#text ??= this.toText(this.source).replace(this.kind === 'item' ? checkbox : '', ''));
  }

  /** Undefined unless it is an item with a checkbox. */
  get checked(): boolean | undefined {
    const box = this.kind === 'item' ? checkbox.exec(this.source.replace(/^[*~]+/, '')) : null;
    return box ? /x/i.test(box[0]) : undefined;
  }

  get table(): MarkdownTable | undefined {
    if (this.kind !== 'table' || this.#table) return this.#table;
    const [header, , ...rows] = this.sourceLines.map(({ line, text }) => new TableRow(line, text, this.toText));
    return (this.#table = { line: this.line, headers: header?.cells ?? [], rows });
  }
}

/** `text` has LF line ends. */
export function readMarkdown(path: string, text: string): MarkdownDocument {
  refuseOversized(path, text.length);
  const lines = withPlainSpaces(text).split('\n');
  const lastLine = frontMatterEnd(lines);
  const spans = readStructure(path, lines, lastLine);
  if (lastLine > 0) spans.unshift({ kind: 'frontMatter', line: 2, lastTextLine: lastLine - 1, lastLine, depth: 0 });
  const toText = text.includes(']:') ? withReferenceLinks(text) : plainText;
  return { lines, blocks: spans.map((span) => new MarkdownBlock(span, lines, toText)) };
}

/** 0 if there is none. A document may also open with a rule, so the first entry must look like YAML. */
function frontMatterEnd(lines: readonly string[]): number {
  if (lines[0]?.trimEnd() !== '---') return 0;
  const firstEntry = lines.find((line, index) => index > 0 && !/^(?:#|\s*$)/.test(line)) ?? '';
  if (!/^["']?[\p{L}\d_-]+["']?:/u.test(firstEntry)) return 0;
  return lines.findIndex((line, index) => index > 0 && /^(?:---|\.\.\.)\s*$/.test(line)) + 1;
}

/** `[T-001][issue]` is a link only where the document defines `[issue]`. */
function withReferenceLinks(text: string): (source: string) => string {
  const labels = new Set(text.toLowerCase().match(/(?<=^\[)[^[\]\n]+(?=\]: *\S)/gm));
  const unlink = (whole: string, shown: string, label: string | undefined): string =>
    labels.has((label || shown).toLowerCase()) ? shown : whole;
  return (source) => plainText(source.replace(/\[([^[\]]+)\](?:\[([^[\]]*)\])?(?!\()/g, unlink));
}

/** What the HTML comments outside code say, each on one line. */
export function commentsOf({ lines, blocks }: MarkdownDocument): TextLine[] {
  const outsideCode = [...lines];
  for (const { kind, line, lastLine } of blocks) if (kind === 'code') outsideCode.fill('', line - 1, lastLine);
  const comments: TextLine[] = [];
  let line = 1;
  for (const [whole, comment] of outsideCode.join('\n').matchAll(/`[^`\n]*`|<!--([^]*?)(?:-->|(?=<!--)|$)|\n/g)) {
    if (comment !== undefined) comments.push({ line, text: comment.replace(/\s+/g, ' ').trim() });
    line += whole.split('\n').length - 1;
  }
  return comments;
}
