import { countWhile } from '../../core/collections.js';
import type { Range } from './model.js';

/** A comment or a string literal, with its delimiters. */
export interface Span extends Range {
  kind: 'comment' | 'string';
}

/** A source file split into its code and its prose, well enough to search either without tripping over the other. */
export interface SourceText {
  text: string;
  /** The text at the same offsets, with comments blanked and each string reduced to a `"` and blanks. */
  code: string;
  spans: Span[];
  /** The offset of each line, the first at index 0. */
  lineStarts: number[];
}

// Every pattern also accepts a missing end, so that no input makes the search start over.
const quoted = (quote: string): string => String.raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}?`;
const fenced = (fence: string): string => String.raw`${fence}[^]*?(?:(?<!\\)${fence}|$)`;
const slashComments = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const template = '`[^`\\\\]*(?:\\\\[^][^`\\\\]*)*`?';
const regexLiteral = String.raw`/(?<=(?:[(,=:!&|?[;{]|=>|\breturn)\s{0,40}/)(?:[^/\\\n[]|\\.|\[[^\]\n]{0,80}\]){1,200}/`;
const character = String.raw`'(?:[^'\\\n]|\\[^'\n]{1,9}|\\')'`;
const heredoc = (opener: string): string =>
  String.raw`${opener}['"]?(?<tag>[A-Z_]{1,40})\b[^]*?(?:\n[ \t]*\k<tag>\b|$)`;
const plain = [quoted('"'), quoted("'")];

function syntax(comments: string, strings: string[]): RegExp {
  return new RegExp(`(${comments})|${strings.join('|')}`, 'g');
}

const syntaxes: [RegExp, RegExp][] = [
  [/\.(py|exs?|jl|r|sh|bats|ps1)$/i, syntax('#.*', [fenced('"""'), fenced("'''"), ...plain])],
  [/\.rb$/, syntax('#.*', [heredoc('<<[~-]'), ...plain])],
  [/\.php$/, syntax(String.raw`${slashComments}|#(?!\[).*`, [heredoc('<<<'), ...plain])],
  [/\.go$/, syntax(slashComments, ['`[^`]*`?', ...plain])],
  [/\.rs$/, syntax(slashComments, ['r#+"[^]*?(?:"#+|$)', String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`, character])],
  [/\.[cm]?[jt]sx?$/, syntax(slashComments, [template, quoted('"'), `(?<!\\w)${quoted("'")}`, regexLiteral])],
  [/\.(lua|sql|hs|elm)$/, syntax('--.*', [quoted('"')])],
  [
    /\.feature$/,
    syntax(String.raw`(?<!\S)[#@](?<=(?:^|\n)[ \t]{0,40}.).*`, [
      fenced('"""'),
      String.raw`(?<=(?:^|\n)[ \t]{0,40}[^\s:|]{1,20}(?: [^\s:]{1,12}){0,2}: )\S.*`,
    ]),
  ],
];
const otherSyntax = syntax(slashComments, [fenced('"""'), '`[^`\\n]*`?', ...plain]);

/** The lexer. It is many times quicker than a parse and needs no grammar, but an odd literal can mislead it. */
export function splitSource(path: string, text: string): SourceText {
  const pattern = syntaxes.find(([name]) => name.test(path))?.[1] ?? otherSyntax;
  const spans = Array.from(text.matchAll(pattern), ({ 0: found, 1: comment, index }): Span => ({
    kind: comment === undefined ? 'string' : 'comment',
    start: index,
    end: index + found.length,
  }));
  return sourceFromSpans(text, spans);
}

/** `found` is in order. What lies inside another span, as in a template's placeholder, is left out. */
export function sourceFromSpans(text: string, found: readonly Span[]): SourceText {
  const spans: Span[] = [];
  const pieces: string[] = [];
  let position = 0;
  for (const span of found) {
    const { kind, start, end } = span;
    if (start < position || end <= start) continue;
    pieces.push(text.slice(position, start), (kind === 'string' ? '"' : '').padEnd(end - start));
    position = end;
    spans.push(span);
  }
  pieces.push(text.slice(position));

  const lineStarts = [0];
  for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', end + 1)) lineStarts.push(end + 1);
  return { text, code: pieces.join(''), spans, lineStarts };
}

/** The line that holds an offset, counted from 1. */
export function lineAt({ lineStarts }: SourceText, offset: number): number {
  return countWhile(lineStarts, (start) => start <= offset);
}

/** The text of the string that starts at an offset, without its quotes. */
export function stringValue({ text, spans }: SourceText, offset: number): string {
  const written = text.slice(offset, spans[countWhile(spans, ({ start }) => start < offset)]?.end);
  const quote = /^(?:"""|["'`])/.exec(written)?.[0];
  return quote ? written.slice(quote.length, -quote.length).replace(/\\(.)/g, '$1') : written;
}

/** A part of the text, with its comments blanked. */
export function withoutComments({ text, spans }: SourceText, { start, end }: Range): string {
  let [result, position] = ['', start];
  for (let index = countWhile(spans, (span) => span.start < start); index < spans.length; index++) {
    const span = spans[index] as Span;
    if (span.end > end) break;
    if (span.kind === 'string') continue;
    result += text.slice(position, span.start).padEnd(span.end - position);
    position = span.end;
  }
  return result + text.slice(position, end);
}

/** The same for code however a formatter spaces, quotes and ends its lines. */
export function withoutFormatting(code: string): string {
  return code.replace(/[\s"';,]/g, '');
}

export function sliceLines(source: SourceText, view: 'text' | 'code', first: number, last = first): string {
  return source[view].slice(source.lineStarts[first - 1], source.lineStarts[last]);
}
