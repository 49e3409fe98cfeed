const commonWords = new Set(
  `the and for with that this from are was were not but its has have had can will shall must should may when then given
  than into onto each any all also only does per via one two use used using system test tests testing spec specs verify
  verifies validates validate check checks ensure ensures assert expect equal true false none nil null def func const
  var let self return returns err string str int nfr req requirement requirements property feature traces works they
  their there which where what been being would`.split(/\s+/),
);

/** Distinct word stems, as hashes: these are far cheaper than strings to cache and to look up. */
export type Words = readonly number[];

type Sort = 'lower' | 'upper' | 'digit' | 'ideograph' | 'gap';

/** From a word as written to the hash of its stem, or to 0 if it is left out. */
const stems = new Map<string, number>();

/** Identifiers are taken apart, and common words are left out. Scripts without spaces are read in pairs of signs. */
export function wordsOf(text: string, most = 120): Words {
  const words = new Set<number>();
  const length = Math.min(text.length, most * 40);
  let start = 0;
  let previous: Sort = 'gap';
  for (let index = 0; index <= length && words.size < most; index++) {
    const code = index < length ? text.charCodeAt(index) : 0;
    const sort = sortOf(code);
    // The last capital of "HTTPServer" begins the next word.
    const continues =
      sort === previous
        ? sort !== 'upper' || sortOf(text.charCodeAt(index + 1)) !== 'lower'
        : previous === 'upper' && sort === 'lower';
    if (!continues) {
      if (previous !== 'gap' && previous !== 'ideograph' && index - start > 2)
        words.add(stemHash(text.slice(start, index)));
      start = index;
    } else if (sort === 'ideograph') words.add(hashOf(text.slice(index - 1, index + 1)));
    previous = sort;
  }
  words.delete(0);
  return [...words];
}

function sortOf(code: number): Sort {
  if (code >= 97)
    return code <= 122 || (code >= 0xc0 && code < 0x2000)
      ? 'lower'
      : code >= 0x3040 && code < 0xd7b0
        ? 'ideograph'
        : 'gap';
  return code >= 65 && code <= 90 ? 'upper' : code >= 48 && code <= 57 ? 'digit' : 'gap';
}

function stemHash(written: string): number {
  let hash = stems.get(written);
  if (hash === undefined) {
    const word = written.toLowerCase();
    hash = word.startsWith('0') || commonWords.has(word) ? 0 : hashOf(stemOf(word));
    stems.set(written, hash);
  }
  return hash;
}

/** The share of the shorter text's words that the other has too. */
export function likeness(a: Words, b: Words): number {
  return a.filter((word) => b.includes(word)).length / Math.max(1, Math.min(a.length, b.length));
}

/** FNV-1a, cut to the 30 bits that V8 stores without allocating. */
function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
  return hash >>> 2;
}

function stemOf(word: string): string {
  if (word.length < 5) return word.length === 4 ? word.replace(/(?<!s)s$/, '') : word;
  const stem = word.replace(/(?:ations?|ions?|ings?|ie[sd]|e[sd]|ly|[ey]|(?<!s)s)$/, '');
  return (stem.length < 3 ? word : stem).slice(0, 7);
}
