/*
 * No probe sees a file that native code opens, or that a Go test reads before it starts. The code that asks for the file
 * still spells its name, its folder or its extension.
 */
import { basename, extname } from 'node:path/posix';
import { escapeRegExp, memoize, uniq } from 'es-toolkit';
import { groupBy } from '../core/collections.js';
import { isDocumentation } from '../project/roles.js';
import { folderOf } from '../sources/files/paths.js';
import { scopesOfLines } from './functions.js';
import { testsIn } from './measurement.js';
import type { ReachIndex } from './reach-index.js';

/** A way to spell some of the changed files. */
interface Spelling {
  pattern: RegExp;
  /** The first of them. */
  path: string;
  /** Whether it could stand for this file too. */
  fits: (other: string) => boolean;
}

const quote = '["\'`]';

/** The tests that reach code which may name one of `paths`, though they were seen to read no file by that name. */
export async function testsNaming(
  paths: readonly string[],
  index: ReachIndex,
  texts: ReadonlyMap<string, string>,
): Promise<Map<string, string>> {
  const { measurement } = index;
  const naming = new Map<string, string>();
  const linesOf = memoize((text: string) => text.split('\n'));
  for (const { pattern, path, fits } of spellingsOf(paths)) {
    const readers = new Set(
      measurement.files.flatMap((file) => (fits(file.path) ? testsIn(measurement, file.read) : [])),
    );
    for (const [source, text] of texts) {
      if (source === path || !pattern.test(text)) continue;
      const lines = linesOf(text).flatMap((line, at) => (pattern.test(line) ? at + 1 : []));
      const scopes = await scopesOfLines(source, text, lines);
      const tests = [...index.tiesTo({ path: source, scopes, changesListing: false }).keys()];
      // Where one was seen to read it, this code reads in a way that is seen, and the others never came to it.
      if (tests.some((test) => readers.has(test))) continue;
      for (const test of tests) if (!naming.has(test)) naming.set(test, path);
    }
  }
  return naming;
}

function spellingsOf(paths: readonly string[]): Spelling[] {
  const byName = uniq(paths).map((path) => ({
    pattern: new RegExp(String.raw`(?<![\w.-])${escapeRegExp(basename(path))}(?:${quote}|\?|\r?$)`, 'm'),
    path,
    fits: (other: string) => basename(other) === basename(path),
  }));
  const kindOf = (path: string): string => `${folderOf(path)}*${extname(path)}`;
  const data = paths.filter((path) => !isDocumentation(path) && extname(path) !== '');
  const byKind = [...groupBy(data, kindOf)].map(([kind, [path = '']]) => {
    const computed = String.raw`(?:[}*]|%\w|${quote})${escapeRegExp(extname(path))}`;
    const folder = folderOf(path) && `|(?:${quote}|/)${escapeRegExp(basename(folderOf(path)))}/?`;
    return {
      pattern: new RegExp(`(?:${computed}${folder})${quote}`),
      path,
      fits: (other: string) => kindOf(other) === kind,
    };
  });
  return [...byName, ...byKind];
}
