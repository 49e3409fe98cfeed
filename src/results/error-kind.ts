/* Two failures are of one kind when their errors differ only in values: numbers, quoted text, paths and ids. */
import { withoutEvidentValues } from '../core/failure-text.js';
import { fingerprint } from '../core/plain-data.js';
import { firstLineOf } from '../core/wording.js';
import type { CaseFailure } from './build.js';

/** A failure of the run being judged, whose text is still at hand. */
export interface FreshError {
  kind: string;
  /** The message in one line. */
  headline: string;
  /** The message and the top of the stack. */
  output: string;
}

/** A message such as "test failure" is the same for every error. */
const fewestTellingWords = 3;

/** A digest of the error's type and words. It leaves out the values, so that none can be guessed from it. */
export function errorKindOf({ type, message, details }: { type: string; message: string; details: string }): string {
  const words = wordsWithoutValues(withoutEvidentValues(message));
  const more = words.length < fewestTellingWords ? wordsWithoutValues(withoutEvidentValues(firstLineOf(details))) : [];
  return fingerprint([type, words, more]).slice(0, 10);
}

export function isSameError(fresh: FreshError, stored: Pick<CaseFailure, 'kind' | 'message'>): boolean {
  if (stored.kind !== undefined) return stored.kind === fresh.kind;
  // Format version 1 has only the text, and none past the first failures of a mass failure.
  const phrase = (text: string): string => ` ${wordsWithoutValues(text).join(' ')} `;
  return (
    stored.message !== '' &&
    phrase(firstLineOf(stored.message)) === phrase(firstLineOf(withoutEvidentValues(fresh.output))) &&
    phrase(stored.message).includes(phrase(withoutEvidentValues(fresh.headline)))
  );
}

/** Stored kinds are digests of these words, so this must not follow changes to `tokenise`. */
function wordsWithoutValues(text: string): string[] {
  return text
    .replace(/(?<!\w)(['"`])[^'"`\n]{0,500}\1/g, ' ')
    .split(/[\s,;:=()[\]{}<>]+/)
    .filter((word) => !/[\d/\\]/.test(word))
    .flatMap((word) => word.match(/[\p{L}_]+/gu) ?? []);
}
