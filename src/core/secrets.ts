import { mask, maskEnvironment } from './environment-secrets.js';

const knownTokens = new RegExp(
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/,
    /(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|dop_v1_|shpat_|whsec_|[sr]k_(?:live|test)_|xox[a-z]-)(?=[\w-]{0,40}[\dA-Z]|[a-z]{30})[\w-]{16,}/,
    /(?:sk-|pypi-)(?=[\w-]{0,60}\d)[\w-]{20,}/,
    /(?:AKIA|ASIA)[\dA-Z]{16}/,
    /AIza[\w-]{35}/,
    /SG\.[\w-]{20,30}\.[\w-]{40,}/,
    /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
    /hooks\.slack\.com\/services\/[\w/]+/,
  ]
    .map(({ source }) => source)
    .join('|')
    .replace(/.+/, '(?<![A-Za-z\\d])(?:$&)'),
  'g',
);

const urlPassword = /(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,300}(?=@)/g;
const authorization = /\b((?:Bearer|Basic|[Tt]oken|bearer) )(?=[\w.~+/=-]{0,100}(?:[\d=]|[a-z][A-Z]))[\w.~+/=-]{12,}/g;

const secretName =
  /pass(?:word|wd|phrase)|(?<![a-z])pwd|_pass|secret|token|credentials?|cookie|signature|(?<![a-z])sig|(?:api|access|account|private|secret|signing|encryption)[_-]?key/;
const assignment = new RegExp(
  String.raw`((?:${secretName.source})(?:_base)?\\?["']?(?: ?=>? ?|: ?))(\\?"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'&,;=<>()[\]{}]+={0,2})`,
  'gi',
);

const longWord = /(?<![\w+/-])[\w+/-]{32,}={0,2}/g;
/** Many keys are plain hexadecimal, and look like a hash. Only a word such as "commit" before it tells them apart. */
const longHex =
  /(?<![A-Za-z\d])(?<!(?:commit|sha-?\d{0,3}|md5|digest|checksum)s?\W{1,4})(?:0x)?[\da-f]{32,}(?![A-Za-z\d])/gi;

/** Masks a test's name, whose parameters may be secrets. A title such as "password: is required" stays as it is. */
export function maskName(name: string): string {
  return masked(name, (key, value) => isProse(key, value) || (/(?::| =>?) ?$/.test(key) && /^\p{L}+$/u.test(value)));
}

/** Masks anything like a secret. Apply it before shortening the text, since half a token is no longer recognised. */
export function maskSecrets(text: string): string {
  return masked(text, isProse);
}

function masked(text: string, isHarmless: (name: string, value: string) => boolean): string {
  return maskEnvironment(text)
    .replace(knownTokens, mask)
    .replace(urlPassword, `$1${mask}`)
    .replace(authorization, `$1${mask}`)
    .replace(assignment, (whole, name: string, value: string) => (isHarmless(name, value) ? whole : name + mask))
    .replace(longHex, (digits) => (/\d/.test(digits) && /[a-f]/i.test(digits) ? mask : digits))
    .replace(longWord, (word) => (looksRandom(word) ? mask : word));
}

/** "Unexpected token: }" and "password: undefined" explain a failure, and hold nothing to hide. */
function isProse(name: string, value: string): boolean {
  if (/^(?:undefined|null|none|nil|true|false|\*+)$/i.test(value)) return true;
  return /^token: ?$/i.test(name) && /^(?:[A-Za-z][a-z]{0,11}|[A-Z]{1,8}|.{1,4})$/.test(value);
}

/** Random text keeps switching between capitals, small letters and digits. Names, paths and hexadecimal hashes do not. */
function looksRandom(word: string): boolean {
  if (![/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(word)) || /[\da-f]{12}/.test(word)) return false;
  const pieces = word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  return pieces.join('').length / pieces.length < 2.9;
}
