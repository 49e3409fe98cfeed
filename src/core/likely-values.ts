/*
 * Places where a plain word is often a value, though it may be the name of what was checked. It is not shown, but it
 * still tells one kind of error from another.
 */
import { isProse, word } from './plain-values.js';

const verb = String.raw`(?:not )?to (?:not )?(?:be|equal|contain|include|match|have)\b`;
const operator = String.raw`[!=]==?|vs\.?|(?:is|was) not equal to|did not equal|matches expected`;
const outcome = String.raw`(?:but|got|want|wanted|expected|actual|received|found)\b`;
/** What is compared with a number is a name, as in "expected total to equal 3". */
const notWithNumber = String.raw`(?! (?:${verb}|${operator}) (?:-?\d|undefined))`;
/** Where lines were joined, a capital or a frame shows that one ended. */
const endsClause = String.raw`(?=\.?\s*$|[,;)}]|\.? (?:[(/…❯]|\p{Lu}|\S+\.\w+:\d|${outcome}|unexpected\b|${verb}))`;
const errorType = String.raw`(?:(?:Error|Exception|Warning)(?: \[\w+\])?|error|panic|[Ff]ailed|\.\w{1,8}:\d+)`;

const places = [
  String.raw`(?<=\b(?:[Ee]xpected|have|returned|received|actual|but was an?|(?:to|should) (?:be|contain|include)) )${word}(?=\.?\s*$|[,;]? ${outcome})`,
  String.raw`(?<=\b[Ee]xpected )${word}(?= ${verb})${notWithNumber}`,
  String.raw`(?<=^|[\s(])${word}(?= (?:${operator}) (?!failed)| \(got\b| should (?:be|equal) …)${notWithNumber}`,
  String.raw`(?<= (?:${operator}|->) )${word}${endsClause}`,
  String.raw`(?<=: {1,40})(?<!${errorType}: +)${word}${endsClause}`,
  // Arguments, as in `Login(VALUE) = false`, and Ruby's symbols.
  String.raw`(?<=\w\((?:[^()]{0,200}, )?)${word}(?=[^()]{0,200}\)(?: =| returned|:))|(?<=\bSymbol\(|[\s(]:)\p{L}\w*`,
  String.raw`(?<=<|\bmap\[)\p{L}+(?=:[…\d])|(?<=>|< (?:… )?)\p{L}+(?= ?[<>])|^\p{L}+(?=>)`,
].map((source) => new RegExp(source, 'gu'));

const urlPath = /(\b(?!file:)[a-z][a-z\d+]{1,20}:\/\/[^\s/]{1,200}\/)[^\s"]*[^\s".,:;)]/g;
const pattern = /(\b(?:match(?:es|ing| to)?|expression|pattern):? \/).{1,500}(?=\/)/g;
const opensValue = /[[{(]\s*$|^(?![>\s]*(?:async|def|class|with|for|while|if|elif|else|try|except|Traceback)\b).*:\s*$/;
const loneWord = /^\s*(\p{L}+)\s*$/u;

/** What assertions say of a value. */
const assertionWords = new Set(
  `expected received actual assert assertion it this value values promise function spy mock element result call calls array object string
  number defined truthy falsy called thrown raised resolved fulfilled equal equality found present valid visible hidden zero failed closed basic bearer`.split(
    /\s+/,
  ),
);

function isWording(value: string): boolean {
  return isProse(value) || assertionWords.has(value.toLowerCase()) || /^E[A-Z]{3,12}$|^ERR_/.test(value);
}

/** `isFrame` tells the lines of a stack, which hold no value. */
export function withoutLikelyValues(text: string, gap: string, isFrame: (line: string) => boolean): string {
  const lines: string[] = [];
  /** Lines that are indented further than this are the parts of a value. */
  let opening = Infinity;
  for (const line of text.split('\n')) {
    const indent = line.search(/\S/);
    const lone = lines.length > 0 ? loneWord.exec(line)?.[1] : undefined;
    if (indent < 0) {
      lines.push(line);
    } else if (isFrame(line)) {
      opening = Infinity;
      lines.push(line);
    } else if (indent > opening || (lone !== undefined && !isWording(lone))) {
      if (lines.at(-1) !== gap) lines.push(gap);
    } else {
      opening = opensValue.test(line) ? indent : Infinity;
      const hide = (value: string): string => (isWording(value) ? value : gap);
      const unlinked = line.replace(urlPath, `$1${gap}`).replace(pattern, `$1${gap}`);
      lines.push(places.reduce((rest, place) => rest.replace(place, hide), unlinked));
    }
  }
  return lines.join('\n');
}
