import { countWhile } from '../../core/collections.js';

/** A comment or a string literal, with its delimiters. */
export interface Span {
  kind: 'comment' | 'string';
  start: number;
  end: number;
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
const regexLiteral = String.raw`/(?<=[(,=:!&|?] ?/)(?:[^/\\\n[]|\\.|\[[^\]\n]{0,80}\]){1,200}/`;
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

export function splitSource(path: string, text: string): SourceText {
  const pattern = syntaxes.find(([name]) => name.test(path))?.[1] ?? otherSyntax;
  const spans: Span[] = [];
  const pieces: string[] = [];
  let position = 0;
  for (const match of text.matchAll(pattern)) {
    const { index: start } = match;
    const kind = match[1] === undefined ? 'string' : 'comment';
    pieces.push(text.slice(position, start), (kind === 'string' ? '"' : '').padEnd(match[0].length));
    position = start + match[0].length;
    spans.push({ kind, start, end: position });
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

export function sliceLines(source: SourceText, view: 'text' | 'code', first: number, last = first): string {
  return source[view].slice(source.lineStarts[first - 1], source.lineStarts[last]);
}
