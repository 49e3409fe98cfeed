/* Code as tokens in nested brackets, the same whatever its layout, quotes and language. It also reads Rust's macros. */
import { countWhile } from '../../../core/collections.js';
import type { Range } from '../model.js';
import type { SourceText } from '../source-text.js';

/** A token, or a pair of brackets with all that they hold. */
interface Term {
  text: string;
  inner?: Expression;
}
export type Expression = Term[];

/** One name of a chain such as `expect(a).to.equal(b)`. */
export interface ChainLink {
  name: string;
  /** Undefined where the name is not called. Type arguments come first. */
  args: Expression[] | undefined;
  /** Where the name stands among the terms. */
  index: number;
}

const token =
  /(?<number>(?:\d[\d_]*(?:\.\d+)?|(?<![\w)\].])\.\d+)(?:e[-+]?\d+)?)\w*|(?<word>[\p{L}\w$]+)(?:[?!](?=[\s([{),]|$))?|(?<dot>\??->|::|[?&!]{1,2}\.(?!\.))|\.{2,3}|[=!]==?|[<>:]=|=[>~]|&&|\|\||[^\s;]/giu;
const closers: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const deepest = 40;

export function readExpression(source: SourceText, { start, end }: Range): Expression {
  const open: { bracket: string; terms: Expression }[] = [];
  let terms: Expression = [];
  const close = (): void => {
    const { bracket = '', terms: outer = [] } = open.pop() ?? {};
    if (terms.at(-1)?.text === ',') terms.pop();
    outer.push({ text: bracket + textOf(terms) + (closers[bracket] ?? ''), inner: terms });
    terms = outer;
  };
  for (const { 0: found, index, groups = {} } of source.code.slice(start, end).matchAll(token)) {
    if ('([{'.includes(found) && open.length < deepest) {
      open.push({ bracket: found, terms });
      terms = [];
    } else if (')]}'.includes(found) && open.length > 0) close();
    else if (found === '"') terms.push({ text: stringAt(source, start + index) });
    else if (groups.number) terms.push({ text: /^0[xbo]/i.test(found) ? found : numberText(groups.number) });
    else terms.push({ text: groups.dot ? '.' : (groups.word ?? found) });
  }
  while (open.length > 0) close();
  return terms;
}

function numberText(written: string): string {
  return written.length > 15 ? written : String(Number(written.replaceAll('_', '')));
}

/** In double quotes. One with placeholders is no constant, and starts with `$`. */
function stringAt({ text, spans }: SourceText, offset: number): string {
  const written = text.slice(offset, spans[countWhile(spans, ({ start }) => start < offset)]?.end);
  const value = written.replace(/^[\w@$#]{0,4}("{3}|'{3}|["'`])([^]*)\1#{0,3}$/, '$2').replace(/\\(["'])/g, '$1');
  return `${/^(?:r?f|\$)|^["`].*(?:[$#]\{|\$[a-z])/is.test(written) ? '$' : ''}"${value}"`;
}

export function textOf(terms: Expression): string {
  return terms.map((term, index) => (isWord(term) && isWord(terms[index - 1]) ? ' ' : '') + term.text).join('');
}

function isWord(term: Term | undefined): boolean {
  return term !== undefined && /^(?!\$")[\p{L}_$]/u.test(term.text);
}

export function isString([first, second]: Expression = []): boolean {
  return /^\$?"/.test(first?.text ?? '') && (!second || /^[+%]$|^\$?"/.test(second.text));
}

export function isLiteral(text: string): boolean {
  return /^(?:\$?"|\d)/.test(text);
}

/** Made of literals and operators only. */
export function isConstant(terms: Expression): boolean {
  return tokensOf(terms).every((text) => !/^[\p{L}_$]/u.test(text) || /^(?:true|false|null|nil|none)$/i.test(text));
}

/** Without the brackets. */
export function tokensOf(terms: Expression, tokens: string[] = []): string[] {
  for (const { text, inner } of terms) {
    if (inner) tokensOf(inner, tokens);
    else tokens.push(text);
  }
  return tokens;
}

export function splitAt(terms: Expression, separator: RegExp): Expression[] {
  const parts: Expression[] = [[]];
  for (const term of terms) {
    if (!term.inner && separator.test(term.text)) parts.push([]);
    else parts.at(-1)?.push(term);
  }
  return parts.filter((part) => part.length > 0);
}

/** Without the parentheses around all of it, and without `await` or `&` before it. */
export function unwrap(terms: Expression): Expression {
  const [first] = terms;
  if (terms.length > 1 && /^(?:await|&)$/.test(first?.text ?? '')) return unwrap(terms.slice(1));
  return terms.length === 1 && first?.inner && first.text.startsWith('(') ? unwrap(first.inner) : terms;
}

/** Where no parentheses follow a name, as in Ruby or after an infix function, all the rest is its arguments. */
export function linksOf(terms: Expression): ChainLink[] {
  const links: ChainLink[] = [];
  for (let index = 0; index < terms.length; index++) {
    const term = terms[index] as Term;
    if (!isWord(term) || /^(?:new|await)$/.test(term.text)) continue;
    const link: ChainLink = { name: term.text, args: undefined, index };
    links.push(link);
    const types = typeArguments(terms, index + 1);
    if (types) index += types.length + 2;
    const next = terms[index + 1];
    if (next?.inner && !/^\[/.test(next.text)) {
      link.args = [...(types ? [types] : []), ...(next.text.startsWith('(') ? splitAt(next.inner, /^,$/) : [[next]])];
      // MockK has what it expects in a block after its options.
      const block = terms[index + 2];
      if (/^(?:coV|v)erify/.test(term.text) && block?.text.startsWith('{')) link.args.push([block]);
    } else if (next && takesRest(term, next)) {
      const [rest = []] = splitAt(terms.slice(index + 1), /^do$/);
      link.args = next.text === 'do' ? [[{ text: '{}', inner: [] }]] : splitAt(rest, /^,$/);
      if (next.text !== 'do') break;
      index = terms.findLastIndex(({ text }) => text === 'end');
      if (index < link.index) break;
    }
  }
  return links;
}

function takesRest(name: Term, next: Term): boolean {
  if (next.text === '.' || /^should(?:[A-Z]|$)/.test(next.text)) return false;
  return !next.inner || /^(?:assert|refute|must_|wont_|should|eql?$|match|contain_|include$)/.test(name.text);
}

function typeArguments(terms: Expression, at: number): Expression | undefined {
  if (terms[at]?.text !== '<') return undefined;
  const near = terms.slice(at + 1, at + 20);
  const end = near.findIndex(({ text }, index) => text === '>' && near[index + 1]?.inner);
  return end > 0 ? near.slice(0, end) : undefined;
}
