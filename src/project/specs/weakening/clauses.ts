/* An exception that was added, or a demand that was dropped. */
import { keywordsOf, tokenise, type Keywords } from '../../words.js';
import type { WeakerWording } from './sign.js';

/** In words. A longer criterion also holds lists and notes that demand nothing. */
const longestPlainCriterion = 80;

const restOfClause = '[^,.;)。]{0,80}';
const plainException =
  String.raw`(?:where|when|if)(?:ever|ver)? (?:possible|feasible|practical|practicable)|(?:to the extent|as far as) (?:possible|practical)` +
  String.raw`|best[- ]effort|ideally|preferably|in most cases|on average|typically|usually|generally` +
  String.raw`|(?:unless|(?<![/-])except(?!-)|with the exception of|(?:this )?does not apply)\b${restOfClause}` +
  `|可能な限り|可能であれば|できる(?:限り|だけ)|なるべく|原則として|(?:ただし|但し)[^。]{0,60}(?:除く|除外|対象外|限りでない)`;
/** These may also only spell out what was meant. */
const possibleException = String.raw`(?:where|when|if) (?:applicable|available|appropriate|supported)|(?:other than|apart from|excluding|only (?:when|if))\b${restOfClause}`;
const exception = new RegExp(`(?<![a-z])(?:(${plainException})|${possibleException})(?![a-z])`, 'gi');

export function newException(was: string, now: string, mostNewWords = 3): WeakerWording | undefined {
  const [old, fresh] = [[...was.matchAll(exception)], [...now.matchAll(exception)]];
  const added = fresh.length > old.length ? fresh.find(([text]) => !was.includes(text)) : undefined;
  if (!added) return undefined;
  // In a sentence that is written anew, it may only restate a condition.
  const [before, kept] = [keywordsOf(was), keywordsOf(now.replace(added[0], ''))];
  if (!before.every((word) => kept.includes(word))) return undefined;
  // Among many new words, it is an exception to those.
  if (kept.length > before.length + mostNewWords) return undefined;
  return { kind: 'exception', was: '', now: added[0].trim(), isSure: added[1] !== undefined };
}

const modal = /\b(?:must|shall|should|then)\b/i;
/** Examples, reasons and references demand nothing. */
const aside =
  /\([^()]*\)|\[[^[\]]*\]|(?:\b(?:e\.g\.|i\.e\.|such as|for example|because|so\b|in order to|as (?:described|defined|specified|shown)|rationale:|note:|todo\b)|(?<=, )(?:which|ensuring|allowing|enabling|making|per|see|verified)\b)[^.;]*|(?<=^|[、。])[^、。]*ために?、/gi;
/** Without a condition or an exception, a criterion asks for more. */
const condition =
  /\b(?:unless|except|other than|excluding)\b[^.;]*|\b(?:if|when|while|where|given)\b(?:(?!\b(?:must|shall|should|then)\b)[^,.;])*|(?:ただし|但し)[^。]*|(?<=^|[、。])[^、。]*(?:場合|とき|時|際)[はに]*、/gi;
const clauseEnd = /[,;|]\s|[、。]|\s[—–]\s|\s(?:and|but|as well as)\s|\s(?=(?:or|within|without|before)\s)/i;

export function droppedClause(was: string, now: string, elsewhere: Keywords): WeakerWording | undefined {
  const [before, after] = [keywordsOf(was, 500), keywordsOf(now, 500)];
  const added = after.filter((word) => !before.includes(word)).length;
  const dropped = demandsIn(was).find((clause) => {
    const words = keywordsOf(clause);
    const lost = words.filter((word) => !after.includes(word) && !elsewhere.includes(word)).length;
    // New words in its place make it a rewording.
    return lost > words.length / 2 && added < lost / 2;
  });
  if (dropped === undefined) return undefined;
  return { kind: 'clause', was: dropped.replace(/\.$/, ''), now: '', isSure: isOneCut(was, now) };
}

function demandsIn(wording: string): string[] {
  const sentences = wording.replace(aside, ' ').split(/\.\s/);
  // Beside a sentence that says "must", one that does not is a remark.
  const demanding = /\b(?:must|shall)\b/i.test(wording) ? sentences.filter((text) => modal.test(text)) : sentences;
  return demanding.flatMap((sentence, place) => {
    const demand = sentence
      .slice(place === 0 ? Math.max(0, sentence.search(modal)) : 0)
      .replace(condition, ', ')
      .replace(exception, ' ');
    const clauses = demand.split(clauseEnd).map((clause) => clause.trim());
    // Dropping an alternative asks for more, unless each of them is forbidden.
    const isForbidden = /\b(?:(?:must|shall|should) (?:not|never)|cannot|without)\b/i.test(demand);
    const isAlternative = (index: number): boolean =>
      !isForbidden && clauses.slice(index, index + 3).some((clause) => /^or\b/i.test(clause));
    return clauses.filter((clause, index) => !isAlternative(index) && !/\b(?:may|optional)/i.test(clause));
  });
}

/** Whether one run of words was cut and nothing else touched, unless the run only gave a purpose. */
function isOneCut(was: string, now: string): boolean {
  const [before = [], after = []] = [was, now].map((wording) =>
    // A Japanese verb changes its ending with its place in the sentence.
    tokenise(wording.replace(/\p{sc=Hiragana}/gu, ' ')).filter((word) => word !== 'and' && word !== 'or'),
  );
  if (before.length > longestPlainCriterion) return false;
  const differs = after.findIndex((word, index) => word !== before[index]);
  const start = differs === -1 ? after.length : differs;
  const rest = before.toSpliced(start, before.length - after.length);
  return rest.join() === after.join() && !/^(?:for|to)$/.test(before[start] ?? '');
}
