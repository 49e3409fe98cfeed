/* Tells whether a new wording asks for less than the old one, in English or Japanese. It is silent when unsure. */
import { difference } from 'es-toolkit';
import { topScoring } from '../../../core/collections.js';
import { jaccard, keywordsOf, type Keywords } from '../../words.js';
import { droppedClause, newException } from './clauses.js';
import { looserLimit } from './limits.js';
import { weakerModal } from './modals.js';
import type { WeakerWording } from './sign.js';

/** The Jaccard similarity of the rest of two wordings, from which they are one demand, and below which they are two. */
const similarity = { sure: 0.6, least: 0.1 };

/** `elsewhere` is what the same change adds to other criteria, to which a clause may have moved. */
export function findWeakerWording(before: string, after: string, elsewhere: Keywords = []): WeakerWording | undefined {
  // A template's placeholder asked for nothing.
  if (/^\[[^[\]]*\]$/.test(before)) return undefined;
  const [was, now] = [before.normalize('NFKC'), after.normalize('NFKC')];
  const pairs = editedSentences(was, now);
  const inSentence = (find: typeof weakerModal): WeakerWording | undefined =>
    pairs.map((pair) => find(...pair)).find(Boolean);
  const sign =
    inSentence(weakerModal) ??
    looserLimit(was, now) ??
    inSentence(newException) ??
    // A sentence that is added must be nothing but the exception.
    newException(was, now, 0) ??
    droppedClause(was, now, elsewhere);
  if (!sign || (sign.kind === 'clause' && sign.isSure)) return sign;
  const [old, fresh] = [keywordsOf(was.replace(sign.was, ' ')), keywordsOf(now.replace(sign.now, ' '))];
  const kept = old.length + fresh.length === 0 ? 1 : jaccard(old, fresh);
  return kept < similarity.least ? undefined : { ...sign, isSure: sign.isSure && kept >= similarity.sure };
}

/** Each sentence that changed, with what it became. In a long criterion, edits to two sentences are unrelated. */
function editedSentences(was: string, now: string): [string, string][] {
  const [before = [], after = []] = [was, now].map((wording) => wording.split(/(?<=[.;])\s|。/, 100));
  const [old, fresh] = [difference(before, after), difference(after, before)];
  if (old.length === 1 && fresh.length === 1) return [[old[0] ?? '', fresh[0] ?? '']];
  const candidates = fresh.map((text) => ({ text, words: keywordsOf(text) }));
  return old.flatMap((sentence): [string, string][] => {
    const words = keywordsOf(sentence);
    const [best] = topScoring(candidates, (other) => jaccard(words, other.words));
    return best && jaccard(words, best.words) >= 0.5 ? [[sentence, best.text]] : [];
  });
}
