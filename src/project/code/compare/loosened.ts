/* Whether one assertion accepts more than another. Forms that are unknown are not compared. */
import { differenceBy } from 'es-toolkit';
import { append } from '../../../core/collections.js';
import { widenedOption } from '../checks/allowances.js';
import { isLiteral } from '../checks/expression.js';
import { ranks, type Strength } from '../checks/matchers.js';
import type { Check } from '../checks/assertions.js';
import type { TestVersion } from './weakening.js';

export interface Loosening {
  was: Check;
  now: Check;
  how: string;
}

/** More replacements than this for one assertion make it a rewrite. */
const mostCompared = 8;

/** `lost` are the assertions that only the old test has, and `fresh` those that only the new one has. */
export function findLoosened(lost: readonly Check[], fresh: readonly Check[], now: TestVersion): Loosening[] {
  const byRoot = new Map<string, Check[]>();
  for (const check of fresh) for (const root of rootsOf(check)) append(byRoot, root, check);
  const taken = new Set<Check>();
  const undecided = lost.map((was) => {
    const related = [...new Set(rootsOf(was).flatMap((root) => byRoot.get(root)?.slice(0, mostCompared + 1) ?? []))];
    return { was, related: related.filter((check) => check.strength !== 'anything' || isAbout(check, was)) };
  });

  // An assertion that has a successor of the same strength only has a new expected value.
  const withoutSuccessor = undecided.filter(({ was, related }) => {
    const others = related.filter((check) => !taken.has(check) && !loosening(was, check) && !isPartOf(check, was));
    const successor = others.find((check) => isAbout(check, was)) ?? others.find((check) => !isWeak(check));
    if (successor) taken.add(successor);
    return !successor;
  });
  const tautology = fresh.find(({ strength, text }) => strength === 'anything' && !/^expect\.\w*ssertions/.test(text));
  return withoutSuccessor.flatMap(({ was, related }): Loosening | [] => {
    const successors = related.filter((check) => !taken.has(check));
    const [first = tautology] = successors;
    if (!first || successors.length > mostCompared) return [];
    const values = was.error?.values ?? was.tokens.filter(isLiteral);
    const keepsValues = values.length > 0 && values.every((value) => now.tokens.has(value));
    if (isPartOf(first, was)) {
      const hasNewValue = successors.some(({ tokens }) =>
        tokens.some(
          (one) => isLiteral(one) && !values.includes(one) && one !== '0' && !was.tokens.includes(one.slice(1, -1)),
        ),
      );
      return keepsValues || hasNewValue || values.length === 0
        ? []
        : { was, now: first, how: 'checks only a part of the value' };
    }
    // The value may now be checked in a way that is not known here.
    if (keepsValues && was.error) return [];
    if (
      keepsValues &&
      fresh.some(
        (check) => check !== first && !successors.includes(check) && values.every((one) => check.tokens.includes(one)),
      )
    )
      return [];
    const how = loosening(was, first);
    return how ? { was, now: first, how } : [];
  });
}

function rootsOf({ subjects, error }: Check): string[] {
  return error ? ['an error'] : subjects.map((subject) => /^[\w$@]*/.exec(subject)?.[0] ?? '');
}

function isAbout(now: Check, was: Check): boolean {
  return now.subjects.some((subject) => was.subjects.includes(subject));
}

function isPartOf(now: Check, was: Check): boolean {
  const isMember = (subject: string): boolean =>
    was.subjects.some(
      (whole) => subject.startsWith(whole) && /^(?:\.\w+|\[[^\]]+\])+$/.test(subject.slice(whole.length)),
    );
  return was.strength === 'exact' && now.strength === 'exact' && !isAbout(now, was) && now.subjects.some(isMember);
}

