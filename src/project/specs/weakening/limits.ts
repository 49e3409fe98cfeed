/* A number that became easier to meet. */
import type { WeakerWording } from './sign.js';

interface Limit {
  text: string;
  /** Its direction and what it measures. Only limits of one sort are compared. */
  sort: string;
  /** Higher is looser. */
  slack: number;
  isSure: boolean;
}

/** 1 for an upper limit, -1 for a lower one, and 0 for a number that may cut either way. */
type Direction = 1 | 0 | -1;

const numberWords = new Map([
  ...'zero one two three four five six seven eight nine ten eleven twelve'.split(' ').entries(),
  ...'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ').map((word, n) => [20 + 10 * n, word] as const),
  [15, 'fifteen'],
]);
const amounts = new Map([...numberWords].map(([value, word]) => [word, value])).set('a', 1).set('an', 1);

const units: [RegExp, measure: string, size: number][] = [
  [/^(?:ms|milliseconds?|ミリ秒)$/i, 'time', 0.001],
  [/^(?:s|secs?|seconds?|秒間?)$/i, 'time', 1],
  [/^(?:mins?|minutes?|分間?)$/i, 'time', 60],
  [/^(?:h|hrs?|hours?|時間)$/i, 'time', 3600],
  [/^(?:days?|日間?)$/i, 'time', 86_400],
  [/^(?:weeks?|週間)$/i, 'time', 604_800],
  [/^(?:months?|[かヶカ]月)$/i, 'time', 2_592_000],
  [/^(?:years?|年間?)$/i, 'time', 31_536_000],
  [/^ki?b$/i, 'size', 1],
  [/^mi?b$/i, 'size', 1024],
  [/^gi?b$/i, 'size', 1024 ** 2],
  [/^(?:%|percent)$/i, 'share', 1],
];

const atMost = String.raw`within|at most|at least (?:once )?every|up to|max(?:imum)?(?: \w+){0,2}?(?: of)?|limit(?:ed to| of|s?(?: \w+){1,3}? to)|capped at|<=?|≤|under|below|(?:less|fewer|shorter|smaller|lower|faster) than|最大`;
const atLeast = String.raw`at least|min(?:imum)?(?: \w+){0,2}?(?: of)?|>=?|≥|over|above|exceed(?:s|ing)?|(?:more|greater|longer|larger|higher|slower|later) than|最低|少なくとも`;
const quantity = new RegExp(
  String.raw`(?:(?<![a-z])(?:(?<most>${atMost})|(?<least>${atLeast})):? ?)?(?<![\w.,-])[$€£]?` +
    String.raw`(?<amount>\d+(?:,\d{3})*(?:\.\d+)?|(?:${[...numberWords.values()].join('|')})\b|an?(?= (?:second|minute|hour|day|week|month|year)\b))` +
    String.raw`(?<scale>(?<=\d)[km]\b(?= [a-z]))? ?(?<unit>%|(?!or\b)[a-z]+|(?:ミリ|[かヶカ])?\p{sc=Han}{1,2}?(?=以|未|まで))?` +
    String.raw`(?:(?: per |/)(?<period>s|sec|second|min|minute|hour|day)\b)?` +
    String.raw`(?:(?<less> or (?:less|fewer|lower|below|faster)|以内|以下|未満)|(?<more> or (?:more|higher|above|greater|better)|\+|以上))?`,
  'giu',
);

const range = /\bbetween (\d+) and (\d+) (\w+)/gi;
const capacity = /\b(?:support|handle|scale|accept|sustain|serve)/i;
const higherIsBetter = /\b(?:uptime|availability|coverage|accuracy|throughput|success rate|fps|concurrent)\b/i;
const lowerIsBetter = /\b(?:latency|response time|error rate)\b/i;
const comparison = /than|exceed|over|above|below|under|[<>≤≥]/i;

export function looserLimit(was: string, now: string): WeakerWording | undefined {
  const [before, after] = [limitsIn(was), limitsIn(now)];
  const changed = (limits: Limit[], others: Limit[], sort: string): Limit[] =>
    limits.filter(
      (one) => one.sort === sort && !others.some((other) => other.sort === sort && other.slack === one.slack),
    );
  for (const { sort } of before) {
    const [old, fresh] = [changed(before, after, sort), changed(after, before, sort)];
    if (old.length !== fresh.length) continue;
    const place = old.findIndex(({ slack }, index) => (fresh[index]?.slack ?? slack) > slack);
    const [from, to] = [old[place], fresh[place]];
    if (from && to) return { kind: 'number', was: from.text, now: to.text, isSure: from.isSure && to.isSure };
  }
  return undefined;
}

/** A number with the words of its clause before and after it. */
interface LimitMention {
  text: string;
  lead: string;
  rest: string;
  measure: string;
  value: number;
}

