/* Reading test files is most of a first run, so a second thread helps with it. */
import { memoize } from 'es-toolkit';
import { idGrammar } from '../../../project/specs/ids.js';
import type { FileTree, TreeFile } from '../../../sources/files/file-tree.js';
import { readOnTwoThreads } from '../../../sources/second-thread.js';
import { fileKey, type KeyedCache } from '../../../state/keyed-cache.js';
import { readTestWords, type TestFileWords } from '../../../project/code/test-words.js';
import { testCodeOf } from '../../../project/specs/selection.js';
import { digestTestFile, type TestDigest } from '../../../project/specs/test-digest.js';

type Reading = { of: 'citations'; prefixes: readonly string[]; withTitles: boolean } | { of: 'words' };
type ResultOfReading<Wanted extends Reading> = Wanted extends { of: 'words' } ? TestFileWords : TestDigest;

/** Each batch starts a thread of its own. */
const filesPerBatch = 4000;
const grammarOf = memoize((prefixes: readonly string[]) => idGrammar(prefixes));

/** By path. Only the files that are not `known` are read. */
export async function readTests<Wanted extends Reading>(
  tree: FileTree,
  files: readonly TreeFile[],
  known: KeyedCache<ResultOfReading<Wanted>>,
  settings: Wanted,
): Promise<Map<string, ResultOfReading<Wanted>>> {
  const derive = async (missing: TreeFile[]): Promise<(ResultOfReading<Wanted> | undefined)[]> => {
    const paths = missing.map(({ path }) => path);
    const found = await readOnTwoThreads(await tree.read(paths), {
      program: 'drift-thread.js',
      read: readTest,
      settings,
    });
    return paths.map((path) => found.get(path) as ResultOfReading<Wanted> | undefined);
  };
  const values = await known.of(files, fileKey, derive, filesPerBatch);
  return new Map(Array.from(values, ([{ path }, value]) => [path, value]));
}

export function readTest(path: string, text: string, reading: Reading): Promise<TestDigest | TestFileWords> {
  const code = testCodeOf(path, text);
  return reading.of === 'words'
    ? readTestWords(path, code)
    : digestTestFile(path, code, grammarOf(reading.prefixes), reading.withTitles);
}
