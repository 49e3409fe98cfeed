const commonWords = new Set(
  `the and for with that this from are was were not but its has have had can will shall must should may when then given
  than into onto each any all also only does per via one two use used using system test tests testing spec specs verify
  verifies validates validate check checks ensure ensures assert expect equal true false none nil null def func const
  var let self return returns err string str int nfr req requirement requirements property feature traces works they
  their there which where what been being would`.split(/\s+/),
);

const wordPattern =
  /[A-Z]+(?![a-z])|[A-Z]?[a-z]+(?![^\P{L}A-Z])|\d+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+|\p{L}+/gu;
const unspacedScript = /^[\u1100-\u11ff\u3040-\ud7af]/;

/** Distinct word stems, as hashes: these are far cheaper than strings to cache and to look up. */
export type Words = readonly number[];

const hashes = new Map<string, number | undefined>();

/** Identifiers are taken apart, and common words are left out. */
export function wordsOf(text: string, most = 120): Words {
  const words = new Set<number>();
  for (const written of text.slice(0, most * 40).match(wordPattern) ?? []) {
    if (words.size >= most) break;
    if (written.charCodeAt(0) > 0xff && unspacedScript.test(written)) {
      for (let start = 0; start < written.length - 1; start++) words.add(hashOf(written.slice(start, start + 2)));
      continue;
    }
    if (!hashes.has(written)) {
      const word = written.toLowerCase();
      hashes.set(
        written,
        word.length > 2 && !word.startsWith('0') && !commonWords.has(word) ? hashOf(stemOf(word)) : undefined,
      );
    }
    const hash = hashes.get(written);
    if (hash !== undefined) words.add(hash);
  }
  return [...words];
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
