import { parseConventional, withoutLabels } from './conventional.js';
import { corrective, quoteMessage, type Verdict } from './verdict.js';

const correctiveTypes = new Set(['fix', 'bugfix', 'hotfix', 'revert']);
const retryPattern = /^(?:retry|re-?run)\b/i;
const correctiveOpening = /^(?:revert(?= ["'“])|fixup!|amend!|hot-?fix\b)/i;
const correctiveTag =
  /\[(?:bug|fix(?:e[sd])?|(?:bug|hot)[ -]?fix)\]|:(?:bug|ambulance|adhesive_bandage|rewind):|🐛|🚑|🩹|⏪/iu;

/** The verdict on a subject that states its kind: by a conventional type, a tag, or git's wording for a correction. */
export function declaredVerdict(subject: string): Verdict | undefined {
  const conventional = parseConventional(subject);
  if (conventional) {
    const { type, description } = conventional;
    const retry = type === 'chore' ? retryPattern.exec(description) : null;
    if (retry) return corrective(`a chore that starts with ${quoteMessage(retry[0])}`);
    return { corrective: correctiveTypes.has(type), reason: `conventional type is "${type}"` };
  }

  const text = withoutLabels(subject);
  const opening = correctiveOpening.exec(text);
  if (opening) return corrective(`subject starts with ${quoteMessage(opening[0])}`);
  const tag = correctiveTag.exec(subject.slice(0, subject.length - text.length));
  return tag ? corrective(`subject is tagged ${quoteMessage(tag[0])}`) : undefined;
}

const taskId = String.raw`(?:t-\d{1,6}|t\d{3,6})[a-z]?\b`;
const openingPattern = /^(?:fix:|bugfix:|revert:|chore: retry|chore: re-run)/i;
const taskFixPattern = new RegExp(String.raw`\b(?:bug|hot)?fix\(${taskId}[^()]{0,80}\)`, 'i');
/** Far cheaper to search for than the phrases, and absent from most messages. */
const taskIdStart = /t(?:-\d|\d\d\d)/i;
const taskPhrase = new RegExp(String.raw`\b(?:corrects|follow-up\s{1,20}to|missed\s{1,20}in)\s{1,20}${taskId}`, 'i');
const taskPhrases = new RegExp(`${taskPhrase.source}.*`, 'gi');

/** Each "corrects T-001" and the like in a message, to the end of its line. */
export function correctionPhrases(message: string): string[] {
  return taskIdStart.test(message) ? (message.match(taskPhrases) ?? []) : [];
}

/** The few literal forms that count in every mode. */
export function strictVerdict(subject: string, message: string): Verdict | undefined {
  const opening = openingPattern.exec(subject);
  if (opening) return corrective(`subject starts with ${quoteMessage(opening[0])}`);
  const taskFix = taskFixPattern.exec(subject);
  if (taskFix) return corrective(`subject has ${quoteMessage(taskFix[0])}`);
  const phrase = taskIdStart.test(message) ? taskPhrase.exec(message) : null;
  return phrase ? corrective(`message says ${quoteMessage(phrase[0])}`) : undefined;
}
