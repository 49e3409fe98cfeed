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

/** The distinct stems of a text, with identifiers taken apart. They are kept as one string, which is cheap to cache. */
export function wordsOf(text: string, most = 120): string {
  const words = new Set<string>();
  for (const written of text.slice(0, most * 40).match(wordPattern) ?? []) {
    if (words.size >= most) break;
    const word = written.toLowerCase();
    if (unspacedScript.test(word)) {
      for (let start = 0; start < word.length - 1; start++) words.add(word.slice(start, start + 2));
    } else if (word.length > 2 && !word.startsWith('0') && !commonWords.has(word)) words.add(stemOf(word));
  }
  return [...words].join(' ');
}

export function splitWords(words: string): string[] {
  return words === '' ? [] : words.split(' ');
}

/** The share of the shorter text's words that the other has too. */
export function likeness(a: string, b: string): number {
  const [ours, theirs] = [new Set(splitWords(wordsOf(a))), splitWords(wordsOf(b))];
  return theirs.filter((word) => ours.has(word)).length / Math.max(1, Math.min(ours.size, theirs.length));
}

function stemOf(word: string): string {
  if (word.length < 5) return word.length === 4 ? word.replace(/(?<!s)s$/, '') : word;
  const stem = word.replace(/(?:ations?|ions?|ings?|ie[sd]|e[sd]|ly|[ey]|(?<!s)s)$/, '');
  return (stem.length < 3 ? word : stem).slice(0, 7);
}
