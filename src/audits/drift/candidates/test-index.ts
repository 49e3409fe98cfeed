/* An inverted index of the tests' words, scored as in BM25F. */
import { addTo } from '../../../core/collections.js';
import { identifiersOf, keywordsOf, pairsOf, type Keywords } from '../../../project/words.js';
import { PostingLog, type Postings } from './postings.js';
import { isNegative, type TestFileWords, type TestWords } from '../../../project/code/test-words.js';

export interface IndexedTestFile extends TestFileWords {
  path: string;
  pathWords: Keywords;
  /** Its place in the index, and that of its first test. */
  position: number;
  firstTest: number;
}

export interface CriterionQuery {
  words: Keywords;
  /** Of its title, where it has one. */
  titleWords: Keywords;
  isNegative: boolean;
  /** Its words, identifiers and pairs of words, each with its importance. */
  terms: Map<number, number>;
}

/** The next search overwrites them. */
export interface Scores {
  /** By the position of the test. */
  tests: Float32Array;
  /** By the position of the file: the score of its best test, and that of the file as one document. */
  best: Float32Array;
  whole: Float32Array;
  /** The positions of the files with any score. */
  files: number[];
}

const fieldWeights = { title: 3, comments: 2, suites: 1.2, path: 0.8, header: 1.5, body: 1 };
const termWeights = { titleWord: 1.3, identifier: 0.7, pair: 0.4, bigram: 0.5 };
const saturation = 1.5;
const usualBody = 35;
const usualFile = 12;
/** A search takes the rarest terms first, and stops once it has read this many postings. Common terms tell little. */
const postingsBudget = 3000;

export function queryOf(title: string, wording: string, rarityInSpecs: (word: number) => number): CriterionQuery {
  const text = `${title} ${wording}`.slice(0, 2000);
  const words = keywordsOf(text, 60);
  const terms = new Map<number, number>();
  for (const pair of pairsOf(words)) terms.set(pair, termWeights.pair);
  for (const identifier of identifiersOf(text)) terms.set(identifier, termWeights.identifier);
  // A criterion says what it is about first. A word that many criteria have, such as "display", says little.
  words.forEach((word, index) => terms.set(word, (0.5 + rarityInSpecs(word)) ** 1.5 / (1 + index / 40)));
  const titleWords = keywordsOf(title);
  for (const word of titleWords) terms.set(word, termWeights.titleWord);
  // A script without spaces is read in bigrams, so each of its words counts several times.
  const spaced = text.replace(/[\u0e00-\u0eff\u3040-\ud7af]+/g, ' ');
  if (spaced !== text) {
    const whole = new Set([...keywordsOf(spaced), ...identifiersOf(spaced)]);
    for (const [term, importance] of terms) if (!whole.has(term)) terms.set(term, importance * termWeights.bigram);
  }
  return { words, titleWords, isNegative: isNegative(text), terms };
}

export class TestIndex {
  readonly files: IndexedTestFile[] = [];
  /** The number of each term, by which the next three are indexed. */
  readonly #numbers = new Map<number, number>();
  readonly #inTests: Postings;
  readonly #inFiles: Postings;
  readonly #rarities: Float64Array;
  readonly #byPath = new Map<string, IndexedTestFile>();
  readonly #pathCounts = new Map<number, number>();
  readonly #fileOfTest: number[] = [];
  readonly #scores: Scores;

  constructor(files: ReadonlyMap<string, TestFileWords>) {
    const [inTests, inFiles] = [new PostingLog(), new PostingLog()];
    for (const [path, words] of files) {
      if (words.tests.length === 0) continue;
      const pathWords = keywordsOf(
        path
          .replace(/\.\w+$/, '')
          .split('/')
          .slice(-3)
          .join(' '),
      );
      this.#add(
        { ...words, path, pathWords, position: this.files.length, firstTest: this.#fileOfTest.length },
        inTests,
        inFiles,
      );
    }
    const [testCount, fileCount] = [this.#fileOfTest.length, this.files.length];
    // A small suite counts as if it were larger.
    const scale = Math.log(testCount + 50);
    const { size } = this.#numbers;
    [this.#inTests, this.#inFiles] = [inTests.byTerm(size), inFiles.byTerm(size)];
    this.#rarities = new Float64Array(size).map((_, term) => {
      const [start, end] = rangeOf(this.#inTests, term);
      return 1 - Math.log(end - start || 1) / scale;
    });
    this.#scores = {
      tests: new Float32Array(testCount),
      best: new Float32Array(fileCount),
      whole: new Float32Array(fileCount),
      files: [],
    };
  }

