import { uniq } from 'es-toolkit';

const sha = String.raw`[\x60(]?([0-9a-f]{7,64})\b`;
const reference = String.raw`(?:commit[ \t\n]{1,4}|https://\S{1,200}/commit/)?${sha}`;

const declarations = new RegExp(
  [
    String.raw`^(?:fixes|regressed-by|introduced-by|caused-by)(?::[ \t]{0,8}| )${reference}`,
    String.raw`\bthis reverts\s${reference}`,
    String.raw`\b(?:bug|regression|issue|problem|crash|leak)\s(?:(?:that\s)?was\s)?(?:introduced|caused)\s(?:in|by)\s${reference}`,
    String.raw`\b(?:regressed\s(?:in|by)|regression\s(?:from|in|since)|broken\s(?:by|in|since))\s${reference}`,
  ].join('|'),
  'gim',
);

/** The commits that a message names as the cause, as they are written there: often abbreviated. */
export function declaredCauses(message: string): string[] {
  return uniq([...message.matchAll(declarations)].map((match) => match.slice(1).join('').toLowerCase()));
}

export function isRevert(message: string): boolean {
  return /^revert\b/i.test(message) || /^This reverts commit /m.test(message);
}
