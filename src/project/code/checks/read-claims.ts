/* Reads the forms of assertion: a function, a fluent chain, a matcher as an argument, and a condition. */
import { claim, type AssertionClaim, type ClaimContext } from './claim.js';
import { equalityClaim, operandBeside } from './equality-claim.js';
import { errorClaim, noErrorClaim } from './error-claim.js';
import {
  isConstant,
  isString,
  linksOf,
  splitAt,
  textOf,
  unwrap,
  type Expression,
  type ChainLink,
} from './expression.js';
import { describes, expectsError, readMatcher, matcherWords, type Matcher, type Strength } from './matchers.js';
import { acceptedValueCount, boundClaim, toleranceIn } from './tolerance.js';

const followsSubject = /^(?:should|must|wont)$/;
const opensAssertion = /^(?:assert(?:ions)?|expect|verify|require|refute|ω|eventually|consistently|raises|warns)$/;
const unary = /^(?:nothing|empty|present|true|false|truthy|falsy|single|passes)$/;

export function claimsOfAssertion(terms: Expression, context: ClaimContext): AssertionClaim[] {
  if (terms[0]?.text === 'assert' && terms[1]?.text !== '.') {
    const parts = splitAt(terms.length === 2 ? unwrap(terms.slice(1)) : terms.slice(1), /^,$/);
    if (context.language.hasTuples && terms.length === 2 && parts.length > 1) return [claim('', 'anything', [terms])];
    return claimsOfCondition(splitAt(parts[0] ?? [], /^:$/)[0] ?? [], false, context);
  }
  const links = linksOf(terms);
  // GoConvey, gocheck and quicktest pass the matcher between its operands, as in `So(a, ShouldEqual, 1)`.
  const [actual, checker = [], ...expected] = links.find(({ name }) => /^(?:So|Assert|Check)$/.test(name))?.args ?? [];
  const named = /^(?:\w+\.)?[A-Z]\w+$/.test(textOf(checker)) && readMatcher(matcherWords(checker.at(-1)?.text ?? ''));
  if (named && named.meaning) return claimsOfMatcher(named, actual, expected, terms, context);

  const starts = (pattern: RegExp) => (link: ChainLink) => pattern.test(matcherWords(link.name)[0] ?? '');
  const should = links.findIndex((link) => link.index > 0 && starts(followsSubject)(link));
  const opening = links.findIndex(
    (link) => starts(opensAssertion)(link) || /^(?:then|is_expected|andExpect)$/.test(link.name),
  );
  const pivot = should >= 0 ? should : opening >= 0 ? opening : links.length - 1;
  const { index = 0, name = '' } = links[pivot] ?? {};
  const receiver = terms.slice(0, terms[index - 1]?.text === '.' ? index - 1 : index);
  const isOnValue = should >= 0 || /called|awaited|_calls?$/.test(name) || receiver.at(-1)?.inner !== undefined;
  const bare = /^(?:_|value|expect)$/.test(receiver[0]?.text ?? '') && receiver.length === 2;
  const subject = name === 'is_expected' ? [{ text: 'subject' }] : isOnValue ? receiver.slice(bare ? 1 : 0) : undefined;

  const chain = links.slice(pivot);
  const words = chain.flatMap((link) => matcherWords(link.name));
  const passed = chain
    .slice(1)
    .flatMap(({ name, args }) => (/^(?:not_)?to(?:_not)?$/.test(name) ? matcherWords(args?.[0]?.[0]?.text ?? '') : []));
  if ([...words, ...passed].some((word) => expectsError.test(word)))
    return [readMatcher(words).negated ? noErrorClaim(chain, terms) : errorClaim(chain, terms)];
  return claimsOfChain(chain, subject, [], terms, context);
}