  fileAt(path: string): IndexedTestFile | undefined {
    return this.#byPath.get(path);
  }

  /** From 1 for a term of one test down to about 0 for a term of all. */
  rarityOf(term: number): number {
    const number = this.#numbers.get(term);
    return number === undefined ? 1 : (this.#rarities[number] as number);
  }

  /** The same, among the paths of the files. It is 0 for a word in none. */
  pathRarityOf(word: number): number {
    const paths = this.#pathCounts.get(word);
    return paths ? 1 - Math.log(paths) / Math.log(this.files.length + 10) : 0;
  }

  search({ terms }: CriterionQuery): Scores {
    const { tests: scores, best, whole, files: found } = this.#scores;
    for (const array of [scores, best, whole]) array.fill(0);
    found.length = 0;
    const known: { term: number; importance: number; rarity: number }[] = [];
    for (const [hash, importance] of terms) {
      const term = this.#numbers.get(hash);
      if (term !== undefined) known.push({ term, importance, rarity: this.#rarities[term] as number });
    }
    const [fileOfTest, fileScale] = [this.#fileOfTest, Math.log(this.files.length + 10)];
    const { documents: tests, weights } = this.#inTests;
    const { documents: files, weights: fileWeights } = this.#inFiles;
    let budget = postingsBudget;
    for (const { term, importance, rarity } of known.sort((a, b) => b.rarity - a.rarity)) {
      if (budget <= 0) break;
      const [start, end] = rangeOf(this.#inTests, term);
      budget -= end - start;
      for (let at = start; at < end; at++) {
        const test = tests[at] as number;
        const file = fileOfTest[test] as number;
        const score = (scores[test] = (scores[test] as number) + importance * rarity * (weights[at] as number));
        if (score > (best[file] as number)) best[file] = score;
      }
      const [from, to] = rangeOf(this.#inFiles, term);
      const fileWorth = importance * (1 - Math.log(to - from) / fileScale);
      for (let at = from; at < to; at++) {
        const file = files[at] as number;
        if (whole[file] === 0) found.push(file);
        whole[file] = (whole[file] as number) + fileWorth * saturated(fileWeights[at] as number);
      }
    }
    return this.#scores;
  }

  #add(file: IndexedTestFile, inTests: PostingLog, inFiles: PostingLog): void {
    this.files.push(file);
    this.#byPath.set(file.path, file);
    for (const word of file.pathWords) addTo(this.#pathCounts, word);
    const share = 1 / (1 + file.tests.length / usualFile);
    for (const test of file.tests) {
      const position = this.#fileOfTest.push(file.position) - 1;
      const first = inTests.terms.length;
      for (const [terms, weight] of fieldsOf(test, file))
        for (const term of terms) inTests.add(this.#numberOf(term), position, weight);
      for (let at = first; at < inTests.terms.length; at++) {
        const weight = inTests.weights[at] as number;
        inTests.weights[at] = saturated(weight);
        inFiles.add(inTests.terms[at] as number, file.position, weight * share);
      }
    }
    for (const word of file.header) inFiles.add(this.#numberOf(word), file.position, fieldWeights.header);
  }

  #numberOf(term: number): number {
    let number = this.#numbers.get(term);
    if (number === undefined) this.#numbers.set(term, (number = this.#numbers.size));
    return number;
  }
}

function rangeOf({ starts }: Postings, term: number): [start: number, end: number] {
  return [starts[term] as number, starts[term + 1] as number];
}

function fieldsOf(
  { titleWords, comments, suites, body }: TestWords,
  { pathWords }: IndexedTestFile,
): [Keywords, number][] {
  const commentWeight = fieldWeights.comments / Math.max(1, Math.sqrt(comments.length / 10));
  return [
    [titleWords, fieldWeights.title],
    [pairsOf(titleWords), fieldWeights.title],
    [comments, commentWeight],
    [pairsOf(comments), commentWeight],
    [suites, fieldWeights.suites],
    [pathWords, fieldWeights.path],
    [body, fieldWeights.body / (0.5 + (0.5 * body.length) / usualBody)],
  ];
}

function saturated(weight: number): number {
  return weight / (weight + saturation);
}
