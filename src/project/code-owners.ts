/* CODEOWNERS, as GitHub reads it. Its patterns are close to those of .gitignore, but no matcher for that fits them. */
import { posix } from 'node:path';
import { groupBy } from '../core/collections.js';
import { andMore } from '../core/wording.js';
import { readBytes } from '../sources/files/file-tree.js';
import { decodeText } from '../sources/files/text.js';
import type { Context } from './context.js';

export interface CodeOwners {
  /** `path` is relative to the repository's root. */
  ownersOf: (path: string) => string[];
  /** The numbers of the lines that GitHub skips. */
  invalidLines: number[];
}

interface Rule {
  /** Each is `**`, or the characters of one name, where an escaped character keeps its backslash. */
  segments: ('**' | string[])[];
  owners: string[];
  index: number;
}

/** GitHub uses the first that exists. */
const places = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];
const largestFile = 3 * 1024 * 1024;
const ownerPattern = /^(?:@[\w-]+(?:\/[\w.-]+)?|[^@\s]+@[^@\s.]+\.[^@\s]+)$/;

/** Gives the owners of the project's files. */
export async function readCodeOwners({
  files,
  prefix,
  caveats,
}: Pick<Context, 'files' | 'prefix' | 'caveats'>): Promise<(path: string) => string[]> {
  for (const place of places) {
    const path = posix.relative(`/${prefix}`, `/${place}`);
    const bytes = await readBytes(files, path);
    if (!bytes) continue;
    if (bytes.length >= largestFile) {
      caveats.note(`\`${place}\` names no owners, since GitHub ignores such a file from 3 MB on.`);
      break;
    }
    const { ownersOf, invalidLines } = parseCodeOwners(decodeText(bytes));
    if (invalidLines.length > 0) {
      const more = andMore(invalidLines.length - 1);
      caveats.note(
        `In \`${place}\`, GitHub skips line ${invalidLines[0] ?? 0}${more} as invalid, and so does Hindsight.`,
      );
    }
    return (file) => ownersOf(prefix + file);
  }
  return () => [];
}

export function parseCodeOwners(text: string): CodeOwners {
  const rules: Rule[] = [];
  const invalidLines: number[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const words = line.match(/(?:\\.|\S)+/g) ?? [];
    const comment = words.findIndex((word) => word.startsWith('#'));
    const [pattern, ...owners] = comment < 0 ? words : words.slice(0, comment);
    if (pattern === undefined) continue;
    const isUnsupported = pattern.startsWith('\\#') || /^!|[[\]]|\*{3}/.test(pattern.replace(/\\./g, '_'));
    if (isUnsupported || !owners.every((owner) => ownerPattern.test(owner))) invalidLines.push(index + 1);
    else rules.push({ segments: segmentsOf(pattern), owners, index });
  }
  // A path can match only the rules whose last plain name it has, and those with none.
  const byName = groupBy(rules, ({ segments }) =>
    segments.map((segment) => [segment].flat().join('')).findLast((name) => !/[*?\\]/.test(name)),
  );
  return {
    invalidLines,
    ownersOf(path) {
      const names = path.split('/').map((name) => Array.from(name));
      // The last match decides, and one without owners leaves the file with none.
      const near = [undefined, ...path.split('/')].flatMap((name) => byName.get(name) ?? []);
      return (
        near.sort((a, b) => a.index - b.index).findLast(({ segments }) => matches(segments, names, '**', matchesName))
          ?.owners ?? []
      );
    },
  };
}

function segmentsOf(pattern: string): Rule['segments'] {
  const names = pattern.split('/').filter(Boolean);
  if (names.length === 0) return [];
  const isAnchored = pattern.slice(0, -1).includes('/');
  // A folder's owners own all below it, but `docs/*` stops at the files directly in it.
  if (pattern.endsWith('/') || names.at(-1) === '**') names.push('*', '**');
  else if (names.at(-1) !== '*') names.push('**');
  return [...(isAnchored ? [] : ['**']), ...names].map((name) => (name === '**' ? name : (name.match(/\\?./gu) ?? [])));
}

function matchesName(segment: Rule['segments'][number], name: string[]): boolean {
  return (
    segment !== '**' &&
    matches(segment, name, '*', (token, character) => token === '?' || token.replace(/^\\(?=.)/, '') === character)
  );
}

/** `wildcard` stands for any run of items. Unlike a regular expression, this is never worse than quadratic. */
function matches<Token, Item>(
  pattern: readonly Token[],
  items: readonly Item[],
  wildcard: Token,
  fits: (token: Token, item: Item) => boolean,
): boolean {
  let [next, at] = [0, 0];
  let fallback: { next: number; at: number } | undefined;
  while (at < items.length) {
    const token = pattern[next];
    if (token === wildcard) fallback = { next: ++next, at };
    else if (token !== undefined && fits(token, items[at] as Item)) [next, at] = [next + 1, at + 1];
    else if (fallback) [next, at] = [fallback.next, ++fallback.at];
    else return false;
  }
  return pattern.slice(next).every((token) => token === wildcard);
}
