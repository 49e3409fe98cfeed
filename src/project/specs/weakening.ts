/* Tells whether a new wording asks for less than the old one. It knows English only, and is silent when unsure. */
import { difference } from 'es-toolkit';
import { topScoring } from '../../core/collections.js';
import { jaccard, keywordsOf, tokenise, type Keywords } from '../words.js';

export interface WeakerWording {
  kind: 'modal' | 'number' | 'exception' | 'clause';
  /** The words of the old wording that show it. Empty for an exception. */
  was: string;
  /** The words of the new wording that show it. Empty for a dropped clause. */
  now: string;
  /** Little else changed. In a criterion that is also reworded, the same sign may mean nothing. */
  isSure: boolean;
}

type WeakeningSign = Omit<WeakerWording, 'isSure'>;

/** The Jaccard similarity of the rest of two wordings, from which they are one demand, and below which they are two. */
const similarity = { sure: 0.6, least: 0.1 };
/** In words. A longer one also holds lists and notes that demand nothing. */
const longestPlainCriterion = 80;

/** `elsewhere` is what the same change adds to other criteria, to which a clause may have moved. */
export function findWeakerWording(was: string, now: string, elsewhere: Keywords = []): WeakerWording | undefined {
  // A template's placeholder asked for nothing.
  if (/^\[[^[\]]*\]$/.test(was)) return undefined;
  const pairs = editedSentences(was, now);
  const inSentence = (find: typeof weakerModal): WeakeningSign | undefined =>
    pairs.map((pair) => find(...pair)).find(Boolean);
  const sign =
    inSentence(weakerModal) ?? looserBound(was, now) ?? inSentence(newException) ?? droppedClause(was, now, elsewhere);
  if (!sign) return undefined;
  const [before, after] = [keywordsOf(was.replace(sign.was, ' ')), keywordsOf(now.replace(sign.now, ' '))];
  const kept = before.length + after.length === 0 ? 1 : jaccard(before, after);
  if (sign.kind === 'clause' && isOneCut(was, now)) return { ...sign, isSure: true };
  // "Shows up to 8 rows" may limit or promise.
  const isOpen = sign.kind === 'clause' || (/^up to/i.test(sign.was) && !capacity.test(was));
  return kept < similarity.least ? undefined : { ...sign, isSure: !isOpen && kept >= similarity.sure };
}

/** Whether one run of words was cut and nothing else touched, unless the run only gave a purpose. */
function isOneCut(was: string, now: string): boolean {
  const [before = [], after = []] = [was, now].map((wording) => tokenise(wording).filter((word) => word !== 'and'));
  if (before.length > longestPlainCriterion) return false;
  const differs = after.findIndex((word, index) => word !== before[index]);
  const start = differs === -1 ? after.length : differs;
  const rest = before.toSpliced(start, before.length - after.length);
  return rest.join() === after.join() && !/^(?:for|to)$/.test(before[start] ?? '');
}

/** Each sentence that changed, with what it became. In a long criterion, edits to two sentences are unrelated. */
function editedSentences(was: string, now: string): [string, string][] {
  const [before = [], after = []] = [was, now].map((wording) => wording.split(/(?<=[.;])\s/, 100));
  const [old, fresh] = [difference(before, after), difference(after, before)];
  if (old.length === 1 && fresh.length === 1) return [[old[0] ?? '', fresh[0] ?? '']];
  const candidates = fresh.map((text) => ({ text, words: keywordsOf(text) }));
  return old.flatMap((sentence): [string, string][] => {
    const words = keywordsOf(sentence);
    const [best] = topScoring(candidates, (other) => jaccard(words, other.words));
    return best && jaccard(words, best.words) >= 0.5 ? [[sentence, best.text]] : [];
  });
}

/** Strongest first. "May not" and "may only" forbid, and "must be able to" means "can". */
const modals = [
  /\b(?:(?:must|shall)(?! (?:be able|allow|let)\b)(?: not)?|(?:may|can) (?:not|only|never)|cannot|(?<!not )required|mandatory)\b/gi,
  /\b(?:should(?: not)?|recommended)\b/gi,
  /\b(?:(?:may|can)(?! (?:not|only|never)\b)|might|could|need not|not required|optional(?:ly)?)\b/gi,
];
const grant = /\b(?:must|shall)(?= (?:be able|allow|let)\b)/gi;

