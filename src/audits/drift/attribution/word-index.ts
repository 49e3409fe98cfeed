import { sumBy } from 'es-toolkit';
import { addTo, append } from '../../../core/collections.js';
import type { SpecEntry, Feature } from '../features.js';
import type { Citation } from '../../../project/specs/test-digest.js';
import { keywordsOf, type Keywords } from '../../../project/words.js';

/** How well a citation's words fit some entries. One shared word that no other criterion has is worth about 1. */
export interface WordFit {
  scoreAt(position: number): number;
  /** The positions of the highest scores, highest first. */
  best: number[];
}

export const shortlistLength = 13;
const widerWordWeight = 0.25;
const usualLength = 12;
/** A fit is asked for again only while its file is attributed. */
const mostFitsKept = 64;
/** A word that more entries than this share brings none of them into the running, so a fit costs no more for more. */
const mostPostings = 256;

/** The inverse document frequency of each word among the project's criteria. */
export class Vocabulary {
  readonly #frequencies = new Map<number, number>();
  readonly #nameWords = new Map<Feature, Keywords>();
  readonly #scale: number;

  constructor(entries: readonly SpecEntry[]) {
    this.#scale = Math.log(entries.length + 1);
    for (const { words, feature } of entries) {
      if (!this.#nameWords.has(feature)) this.#nameWords.set(feature, keywordsOf(feature.name));
      for (const word of words) addTo(this.#frequencies, word);
    }
  }

  /** From 1 for a word in one criterion down to about 0 for a word in all. */
  rarityOf(word: number): number {
    return 1 - Math.log(this.#frequencies.get(word) ?? 1) / this.#scale;
  }

  /** How well a citation's words fit one criterion's own, on the scale of {@link WordFit}. */
  score({ words, widerWords }: Citation, entry: SpecEntry): number {
    let score = 0;
    for (const word of entry.words) {
      if (widerWords.includes(word)) score += this.rarityOf(word) * (words.includes(word) ? 1 : widerWordWeight);
    }
    return score;
  }

  /** A criterion is also about what its spec is named after. */
  wordsAbout({ words, feature }: SpecEntry): number[] {
    return [...words, ...(this.#nameWords.get(feature) ?? []).filter((word) => !words.includes(word))];
  }
}

export class WordIndex {
  readonly #positionsByWord = new Map<number, number[]>();
  readonly #discounts: number[];
  /** Of each entry, the words that have too many postings. */
  readonly #commonWords: number[][];
  readonly #fits = new Map<Citation, WordFit>();
  /** All zero between two fits. */
  readonly #sums: Float32Array;

  constructor(
    entries: readonly SpecEntry[],
    private readonly vocabulary: Vocabulary,
  ) {
    // A long criterion shares words with any test by chance.
    this.#discounts = entries.map(({ words }) => 1 / Math.sqrt(Math.max(1, words.length / usualLength)));
    this.#sums = new Float32Array(entries.length);
    const words = entries.map((entry) => vocabulary.wordsAbout(entry));
    words.forEach((own, position) => {
      for (const word of own) append(this.#positionsByWord, word, position);
    });
    const isCommon = (word: number): boolean => (this.#positionsByWord.get(word)?.length ?? 0) > mostPostings;
    this.#commonWords = words.map((own) => own.filter(isCommon));
  }

  fit(citation: Citation): WordFit {
    const fit = this.#fits.get(citation) ?? this.#score(citation);
    if (this.#fits.size >= mostFitsKept) this.#fits.clear();
    this.#fits.set(citation, fit);
    return fit;
  }

  #score({ words, widerWords }: Citation): WordFit {
    const sums = this.#sums;
    const reached: number[] = [];
    const common = new Map<number, number>();
    const add = (some: Keywords, weight: number): void => {
      for (const word of some) {
        const positions = this.#positionsByWord.get(word);
        if (!positions) continue;
        const worth = weight * this.vocabulary.rarityOf(word);
        if (positions.length > mostPostings) addTo(common, word, worth);
        else
          for (const position of positions) {
            if (sums[position] === 0) reached.push(position);
            sums[position] = (sums[position] ?? 0) + worth * (this.#discounts[position] ?? 1);
          }
      }
    };
    // The wider words take in the near ones, which so come to a weight of 1.
    add(words, 1 - widerWordWeight);
    add(widerWords, widerWordWeight);
    // The first entries fill the shortlist where too few share a word.
    for (let position = 0; position < Math.min(shortlistLength, sums.length); position++)
      if (sums[position] === 0) reached.push(position);
    const scores = reached.map((position) => (sums[position] ?? 0) + this.#scoreOfCommon(common, position));
    for (const position of reached) sums[position] = 0;
    return {
      scoreAt: (position) => scores[reached.indexOf(position)] ?? this.#scoreOfCommon(common, position),
      best: highest(reached, scores),
    };
  }

  #scoreOfCommon(worths: ReadonlyMap<number, number>, position: number): number {
    if (worths.size === 0) return 0;
    return sumBy(this.#commonWords[position] ?? [], (word) => worths.get(word) ?? 0) * (this.#discounts[position] ?? 1);
  }
}

/** Of two with one score, the lower position comes first. */
function highest(positions: readonly number[], scores: readonly number[]): number[] {
  const best: number[] = [];
  const isAhead = (a: number, b: number): boolean =>
    ((scores[a] ?? 0) - (scores[b] ?? 0) || (positions[b] ?? 0) - (positions[a] ?? 0)) > 0;
  for (let index = 0; index < scores.length; index++) {
    let place = best.length;
    for (; place > 0 && isAhead(index, best[place - 1] ?? 0); place--)
      if (place < shortlistLength) best[place] = best[place - 1] ?? 0;
    if (place < shortlistLength) best[place] = index;
  }
  return best.map((index) => positions[index] ?? 0);
}
