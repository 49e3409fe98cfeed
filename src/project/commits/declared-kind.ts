import { parseConventional, withoutLabels } from './conventional.js';
import { corrective, quote, type Verdict } from './verdict.js';

const CORRECTIVE_TYPES = new Set(['fix', 'bugfix', 'hotfix', 'revert']);
const RETRY = /^(?:retry|re-?run)\b/i;
const CORRECTIVE_OPENING = /^(?:revert(?= ["'“])|fixup!|amend!|hot-?fix\b)/i;
const CORRECTIVE_TAG =
  /\[(?:bug|fix(?:e[sd])?|(?:bug|hot)[ -]?fix)\]|:(?:bug|ambulance|adhesive_bandage|rewind):|🐛|🚑|🩹|⏪/iu;

/** The verdict on a subject that states its kind: by a conventional type, a tag, or git's wording for a correction. */
export function declaredVerdict(subject: string): Verdict | undefined {
  const conventional = parseConventional(subject);
  if (conventional) {
    const { type, description } = conventional;
    const retry = type === 'chore' ? RETRY.exec(description) : null;
    if (retry) return corrective(`a chore that starts with ${quote(retry[0])}`);
    return { corrective: CORRECTIVE_TYPES.has(type), reason: `conventional type is "${type}"` };
  }

  const text = withoutLabels(subject);
  const opening = CORRECTIVE_OPENING.exec(text);
  if (opening) return corrective(`subject starts with ${quote(opening[0])}`);
  const tag = CORRECTIVE_TAG.exec(subject.slice(0, subject.length - text.length));
  return tag ? corrective(`subject is tagged ${quote(tag[0])}`) : undefined;
}
