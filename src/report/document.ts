/*
 * What a report says, free of any output format.
 *
 * Every string in a document may be untrusted: the renderers keep all of it inert. The one piece of markup that a
 * string can carry is a `backtick span`, which shows as code.
 */
import { redactFailure } from '../core/failure-text.js';
import { isFields } from '../core/plain-data.js';
import { shortSha } from '../core/wording.js';

export type Tone = 'good' | 'caution' | 'bad' | 'muted';

export type LinkTarget =
  | { kind: 'file'; path: string; line?: number; /** A commit that holds the file, if the head may not. */ at?: string }
  | { kind: 'commit'; sha: string }
  | { kind: 'pull-request'; number: number };

/** What a failing test or command said. It may hold secrets, so each destination decides how much of it to show. */
export interface FailureText {
  kind: 'failure';
  text: string;
}

export type Inline =
  | string
  | FailureText
  | { kind: 'code'; text: string }
  | { kind: 'strong'; text: string }
  | { kind: 'status'; tone: Tone; text: string }
  | { kind: 'link'; target: LinkTarget; label: Inline };

export type Phrase = Inline | Inline[];

export interface Column {
  title: string;
  numeric?: boolean;
}

export interface Series {
  style: 'bar' | 'line';
  values: number[];
  /** For the HTML page's legend. */
  name?: string;
  /** The colour on the HTML page: of the whole series, or of each bar. */
  tone?: Tone | Tone[];
}

export interface Chart {
  kind: 'chart';
  title: string;
  labels: string[];
  axis: string;
  series: Series[];
  /** On the HTML page, each label gets a row, for long labels such as paths. Several series are parts of a whole. */
  horizontal?: boolean;
}

/** Rows and items come most important first: a size limit drops them from the end. */
export type Block =
  | { kind: 'heading'; text: Phrase }
  | { kind: 'paragraph'; text: Phrase }
  | {
      kind: 'list';
      items: Phrase[];
      style?: 'bullets' | 'numbers' | 'checkboxes';
      /** For each item, the lines that are listed under it. */
      subItems?: Phrase[][];
    }
  | { kind: 'table'; columns: Column[]; rows: Phrase[][] }
  | { kind: 'details'; summary: string; blocks: Block[] }
  | { kind: 'listing'; language: 'text' | 'diff' | 'sh' | 'markdown' | 'yaml' | 'json'; text: string }
  | { kind: 'failure-output'; text: string }
  | { kind: 'abridged'; blocks: Block[]; whole: Block[] }
  | Chart;

export interface Document {
  title: string;
  /** The answer, in one line. */
  verdict: Phrase;
  /** What the reader should do about it, if anything. */
  nextStep?: Phrase;
  blocks: Block[];
}

export function code(text: string): Inline {
  return { kind: 'code', text };
}

/** One line of a failure, for a document or for a field of a report's `result`. */
export function failureText(text: string): FailureText {
  return { kind: 'failure', text };
}

export function isFailureText(value: unknown): value is FailureText {
  return isFields(value) && value.kind === 'failure' && typeof value.text === 'string';
}

/** Many lines of a failure, such as a command's output. Renders as nothing when it is empty. */
export function failureOutput(text: string): Block {
  return { kind: 'failure-output', text };
}

export function strong(text: string): Inline {
  return { kind: 'strong', text };
}

export function status(tone: Tone, text: string): Inline {
  return { kind: 'status', tone, text };
}

export function link(target: LinkTarget, label: Inline): Inline {
  return { kind: 'link', target, label };
}

export function fileLink(path: string, line?: number): Inline {
  return link({ kind: 'file', path, line }, code(line === undefined ? path : `${path}:${line}`));
}

export function commitLink(sha: string): Inline {
  return link({ kind: 'commit', sha }, code(shortSha(sha)));
}

export function pullRequestLink(number: number): Inline {
  return link({ kind: 'pull-request', number }, code(`#${number}`));
}

export function inlinesOf(phrase: Phrase): Inline[] {
  return Array.isArray(phrase) ? phrase : [phrase];
}

export function joinPhrases(phrases: readonly Phrase[], separator = ', '): Inline[] {
  return phrases.flatMap((phrase, index) => (index === 0 ? inlinesOf(phrase) : [separator, ...inlinesOf(phrase)]));
}

/** Two harmless strings can make a live word or a secret together, so they are judged together. */
export function joinStrings(inlines: readonly Inline[]): Inline[] {
  const joined: Inline[] = [];
  for (const inline of inlines) {
    const last = joined.at(-1);
    if (typeof inline === 'string' && typeof last === 'string') joined[joined.length - 1] = last + inline;
    else joined.push(inline);
  }
  return joined;
}

export function plainText(phrase: Phrase): string {
  return inlinesOf(phrase)
    .map((inline) => {
      if (typeof inline === 'string') return inline;
      if (inline.kind === 'link') return plainText(inline.label);
      return inline.kind === 'failure' ? redactFailure(inline.text) : inline.text;
    })
    .join('');
}

export function heading(text: Phrase): Block {
  return { kind: 'heading', text };
}

export function paragraph(text: Phrase): Block {
  return { kind: 'paragraph', text };
}

/** Renders as nothing when there are no items. */
export function list(items: Phrase[], style?: 'bullets' | 'numbers' | 'checkboxes'): Block {
  return { kind: 'list', items, style };
}

/** Renders as nothing when there are no rows. */
export function table(columns: (string | Column)[], rows: Phrase[][]): Block {
  return {
    kind: 'table',
    columns: columns.map((column) => (typeof column === 'string' ? { title: column } : column)),
    rows,
  };
}

export function numeric(title: string): Column {
  return { title, numeric: true };
}

/** Folded away. Renders as nothing when its blocks do. */
export function details(summary: string, blocks: Block[]): Block {
  return { kind: 'details', summary, blocks };
}

/** Markdown and the terminal show `blocks`. The HTML page, which has room for every row, shows `whole`. */
export function abridged(blocks: Block[], whole: Block[]): Block {
  return { kind: 'abridged', blocks, whole };
}

/** A table that Markdown and the terminal cut after `most` rows. They then say that the JSON has the rest. */
export function longTable(columns: (string | Column)[], rows: Phrase[][], most: number): Block {
  const rest = rows.length > most ? [paragraph(`The JSON report has the other ${rows.length - most}.`)] : [];
  return abridged([table(columns, rows.slice(0, most)), ...rest], [table(columns, rows)]);
}

/** The blocks with each abridged one replaced by one of its two forms. */
export function inForm(blocks: readonly Block[], form: 'blocks' | 'whole'): Block[] {
  return blocks.flatMap((block) => {
    if (block.kind === 'abridged') return inForm(block[form], form);
    return block.kind === 'details' ? { ...block, blocks: inForm(block.blocks, form) } : block;
  });
}

export function isEmpty(block: Block): boolean {
  if (block.kind === 'list') return block.items.length === 0;
  if (block.kind === 'table') return block.rows.length === 0;
  if (block.kind === 'failure-output') return block.text === '';
  if (block.kind === 'chart') return block.labels.length === 0;
  return 'blocks' in block && block.blocks.every(isEmpty);
}
