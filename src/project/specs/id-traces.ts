/* Tells which ids a text cannot cite, at a small part of the cost of parsing it. */
import { uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { parentKey, type IdGrammar } from './ids.js';

/** The numbers, and the words in capitals, of the places where ids may be. */
export interface IdTraces {
  numbers: string[];
  words: string;
}

/** FR-028-032 may be a range. */
const hyphenRange = /(?<!\d)(\d{1,15})-(?=(\d{1,15})(?!\d))/g;
const longestHyphenRange = 30;

export function idTracesIn(text: string, grammar: IdGrammar): IdTraces {
  const lines = grammar.linesThatMayCite(text);
  return tracesOf([...lines, ...lines.flatMap((line) => grammar.find(line).map(({ key }) => key))]);
}

export function tracesOf(texts: readonly string[]): IdTraces {
  const text = texts.join('\n').toUpperCase();
  const inRanges = [...text.matchAll(hyphenRange)].flatMap(([, first, last]) => {
    const length = Number(last) - Number(first);
    return length > longestHyphenRange ? [] : Array.from({ length }, (_, step) => String(Number(first) + step));
  });
  // A slice would keep the whole text in memory.
  const numbers = structuredClone(uniq([...numbersIn(text), ...inRanges]));
  return { numbers, words: uniq(capitalRunsIn(text)).join(' ') };
}

/** False only where nothing in the text can mean an id with one of these keys, or one of its clauses. */
export function idMatcher(keys: readonly string[]): (traces: IdTraces) => boolean {
  const ids = uniq(keys.map((key) => parentKey(key) ?? key)).map((key) => ({
    numbers: numbersIn(key),
    words: capitalRunsIn(key),
  }));
  const byNumber = groupBy(ids, ({ numbers }) => numbers.at(-1));
  return ({ numbers, words }) => {
    const present = new Set(numbers);
    return numbers.some((last) =>
      byNumber
        .get(last)
        ?.some((id) => id.numbers.every((one) => present.has(one)) && id.words.every((word) => words.includes(word))),
    );
  };
}

function numbersIn(text: string): string[] {
  return text.match(/[1-9]\d*|0(?!\d)/g) ?? [];
}

function capitalRunsIn(text: string): string[] {
  return text.match(/[A-Z]+/g) ?? [];
}
