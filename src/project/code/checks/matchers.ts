/* What the names of assertions mean. Libraries of all languages build them from the same few words. */

import { tokenise } from '../../words.js';

/**
 * - `approximate`: equal within a tolerance, or apart from order or case.
 * - `boolean`: exactly true or false, where `truthy` accepts any value that counts as such.
 * - `anything`: it cannot fail.
 */
export const ranks = {
  exact: 6,
  approximate: 5,
  partial: 4,
  type: 3,
  bound: 3,
  boolean: 2,
  truthy: 1,
  exists: 1,
  anything: 0,
};
export type Strength = keyof typeof ranks;

/** Each is tried on a name's words, without the fillers and joined. */
const meanings = {
  equal:
    /^(?:(?:strict(?:ly)?|dict|list|tuple|set|sequence|multiline|array|iterable|content|frame|series|json|yaml|str|collection)?(?:eql?|equals?)(?:values|error|strict|ordered)?|same(?:as|instanceas)?|strictsame|identical(?:to)?|exactly|exactjson|equivalent|resemble|contains?exactly(?:elements(?:in)?|entries(?:in)?)?|exactelements|sequenceequal|ordered(?:members)?|(?:match(?:es)?)?(?:inline|debug|json|yaml)?snapshot|message|error|matcherror|(?:last|nth)?(?:called|awaited)(?:once)?(?:with|withexactly)|text(?:content)?|value|url|title|status|someeq|okeq)$/,
  close:
    /^(?:(?:array)?almostequals?|close|allclose|approx(?:imately|eq)?|indelta|inepsilon|equals?withdelta|within|(?:relative|absdiff|ulps|float)eq|near)$/,
  unordered:
    /^(?:countequal|itemsequal|elementsmatch|matcharray|consist|(?:same)?members|\w*inanyorder|containsonly|sameelementsas|equal(?:s|ing)?(?:canonicalizing|ignor(?:e|ing)\w+|fold))$/,
  part: /^(?:(?:string|error|message|dict)?(?:contain(?:s|ing)?|includes?|including)\w*|in|oneof|anyof|(?:string|message)?(?:starts?|ends?|starting|ending)(?:with)?|prefix|suffix|(?:string)?match(?:es|ing)?(?:object|regexp?|pattern|regularexpression\w*|snapshotpartial)?|regexp?|like|(?:array)?subset|superset|items?|entry|attributes?|hasattr|(?:array|all|any)?keys?|(?:own|nested)?property|partialstrictequal|substring|objectcontaining|arraycontaining|called(?:once|twice|times)|awaitedonce|anycall|calledwithmatch|test|search)$/,
  length: /^(?:length|len|size|count)$/,
  single: /^single$/,
  type: /^(?:(?:exactly)?instance(?:of)?|kind(?:of)?|type(?:of)?|assignable(?:from|type)?|erroras|array|string|int(?:eger)?|float|number|numeric|bool(?:ean)?|object|function|callable|respond|any)$/,
  above: /^(?:greater(?:than)?|more(?:than)?|above|gte?|(?:at)?least|after)(?:or)?(?:equals?)?$/,
  below: /^(?:less(?:than)?|fewer(?:than)?|below|lte?|(?:at)?most|before)(?:or)?(?:equals?)?$/,
  range: /^(?:positive|negative|between|inrange|finite|numerically|operator|sizegreaterthan|countgreaterthan)$/,
  nothing: /^(?:null|nil|none|undefined|nan|zero|absent)$/,
  empty: /^(?:empty|blank|nullorempty|nullorwhitespace)$/,
  present:
    /^(?:defined|exists?|present|some|err|called|awaited|anything|occurred|nonempty|success(?:ful)?|failure|visible|attached|inthedocument)$/,
  true: /^true$/,
  false: /^false$/,
  truthy: /^(?:truthy|ok)$/,
  falsy: /^false?y$/,
  passes: /^(?:pass|addassertioncount)$/,
};
type MatcherMeaning = keyof typeof meanings;

const filler =
  /^(?:assert(?:ions)?|expect(?:ed)?|should|must|require|to|be|is|are|does|do|has|have|been|an?|that|and|which|of|deep|resolves|eventually|soft|debug|prop|it|then|async|classic|ω)$/;
const negation = /^(?:not|no|wont|refute|never|isnt)$/;

export function matcherWords(name: string): string[] {
  return tokenise(name.replace('NaN', 'Nan')).filter((word) => /\p{Ll}/u.test(word));
}

export interface Matcher {
  /** Empty for a name such as `toBe`, which has only fillers. */
  name: string;
  meaning: MatcherMeaning | undefined;
  negated: boolean;
}

export function readMatcher(words: readonly string[]): Matcher {
  const name = words.filter((word) => !filler.test(word) && !negation.test(word)).join('');
  const negated = words.filter((word) => negation.test(word)).length % 2 === 1;
  if (name === 'ne') return { name: 'equal', meaning: 'equal', negated: !negated };
  if (name === 'nullvalue') return { name, meaning: 'nothing', negated };
  // Alone, `Error` says only that there is one. testify has each name also with an `f`.
  if (/^errorf?$/.test(name)) return { name, meaning: words.at(-1) === 'is' ? 'equal' : 'present', negated };
  const find = (text: string): MatcherMeaning | undefined =>
    (Object.keys(meanings) as MatcherMeaning[]).find((meaning) => meanings[meaning].test(text));
  return { name, meaning: find(name) ?? find(name.replace(/f$/, '')), negated };
}

/** Links that label an assertion or set its tolerance, and check nothing themselves. */
export const describes =
  /^(?:as|describedas|with(?:fail)?message|because|overridingerrormessage|withcontext|info|percent|ulps)$/;
export const expectsError = /^(?:throw[sn]?|raises?|rejects|rejected|panics?|exceptions?|warns|fails|exits)$/;
export const anyError = /^(?:Error|Exception|Throwable|BaseException|StandardError|RuntimeException|Any)$/;
export const wildcard =
  /^(?:any[A-Z_]\w*|any|ANY|[aA]nything\w*|IsAny|Any|[aA]tLeast\w*|at_least\w*|an?_\w+_of|\w+Containing|hash_including|_|\.\.)$/;