function weakerModal(was: string, now: string): WeakeningSign | undefined {
  // "No call may write" forbids.
  if (/^(?:no|none|nothing|only)\b/i.test(now) && !/\bshould\b/i.test(now)) return undefined;
  const lost = [...modals, grant].map((modal) => surplus(was.match(modal), now.match(modal)));
  const gained = modals.map((modal) => surplus(now.match(modal), was.match(modal)));
  const withoutCan = (words: string[] = []): string[] => words.filter((word) => !/^can$/i.test(word));
  const steps = [
    [lost[0], [...(gained[1] ?? []), ...(gained[2] ?? [])]],
    [lost[1], withoutCan(gained[2])],
    [gained[0]?.length ? [] : lost[3], [...(gained[1] ?? []), ...withoutCan(gained[2])]],
  ];
  const [from, to] = steps.find((sides) => sides.every((words) => words?.length)) ?? [];
  return from?.[0] && to?.[0] ? { kind: 'modal', was: from[0], now: to[0] } : undefined;
}

/** The words by which the first list is longer, preferring those that the second lacks. */
function surplus(words: readonly string[] | null, others: readonly string[] | null): string[] {
  const extra = (words?.length ?? 0) - (others?.length ?? 0);
  const isShared = (word: string): number => Number(others?.includes(word) ?? false);
  return (words ?? []).toSorted((a, b) => isShared(a) - isShared(b)).slice(0, Math.max(0, extra));
}

interface Bound {
  text: string;
  /** Its direction and what it measures. Only bounds of one sort are compared. */
  sort: string;
  /** Higher is looser. */
  slack: number;
}

const numberWords = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const atMost = String.raw`within|at most|up to|max(?:imum)?(?: \w+)??(?: of)?|limit(?:ed to| of)|capped at|<=?|≤|under|below|(?:less|fewer|shorter|faster) than`;
const atLeast = String.raw`at least|min(?:imum)?(?: \w+)??(?: of)?|>=?|≥|over|above|exceed(?:s|ing)?|(?:more|greater|longer|larger|later) than`;
const quantity = new RegExp(
  String.raw`(?:(?<![a-z])(?:(?<most>${atMost})|(?<least>${atLeast})):? ?)?(?<![\w.,-])[$€£]?` +
    String.raw`(?<amount>\d+(?:,\d{3})*(?:\.\d+)?|(?:${numberWords.join('|')}|an?)\b) ?(?<unit>%|[a-z]+)?` +
    String.raw`(?: or (?:(?<less>less|fewer)|(?<more>more|higher)))?`,
  'gi',
);
const capacity = /\b(?:support|handle|scale|accept)/i;
const units: [RegExp, measure: string, size: number][] = [
  [/^(?:ms|milliseconds?)$/, 'time', 0.001],
  [/^(?:s|secs?|seconds?)$/, 'time', 1],
  [/^(?:mins?|minutes?)$/, 'time', 60],
  [/^(?:h|hrs?|hours?)$/, 'time', 3600],
  [/^days?$/, 'time', 86_400],
  [/^weeks?$/, 'time', 604_800],
  [/^months?$/, 'time', 2_592_000],
  [/^years?$/, 'time', 31_536_000],
  [/^ki?b$/, 'size', 1],
  [/^mi?b$/, 'size', 1024],
  [/^gi?b$/, 'size', 1024 ** 2],
];

