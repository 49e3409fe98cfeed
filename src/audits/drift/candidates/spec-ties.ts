/* What ties a test file to a whole spec, whatever the words of its criteria. */
import { posix } from 'node:path';
import { sumBy, uniq } from 'es-toolkit';
import { addTo, append, getOrAdd, groupBy, keepHighest } from '../../../core/collections.js';
import { isTestFile, testSubjectOf } from '../../../project/roles.js';
import { keywordsOf } from '../../../project/words.js';
import { nameOf, oneEndsWithOther } from '../../../sources/files/paths.js';
import type { Feature } from '../features.js';
import type { Snapshot } from '../reading/snapshot.js';
import type { IndexedTestFile, TestIndex } from './test-index.js';

/** Each is from 0 to 1, for the files that have any. */
export type Ties = Record<'named' | 'listed' | 'reachesCode' | 'committed', Map<IndexedTestFile, number>>;

/** The files of one commit. */
export interface ChangedTogether {
  files: readonly { path: string }[];
}

/** A name that more files than this share tells none apart. */
const mostNamesakes = 30;

export class SpecTies {
  readonly #byName: Map<string, IndexedTestFile[]>;
  readonly #bySubject: Map<string, IndexedTestFile[]>;
  readonly #byImport = new Map<string, IndexedTestFile[]>();
  readonly #byPathWord = new Map<number, IndexedTestFile[]>();
  readonly #committed = new Map<string, Map<IndexedTestFile, number>>();
  /** How many specs list each file. */
  readonly listings = new Map<IndexedTestFile, number>();

  constructor(
    private readonly index: TestIndex,
    private readonly snapshot: Snapshot,
    commits: readonly ChangedTogether[],
  ) {
    this.#byName = groupBy(index.files, ({ path }) => posix.basename(path));
    this.#bySubject = groupBy(index.files, ({ path }) => testSubjectOf(path));
    for (const file of index.files) {
      for (const name of file.imports) append(this.#byImport, name, file);
      for (const word of file.pathWords) append(this.#byPathWord, word, file);
    }
    for (const names of snapshot.listedFiles.values())
      for (const file of this.filesNamed(names)) addTo(this.listings, file);
    this.#readCommits(commits);
  }

  /** The test files that these names can only mean. */
  filesNamed(names: readonly string[]): IndexedTestFile[] {
    return uniq(
      names.flatMap((name) => {
        const namesakes = this.#byName.get(nameOf(name)) ?? [];
        const meant = namesakes.filter(({ path }) => oneEndsWithOther(path, name));
        return namesakes.length === 1 ? namesakes : meant.length === 1 ? meant : [];
      }),
    );
  }

  of({ root, name }: Feature): Ties {
    const names = this.snapshot.listedFiles.get(root) ?? [];
    const subjects = uniq(names.filter((path) => !isTestFile(path)).map(testSubjectOf));
    return {
      named: this.#namedAfter(name),
      listed: new Map(this.filesNamed(names).map((file) => [file, 1 / Math.sqrt(this.listings.get(file) ?? 1)])),
      reachesCode: sharedAmong(
        subjects.flatMap((subject) => [this.#bySubject.get(subject) ?? [], this.#byImport.get(subject) ?? []]),
      ),
      committed: this.#committed.get(root) ?? new Map<IndexedTestFile, number>(),
    };
  }

  #namedAfter(name: string): Map<IndexedTestFile, number> {
    const words = keywordsOf(name);
    const total = Math.max(
      1,
      sumBy([...words], (word) => this.index.pathRarityOf(word)),
    );
    const shares = new Map<IndexedTestFile, number>();
    for (const word of words)
      for (const file of this.#byPathWord.get(word) ?? []) addTo(shares, file, this.index.pathRarityOf(word) / total);
    return shares;
  }

  /** A commit that changes a spec, or ticks its tasks, ties it to its tests. The more it changes, the less. */
  #readCommits(commits: readonly ChangedTogether[]): void {
    for (const { files } of commits) {
      const tests = files.flatMap(({ path }) => this.index.fileAt(path) ?? []);
      if (tests.length === 0 || tests.length > 100) continue;
      const roots = uniq(files.flatMap(({ path }) => this.snapshot.roots.of(path) ?? []));
      const strength = Math.min(1, 2 / Math.sqrt(tests.length)) / roots.length;
      for (const root of roots.length > 10 ? [] : roots) {
        const ties = getOrAdd(this.#committed, root, () => new Map<IndexedTestFile, number>());
        for (const file of tests) keepHighest(ties, file, strength);
      }
    }
  }
}

function sharedAmong(groups: readonly (readonly IndexedTestFile[])[]): Map<IndexedTestFile, number> {
  const shares = new Map<IndexedTestFile, number>();
  for (const files of groups.filter(({ length }) => length <= mostNamesakes))
    for (const file of files) keepHighest(shares, file, 1 / Math.sqrt(files.length));
  return shares;
}