function limitsIn(written: string): Limit[] {
  const percentiles = Array.from(written.matchAll(/\bp(\d\d(?:\.\d+)?)\b/gi), ([text, rank]) => ({
    text,
    sort: 'percentile',
    slack: -Number(rank),
    isSure: true,
  }));
  const wording = written.replace(range, 'at least $1 $3 to at most $2 $3');
  const quantities = [...wording.matchAll(quantity)].flatMap(({ 0: found, groups = {}, index }): Limit | [] => {
    const { most, least, less, more, amount = '', scale, unit = '', period } = groups;
    const [measure, size] = unitOf(unit);
    const count = amounts.get(amount.toLowerCase()) ?? Number(amount.replaceAll(',', ''));
    const multiplier = scale === undefined ? 1 : /k/i.test(scale) ? 1e3 : 1e6;
    const mention = {
      text: found.trim(),
      lead: wording.slice(Math.max(0, index - 80), index).replace(/.*(?:[,;、。]|\. |\b(?:and|then)\b)/i, ''),
      rest: wording.slice(index + found.length, index + found.length + 80).replace(/(?:[,;、。]|\. ).*/, ''),
      measure: period === undefined ? measure : `${measure} rate`,
      value: (count * multiplier * size) / (period === undefined ? 1 : unitOf(period)[1]),
    };
    const stated = (most ?? less) ? 1 : (least ?? more) ? -1 : 0;
    const direction = selectsCases(mention) ? 0 : stated ? meantBy(mention, stated) : impliedBy(mention);
    if (direction === 0) return [];
    // "Shows up to 8 rows" may limit or promise.
    const isSure = !/^(?:up to|最大)/i.test(found) || capacity.test(mention.lead);
    return { text: mention.text, sort: `${direction} ${mention.measure}`, slack: direction * mention.value, isSure };
  });
  return [...quantities, ...percentiles];
}

function unitOf(unit: string): [measure: string, size: number] {
  const [, measure = unit.toLowerCase().replace(/s$/, ''), size = 1] = units.find(([name]) => name.test(unit)) ?? [];
  return [measure, size];
}

/** Whether the number says when the criterion applies, as in "files over 10 MB are compressed". */
function selectsCases({ text, lead, rest, measure }: LimitMention): boolean {
  if (/^の|場合|とき|時[はに]?$/.test(rest)) return true;
  if (/^within/i.test(text)) return /[a-z]s (?:that (?:are|were) )?\w+ed $/i.test(lead);
  if (/\b(?:when|if|while|given|unless)\b(?!.*\b(?:must|shall|should)\b)|\b(?:reject|refus)/i.test(lead)) return true;
  if (!comparison.test(text) || lead.trim() === '') return false;
  const isVersion = measure === '' && /\s[A-Z][a-z.]+ $/.test(lead);
  const followsPlural = /\b(?!(?:stay|remain|take|use|need|contain|hold|keep|weigh|cost|doe)s )[a-z]{3,}(?<!s)s $/i;
  const isInSubject = !/\b(?:must|shall|should)\b/i.test(lead) && /\b(?:must|shall|should)\b/i.test(rest);
  return isVersion || isInSubject || (measure !== 'time' && !/^[<>≤≥]/.test(text) && followsPlural.test(lead));
}

/** The words before a limit can turn it round. */
function meantBy({ text, lead }: LimitMention, stated: 1 | -1): Direction {
  if (comparison.test(text) && /\b(?:not?|never|cannot)\b/i.test(lead)) return stated === 1 ? -1 : 1;
  if (!/^(?:up to|max)/i.test(text)) return stated;
  // "Supports up to 100 users" and "for up to 100 users" promise a capacity.
  if (/^up to/i.test(text) && (capacity.test(lead) || /\b(?:for|with) $/i.test(lead))) return -1;
  // What a user can do is both promised and limited.
  return /\b(?:can|able to|allow)\b/i.test(lead) ? 0 : stated;
}

/** The direction of a bare number, where what it measures has one. */
function impliedBy({ text, lead, rest, measure, value }: LimitMention): Direction {
  const around = `${lead.slice(-30)}${text}${rest.slice(0, 15)}`;
  if (measure === 'time') {
    if (/\b(?:retain|kept|keep)\w*\b.* for $/i.test(lead)) return /\b(?:not?|never|only)\b/i.test(lead) ? 0 : -1;
    return /(?<!(?:expires?|again) )\bin $/i.test(lead) || lowerIsBetter.test(lead) ? 1 : 0;
  }
  if (measure === 'share') {
    if (lowerIsBetter.test(around)) return 1;
    return higherIsBetter.test(around) || (value >= 50 && /^ of (?!the )(?:\S+ ){0,3}?\S+s\b/.test(rest)) ? -1 : 0;
  }
  const isLoad = capacity.test(lead) && (measure.endsWith(' rate') || (/s$/.test(text) && value >= 10));
  return !/\blimit/i.test(lead) && (isLoad || higherIsBetter.test(text)) ? -1 : 0;
}
