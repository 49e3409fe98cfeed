import { COSMETIC, SIGN } from './vocabulary.js';

/** A word that speaks for a correction, in the sense in which the text uses it. */
export interface Sign {
  /** A `claim` is a repair that the commit says it makes; a `repair` may be anyone's. */
  kind: 'claim' | 'repair' | 'cosmetic' | 'defect' | 'trouble';
  word: string;
  /** The word and what follows it in its clause. */
  phrase: string;
}

const CONTEXT_BEFORE = 48;
const CONTEXT_AFTER = 72;
const CLAUSE_END = /[.;!?](?:\s|$)|\n\s{0,8}[\n*-]/;
/** Ends the thing repaired: in "fix crash when the comment is empty", the comment is not it. */
const OBJECT_END = /\s(?:when|if|while|with|after|before|during|because|caused|due|by|that|which|so|on)\s/;

const IN_NAME_BEFORE = /(?:--|\w\.|[/`$<])$/;
const IN_NAME_AFTER = /^(?:[(`=/]|\.\w)/;
const NEGATED =
  /(?:\b(?:not|no|never|without|cannot|nothing to)|n't)\s(?:(?:an?|any|really|yet|actually|fully|be|known)\s){0,2}$/;
const POSTPONED =
  /\b(?:todo:?|will|to be|needs?|needs? to|later|future|next|upcoming|subsequent)\s(?:(?:patch|commit|be)\s){0,2}$/;
const CLAIM_BEFORE =
  /(?:^|[.:;,!)\]*-]\s|\n|\b(?:this|it|which|and|also|so|to|should|patch|commit|change|let's|we|i|is|are|now)\s)\s{0,8}$/;
const DETERMINER = /\b(?:an?|the|is|are|be|of|with|use|at|to|from|for|more|not|and|or)\s$/;
const FIXED_QUANTITY =
  /^[\s-](?:width|size[ds]?|length|point|height|position|rate|number|value|string|set|list|amount|order|offset|array|buffer|clock|header|layout|seed|interval|cost|price)s?\b/;
const A_FAULT = /\b(?:bugs?|issues?|problems?|errors?|conflicts? in|crash|fail|leak|race|regression|warning)|#\d/;
/** Compounds in which the name of a defect names a tool, a test or a feature. */
const FEATURE_AFTER =
  /^[\s-](?:report(?:s|er|ing)?|track(?:er|ing)|templates?|tests?|testing|suites?|detect(?:or|ion)|check(?:er|ing)|dumps?|logs?|handlers?|menu|free|safe|model|analysis|out|up|down|into)\b/;
const BARE_TICKET = /^:?\s{0,4}(?:issue\s)?(?:[\w./-]{0,60}#\d|t-?\d|[a-z]{2,10}-\d|https?:)/;

/** The signs in a text in lower case, without words that are negated, part of a name, or meant in another sense. */
export function findSigns(text: string): Sign[] {
  const signs: Sign[] = [];
  SIGN.lastIndex = 0;
  for (let match = SIGN.exec(text); match; match = SIGN.exec(text)) {
    const [word, repair, defect] = match;
    const end = match.index + word.length;
    const before = text.slice(Math.max(0, match.index - CONTEXT_BEFORE), match.index);
    const following = text.slice(end, end + CONTEXT_AFTER);
    const clauseEnd = following.search(CLAUSE_END);
    const after = clauseEnd < 0 ? following : following.slice(0, clauseEnd);
    if (IN_NAME_BEFORE.test(before) || IN_NAME_AFTER.test(after) || NEGATED.test(before)) continue;

    const kind = repair ? repairKind(word, before, after) : defect ? defectKind(after) : 'trouble';
    if (kind) signs.push({ kind, word, phrase: word + after });
  }
  return signs;
}

function defectKind(after: string): Sign['kind'] | undefined {
  return FEATURE_AFTER.test(after) ? undefined : 'defect';
}

function repairKind(word: string, before: string, after: string): Sign['kind'] | undefined {
  if (POSTPONED.test(before)) return undefined;
  if (word === 'fixed' && (/\b(?:an?|the|use|with|of|for)\s$/.test(before) || FIXED_QUANTITY.test(after)))
    return undefined;
  if (word === 'correct' && DETERMINER.test(before)) return 'trouble';
  if (word.includes('solv') && !A_FAULT.test(after)) return undefined;
  const object = after.split(OBJECT_END, 1)[0] ?? '';
  if (COSMETIC.test(object) || COSMETIC.test(before.slice(-20))) return 'cosmetic';
  return CLAIM_BEFORE.test(before) && !BARE_TICKET.test(after) ? 'claim' : 'repair';
}
