/*
 * A failure quotes the values that a test handled, and any of them may be a secret of no known form. Text that leaves
 * the job therefore keeps only the error's type, its words, its numbers and its stack.
 */
import { withoutLikelyValues } from './likely-values.js';
import { withoutPlainValues } from './plain-values.js';
import { maskSecrets } from './secrets.js';

export const failureTextChoices = ['redacted', 'full'] as const;
export type FailureTextMode = (typeof failureTextChoices)[number];

const gap = '…';
const quotedGap = `"${gap}"`;
const adjacentGaps = /…(?:[ ,:]+…)+/g;

/** A failure's text as it may be stored. */
export function storableFailure(text: string, mode: FailureTextMode): string {
  return mode === 'full' ? maskSecrets(text) : redactFailure(text);
}

/** Removes the values from a failure's message, stack or output. Applying it again changes nothing. */
export function redactFailure(text: string): string {
  const rest = withoutValues(text, { keepsCaughtErrors: false });
  return withoutLikelyValues(rest, gap, (line) => frame.test(line)).replace(adjacentGaps, gap);
}

/** Keeps the words that may or may not be values, so that different errors stay different. Not for showing. */
export function withoutEvidentValues(text: string): string {
  return withoutValues(text, { keepsCaughtErrors: true });
}

interface Leniency {
  /** A check may print an error's message where it prints a value, and nothing marks where that message ends. */
  keepsCaughtErrors: boolean;
}

function withoutValues(text: string, leniency: Leniency): string {
  const lines: string[] = [];
  let inValue = false;
  let previous = '';
  // Python's frames are respelt first, because their quoted path is no value.
  for (const line of withoutQuoted(maskSecrets(text).replace(pythonFrame, '$1at $2:$3'), leniency).split('\n')) {
    if (frame.test(line)) {
      inValue = false;
      lines.push(line);
    } else if (inValue || diffLine.test(line) || (pytestLine.test(previous) && pytestDetail.test(line))) {
      inValue = true;
      if (lines.at(-1) !== gap) lines.push(gap);
    } else {
      inValue = announcesValue.test(line);
      lines.push(withoutBareValues(withoutPlainValues(withoutInlineDiff(line), gap), leniency));
    }
    previous = line;
  }
  return lines.join('\n');
}

const pythonFrame = /^([ \t]{0,20})File "([^"\n]{1,400})", line (\d+)/gm;
const frame =
  /^\s{0,20}(?:(?:at|❯) .{0,400}:(?:line )?\d+(?::\d+)?\)?(?:, in \S+)?|\S{1,400}\.\w{1,8}:\d+:?(?: in \S+| \w+)?)\s*$/;
const diffLine = /^(?:E )?\s{0,40}(?:[-+?](?!\d+(?:\s|$))|@@ )/;
const pytestLine = /^E {3}/;
const pytestDetail = /^E(?: {4}|\s*$)/;
const announcesValue = /\b(?:expect(?:ed|ing)|received|actual|got|want|was|diff|output|stdout|stderr)(?: \w+)?:\s*$/i;

const closers: Record<string, string> = { '"': '"', "'": "'", '`': "`'", '“': '”', '‘': '’', '«': '»', '„': '“”' };
/** An error that a check caught is quoted whole, and its type is no value. */
const quotedError = /^((?:[a-z]+\.)*(?:[A-Z][A-Za-z]*)?(?:Error|Exception))([:"'])/;
const wordCharacter = /[\p{L}\p{N}]/u;

/** Runners nest quotes without escaping them and cut values short, so wherever the end is in doubt more is removed. */
function withoutQuoted(text: string, { keepsCaughtErrors }: Leniency): string {
  const kept: string[] = [];
  let from = 0;
  let lastQuote: string | undefined;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\n') lastQuote = undefined;
    const ends = closers[character];
    if (ends === undefined) continue;

    const before = text.slice(Math.max(0, at - 3), at);
    const endsWord = /[\p{L}\p{N}\])}.!?]$/u.test(before) && !/(?:^|\W)(?:[bfru]|br|rb)$/i.test(before);
    const startsWord = wordCharacter.test(text.charAt(at + 1));
    if (endsWord && !startsWord && character === lastQuote) from = at + 1;
    else if (!endsWord || character !== "'" || (startsWord && !wordCharacter.test(before.slice(-1)))) {
      const [, type, next] = quotedError.exec(text.slice(at + 1, at + 200)) ?? [];
      // With no message after it, the name may be a value that only looks like a type.
      const isKept = type !== undefined && (keepsCaughtErrors || next === ':');
      kept.push(text.slice(from, at), isKept ? `${type}: ` : '', quotedGap);
      at = endOfQuote(text, at + 1, ends);
      from = at + 1;
      lastQuote = character;
    }
  }
  return kept.join('') + text.slice(from);
}