/** As that `cart` exists or has a `total`, where `cart.total` had a value. */
function onlyFindsOwner(now: Check, was: Check): boolean {
  const member = was.subjects.find((subject) =>
    now.subjects.some((owner) => subject.startsWith(owner) && /^[.[(]/.test(subject.slice(owner.length))),
  );
  if (member === undefined || ranks[was.strength ?? 'anything'] < ranks.partial) return false;
  // To expect an error or nothing in place of a value is a new expectation.
  if (now.strength === 'exists') return !/err|fail/.test(now.matcher) || /err/i.test(member);
  if (now.negated) return false;
  if (now.strength === 'type') return !/kind|type|name|class|code/i.test(member);
  const [key, value] = now.tokens.filter(isLiteral);
  const namesMember = key !== undefined && value === undefined && member.replace(/"\]$/, '').endsWith(key.slice(1, -1));
  return now.strength === 'truthy' || (now.strength === 'partial' && namesMember && key.length > 2);
}

function isWeak({ strength }: Check): boolean {
  return strength !== undefined && ranks[strength] <= ranks.bound && strength !== 'boolean';
}

const accepts = {
  approximate: 'accepts values that are only nearly equal',
  partial: 'checks only a part of the value',
  type: 'checks only the type',
  bound: 'checks only a bound',
  boolean: undefined,
  exact: undefined,
  truthy: 'accepts nearly any value',
  exists: 'accepts nearly any value',
  anything: 'cannot fail',
};

const widenings: Partial<Record<Strength, string>> = { bound: 'has a wider bound', partial: 'accepts more values' };

function isCircular({ subjects }: Check): boolean {
  return new Set(subjects).size < subjects.length;
}

/** The text that it looks for is cut to under a third, or matches anything. A smaller cut may be a new wording. */
function looksForLess(was: Check, now: Check): boolean {
  const only = (one: Check, other: Check): string[] => one.tokens.filter((token) => !other.tokens.includes(token));
  const [[old, ...lost], [text, ...fresh]] = [only(was, now), only(now, was)];
  if (!old?.startsWith('"') || !text?.startsWith('"') || lost.length + fresh.length > 0) return false;
  const sought = text.slice(1, -1).replace(/^\/(.*)\/\w*$/, '$1');
  return /^(?:\.[*+]?)?$/.test(sought) || (old.includes(sought) && old.includes(' ') && 3 * sought.length < old.length);
}

function widerError(was: NonNullable<Check['error']>, now: NonNullable<Check['error']>): string | undefined {
  if (was.hasMessage && !now.hasMessage) return "no longer checks the error's message";
  const losesType = now.types.length === 0 && (!now.hasMessage || was.hasMessage);
  const addsType = now.types.length > was.types.length && was.types.every((type) => now.types.includes(type));
  return was.types.length > 0 && (losesType || addsType) ? 'accepts more kinds of error' : undefined;
}

function loosening(was: Check, now: Check): string | undefined {
  if (was.error && now.error) return widerError(was.error, now.error);
  if (now.strength === 'anything' && was.strength !== 'anything') return accepts.anything;
  const kept = new Set(now.tokens);
  const losesSome = was.tokens.some((token) => /^[\w"]/.test(token) && !kept.has(token));
  const isSameCall = isAbout(now, was) || (now.matcher === was.matcher && now.tokens[0] === was.tokens[0]);
  const gainsValue = now.tokens.some((token) => isLiteral(token) && !was.tokens.includes(token));
  if (now.wildcards > was.wildcards && losesSome && !gainsValue && now.strength === was.strength && isSameCall)
    return 'accepts any value where it named one';
  if (!isAbout(now, was)) return onlyFindsOwner(now, was) ? accepts.exists : undefined;
  if (!was.strength || !now.strength) return undefined;
  if (was.strength === now.strength) {
    if (was.matcher === now.matcher && (now.limit ?? -Infinity) > (was.limit ?? Infinity))
      return widenings[was.strength] ?? 'has a wider tolerance';
    if (now.matcher === 'either' && was.matcher !== 'either') return widenings.partial;
    if (was.strength === 'exact' && isCircular(now) && !isCircular(was)) return 'compares the value with itself';
    const isSubset =
      losesSome && now.tokens.length < was.tokens.length && now.tokens.every((token) => was.tokens.includes(token));
    const isComparable =
      was.strength === 'partial' &&
      was.matcher === now.matcher &&
      !was.negated &&
      !was.limit &&
      !was.tokens.includes('?');
    // While a property has a value at all, a shorter one is only a new expectation.
    const hasValue =
      /property|attribute/.test(now.matcher) && !now.tokens.at(-1)?.includes(was.tokens.find(isLiteral) ?? '');
    return isComparable && !hasValue && (isSubset || looksForLess(was, now)) ? 'checks less of the value' : undefined;
  }
  // One side of `a or b` may only be the condition under which the other is asserted.
  if (was.matcher === 'either' && was.subjects.length > 1) return undefined;
  // An `Optional` that contains a value is equal to one of that value.
  if (now.strength === 'partial' && was.tokens.includes('Optional')) return undefined;
  // To say `not a` for `a == []`, or `a` for `a == true`, is a matter of style.
  if (now.strength === 'truthy' && (was.strength === 'boolean' || was.matcher === 'empty')) return undefined;
  // An assertion that says the opposite has a new expected value.
  if (now.negated && !was.negated && now.tokens.join() === was.tokens.join() && now.matcher === was.matcher)
    return undefined;
  if (
    was.strength === 'exact' &&
    /^(?:nothing|empty)$/.test(was.matcher) &&
    now.strength !== 'bound' &&
    !(now.negated && now.strength === 'truthy')
  )
    return undefined;
  return ranks[now.strength] < ranks[was.strength] ? accepts[now.strength] : undefined;
}

/** The assertions that keep their operands, and get a lenient option or their library's lenient matcher. */
export function findLenient(was: TestVersion, now: TestVersion): Loosening[] {
  if (was.fingerprint === now.fingerprint) return [];
  const { language, source } = now.file.after;
  const isStrictMode = /assert\/strict|\bstrict\b/.test(source.text.slice(0, 1000));
  const pairs = isStrictMode ? [] : (language?.lenientMatchers ?? []);
  const stateOf = ({ text, allowances = new Map() }: Check): string => `${text} ${[...allowances].join()}`;
  const fresh = differenceBy(now.checks, was.checks, stateOf).slice(0, 50);

  return differenceBy(was.checks, now.checks, stateOf).flatMap((old): Loosening | [] => {
    const texts = pairs.map(([strict, lenient]) => old.text.replace(`${strict}(`, `${lenient}(`));
    const relaxed = fresh.find(({ text, negated }) => text !== old.text && texts.includes(text) && !negated);
    if (relaxed) return { was: old, now: relaxed, how: 'compares less strictly' };
    const successor = fresh.find((check) => isAbout(check, old));
    const option = old.allowances && successor?.allowances && widenedOption(old.allowances, successor.allowances);
    return option ? { was: old, now: successor, how: `accepts more, through \`${option}\`` } : [];
  });
}
