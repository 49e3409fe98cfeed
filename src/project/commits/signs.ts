import {
  anyFault,
  cosmeticPattern,
  failurePattern,
  startsWithDefect,
  startsWithRepair,
  startsWithTrailer,
} from './vocabulary.js';

/**
 * - `trailer`: a line that only corrections carry ("Fixes: <sha>").
 * - `claim`: a repair that the commit says it makes ("this fixes the hang").
 * - `repair`: one that may be anyone's ("the fix in 2.1").
 * - `ticket`: a reference that features carry too ("fixes #12", "bug 345").
 * - `defect`: the name of one ("crash", "wrong").
 * - `trouble`: a word that often goes with defects ("fails", "missing").
 */
type SignKind = 'trailer' | 'claim' | 'repair' | 'ticket' | 'defect' | 'trouble';

/** A word that suggests a correction, in the sense in which the text uses it. */
export interface Sign {
  kind: SignKind;
  word: string;
  /** The word and what follows it in its clause. */
  phrase: string;
}

const contextBefore = 48;
const contextAfter = 80;
const clauseEnd = /[.;!?](?:\s|$)|\n\s{0,8}[\n*-]/;
/** Ends the thing repaired: in "fix sorting when the comment is empty", the comment is not it. */
const objectEnd = /\s(?:when|if|while|with|after|before|during|because|caused|due|by|that|which|so|on)\s/i;

/** The word or two that say what kind of fix it is. */
const modifierPattern = /\b(?:[\w-]{1,20}:? ){1,2}(?<!\b(?:and|to) )$/i;

const inNameBefore = /(?:--|\w\.|[/`$<]|\bauto[\s-])$/i;
const inNameAfter = /^(?:[`=/]|\(\)|!\/|\.\w)/;
/** Inside another commit's subject, cited as `1a2b3c4 (subject, date)`. */
const inCitation = /[\da-f]{7}\s\([^)]{0,48}$/;
const negated =
  /(?:\b(?:not|no|never|cannot|nothing to)|n't)\s(?:(?:an?|any|really|yet|actually|fully|be|known)\s){0,2}$/i;
/** "Don't crash" says that it did. */
const forbidden = /(?:^|[:\]]\s)(?:don't|do not|never)\s$/i;
const postponed =
  /\b(?:todo:?|to be|will be|needs? to|later|future|next|upcoming|subsequent)\s(?:(?:patch|commit|change|will)\s){0,2}$/i;
/** A defect that is imagined or looked for, and not met. */
const imagined =
  /\b(?:future|detect(?:s|ing)?|catch(?:es|ing)?|spot|find(?:ing)?|debug(?:ging)?|risk of|in case of|tests? for)\s(?:\w{1,12}\s)?$/i;
const claimBefore =
  /(?:^|[.:;,!)\]*+-]\s|\n[\n\t ]|\b(?:this|it|which|and|also|so|to|should|will|can|patch|commit|change|let's|we|i|is|are|now)\s)\s{0,8}$/i;
const elsewhereAfter = /^\s(?:in|by|upstream|recently|already)\b(?!\s(?:this|\w{1,20}ing)\b)/i;
/** After these, "fixed" and "correct" are adjectives. */
const adjectiveBefore = /\b(?:an?|the|of|with|use[sd]?|using|at|from|for|more|set|return|pass)\s$/i;
const fixedQuantity =
  /^[\s-](?:width|size[ds]?|length|point|height|position|rate|number|value|string|set|amount|order|offset|seed|interval|cost|price)s?\b/i;
/** Compounds in which a sign names a tool, a test or a feature. */
const featureAfter =
  /^[\s-](?:report(?:s|er|ing)?|track(?:er|ing)|templates?|tests?|testing|suites?|detect(?:or|ion)|check(?:er|ing)|dumps?|logs?|handlers?|menu|free|safe|model|analysis|out|up|down|into)\b/i;
const controlAfter = /^\s(?:command|option|flag|button|mode)(?:$|\s(?:to|for)\s)/i;
const ticketAfter =
  /^:?\s{0,4}(?:(?:issue|ticket)\s)?(?:[\w./-]{0,60}#\d|t-?\d{3}|[a-z]{2,10}-\d{1,9}\b(?![.-]\w)|https?:)/i;
const bugNumberAfter = /^:?\s?#?\d/;
const mergeConflict = /^\s(?:(?:an?|the|merge|rebase)\s){0,2}conflicts?\s?$/i;

/** The signs that `anySign` or `repairSign` finds in a text, without words that are negated, part of a name, or meant in another sense. */
export function findSigns(text: string, pattern: RegExp): Sign[] {
  const signs: Sign[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [word] = match;
    const before = text.slice(Math.max(0, match.index - contextBefore), match.index);
    const after = upTo(clauseEnd, text.slice(pattern.lastIndex, pattern.lastIndex + contextAfter));
    if (inNameBefore.test(before) || inNameAfter.test(after)) continue;
    if (negated.test(before) && !(forbidden.test(before) && failurePattern.test(word))) continue;

    const kind = signKind(word.toLowerCase(), before, after);
    if (kind) signs.push({ kind, word, phrase: word + after });
  }
  return signs;
}

function signKind(word: string, before: string, after: string): SignKind | undefined {
  if (startsWithTrailer.test(word)) return 'trailer';
  if (startsWithRepair.test(word)) return repairKind(word, before, after);
  if (!startsWithDefect.test(word)) return 'trouble';
  if (featureAfter.test(after) || imagined.test(before)) return undefined;
  return word === 'bug' && bugNumberAfter.test(after) ? 'ticket' : 'defect';
}

function repairKind(word: string, before: string, after: string): SignKind | undefined {
  const claimed = claimBefore.test(before) && !(word === 'fixed' && elsewhereAfter.test(after));
  if (postponed.test(before) || inCitation.test(before) || mergeConflict.test(after)) return undefined;
  if (!claimed && controlAfter.test(after)) return undefined;
  if (word === 'fixed' && isAdjective(before, after)) return undefined;
  if (word === 'correct' && (!claimed || /\b(?:is|are)\s$/i.test(before))) return 'trouble';
  if (/^(?:revert|repair)/.test(word) && !claimed) return undefined;
  if (ticketAfter.test(after)) return 'ticket';
  if (word.startsWith('address') && !/^\s(?:an?|the|this)\s/i.test(after)) return undefined;
  if (/solv|address/.test(word) && !anyFault.test(after)) return undefined;
  if (repairsCosmetics(before, after)) return undefined;
  return claimed ? 'claim' : 'repair';
}

/** "A fixed buffer" and "make it fixed width", but not "Fixed width of the table". */
function isAdjective(before: string, after: string): boolean {
  if (adjectiveBefore.test(before) || /^-\w/.test(after)) return true;
  return fixedQuantity.test(after) && !/^\s\w{1,12}\s(?:of|in|for|on|when)\b/i.test(after);
}

/** "Fix a typo" and "typo fix", but not "fix a typo that crashed the parser". */
function repairsCosmetics(before: string, after: string): boolean {
  const modifier = modifierPattern.exec(before)?.[0] ?? '';
  const cosmetic = cosmeticPattern.test(upTo(objectEnd, after)) || cosmeticPattern.test(modifier);
  return cosmetic && !failurePattern.test(after);
}

function upTo(end: RegExp, text: string): string {
  const index = text.search(end);
  return index < 0 ? text : text.slice(0, index);
}