function endOfQuote(text: string, start: number, ends: string): number {
  for (let at = start; at < text.length; at++) {
    const [character, next] = [text.charAt(at), text.charAt(at + 1)];
    if (character === '\\') at++;
    else if (ends.includes(character) && next !== character && !wordCharacter.test(next)) return at;
  }
  return text.length;
}

/** In a message that was joined into one line, a diff repeats the values without their quotes. */
function withoutInlineDiff(line: string): string {
  return line
    .replace(/(\bassert b?"…" (?:==|!=|in|not in) b?"…") .+/, `$1 ${gap}`)
    .replace(/ (?:[-+]|---) (?:expected|actual|received|snapshot)\b.*| diff(?: \([^)]{0,40}\))?: (?!").*/i, ` ${gap}`)
    .replace(/("…"[\])}]*)[^"]*? [-+] .*/, `$1 ${gap}`);
}

const label = String.raw`(?:expected|received|actual|got|want|wanted|(?:but )?was|left|right)(?: (?:string|value|substring|pattern|message))?`;
const labelled = new RegExp(
  String.raw`(\b${label} ?:|\b(?:got|want|wanted)\b)(.*?)(?=\b${label} ?:|\b(?:but|got|want)\b|$)`,
  'gi',
);
/** What such a check got is the message of an error, and so tells which error it is. */
const wantsNoError =
  /\b(?:(?:no|nil|unexpected|got(?: an)?) (?:err(?:or)?|exception)|(?:want(?:ed)?|expected):? <?nil)\b/i;
const assigned = /((?<![=<>!])(?:={1,3}|!==?)>? *)([^\s,;()<>[\]{}=]+)(?![^\s,;()<>[\]{}=]*\()/g;
const token = /[<[{]+(?=\S)|[[{]|[>\]}]|[^\s,;()<>[\]{}=:"]+/g;
const scalar =
  /^(?:[-+$€£]?\d[\d_.]*(?:e[-+]?\d+)?(?:[a-zµ%]{1,3})?|null|nil|none|undefined|true|false|nan|infinity|b|[^\p{L}\p{N}]+)[.!?]?$/iu;
/** Words, names, paths and error codes. Anything else that mixes letters with digits or signs is data. */
const wording =
  /^(?:[\p{L}\p{M}_$.'’/\\*…-]+|[\w$.]*(?:Error|Exception|Warning)|[\w@./\\-]+\.[a-z]{1,5}|[A-Z]{1,3}\d{3,5}|(?:u?int|float|utf-?|sha-?|base|ipv|http\/?|[iuf])[\d.]{1,3})[.!?]?$/u;

const errorName = /^[\w$.]*(?:Error|Exception)$/;

/** Go, JUnit, TestNG and others print values bare, after a label or in brackets. */
function withoutBareValues(line: string, leniency: Leniency): string {
  const onlyScalars = (text: string): string => withoutData(text, Infinity, leniency);
  const keepsPhrases = leniency.keepsCaughtErrors && wantsNoError.test(line);
  const marked = line
    .replace(/(:\/\/[^\s/]*\/)[^\s"]*[?#][^\s"]+/g, `$1${gap}`)
    .replace(labelled, (whole, name: string, value: string) =>
      keepsPhrases && /\p{L} \p{L}/u.test(value) ? whole : name + onlyScalars(value),
    )
    .replace(assigned, (_, sign: string, value: string) => sign + onlyScalars(value));
  return withoutData(marked, 0, leniency).replace(adjacentGaps, gap);
}

/** Outside brackets, words stay. Inside them, only scalars and the names of fields and types do. */
function withoutData(text: string, startDepth: number, { keepsCaughtErrors }: Leniency): string {
  let depth = startDepth;
  return text.replace(token, (word: string, at: number) => {
    if (/^[<[{]/.test(word)) depth += word.length;
    else if (/^[>\]}]/.test(word)) depth = Math.max(0, depth - 1);
    if (scalar.test(word)) return word;
    if (errorName.test(word)) {
      // Its message follows, as in `[TypeError: x is not a function]`.
      if (keepsCaughtErrors && text.charAt(at + word.length) === ':') depth = 0;
      return word;
    }
    const isName = /^[:=({]/.test(text.charAt(at + word.length)) || /^(?:ERR_[A-Z_]+|Errno)$/.test(word);
    return wording.test(word) && (depth === 0 || isName) ? word : gap;
  });
}
