/* A word of obligation, frequency or extent that gave way to a weaker one. */
import { keywordsOf, singular, tokenise } from '../../words.js';
import type { WeakerWording } from './sign.js';

const afterBe = String.raw`(?<=\b(?:is|are|be) )`;

/** Each scale has its strongest words first. "May not" and "can only" forbid. */
const scales = [
  [
    String.raw`(?:must|shall|will)(?! (?:try|attempt|aim|strive|optionally)\b)(?: not| never)?|(?:may|can) (?:not|only|never|no longer)|cannot|can['’]t` +
      String.raw`|(?<!(?:not|n['’]t) )(?:ha(?:s|ve)|needs?) to|${afterBe}(?:required|mandatory|forbidden|prohibited|not (?:allowed|permitted))` +
      '|なければならない|てはならない|てはいけない|必須(?!の|項目)|禁止',
    String.raw`should(?: not| never)?|ought to|(?:must|shall|will) (?:try|attempt|aim|strive) to|${afterBe}(?:recommended|encouraged|discouraged)` +
      '|(?:ない)?(?:こと|の)が望ましい|推奨(?!の)|よう努める',
    String.raw`(?:may|can)(?!['’]| (?:not|only|never|no longer)\b)|might|could|optionally|need not|(?:not|n['’]t) (?:have|need) to` +
      String.raw`|${afterBe}(?:optional|not required|allowed|permitted)|ても(?:よい|良い|構わない)|任意(?!の|項目)`,
  ],
  ['always|never', 'usually|normally|typically|generally|mostly|often|sometimes|rarely|seldom'],
  ['all|every|each|both', '(?<!(?:at|the) )most', 'some|either'],
  [
    'immediately|instantly|in real[- ]time|即時に?|直ちに',
    String.raw`eventually|within \d+ (?:minute|hour|day)s?|後で`,
  ],
].map((levels) => levels.map((words) => new RegExp(`(?<![a-z])(?:${words})(?![a-z-])`, 'gi')));

interface Use {
  text: string;
  /** Its place on its scale. Higher is weaker. */
  level: number;
  /** The keywords next to it. In English they are its subject and its verb. */
  previous: number | undefined;
  next: number | undefined;
}

/** It compares only words that stand in the same place, since "can" is also how a rewording tells of a feature. */
export function weakerModal(before: string, after: string): WeakerWording | undefined {
  const [was = '', now = ''] = [before, after].map((wording) => wording.replace(/"[^"]*"|“[^”]*”|`[^`]*`/g, ' '));
  // "No call may write" forbids.
  if (/^(?:no|none|nothing|only)\b/i.test(now) && !/\bshould\b/i.test(now)) return undefined;
  for (const scale of scales) {
    const [old, fresh] = [usesIn(was, scale), usesIn(now, scale)];
    for (const from of old.filter((use) => !fresh.some((other) => isKept(use, other)))) {
      const to = fresh.find(
        (use) => use.level > from.level && !old.some((other) => isKept(use, other)) && replaces(use, from),
      );
      if (to) return { kind: 'modal', was: from.text, now: to.text, isSure: to.next === from.next || isCapitals(to) };
    }
  }
  return changedWord(was, now);
}

function usesIn(wording: string, scale: readonly RegExp[]): Use[] {
  return scale.flatMap((words, level) =>
    Array.from(wording.matchAll(words), ({ 0: text, index }) => ({
      text,
      level,
      previous: keywordsOf(wording.slice(Math.max(0, index - 40), index)).at(-1),
      next: keywordsOf(wording.slice(index + text.length), 1)[0],
    })).slice(0, 50),
  );
}

function isKept(one: Use, other: Use): boolean {
  return one.level === other.level && one.next === other.next;
}

function replaces(weak: Use, strong: Use): boolean {
  const [sameSubject, sameVerb] = [weak.previous === strong.previous, weak.next === strong.next];
  if (/^can$/i.test(weak.text)) return sameSubject && sameVerb && strong.level === 0;
  return sameSubject || (sameVerb && (weak.next !== undefined || /[^ -~]/.test(weak.text)));
}

/** As RFC 2119 writes its keywords. */
function isCapitals({ text }: Use): boolean {
  return /^[A-Z ]+$/.test(text);
}

/** Edits of one word that has no counterpart on a scale. */
function changedWord(was: string, now: string): WeakerWording | undefined {
  const plain = (wording: string): string =>
    tokenise(wording)
      .map((word) => (/^(?:is|are)$/.test(word) ? 'be' : singular(word)))
      .join(' ');
  const leaves = (wording: string, word: RegExp, other: string): string | undefined =>
    plain(wording.replace(word, ' ')) === plain(other) ? word.exec(wording)?.[0] : undefined;

  const gained = leaves(now, /\b(?:should|may|might)\b(?! (?:not|only|never)\b)/i, was);
  // Without capitals, "should" is often how a team writes "must".
  if (gained && gained !== 'should') return { kind: 'modal', was: '', now: gained, isSure: /^[A-Z]+$/.test(gained) };
  const only = /\b(?:can|may|allowed|able)\b/i.test(was) && leaves(was, /\bonly\b/i, now);
  if (only) return { kind: 'clause', was: only, now: '', isSure: true };
  // The opposite is a different demand, and not always a lesser one.
  const negation = leaves(was, /(?<=\b(?:must|shall) )(?:not|never)\b/i, now);
  return negation === undefined ? undefined : { kind: 'clause', was: negation, now: '', isSure: false };
}
