import { posix } from 'node:path';
import { round, sum, uniq } from 'es-toolkit';
import { addTo } from '../../core/collections.js';
import { cosine, stopWords, tokenise } from '../../project/words.js';
import type { Category } from '../faults/categories.js';
import { diagnoseError } from '../faults/diagnose.js';
import { errorShape, type PoolPattern } from '../pool/shapes.js';
import type { Regression } from '../records/regression.js';

export interface Query {
  text: string;
  /** The test that failed, if one did. */
  test?: string;
}

export interface Match {
  regression: Regression;
  /** From 0 to 1: how alike the texts are. */
  similarity: number;
  basis: ('text' | 'category' | 'test' | 'file')[];
}

export interface Lookup {
  category: Category;
  confidence: number;
  /** Closest first. */
  matches: Match[];
  /** How often other projects have seen this shape of error, and this category. */
  pool: { sameShape: number; sameCategory: number } | undefined;
}

const leastSimilarity = 0.5;
/** Below this, a category is a guess, and two guesses do not make two failures alike. */
const leastConfidence = 0.5;

/** Every failed assertion says these, so they do not make the failures of two tests alike. */
const assertionWords = new Set(
  `actual assert assertion assertionerror assertionfailederror but deep deeply equal equality equals err error expect
  expected failed false got jestassertionerror not object received strictly tobe toequal tostrictequal true values`.split(
    /\s+/,
  ),
);

/** The words of an error, without what differs from one occurrence to the next: line numbers, ids and addresses. */
export function errorWordsOf(text: string): string[] {
  const stable = text
    .slice(0, 1000)
    .replace(/\b0x[0-9a-f]+\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, ' ')
    // Only the last part of a path is the same on every machine.
    .replace(/[\w.:-]{0,100}[/\\]/g, ' ')
    .toLowerCase()
    .replace(/[a-z\d]+/g, (word) => (isNumberOrId(word) ? ' ' : word));
  return uniq(tokenise(stable)).filter(
    (word) => word.length > 1 && !stopWords.has(word) && !/^fix(?:e[sd])?$/.test(word),
  );
}

/** `utf8` and `sha256` are words; `42`, `30ms` and `a3f9c2` are not. */
function isNumberOrId(word: string): boolean {
  return /\d/.test(word) && !/^[a-z]{2,}\d{1,3}$/.test(word);
}

/** Rare words count for more than those that most regressions share. */
export function createLookup(
  regressions: readonly Regression[],
  pool: readonly PoolPattern[],
): (query: Query) => Lookup {
  const entries = regressions.map((regression) => ({
    regression,
    texts: [errorWordsOf(regression.error ?? ''), errorWordsOf(regression.title)],
  }));
  const frequencies = new Map<string, number>();
  for (const { texts } of entries) for (const word of new Set(texts.flat())) addTo(frequencies, word);
  const weightOf = (word: string): number => 1 + Math.log((entries.length + 10) / ((frequencies.get(word) ?? 0) + 10));
  const likeness = (a: string[], b: string[]): number =>
    a.filter((word) => b.includes(word)).length < Math.min(2, a.length) ? 0 : cosine(a, b, weightOf);

  return ({ text, test }) => {
    const fault = diagnoseError(text);
    const shape = errorShape(fault.error ?? '');
    const countIn = ({ shapes }: PoolPattern): number => shapes.find((entry) => entry.shape === shape)?.count ?? 0;
    const [pooled] = pool.filter(countIn).sort((a, b) => countIn(b) - countIn(a));
    const { category, confidence } =
      pooled && fault.confidence < leastConfidence ? { category: pooled.category, confidence: leastConfidence } : fault;
    const words = errorWordsOf(fault.error ?? '');
    const isBare = test !== undefined && words.filter((word) => !assertionWords.has(word)).length < 2;
    const fileNames = new Set(text.split(/[^\w.-]+/));
    const matches = entries
      .map(({ regression, texts }): Match => {
        const similarity = round(Math.max(...texts.map((own) => likeness(words, own))), 2);
        const sameKind =
          category !== 'other' &&
          regression.category === category &&
          Math.min(confidence, regression.confidence) >= leastConfidence;
        const sameTest = test !== undefined && regression.caughtBy.includes(test);
        const basis: Match['basis'] = [];
        if (similarity >= leastSimilarity && (sameTest || !isBare)) basis.push('text');
        if (sameKind) basis.push('category');
        if (sameTest) basis.push('test');
        if (basis.length > 0 && regression.files.some((path) => fileNames.has(posix.basename(path))))
          basis.push('file');
        return { regression, similarity, basis };
      })
      .filter(({ basis }) => basis.length > 0)
      .sort((a, b) => closeness(b) - closeness(a));
    const sameCategory = pool.find((pattern) => pattern.category === category)?.occurrences ?? 0;
    return {
      category,
      confidence,
      matches,
      pool: sameCategory > 0 ? { sameShape: sum(pool.map(countIn)), sameCategory } : undefined,
    };
  };
}

function closeness({ similarity, basis }: Match): number {
  return similarity + 0.2 * basis.filter((reason) => reason !== 'text').length;
}
