import { append } from '../../../core/collections.js';
import type { Entry, Feature } from '../features.js';
import type { Citation } from '../reading/test-digest.js';
import { keywordsOf, type Keywords } from '../../../project/words.js';

/** How well a citation's words fit some entries. One shared word that no other criterion has is worth about 1. */
export interface Fit {
  scores: Float32Array;
  /** The positions of the highest scores, highest first. */
  best: number[];
}

export const shortlistLength = 13;
const widerWordWeight = 0.25;
const usualLength = 12;
/** A fit is asked for again only while its file is attributed, and is as long as the list of entries. */
const mostFitsKept = 64;

/** The inverse document frequency of each word among the project's criteria. */
export class Vocabulary {
  readonly #frequencies = new Map<number, number>();
  readonly #nameWords = new Map<Feature, Keywords>();
  readonly #scale: number;

  constructor(entries: readonly Entry[]) {
    this.#scale = Math.log(entries.length + 1);
    for (const { words, feature } of entries) {
      if (!this.#nameWords.has(feature)) this.#nameWords.set(feature, keywordsOf(feature.name));
      for (const word of words) this.#frequencies.set(word, (this.#frequencies.get(word) ?? 0) + 1);
    }
  }

  /** From 1 for a word in one criterion down to about 0 for a word in all. */
  rarityOf(word: number): number {
    return 1 - Math.log(this.#frequencies.get(word) ?? 1) / this.#scale;
  }

  /** How well a citation's words fit one criterion's own, on the scale of {@link Fit}. */
  score({ words, widerWords }: Citation, entry: Entry): number {
    let score = 0;
    for (const word of entry.words) {
      if (widerWords.includes(word)) score += this.rarityOf(word) * (words.includes(word) ? 1 : widerWordWeight);
    }
    return score;
  }

  /** A criterion is also about what its spec is named after. */
  wordsAbout({ words, feature }: Entry): number[] {
    return [...words, ...(this.#nameWords.get(feature) ?? []).filter((word) => !words.includes(word))];
  }
}

export class WordIndex {
  readonly #positionsByWord = new Map<number, number[]>();
  readonly #discounts: number[];
  readonly #fits = new Map<Citation, Fit>();

  constructor(
    entries: readonly Entry[],
    private readonly vocabulary: Vocabulary,
  ) {
    // A long criterion shares words with any test by chance.
    this.#discounts = entries.map(({ words }) => 1 / Math.sqrt(Math.max(1, words.length / usualLength)));
    entries.forEach((entry, position) => {
      for (const word of vocabulary.wordsAbout(entry)) append(this.#positionsByWord, word, position);
    });
  }

  fit(citation: Citation): Fit {
    const known = this.#fits.get(citation);
    if (known) return known;
    const scores = new Float32Array(this.#discounts.length);
    // The wider words take in the near ones, which so come to a weight of 1.
    this.#add(citation.words, 1 - widerWordWeight, scores);
    this.#add(citation.widerWords, widerWordWeight, scores);
    const fit = { scores, best: highest(scores) };
    if (this.#fits.size >= mostFitsKept) this.#fits.clear();
    this.#fits.set(citation, fit);
    return fit;
  }

  #add(words: Keywords, weight: number, scores: Float32Array): void {
    for (const word of words) {
      const positions = this.#positionsByWord.get(word);
      if (!positions) continue;
      const worth = weight * this.vocabulary.rarityOf(word);
      for (const position of positions)
        scores[position] = (scores[position] ?? 0) + worth * (this.#discounts[position] ?? 1);
    }
  }
}

function highest(scores: Float32Array): number[] {
  const best: number[] = [];
  let lowest = -1;
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position] ?? 0;
    if (score <= lowest) continue;
    let place = Math.min(best.length, shortlistLength - 1);
    for (; place > 0 && (scores[best[place - 1] ?? 0] ?? 0) < score; place--) best[place] = best[place - 1] ?? 0;
    best[place] = position;
    if (best.length === shortlistLength) lowest = scores[best[shortlistLength - 1] ?? 0] ?? 0;
  }
  return best;
}
