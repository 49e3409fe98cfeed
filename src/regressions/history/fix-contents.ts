import { difference, uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { fingerprint } from '../../core/plain-data.js';
import { splitSource, stringValue } from '../../project/code/source-text.js';
import { scanTests } from '../../project/code/without-grammar.js';
import { isCodeOrSettings, isSourceFile, isTestFile } from '../../project/roles.js';
import type { Repository } from '../../sources/git/checkout.js';
import { fetchChangedFiles } from '../../sources/git/partial-clone.js';
import type { Cache } from '../../state/cache.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import { isShippedCode } from '../risk/change-size.js';
import { lineKey } from './lines.js';
import { hunksOf, type FilePatch } from './patch.js';
import { readPatches } from './read-patches.js';
import type { PastCommit, Timeline } from './timeline.js';

/** What is needed of a fix's patch to tell later that it was undone, or that its failure is back. */
export interface FixContents {
  /** How many lines of code it wrote. */
  written: number;
  /** The {@link digestOfKey} of each line of code that it removed. */
  dropped: string[];
  /** The names of the tests that it added. */
  titles: string[];
  /** The sentences that it added to tests as strings. They are often the error that a test expects. */
  quotes: string[];
}

const mostLines = 500;
const mostTexts = 50;
const longestQuote = 200;
const sentence = /(?:\p{L}{2,20}[,:]? ){3}\p{L}/u;

/** A short stand-in for a line's key, so that no code is cached. */
export function digestOfKey(key: string): string {
  return fingerprint(key).slice(0, 8);
}

/** Reads the patches of only these fixes. One that is no fix of the timeline is absent. */
export async function readFixContents<Fix extends { fixCommit?: string | undefined }>(
  cache: Cache,
  { repository: { git }, timeline }: { repository: Repository; timeline: Timeline },
  fixes: readonly Fix[],
): Promise<Map<Fix, FixContents>> {
  const commitOf = ({ fixCommit = '' }: Fix): PastCommit | undefined => timeline.find(fixCommit);
  const keyOf = (sha: string): string => `${sha} ${timeline.find(sha)?.analysis?.prefix ?? ''}`;
  const known = new KeyedCache<FixContents>(cache, 'fix-contents');
  const unread = uniq(fixes.flatMap((fix) => commitOf(fix) ?? [])).filter(
    ({ sha, analysis }) => analysis && !known.get(keyOf(sha)),
  );
  await fetchChangedFiles(
    git,
    unread.map(({ sha }) => sha),
  );
  for (const [prefix, commits] of groupBy(unread.reverse(), ({ analysis }) => analysis?.prefix ?? '')) {
    await readPatches({ git, prefix }, commits, (sha, files, complete) => {
      if (complete) known.set(keyOf(sha), contentsOf(files));
    });
  }
  known.save();
  return new Map(
    fixes.flatMap((fix): [Fix, FixContents][] => {
      const commit = commitOf(fix);
      return commit?.analysis ? [[fix, known.get(keyOf(commit.sha)) ?? contentsOf([])]] : [];
    }),
  );
}

function contentsOf(files: readonly FilePatch[]): FixContents {
  // Settings that changed along with the code would make a whole reversal of the code look partial.
  const code = files.filter(({ path }) => isShippedCode(path));
  const hunks = (
    code.some(({ path }) => isSourceFile(path)) ? code : files.filter(({ path }) => isCodeOrSettings(path))
  ).flatMap(hunksOf);
  const keysOf = (side: 'added' | 'removed'): string[] =>
    hunks.flatMap((hunk) => hunk[side]).flatMap((line) => lineKey(line) ?? []);
  const [added, removed] = [keysOf('added'), keysOf('removed')];
  const tests = files.filter(({ path }) => isTestFile(path));
  const [after, before] = [textsOf(tests, 'added'), textsOf(tests, 'removed')];
  return {
    written: difference(added, removed).length,
    dropped: difference(removed, added).slice(0, mostLines).map(digestOfKey),
    titles: difference(after.titles, before.titles).slice(0, mostTexts),
    quotes: difference(after.quotes, [...before.quotes, ...after.titles]).slice(0, mostTexts),
  };
}

/** A patch holds only pieces of a file, so they are lexed and not parsed. */
function textsOf(files: readonly FilePatch[], side: 'added' | 'removed'): Pick<FixContents, 'titles' | 'quotes'> {
  const pieces = files.flatMap((file) =>
    hunksOf(file)
      .filter((hunk) => hunk[side].length > 0)
      .map((hunk) => ({ path: file.path, source: splitSource(file.path, hunk[side].slice(0, mostLines).join('\n')) })),
  );
  const tests = pieces.flatMap(({ path, source }) => scanTests(path, source));
  const strings = pieces.flatMap(({ source }) =>
    source.spans
      .filter(({ kind, start, end }) => kind === 'string' && end - start <= longestQuote)
      .map(({ start }) => stringValue(source, start)),
  );
  return {
    titles: uniq(tests.filter(({ kind }) => kind === 'test').map(({ name }) => name)),
    quotes: uniq(strings.filter((text) => sentence.test(text))),
  };
}
