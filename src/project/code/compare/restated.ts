/* An assertion that is gone, while the test still makes its claim. */
import { uniq } from 'es-toolkit';
import type { Check } from '../checks/assertions.js';
import { withoutComments } from '../source-text.js';
import type { TestVersion } from './weakening.js';

/** A new assertion takes over a text, or an error's message, that several used to check. */
export function isMerged(lost: readonly Check[], fresh: readonly Check[]): boolean {
  const texts = new Set(fresh.flatMap(({ tokens }) => tokens.filter((token) => token.startsWith('"'))));
  const checksMessage = fresh.some(({ error }) => error?.hasMessage);
  if (checksMessage && lost.some(({ error }) => error?.hasMessage === false)) return true;
  const [first, second] = lost.filter(({ tokens }) => tokens.some((token) => texts.has(token)));
  // One that keeps its text and does not grow is only edited, and explains no other's loss.
  return (
    first !== undefined && (second !== undefined || fresh.some(({ tokens }) => tokens.length > first.tokens.length))
  );
}

/** That a value exists follows from any assertion on it, or on a part of it, that stays. Any throw fails a test. */
export function isImplied({ matcher, strength, subjects }: Check, now: TestVersion): boolean {
  if (matcher === 'runs') return subjects.some((code) => now.fingerprint.includes(code));
  if (strength !== 'exists' && strength !== 'truthy') return false;
  return now.checks
    .slice(0, 200)
    .some((kept) =>
      kept.subjects.some((one) => subjects.some((subject) => one === subject || one.startsWith(`${subject}.`))),
    );
}

/**
 * A new assertion is about the same variable, or its values, of which it has several, now stand on one line with one of
 * these calls, which may be unknown helpers.
 */
export function restatementFinder(
  was: TestVersion,
  now: TestVersion,
  fresh: readonly Check[],
  newCalls: readonly string[],
): (check: Check) => boolean {
  const calls = new Set(newCalls);
  const lines = withoutComments(now.file.after.source, now)
    .split('\n')
    .filter((line) => line.match(/\w+/g)?.some((word) => calls.has(word)))
    .slice(0, 200)
    .map(valuesIn);
  const { source } = was.file.before;
  const named = new Set(fresh.flatMap(({ tokens }) => tokens));
  return ({ line, matcher, subjects }) => {
    if (matcher === 'fail' && fresh.length > 0) return true;
    if (subjects.some((subject) => named.has(/^[\w$]*/.exec(subject)?.[0] ?? ''))) return true;
    const values = valuesIn(source.text.slice(source.lineStarts[line - 1], source.lineStarts[line]));
    return values.length > 1 && lines.some((held) => values.every((value) => held.includes(value)));
  };
}

/** Beside strings, numbers are often only indexes. */
function valuesIn(line: string): string[] {
  return uniq(line.match(/"[^"]*"|'[^']*'/g) ?? line.match(/\b\d+\b/g) ?? []);
}
