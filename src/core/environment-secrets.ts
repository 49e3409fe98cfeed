import { escapeRegExp, memoize, uniq } from 'es-toolkit';

export const mask = '***';

const secretName =
  /PASS(?:WORD|WD|PHRASE)|SECRET|(?:TOKEN|CREDENTIALS?|APIKEY)(?![A-Z])|_(?:KEY|PWD|PASS|PW|PAT|AUTH|COOKIE|SALT|WEBHOOK|DSN)(?![A-Z])|CONNECTION_?STRING/i;
/** These say where a secret is, or what it is like. Git's `GIT_CONFIG_KEY_0` names a setting. */
const describesSecret =
  /_(?:FILE|PATH|DIR|NAME|USER|USERNAME|TYPE|MODE|METHOD|PROVIDER|SOCK|HOST|TTL|LENGTH|ENABLED)$|^GIT_CONFIG_KEY|(?:CACHE|PUBLIC|PROJECT|SORT|INPUT)_KEY$/i;
/** What throwaway services are given. Masking these would hide nothing, and would garble names and paths. */
const placeholder =
  /^(?:password|postgres|secret|changeme|example|testing|default|mariadb|mongodb|rabbitmq|localhost|disabled|enabled|undefined)$/i;
const shortestSecret = 6;

/** Returns a function that masks the values of secret-like variables, and the password of any URL in a variable. */
export function environmentMasker(environment: NodeJS.ProcessEnv): (text: string) => string {
  const spellings = Object.entries(environment)
    .flatMap(([name, value = '']) => secretsIn(name, value.trim()))
    .filter((secret) => secret.length >= shortestSecret && !placeholder.test(secret))
    .flatMap(spellingsOf);
  if (spellings.length === 0) return (text) => text;
  const longestFirst = uniq(spellings).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(patternFor).join('|'), 'g');
  return (text) => text.replace(pattern, mask);
}

const ownMasker = memoize(() => environmentMasker(process.env));

/** Masks the secrets in this process's environment. */
export function maskEnvironment(text: string): string {
  return ownMasker()(text);
}

function secretsIn(name: string, value: string): string[] {
  const passwords = Array.from(
    value.matchAll(/:\/\/[^\s:/@]*:([^\s/]+)@|\b(?:password|pwd)=([^\s;&]+)/gi),
    ([, inUrl, assigned]) => inUrl ?? assigned ?? '',
  );
  if (!secretName.test(name) || describesSecret.test(name)) return passwords;
  // A key of many lines is often printed a line at a time. Its short lines are only punctuation and labels.
  const lines = value.split('\n').map((line) => line.trim());
  return [...passwords, value, ...lines.filter((line) => line.length >= 16)];
}

/** As it is, and as a string literal, a URL and Base64 spell it. */
function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    secret.replace(/[\\']/g, '\\$&'),
    encodeURIComponent(bytes.toString()),
    bytes.toString('base64').replace(/=+$/, ''),
  ];
}

/** A short word or number may also be part of a longer one by chance. */
function patternFor(spelling: string): string {
  if (/^\d{1,11}$/.test(spelling)) return `(?<![\\da-f])${spelling}(?![\\da-f])`;
  return /^[a-z]{1,11}$/i.test(spelling) ? `(?<![A-Za-z])${spelling}(?![A-Za-z])` : escapeRegExp(spelling);
}
