import { markdownTable } from 'markdown-table';
import picocolors from 'picocolors';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import {
  inForm,
  inlinesOf,
  isEmpty,
  type Block,
  type Document,
  type Inline,
  type Phrase,
  type Tone,
} from './document.js';
import { printableLine, printableLines } from './inert-text.js';

export interface TerminalOptions {
  colour: boolean;
  /** The window's width. Without one, as in a pipe or a log, nothing wraps. */
  width?: number;
  /** Show what a report folds away. */
  unfold: boolean;
}

interface Screen extends TerminalOptions {
  paint: ReturnType<typeof picocolors.createColors>;
}

const toneColours = { good: 'green', caution: 'yellow', bad: 'red', muted: 'dim' } as const satisfies Record<
  Tone,
  string
>;

export function renderTerminal({ title, verdict, nextStep, blocks }: Document, options: TerminalOptions): string {
  const screen: Screen = { ...options, paint: picocolors.createColors(options.colour) };
  const opening = [screen.paint.bold(printableLine(title)), line(verdict, screen)];
  if (nextStep !== undefined) opening.push(line(nextStep, screen));
  return `${[wrap(opening.join('\n'), screen), ...blockTexts(options.unfold ? blocks : mergeFolds(blocks), screen)].join('\n\n')}\n`;
}

/** Other summaries say something themselves, as in "Title: verdict". */
function isLabel({ summary }: { summary: string }): boolean {
  return !/: \D/.test(summary);
}

/** Folds in a row become one, since the same flag opens them all. */
function mergeFolds(blocks: readonly Block[]): Block[] {
  const merged: Block[] = [];
  for (const block of inForm(blocks, 'blocks').filter((each) => !isEmpty(each))) {
    const last = merged.at(-1);
    if (block.kind === 'details' && last?.kind === 'details' && isLabel(last) && isLabel(block))
      merged[merged.length - 1] = { ...last, summary: `${last.summary}; ${block.summary}` };
    else merged.push(block);
  }
  return merged;
}

function blockTexts(blocks: readonly Block[], screen: Screen): string[] {
  return blocks
    .filter((block) => !isEmpty(block))
    .flatMap((block) => {
      switch (block.kind) {
        case 'heading':
          return wrap(screen.paint.bold(line(block.text, screen)), screen);
        case 'paragraph':
          return wrap(line(block.text, screen), screen);
        case 'list':
          return listText(block, screen);
        case 'table':
          return tableText(block, screen);
        case 'listing':
        case 'failure-output':
          return printableLines(block.text).replace(/^(?=.)/gm, '    ');
        case 'chart':
          return [];
        case 'abridged':
          return blockTexts(block.blocks, screen);
        case 'details': {
          const summary = printableLine(block.summary);
          if (screen.unfold) return [screen.paint.bold(summary), ...blockTexts(block.blocks, screen)];
          return wrap(screen.paint.dim(`▸ ${summary} (--details)`), screen);
        }
      }
    });
}

function listText({ items, style, subItems }: Extract<Block, { kind: 'list' }>, screen: Screen): string {
  return items
    .map((item, index) => {
      const marker = style === 'numbers' ? `${index + 1}. ` : style === 'checkboxes' ? '[ ] ' : '- ';
      const indent = ' '.repeat(marker.length);
      const under = subItems?.[index]?.map((sub) => `${indent}- ${wrap(line(sub, screen), screen, indent.length + 2)}`);
      return [marker + wrap(line(item, screen), screen, marker.length), ...(under ?? [])].join('\n');
    })
    .join('\n');
}

/** A grid where it fits the window, and otherwise one short record for each row. */
function tableText({ columns, rows }: Extract<Block, { kind: 'table' }>, screen: Screen): string {
  const titles = columns.map(({ title }) => printableLine(title));
  const cells = rows.map((row) => row.map((cell) => line(cell, screen)));
  const grid = markdownTable([titles, ...cells], {
    align: columns.map(({ numeric }) => (numeric ? 'r' : '')),
    delimiterStart: false,
    delimiterEnd: false,
    stringLength: (text) => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text)),
  });
  const rule = grid.split('\n', 2)[1] ?? '';
  if (rule.length <= (screen.width ?? Infinity)) return grid;
  return cells
    .map(([first = '', ...others]) => {
      const fields = others.flatMap((cell, index) =>
        cell ? `${screen.paint.dim(`${titles[index + 1] ?? ''}:`)} ${cell}` : [],
      );
      const lines = packFields(fields, (screen.width ?? Infinity) - 2).map((text) => `  ${wrap(text, screen, 2)}`);
      return [wrap(first, screen), ...lines].join('\n');
    })
    .join('\n');
}

/** Breaks lines between fields, so that a label stays with its value. */
function packFields(fields: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const field of fields) {
    const joined = `${lines.at(-1) ?? ''}  ${field}`;
    if (lines.length > 0 && stringWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(field);
  }
  return lines;
}

function line(phrase: Phrase, screen: Screen): string {
  return inlinesOf(phrase)
    .map((inline) => inlineText(inline, screen))
    .join('');
}

function inlineText(inline: Inline, screen: Screen): string {
  if (typeof inline === 'string') return printableLine(inline);
  if (inline.kind === 'link') return inlineText(inline.label, screen);
  const colour = inline.kind === 'status' ? toneColours[inline.tone] : inline.kind === 'strong' ? 'bold' : 'cyan';
  return screen.paint[colour](printableLine(inline.text));
}

function wrap(text: string, { width }: Screen, indent = 0): string {
  if (width === undefined) return text;
  return wrapAnsi(text, Math.max(20, width - indent), { trim: true }).replaceAll('\n', `\n${' '.repeat(indent)}`);
}