function claimsOfChain(
  links: readonly ChainLink[],
  given: Expression | undefined,
  leading: string[],
  whole: Expression,
  context: ClaimContext,
): AssertionClaim[] {
  const claims: AssertionClaim[] = [];
  let [subject, words] = [given, leading];
  for (const [index, link] of links.slice(0, 50).entries()) {
    const isLast = index === links.length - 1;
    words = [...words, ...matcherWords(link.name)];
    if (!link.args && !isLast) continue;
    const args = (link.args ?? []).filter(
      (arg, at) => at > 0 || !/^(?:t|tb|[a-z]+\.T\(\))$/.test(textOf(arg)) || subject,
    );
    const matcher = readMatcher(words);
    const last = words.at(-1) ?? '';
    const [first = []] = args;
    if (matcher.name === '' && args.length === 0 && !isLast) continue;
    // As in `expect(a).toBeTruthy`, which is never called.
    if (subject && !link.args && /^to[A-Z]/.test(link.name)) return [claim('', 'anything', [subject])];

    if (describes.test(matcher.name) || (claims.length > 0 && (last === 'of' || matcher.name === 'within'))) {
      // It only labels the assertion, or ends `be_within(a).of(b)`.
    } else if (matcher.name !== '' && (subject || isLast)) {
      claims.push(...claimsOfMatcher(matcher, subject, args, whole, context));
    } else if (!subject && (!isLast || last === 'expect' || (last === 'that' && args.length === 1))) {
      subject = first;
      if (matcher.name !== '') claims.push(claim(matcher.name, undefined, args));
    } else if (!subject && last === 'that') {
      const at = args.findLastIndex((arg) => !isString(arg));
      if (at === 0) return claimsOfCondition(first, false, context);
      return claimsOfChain(linksOf(args[at] ?? []), args[at - 1], [], whole, context);
    } else if (!subject) {
      const meaning = /^(?:is|be)$/.test(last) || words.includes('is') || link.name === 'not' ? 'equal' : 'truthy';
      claims.push(...claimsOfMatcher({ ...matcher, meaning }, undefined, args, whole, context));
    } else if (args.length > 0) {
      claims.push(...claimsOfArgument(words, subject, args, whole, context));
    } else if (last === 'be') claims.push(claim('', 'truthy', [subject]));
    words = [];
  }
  if (claims.length > 0) return claims;
  // A subject without a matcher checks nothing, except where the call is itself the check.
  if (subject && !given && context.language.assertsCondition?.test(textOf(whole)))
    return claimsOfCondition(subject, false, context);
  return [claim('', subject && links.length === 1 ? 'anything' : undefined, [subject ?? whole])];
}

/** What follows a name with only fillers: a value after `toBe`, a matcher after `to`, a type after `an`. */
function claimsOfArgument(
  words: string[],
  subject: Expression,
  args: Expression[],
  whole: Expression,
  context: ClaimContext,
): AssertionClaim[] {
  const { negated } = readMatcher(words);
  const [first = [], ...others] = args;
  const last = words.at(-1) ?? '';
  if (/^(?:[<>]=?|==|=~)$/.test(first[0]?.text ?? ''))
    return claimsOfCondition([...subject, ...first], negated, context);
  if (/^an?$/.test(last)) return [claim('type', negated ? 'exists' : 'type', [subject, first], negated)];
  const isNamed = last === 'should' && isString(first);
  const links = isNamed ? [{ name: textOf(first), args: others, index: 0 }] : linksOf(first);
  const known = readMatcher(matcherWords(links[0]?.name ?? '')).meaning !== undefined && links[0]?.args !== undefined;
  if (/^(?:to|should|not|and)$/.test(last) || (last === 'is' && known))
    if (links.length > 0) return claimsOfChain(links, subject, negated ? ['not'] : [], whole, context);
  const meaning = /^(?:be|is|not)$/.test(last) ? 'equal' : undefined;
  return claimsOfMatcher({ name: last, meaning, negated }, subject, args, whole, context);
}

function claimsOfMatcher(
  { name, meaning, negated }: Matcher,
  subject: Expression | undefined,
  args: Expression[],
  whole: Expression,
  context: ClaimContext,
): AssertionClaim[] {
  const arity = unary.test(meaning ?? '') ? 1 : 2;
  // JUnit 4 takes the failure message first.
  const skipsMessage = !subject && args.length > arity && isString(args[0]) && !isString(args[arity]);
  const all = subject ? [subject, ...args] : args.slice(skipsMessage ? 1 : 0);
  const isVariadic =
    subject &&
    /^(?:part|unordered)$|^equal$/.test(meaning ?? '') &&
    /contain|includ|with$|property|attribute/.test(name);
  const operands = (meaning === undefined || isVariadic ? all : all.slice(0, arity)).map(unwrap);
  const [first = [], second = []] = operands;
  const as = (strength: Strength | undefined): AssertionClaim[] => [
    claim(name, negated ? undefined : strength, operands, negated),
  ];

  switch (meaning) {
    case 'equal':
    case 'close': {
      const limit = toleranceIn(whole, name, all.slice(2), context);
      if (negated || limit === 0 || (meaning === 'equal' && limit === undefined))
        return claimsOfEquality(name, operands, negated, context);
      return [claim(name, 'approximate', operands, false, limit)];
    }
    case 'above':
    case 'below': {
      // PHPUnit takes the bound first, and its names end in "than".
      const ordered = !subject && name.includes('than') ? [second, first] : operands;
      return [
        boundClaim((meaning === 'below') !== negated, /equal|least|most|te$/.test(name) !== negated, ordered, context),
      ];
    }
    case 'length':
      if (textOf(second) === '0') return [claim('empty', negated ? 'exists' : 'exact', [first], negated)];
      return [claim(name, negated ? 'exists' : 'partial', operands, negated)];
    case 'true':
    case 'false':
      return claimsOfCondition(first, negated !== (meaning === 'false'), context, subject ? 'boolean' : 'truthy');
    case 'truthy':
    case 'falsy':
      return claimsOfCondition(first, negated !== (meaning === 'falsy'), context);
    case 'nothing':
    case 'empty':
      return [claim(meaning, negated ? 'exists' : 'exact', operands, negated)];
    case 'present':
      return negated ? [claim('nothing', 'exact', operands)] : as('exists');
    case 'part': {
      const choices = negated ? undefined : acceptedValueCount(name, operands);
      return [claim(name, 'partial', operands, negated, choices)];
    }
    case undefined:
      return as(undefined);
    default:
      return as(plainStrengths[meaning]);
  }
}

