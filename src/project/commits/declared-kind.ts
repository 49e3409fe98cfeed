import { parseConventional, withoutLabels } from './conventional.js';
import { corrective, quoteMessage, type Verdict } from './verdict.js';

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
    if (retry) return corrective(`a chore that starts with ${quoteMessage(retry[0])}`);
    return { corrective: CORRECTIVE_TYPES.has(type), reason: `conventional type is "${type}"` };
  }

  const text = withoutLabels(subject);
  const opening = CORRECTIVE_OPENING.exec(text);
  if (opening) return corrective(`subject starts with ${quoteMessage(opening[0])}`);
  const tag = CORRECTIVE_TAG.exec(subject.slice(0, subject.length - text.length));
  return tag ? corrective(`subject is tagged ${quoteMessage(tag[0])}`) : undefined;
}

const TASK_ID = String.raw`(?:t-\d{1,6}|t\d{3,6})[a-z]?\b`;
const OPENING = /^(?:fix:|bugfix:|revert:|chore: retry|chore: re-run)/i;
const TASK_FIX = new RegExp(String.raw`\b(?:bug|hot)?fix\(${TASK_ID}[^()]{0,80}\)`, 'i');
/** Far cheaper to search for than the phrases, and absent from most messages. */
const TASK_ID_START = /t(?:-\d|\d\d\d)/i;
const TASK_PHRASE = new RegExp(String.raw`\b(?:corrects|follow-up\s{1,20}to|missed\s{1,20}in)\s{1,20}${TASK_ID}`, 'i');
const TASK_PHRASES = new RegExp(`${TASK_PHRASE.source}.*`, 'gi');

/** Each "corrects T-001" and the like in a message, to the end of its line. */
export function correctionPhrases(message: string): string[] {
  return TASK_ID_START.test(message) ? (message.match(TASK_PHRASES) ?? []) : [];
}

/** The few literal forms that count in every mode. */
export function strictVerdict(subject: string, message: string): Verdict | undefined {
  const opening = OPENING.exec(subject);
  if (opening) return corrective(`subject starts with ${quoteMessage(opening[0])}`);
  const taskFix = TASK_FIX.exec(subject);
  if (taskFix) return corrective(`subject has ${quoteMessage(taskFix[0])}`);
  const phrase = TASK_ID_START.test(message) ? TASK_PHRASE.exec(message) : null;
  return phrase ? corrective(`message says ${quoteMessage(phrase[0])}`) : undefined;
}
