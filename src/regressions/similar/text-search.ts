/* Ranks what was written about each fix against an error, by BM25 over short passages. */
import { chunk, sum, uniq } from 'es-toolkit';
import { addTo, append } from '../../core/collections.js';
import { singular, stopWords, tokenise } from '../../project/words.js';

export interface SearchedText<Owner> {
  owner: Owner;
  text: string;
  /** It is an error or an expected message, and no prose about one. */
  isQuote: boolean;
}

export interface TextMatch<Owner> {
  passage: SearchedText<Owner>;
  /** BM25, raised where the words come in the same order. */
  score: number;
  /** From 0 to 1: how much of the error the passage holds, where rare words count for more. */
  similarity: number;
}

interface IndexedText<Owner> {
  passage: SearchedText<Owner>;
  words: string[];
}

const bm25 = { k1: 1.2, b: 0.75 };
/** A long text holds any few words somewhere, so it is searched in overlapping windows of twice this many. */
const halfWindow = 20;
const leastSimilarity = 0.7;
const leastQuotedWords = 3;

/** Every failed assertion says these, so they do not make two failures alike. */
const assertionWords = new Set(
  `actual assert assertion assertionerror assertionfailederror but call called deep deeply equal equality err error expect
  expected fail failed failure false fix fixe fixed got have jestassertionerror match mismatched object received snapshot
  spy strictly time tobe toequal tostrictequal true value want`.split(/\s+/),
);
/** The runtimes' own wording tells the kind of a fault. Only the names in it tell which fault it is. */
const runtimeWords = new Set(
  `argument attribute attributeerror can cannot defined exception function has indexerror keyerror no none nonetype not
  null oserror panic propertie property rangeerror read reading referenceerror runtimeerror set setting typeerror uncaught
  undefined valueerror`.split(/\s+/),
);
const runtimeWordWeight = 0.04;

/** The words of a text in order, without what differs from one occurrence to the next: numbers, ids and addresses. */
export function errorWordsOf(text: string): string[] {
  const stable = text
    .replace(/\b0x[0-9a-f]+\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, ' ')
    // Only the last part of a path is the same on every machine.
    .replace(/(?<![\w.:-])[\w.:-]{0,100}[/\\]/g, ' ')
    .toLowerCase()
    .replace(/[a-z\d]+/g, (word) => (isNumberOrId(word) ? ' ' : word));
  return tokenise(stable)
    .filter((word) => word.length > 1 && !stopWords.has(word))
    .map(singular)
    .filter((word) => !assertionWords.has(word));
}

/** `utf8` and `sha256` are words; `42`, `30ms` and `a3f9c2` are not. */
function isNumberOrId(word: string): boolean {
  return /\d/.test(word) && !/^[a-z]{2,}\d{1,3}$/.test(word);
}

export class TextSearch<Owner> {
  readonly #postings = new Map<string, IndexedText<Owner>[]>();
  readonly #size: number;
  readonly #meanLength: number;

  constructor(passages: readonly SearchedText<Owner>[]) {
    const entries = passages.flatMap((passage) =>
      windowsOf(errorWordsOf(passage.text)).map((words) => ({ passage, words })),
    );
    for (const entry of entries) for (const word of new Set(entry.words)) append(this.#postings, word, entry);
    this.#size = entries.length;
    this.#meanLength = sum(entries.map(({ words }) => words.length)) / Math.max(1, entries.length);
  }

  /** The passages that say much the same as the error, best first. */
  search(error: string): TextMatch<Owner>[] {
    const sequence = errorWordsOf(error).slice(0, halfWindow);
    const query = uniq(sequence);
    const message = error.replace(/^\w*(?:Error|Exception): /, '').toLowerCase();
    const pairs = new Set(bigramsOf(sequence));
    // The values in an assertion are the test's own data, so a word or two of them may be anywhere.
    const leastShared = /\bassert|\bexpect/i.test(error) ? leastQuotedWords + 1 : Math.min(2, query.length);
    const total = this.#weightOf(query);
    const sharedWith = new Map<IndexedText<Owner>, string[]>();
    for (const word of query) for (const entry of this.#postings.get(word) ?? []) append(sharedWith, entry, word);

    const matches: TextMatch<Owner>[] = [];
    for (const [{ passage, words }, shared] of sharedWith) {
      // A cut-off error may be down to its name, which says too little.
      const isNameAlone = shared.length < 3 && shared.every((word) => runtimeWords.has(word));
      if (shared.length < leastShared || isNameAlone) continue;
      // One word, or the runtime's wording without a name, is in many errors, so the rest must be the same too.
      const isGeneric = query.length === 1 || shared.every((word) => runtimeWords.has(word));
      if (isGeneric && !passage.text.toLowerCase().includes(message)) continue;
      const isQuotedWhole =
        passage.isQuote &&
        shared.length === new Set(words).size &&
        shared.filter((word) => !runtimeWords.has(word)).length >= leastQuotedWords;
      const similarity = Math.max(this.#weightOf(shared) / total, isQuotedWhole ? leastSimilarity : 0);
      if (similarity < leastSimilarity) continue;
      const inOrder = uniq(bigramsOf(words)).filter((pair) => pairs.has(pair)).length / Math.max(1, pairs.size);
      matches.push({ passage, similarity, score: this.#bm25(shared, words) * (1 + inOrder) });
    }
    return matches.sort((a, b) => b.score - a.score);
  }

  #bm25(shared: readonly string[], words: readonly string[]): number {
    const { k1, b } = bm25;
    const counts = new Map<string, number>();
    for (const word of words) addTo(counts, word);
    const lengthNorm = 1 - b + (b * words.length) / this.#meanLength;
    return sum(
      shared.map((word) => {
        const frequency = counts.get(word) ?? 0;
        return (this.#weightOf([word]) * frequency * (k1 + 1)) / (frequency + k1 * lengthNorm);
      }),
    );
  }

  /** The sum of their inverse document frequencies. A word that no passage has counts as one that a single one has. */
  #weightOf(words: readonly string[]): number {
    return sum(
      words.map((word) => {
        const passages = this.#postings.get(word)?.length ?? 1;
        const rarity = Math.log(1 + (this.#size + 10 - passages + 0.5) / (passages + 0.5));
        return runtimeWords.has(word) ? rarity * runtimeWordWeight : rarity;
      }),
    );
  }
}

function windowsOf(words: readonly string[]): string[][] {
  const halves = chunk(words, halfWindow);
  return halves.length < 2 ? halves : halves.slice(1).map((half, index) => [...(halves[index] ?? []), ...half]);
}

function bigramsOf(words: readonly string[]): string[] {
  return words.slice(1).map((word, index) => `${words[index] ?? ''} ${word}`);
}
