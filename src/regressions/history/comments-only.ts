import { chunk } from 'es-toolkit';
import { splitSource, type SourceText, type Span } from '../../project/code/source-text.js';
import { isSourceFile } from '../../project/roles.js';
import { decodeText } from '../../sources/files/text.js';
import type { Git } from '../../sources/git/git.js';
import { readBlobs } from '../../sources/git/objects.js';
import { isCode } from './lines.js';
import { canRegress, hunksOf, type FilePatch } from './patch.js';

export interface BlobPair {
  path: string;
  before: string;
  after: string;
}

/** Comments that a compiler, a bundler or a shell acts on. */
const directive =
  /^#!|^\/\/go:|^\/\/ \+build|^\/\/\/ ?<reference|^\/\*\*?\s*(?:[#@]__|@jsx|webpack[A-Z]|@vite-)|^#.{0,8}(?:coding[:=]|frozen_string_literal|syntax=)|#include/;
const hashComments =
  /\.(?:ya?ml|toml|cfg|conf|properties|mk|cmake|tf)$|(?:^|\/)(?:Makefile|Dockerfile|CMakeLists\.txt)$/;
const statement =
  /[;{]$|^\s*(?:(?:if|elif|for|while|def|with|except)\b.*:$|(?:return|raise) \S+$|[\w.[\]]+ [-+:]?= |[\w.]+\(.*[()]$)/;
const speaksOfProse = /\b(?:doc\w*|comments?|examples?|typos?)\b/i;
const commitsPerBatch = 50;

/**
 * The files to compare, for a commit that may have changed only comments. Undefined where its patch shows more. A patch
 * alone cannot tell prose inside a docstring or a block comment from code.
 */
export function filesToCompare(subject: string, files: readonly FilePatch[]): BlobPair[] | undefined {
  const product = files.filter(({ path }) => canRegress(path));
  const isComparable = (file: FilePatch): boolean =>
    file.status === 'modified' && hunksOf(file).length > 0 && (isSourceFile(file.path) || hashComments.test(file.path));
  if (product.length === 0 || !product.every(isComparable)) return undefined;
  const statementsOf = (side: 'added' | 'removed'): string =>
    product
      .flatMap(hunksOf)
      .flatMap((hunk) => hunk[side])
      .map((line) =>
        line
          .slice(0, 300)
          .replace(/\s(?:\/\/|\/\*|# ).*/, '')
          .trimEnd(),
      )
      .filter((line) => isCode(line) && statement.test(line))
      .join('\n');
  if (statementsOf('added') !== statementsOf('removed') && !speaksOfProse.test(subject)) return undefined;
  return product.map(({ path, blob, sides }) => ({ path, before: sides[0]?.blob ?? '', after: blob }));
}

/** Those of the commits whose files are the same before and after, but for comments and docstrings. */
export async function changingOnlyComments(git: Git, commits: ReadonlyMap<string, BlobPair[]>): Promise<string[]> {
  const found: string[] = [];
  for (const batch of chunk([...commits], commitsPerBatch)) {
    const blobs = await readBlobs(
      git,
      batch.flatMap(([, pairs]) => pairs.flatMap(({ before, after }) => [before, after])),
    );
    const isSame = ({ path, before, after }: BlobPair): boolean => {
      const [old, now] = [blobs.get(before), blobs.get(after)];
      return old !== undefined && now !== undefined && hasSameCode(path, decodeText(old), decodeText(now));
    };
    found.push(...batch.filter(([, pairs]) => pairs.every(isSame)).map(([sha]) => sha));
  }
  return found;
}

export function hasSameCode(path: string, before: string, after: string): boolean {
  const [old, now] = [withoutProse(path, before), withoutProse(path, after)];
  return old.code === now.code && old.prose !== now.prose;
}

/** Indentation is kept, since it can be syntax. */
function withoutProse(path: string, text: string): { code: string; prose: string } {
  const source = splitSource(isSourceFile(path) ? path : `${path}.sh`, text);
  const isProse = (span: Span): boolean =>
    span.kind === 'comment'
      ? isPlainComment(path, source, span)
      : path.endsWith('.py') && looksLikeDocstring(source, span);
  const parts = { code: '', prose: '' };
  let position = 0;
  for (const { start, end } of source.spans.filter(isProse)) {
    parts.code += text.slice(position, start);
    parts.prose += text.slice(start, end);
    position = end;
  }
  const lines = (parts.code + text.slice(position)).split('\n').map((line) => line.trimEnd());
  return { code: lines.filter(Boolean).join('\n'), prose: parts.prose };
}

/** The lexer also takes the `//` of a bare URL, and the `#` of `$#`, for the start of a comment. */
function isPlainComment(path: string, { text }: SourceText, { start, end }: Span): boolean {
  const standsApart = /^\s?$/.test(text.charAt(start - 1)) || text.startsWith('/*', start);
  // In Perl, `//` is an operator.
  return standsApart && !/\.p[lm]$/.test(path) && !directive.test(text.slice(start, end));
}

/** A triple-quoted string that is a statement of its own. */
function looksLikeDocstring({ text, code }: SourceText, { start, end }: Span): boolean {
  if (!/^(?:"""|''')/.test(text.slice(start, start + 3)) || !/^[ \t\r]*(?:[\n#]|$)/.test(text.slice(end, end + 80)))
    return false;
  const opensLine = /^[ \t]*[ru]?$/i.test(text.slice(text.lastIndexOf('\n', start) + 1, start));
  return (
    opensLine &&
    !/[([{,=+%\\]$/.test(
      code
        .slice(Math.max(0, start - 200), start)
        .replace(/[ru]$/i, '')
        .trimEnd(),
    )
  );
}
