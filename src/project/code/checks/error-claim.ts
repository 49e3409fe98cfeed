import { claim, type AssertionClaim } from './claim.js';
import {
  isLiteral,
  isString,
  linksOf,
  textOf,
  tokensOf,
  unwrap,
  type Expression,
  type ChainLink,
} from './expression.js';
import { anyError } from './matchers.js';

const matchesAnything = /^"\/?(?:\.[*+]?|\*)?\/?"$/;

/** That some code throws nothing says no more of its value than that there is one. */
export function noErrorClaim([first]: readonly ChainLink[], whole: Expression): AssertionClaim {
  const code = first?.args?.[0] ?? whole;
  const body = code[0]?.text === '()' ? code.slice(2) : code;
  return claim('runs', 'exists', [unwrap(body[0]?.text.startsWith('{') ? (body[0].inner ?? []) : body)]);
}

/** The claim of an assertion that expects an error, from all the links of its chain. */
export function errorClaim(chain: readonly ChainLink[], whole: Expression): AssertionClaim {
  const isCode = (arg: Expression): boolean =>
    /^(?:\(\)|\{[^:]*$|(?:function|lambda|func|async|fn|delegate)\b)/.test(textOf(arg).slice(0, 60)) ||
    arg.some(({ text }) => text === '=>');
  const details = chain.flatMap(({ name, args = [] }, index) => {
    if (/^(?:expect(?:Async)?|assertThat|\w+ThrownBy|isThrownBy|assertThatCode)$/.test(name)) return [];
    if (name === 'to') return linksOf(args[0] ?? []).flatMap((link) => link.args ?? []);
    const [first = []] = args;
    const startsWithType =
      /^(?:\(|new )?(?:\w+\.|\\)*[A-Z]|^typeof\(|^expected|^\$?"/.test(textOf(first)) && !isCode(first);
    if (!startsWithType) return args.slice(index < 2 && !/message|^to/i.test(name) ? 1 : 0);
    // What follows the type and the code is the code's arguments, or a failure message.
    const named = args.slice(1).filter((arg) => /^(?:match|message|expected\w+)[=:]/.test(textOf(arg)));
    return [first, ...(/regex|message|match|^to|with$/i.test(name) && isString(args[1]) ? args.slice(1, 2) : named)];
  });
  const tokens = details.flatMap((detail) => tokensOf(detail));
  const names = tokens.filter((text) => /^[A-Z]/.test(text) || /^"\w*(?:Error|Exception)"$/.test(text));
  const isOpaque = details.some((detail) => /^(?:match=)?[a-z_$]\w*$|=>/.test(textOf(detail)));
  const hasMessage =
    isOpaque || tokens.some((text) => isLiteral(text) && !names.includes(text) && !matchesAnything.test(text));
  // `Shop::Error` is one of the project's own.
  const isAny = tokens.some(
    (text, index) =>
      anyError.test(text) && (tokens[index - 1] !== '.' || /^(?:System|lang)$/.test(tokens[index - 2] ?? '')),
  );
  const types = isAny ? [] : names.map((name) => name.replaceAll('"', ''));
  const isAlternatives = details.some(([first]) => first?.text.startsWith('('));
  return {
    ...claim('throws', undefined, [whole]),
    key: `throws ${details.map(textOf).join()} ${chain[0]?.args?.filter(isCode).map(textOf).join() ?? ''}`,
    subjects: [],
    error: { types: isAlternatives ? types : types.slice(-1), hasMessage, values: tokens.filter(isLiteral) },
  };
}
