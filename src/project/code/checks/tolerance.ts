import { claim, measured, type AssertionClaim, type ClaimContext } from './claim.js';
import { isConstant, splitAt, textOf, type Expression } from './expression.js';

const amount =
  /^(?:abs|rel|delta|eps|epsilon|[ra]tol|(?:abs|rel)_tol|max_relative|(?:absolute)?tolerance|(?:be_|is)?within|offset|plusOrMinus|byLessThan|withP(?:ercentage|recision))$/i;
const digits = /^(?:places|decimal|precision|digits|significant)$/;
const defaults: [RegExp, number][] = [
  [/\bapprox\(/, 1e-6],
  [/AlmostEqual|allclose/, 1e-7],
  [/toBeCloseTo\(/, 1e-2],
];

/** How far a value may be from the expected one. `extra` are the arguments after those two. */
export function toleranceIn(
  whole: Expression,
  matcher: string,
  extra: Expression[],
  context: ClaimContext,
): number | undefined {
  const text = textOf(whole);
  const isComparison = /approx|close|almost|within|delta|epsilon|plusOrMinus|_eq\(|tolerance|precision:/i.test(text);
  const takesTolerance = matcher !== 'equal' || /approx\(|Within\(|plusOrMinus|tolerance|precision:/.test(text);
  const named = isComparison && takesTolerance ? namedTolerances(whole, context) : [];
  if (named.length > 0) return named.reduce((widest, one) => Math.max(widest, one));
  const given = /with$|contain/.test(matcher) ? undefined : context.numberOf(extra[0]);
  if (given === undefined) return defaults.find(([pattern]) => pattern.test(text))?.[1];
  return Number.isInteger(given) && context.language.countsDigits?.test(text) ? 10 ** -given : given;
}

function namedTolerances(terms: Expression, context: ClaimContext): number[] {
  return splitAt(terms, /^,$/).flatMap((part) =>
    part.flatMap(({ text, inner }, index) => {
      if (inner) return text.startsWith('(') ? namedTolerances(inner, context) : [];
      if (!amount.test(text) && !digits.test(text)) return [];
      const next = part[index + 1];
      const value = context.numberOf(next?.inner ?? part.slice(index + (/^[=:]$/.test(next?.text ?? '') ? 2 : 1)));
      return value === undefined ? [] : digits.test(text) ? 10 ** -value : value;
    }),
  );
}

/** How many values an assertion such as `a in (1, 2)` or `expect([1, 2]).toContain(a)` lets through. */
export function acceptedValueCount(matcher: string, [first = [], second = []]: Expression[]): number | undefined {
  const list = /^(?:part|in|oneof|anyof)$/.test(matcher)
    ? second
    : /^(?:contain|include)s?$/.test(matcher)
      ? first
      : [];
  const choices = splitAt(list.length === 1 ? (list[0]?.inner ?? []) : list, /^,$/);
  return choices.length > 1 && choices.every(isConstant) ? choices.length : undefined;
}

/** The claim of a comparison such as `a < 5`. One such as `abs(a - b) < 0.1` is a tolerance. */
export function boundClaim(
  isBelow: boolean,
  isInclusive: boolean,
  operands: Expression[],
  context: ClaimContext,
): AssertionClaim {
  const [left = [], right = []] = operands;
  const isReversed = context.numberOf(left) !== undefined && context.numberOf(right) === undefined;
  const [value, bound] = isReversed ? [right, left] : [left, right];
  const [below, number] = [isBelow !== isReversed, context.numberOf(bound)];
  const difference = value.some(({ text }) => /^f?abs$/i.test(text)) && value.find(({ inner }) => inner?.length);
  if (below && difference) return claim('close', 'approximate', splitAt(difference.inner ?? [], /^-$/), false, number);
  const least = below || number === undefined || !measured(value) ? undefined : number + (isInclusive ? 0 : 1);
  if (least !== undefined && least <= 1) return claim('empty', least === 1 ? 'exists' : 'anything', [value], true);
  const limit = number === undefined || below ? number : -number;
  return claim(below ? 'below' : 'above', 'bound', [value, bound], false, limit);
}
