/* The options of an assertion that let more values through, such as `maxDiffPixels` or `ignoringFields`. */
import type { AssertionClaim } from './claim.js';

/** By option, an amount that is larger where the assertion accepts more. An option that is not given counts as 0. */
export type Allowances = Map<string, number>;

const amounts =
  /\b(maxDiffPixel(?:s|Ratio)|max_diff_pixels?\w*|failureThreshold|[ar]tol|(?<=shot\(.*)threshold)[:=]([\d.e-]+)/g;
/** No more than this is as strict as what the libraries allow by default. */
const defaults: Record<string, number> = { atol: 1e-5, rtol: 1e-5, threshold: 0.2 };

const lenient = [
  /\b(?:ignore_?(?:case|order|\w*differences)|check_like)[:=]true|\bcheck_(?!like)\w+=false/gi,
  /\.(?:ignoring\w*|[eE]xcluding\w*|Ignore(?:Case|WhiteSpace)|WithoutStrictOrdering)\b(?:\([^()]*\))?/g,
  /\bcmpopts\.(?:Ignore(?!Unexported)|Sort|EquateApprox)\w*\([^()]*\)|\b(?:LENIENT|NON_EXTENSIBLE)\b|(?<=^JSONAssert.*,)false/g,
  /\b(?:zeroOrMoreTimes|[aA]t_?[mM]ost\w*|at_?[lL]east(?=\((?:0|:once)\)))\b/g,
];
const strict = /\bWithStrictOrdering\b|\bcheck_exact=True/g;

/** `text` is the assertion without its layout. Its operands are left out, since they may hold the same words as data. */
export function allowancesOf(text: string, claims: readonly AssertionClaim[]): Allowances {
  // The arguments of a mock's call are data too.
  if (claims.some(({ matcher }) => /called|awaited/.test(matcher))) return new Map();
  const operands = claims.flatMap(({ strength, subjects }) => (strength ? subjects : subjects.slice(0, 1)));
  const options = operands
    .filter((operand) => /[({]/.test(operand))
    .reduce((rest, operand) => rest.replace(operand, ''), text.slice(0, 1000))
    .replace(/"[^"]*"/g, '""');
  const allowances: Allowances = new Map();
  for (const [, name = '', value] of options.matchAll(amounts))
    allowances.set(name, Math.max(0, Number(value) - (defaults[name] ?? 0)));
  for (const [option] of lenient.flatMap((pattern) => [...options.matchAll(pattern)])) {
    const name = /\w+(?:\.\w+)?/.exec(option)?.[0] ?? '';
    allowances.set(name, (allowances.get(name) ?? 0) + option.split(',').length);
  }
  for (const [name] of options.matchAll(strict)) allowances.set(name, -1);
  return allowances;
}

/** The option that accepts more than it did, unless another accepts less. */
export function widenedOption(was: Allowances, now: Allowances): string | undefined {
  const names = [...was.keys(), ...now.keys()];
  const growth = (name: string): number => (now.get(name) ?? 0) - (was.get(name) ?? 0);
  return names.some((name) => growth(name) < 0) ? undefined : names.find((name) => growth(name) > 0);
}