function boundsIn(wording: string): Bound[] {
  return [...wording.matchAll(quantity)].flatMap(({ 0: text, groups = {}, index }) => {
    const { most, least, less, more, amount = '', unit = '' } = groups;
    const [, measure = unit.toLowerCase().replace(/s$/, ''), size = 1] =
      units.find(([name]) => name.test(unit.toLowerCase())) ?? [];
    const lead = wording.slice(Math.max(0, index - 80), index).replace(/.*(?:[,;]|\. |\b(?:and|then)\b)/i, '');
    const isShare = unit === '%' && /^ (?:of|uptime|availab|coverage)/.test(wording.slice(index + text.length));
    let direction = (most ?? less) ? 1 : (least ?? more ?? isShare) ? -1 : 0;
    // A number in a condition, or in what is refused, may cut either way.
    const isCondition = /\b(?:when|if|while|given|unless)\b(?!.*\b(?:must|shall|should)\b)|\b(?:reject|refus)/i;
    if (direction === 0 || (isCondition.test(lead) && !/^within/i.test(text))) return [];
    if (/\b(?:not?|never|cannot)\b/i.test(lead) && /than|exceed|over|above|below|under/i.test(most ?? least ?? ''))
      direction *= -1;
    // "Supports up to 100 users" promises a capacity.
    else if (/^up to/i.test(text) && capacity.test(lead)) direction = -1;

    const spelt = /^an?$/i.test(amount) ? 1 : numberWords.indexOf(amount.toLowerCase());
    const value = spelt === -1 ? Number(amount.replaceAll(',', '')) : spelt;
    return { text: text.trim(), sort: `${direction} ${measure}`, slack: direction * value * size };
  });
}

function looserBound(was: string, now: string): WeakeningSign | undefined {
  const [before, after] = [boundsIn(was), boundsIn(now)];
  const changed = (bounds: Bound[], others: Bound[], sort: string): Bound[] =>
    bounds.filter(
      (one) => one.sort === sort && !others.some((other) => other.sort === sort && other.slack === one.slack),
    );
  for (const { sort } of before) {
    const [old, fresh] = [changed(before, after, sort), changed(after, before, sort)];
    if (old.length !== fresh.length) continue;
    const place = old.findIndex(({ slack }, index) => (fresh[index]?.slack ?? slack) > slack);
    if (place !== -1) return { kind: 'number', was: old[place]?.text ?? '', now: fresh[place]?.text ?? '' };
  }
  return undefined;
}

const exception =
  /\b(?:(?:where|when|if)(?:ever|ver)? (?:possible|feasible|practical)|best[- ]effort|(?:unless|except)\b[^,.;)]{0,80})/gi;

function newException(was: string, now: string): WeakeningSign | undefined {
  const [added] = surplus(now.match(exception), was.match(exception));
  // In a sentence that is written anew, it may only restate a condition.
  const kept = keywordsOf(now.replace(exception, ' '));
  const isAddition = keywordsOf(was).every((word) => kept.includes(word));
  return added && isAddition ? { kind: 'exception', was: '', now: added.trim() } : undefined;
}

const aside = /\([^()]*\)|\[[^[\]]*\]|\b(?:e\.g\.|i\.e\.|such as|for example|because|so\b|rationale:|note:)[^.;]*/gi;
/** Without a condition or an alternative, a criterion asks for more. */
const condition = /^(?:unless|except|if|when|while|where|given|or)\b/i;

function droppedClause(was: string, now: string, elsewhere: Keywords): WeakeningSign | undefined {
  const [before, after] = [keywordsOf(was, 500), keywordsOf(now, 500)];
  const added = after.filter((word) => !before.includes(word)).length;
  const plain = was.replace(aside, ' ');
  const demand = plain.slice(Math.max(0, plain.search(/\b(?:must|shall|should|then)\b/i)));
  const clauses = demand.split(
    /[,;|]\s|\.\s|\s[—–]\s|\s(?:and|but)\s|\s(?=(?:or|unless|except|if|when|within|without)\s)/i,
  );
  const isAlternative = (index: number): boolean => /^or\b/i.test(clauses[index + 1]?.trim() ?? '');
  const dropped = clauses.find((clause, index) => {
    const words = keywordsOf(clause);
    const lost = words.filter((word) => !after.includes(word) && !elsewhere.includes(word)).length;
    // New words in its place make it a rewording.
    return lost > words.length / 2 && added < lost / 2 && !condition.test(clause.trim()) && !isAlternative(index);
  });
  return dropped === undefined ? undefined : { kind: 'clause', was: dropped.trim().replace(/\.$/, ''), now: '' };
}
