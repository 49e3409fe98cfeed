/* The one tokeniser, and the measures of how alike two lists of distinct words are. Each measure is from 0 to 1. */

/** English function words. Negations are not among them, because they tell errors apart. */
export const stopWords: ReadonlySet<string> = new Set(
  `a an and are at be been being by for from in into is it its of on onto or than that the their then there they this to
  was were when where which with`.split(/\s+/),
);

/** What most specs and tests say, whatever they are about. */
const boilerplate = new Set(
  `not but has have had can will shall must should may given each any all also only does per via one two use used using
  system test tests testing spec specs verify verifies validates validate check checks ensure ensures assert expect equal
  true false none nil null def func const var let self return returns err string str int nfr req requirement requirements
  property feature traces works what would`.split(/\s+/),
);

/** Hashes of distinct word stems, which are far cheaper than strings to cache and to look up. */
export type Keywords = readonly number[];

/** The words in order and in lower case. Identifiers are split, and scripts without spaces are read in bigrams. */
export function tokenise(text: string): string[] {
  const words: string[] = [];
  scan(text, (start, end) => words.push(text.slice(start, end).toLowerCase()) > 0);
  return words;
}

/** The runs of ASCII letters and digits, in lower case. Unlike {@link tokenise}, it keeps `e2e` and `rootDir` whole. */
export function wholeWordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z\d]+/g) ?? [];
}

/** The names in a list of tags or a filter on them, in lower case. An underscore is part of a name. */
export function tagsIn(text: string): string[] {
  return text.toLowerCase().match(/\w+/g) ?? [];
}

/** The first `limit` words that say what a text is about: no stop words, boilerplate, short words or padded numbers. */
export function keywordsOf(text: string, limit = 120): Keywords {
  const hashes = new Set<number>();
  const head = text.slice(0, limit * 40);
  scan(head, (start, end, isUnspaced) => {
    if (isUnspaced) hashes.add(end - start > 1 ? hashOf(head, start, end) : 0);
    else if (end - start > 2) hashes.add(stemHash(head, start, end));
    return hashes.size < limit;
  });
  hashes.delete(0);
  return [...hashes];
}

/** One hash for a name of several words, however they are joined: `retryCount`, `retry_count`, `--retry-count`. */
export function identifiersOf(text: string): Keywords {
  const names = new Set(text.match(/\b[A-Za-z][A-Za-z\d]{0,40}?(?:[_-][A-Za-z]|[a-z][A-Z])[\w-]{1,80}/g));
  return [...new Set(Array.from(names, (name) => hashOf(`_${name.replace(/[_-]/g, '').toLowerCase()}`)))];
}

/** A hash for each two keywords that follow one another, in either order. */
export function pairsOf(words: Keywords): Keywords {
  return words.slice(1).map((word, index) => (word + (words[index] ?? 0)) & 0x3fffffff);
}

/** Equal for a title however it is cased, spaced or punctuated, and for a function that is named after it. */
export function titleKey(title: string): string {
  return title
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export function singular(word: string): string {
  return word.length > 3 ? word.replace(/(?<!s)s$/, '') : word;
}

/** The shared items, as a share of all the items. */
export function jaccard<Item>(a: readonly Item[], b: readonly Item[]): number {
  const shared = intersection(a, b).length;
  return shared && shared / (a.length + b.length - shared);
}

/** The shared items, as a share of the shorter list. Adding to a text does not make it less like the original. */
export function overlapCoefficient<Item>(a: readonly Item[], b: readonly Item[]): number {
  const shared = intersection(a, b).length;
  return shared && shared / Math.min(a.length, b.length);
}

/** The shared items, as a share of the longer list. */
export function braunBlanquet<Item>(a: readonly Item[], b: readonly Item[]): number {
  const shared = intersection(a, b).length;
  return shared && shared / Math.max(a.length, b.length);
}

/** On a few words, the Set that es-toolkit builds doubles the time. */
function intersection<Item>(a: readonly Item[], b: readonly Item[]): Item[] {
  return a.filter((item) => b.includes(item));
}

type CharacterClass = 'lower' | 'upper' | 'digit' | 'unspaced' | 'gap';

/** Visits each word as written, until `visit` returns false. Drift runs this on every test, so it avoids patterns. */
function scan(text: string, visit: (start: number, end: number, isUnspaced: boolean) => boolean): void {
  let start = 0;
  let previous: CharacterClass = 'gap';
  for (let index = 0; index <= text.length; index++) {
    const current = index < text.length ? classOf(text.charCodeAt(index)) : 'gap';
    // The last capital of "HTTPServer" begins the next word.
    const continues =
      current === previous
        ? current !== 'upper' || classOf(text.charCodeAt(index + 1)) !== 'lower'
        : previous === 'upper' && current === 'lower';
    if (!continues) {
      const isUnspaced = previous === 'unspaced';
      const isWord = isUnspaced ? index - start === 1 : previous !== 'gap';
      if (isWord && !visit(start, index, isUnspaced)) return;
      start = index;
    } else if (current === 'unspaced' && !visit(index - 1, index + 1, true)) return;
    previous = current;
  }
}

function classOf(code: number): CharacterClass {
  if (code >= 97 && code <= 122) return 'lower';
  if (code < 0x80) return code >= 65 && code <= 90 ? 'upper' : code >= 48 && code <= 57 ? 'digit' : 'gap';
  // Thai and Lao, then kana, Han and Hangul.
  if ((code >= 0xe00 && code < 0xf00) || (code >= 0x3040 && code < 0xd7b0)) return 'unspaced';
  return /[\p{L}\p{Mc}\p{Nd}\u0300-\u1fbc]/u.test(String.fromCharCode(code)) ? 'lower' : 'gap';
}

/** From the hash of a word as written to that of its stem, or to 0 if it is left out. A known word needs no string. */
const stemHashes = new Map<number, { written: string; hash: number }>();

function stemHash(text: string, start: number, end: number): number {
  const key = hashOf(text, start, end);
  const known = stemHashes.get(key);
  if (known?.written.length === end - start && text.startsWith(known.written, start)) return known.hash;
  // A slice would keep the whole text in memory.
  const written = Buffer.from(text.slice(start, end), 'utf16le').toString('utf16le');
  const word = written.toLowerCase();
  const hash = word.startsWith('0') || stopWords.has(word) || boilerplate.has(word) ? 0 : hashOf(stem(word));
  stemHashes.set(key, { written, hash });
  return hash;
}

function stem(word: string): string {
  if (word.length < 5) return singular(word);
  const stripped = word.replace(/(?:ations?|ions?|ings?|ie[sd]|e[sd]|ly|[ey]|(?<!s)s)$/, '');
  return (stripped.length < 3 ? word : stripped).slice(0, 7);
}

/** FNV-1a, cut to the 30 bits that V8 stores without allocating. */
function hashOf(text: string, start = 0, end = text.length): number {
  let hash = 0x811c9dc5;
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 2;
}
