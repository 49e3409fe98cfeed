import { parseConventional, withoutLabels } from './conventional.js';
import { freeFormVerdict } from './free-form.js';
import { corrective, quote, type Verdict } from './verdict.js';

const CORRECTIVE_TYPES = new Set(['fix', 'bugfix', 'hotfix', 'revert']);
const RETRY = /^(?:retry|re-?run)\b/i;
const CORRECTIVE_OPENING = /^(?:revert(?= ["'“])|fixup!|amend!|hot-?fix\b)/i;
const CORRECTIVE_TAG = /\[(?:bug|fix|(?:bug|hot)[ -]?fix)\]|:(?:bug|ambulance|adhesive_bandage|rewind):|🐛|🚑|🩹|⏪/iu;
const REAPPLY = /^(?:reapply "){1,9}/i;
const SQUASH = /^squash! /i;

/** The verdict on a subject that states its kind: by a conventional type, a tag, or wording that git itself writes. */
export function declaredVerdict(subject: string, body: string): Verdict | undefined {
  const typed = typeVerdict(subject);
  if (typed) return typed;

  const text = withoutLabels(subject);
  const opening = CORRECTIVE_OPENING.exec(text);
  if (opening) return corrective(`subject starts with ${quote(opening[0])}`);
  const tag = CORRECTIVE_TAG.exec(subject.slice(0, subject.trimEnd().length - text.length));
  if (tag) return corrective(`subject is tagged ${quote(tag[0])}`);

  // The rest of this subject is another commit's; only the body describes this one.
  if (SQUASH.test(text)) return typeVerdict(body) ?? freeFormVerdict('', body);

  // This brings a change back, so it is what that change was. Its body only names the revert.
  const reapplied = text.replace(REAPPLY, '');
  return reapplied === text ? undefined : (typeVerdict(reapplied) ?? freeFormVerdict(reapplied, ''));
}

function typeVerdict(subject: string): Verdict | undefined {
  const conventional = parseConventional(subject);
  if (!conventional) return undefined;
  const { type, description } = conventional;
  const retry = type === 'chore' ? RETRY.exec(description) : null;
  if (retry) return corrective(`a chore that starts with ${quote(retry[0])}`);
  return { corrective: CORRECTIVE_TYPES.has(type), reason: `conventional type is "${type}"` };
}
