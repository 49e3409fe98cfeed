/* What an assertion claims, in terms that are the same for every library. */
import type { Language } from '../language.js';
import { isConstant, splitAt, textOf, tokensOf, unwrap, type Expression } from './expression.js';
import { wildcard, type Strength } from './matchers.js';

export interface AssertionClaim {
  /** Equal for the same claim in another library or layout, or with another failure message. */
  key: string;
  matcher: string;
  /** Undefined for a form that is unknown, which is never compared. */
  strength: Strength | undefined;
  negated: boolean;
  /** The operands that are not constants. `len(a)` and `typeof a` are claims about `a`. */
  subjects: string[];
  tokens: string[];
  wildcards: number;
  /** A tolerance or a bound, signed so that a larger one is looser. */
  limit?: number;
  /** For one that expects an error: the specific types that it accepts, and whether it looks at the message. */
  error?: { types: string[]; hasMessage: boolean; values: string[] };
}

export interface ClaimContext {
  language: Language;
  /** The value of a number, or of a name that stands for one. */
  numberOf(terms: Expression | undefined): number | undefined;
}

export function claim(
  matcher: string,
  strength: Strength | undefined,
  operands: Expression[],
  negated = false,
  limit?: number,
): AssertionClaim {
  const tokens = operands.flatMap((operand) => tokensOf(operand));
  const isCalled = operands.some((operand) => /\bany[(<]/.test(textOf(operand)));
  const inner = (operand: Expression): Expression =>
    measured(operand) ??
    unnormalised(operand) ??
    unwrap(
      /^(?:typeof|type|sorted|set|str|String|bool)$/.test(operand[0]?.text ?? '') && operand.length > 1
        ? operand.slice(1)
        : operand,
    );
  return {
    key: [strength ?? matcher, negated, limit, ...operands.map(textOf).sort()].join(' '),
    matcher,
    strength,
    negated,
    subjects: operands.filter((operand) => !isConstant(operand)).map((operand) => textOf(inner(operand))),
    tokens,
    wildcards:
      tokens.includes('=>') && tokens.includes('_')
        ? 0
        : tokens.filter((text, index) => (text !== 'any' || isCalled) && isWildcard(text, index, tokens)).length,
    limit,
  };
}

/** In `as any` and `List<Any>`, the word is a type. */
function isWildcard(text: string, index: number, tokens: readonly string[]): boolean {
  const isType =
    /^(?:[aA]ny|_)$/.test(text) && (/^(?:as|<|:)$/.test(tokens[index - 1] ?? '') || tokens[index + 1] === '>');
  return !isType && wildcard.test(text);
}

/** The value whose length this is. */
export function measured(terms: Expression): Expression | undefined {
  if (terms.length === 2 && /^(?:len|count|strlen|sizeof)$/.test(terms[0]?.text ?? '')) return terms[1]?.inner;
  const end = terms.length - (terms.at(-1)?.text === '()' ? 3 : 2);
  const isLength = terms[end]?.text === '.' && /^(?:length|len|size|count)$/i.test(terms[end + 1]?.text ?? '');
  return isLength && end > 0 ? terms.slice(0, end) : undefined;
}

/** The value under a call that hides its order, its case or its last digits. */
export function unnormalised(terms: Expression): Expression | undefined {
  const text = textOf(terms.slice(0, -1));
  const inner = terms.at(-1)?.inner;
  if (inner && /^(?:sorted|set|(?:Math\.)?(?:[rR]ound|floor|ceil)|strings\.ToLower|strtolower)$/.test(text))
    return splitAt(inner, /^,$/)[0];
  const end = terms.length - (inner ? 3 : 2);
  const isNormaliser = /^(?:lower|[tT]oLower(?:Case)?|to_lowercase|downcase|sort|sorted|toSorted|round)$/.test(
    terms[end + 1]?.text ?? '',
  );
  return isNormaliser && end > 0 && terms[end]?.text === '.' ? terms.slice(0, end) : undefined;
}