const plainStrengths = {
  unordered: 'approximate',
  single: 'partial',
  type: 'type',
  range: 'bound',
  passes: 'anything',
} as const;

/** `plain` is the strength of a condition that is only a value, or a call that is not known. */
export function claimsOfCondition(
  given: Expression,
  negated: boolean,
  context: ClaimContext,
  plain: Strength = 'truthy',
): AssertionClaim[] {
  const terms = unwrap(given);
  const [and, or] = [/^(?:&&|and)$/, /^(?:\|\||or)$/];
  for (const operator of [or, and]) {
    const parts = splitAt(terms, operator);
    if (parts.length < 2) continue;
    const claims = parts.flatMap((part) => claimsOfCondition(part, negated, context));
    if ((operator === and) !== negated) return claims;
    const strength = claims.some((one) => one.strength === 'anything') || isExhaustive(claims) ? 'anything' : 'partial';
    return [{ ...claim('either', strength, [terms]), subjects: claims.flatMap(({ subjects }) => subjects) }];
  }
  const isNegation = (index: number): boolean => /^(?:!|not)$/.test(terms[index]?.text ?? '');
  const negations = terms.findIndex((_, index) => !isNegation(index));
  if (negations > 0) return claimsOfCondition(terms.slice(negations), negated !== (negations % 2 === 1), context);

  const at = terms.findIndex(({ text }) => /^(?:[=!]==?|[<>]=?|=~|is|in|instanceof)$/.test(text));
  if (at > 0 && terms[at - 1]?.text !== '.') {
    const operator = terms[at]?.text ?? '';
    const [notBefore, notAfter] = [terms[at - 1]?.text === 'not', terms[at + 1]?.text === 'not'];
    const operands = [terms.slice(0, notBefore ? at - 1 : at), terms.slice(at + (notAfter ? 2 : 1))].map(unwrap);
    const isNot = negated !== (notBefore || notAfter || operator.startsWith('!'));
    if (/^[<>]/.test(operator))
      return [boundClaim(operator.startsWith('<') !== negated, operator.endsWith('=') !== negated, operands, context)];
    const meaning = operator === 'instanceof' ? 'type' : /^(?:in|=~)$/.test(operator) ? 'part' : 'equal';
    return claimsOfMatcher({ name: meaning, meaning, negated: isNot }, undefined, operands, terms, context);
  }

  const link = linksOf(terms).at(-1);
  const matcher =
    link &&
    readMatcher(
      link.name === 'Is'
        ? ['equal']
        : matcherWords(link.name.replace('isinstance', 'type').replace('isclose', 'close')),
    );
  const isCall = link?.args !== undefined || /^(?:nil|empty|present|blank|any|zero)$/.test(link?.name ?? '');
  if (link && matcher?.meaning && isCall && !/^(?:true|false|length)$/.test(matcher.meaning)) {
    const args = link.args ?? [];
    const receiver = link.index > 1 && args.length < 2 ? terms.slice(0, link.index - 1) : undefined;
    // A pattern of Rust's `matches!` that leaves nothing open is a value.
    const isValue = link.name === 'matches' && link.index === 0 && !/\b_\b|\.\.|\|/.test(textOf(args[1] ?? []));
    const meaning = isValue ? 'equal' : /^(?:ok|any)$/.test(matcher.name) ? 'present' : matcher.meaning;
    return claimsOfMatcher(
      { ...matcher, meaning, negated: negated !== matcher.negated },
      receiver,
      args,
      terms,
      context,
    );
  }
  const holds = /^(?:false|0|null|nil|none|"")$/i.test(textOf(terms)) === negated;
  return [claim('', isConstant(terms) ? (holds ? 'anything' : undefined) : plain, [terms], negated)];
}

/** As in `a is None or a is not None`. */
function isExhaustive([one, other]: AssertionClaim[]): boolean {
  return (
    !!one &&
    one.matcher === other?.matcher &&
    one.negated !== other.negated &&
    one.tokens.join() === other.tokens.join()
  );
}

function claimsOfEquality(
  name: string,
  operands: Expression[],
  negated: boolean,
  context: ClaimContext,
): AssertionClaim[] {
  const flag = operandBeside(/^(?:true|false)$/i, operands);
  if (!flag || operands.every(isConstant)) return [equalityClaim(name, operands, negated)];
  return claimsOfCondition(flag, negated === (operandBeside(/^true$/i, operands) !== undefined), context, 'boolean');
}
