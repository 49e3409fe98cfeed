import { posix } from 'node:path';
import { groupBy } from '../../../core/collections.js';
import { fingerprint } from '../../../core/plain-data.js';
import type { Context } from '../../../project/context.js';
import { keywordsOf } from '../../../project/words.js';
import { selectFiles, type TreeFile } from '../../../sources/files/file-tree.js';
import { fileKey, KeyedCache } from '../../../state/keyed-cache.js';
import type { Analysis } from '../analysis.js';
import { Vocabulary } from '../attribution/word-index.js';
import { isListed, isRetired, statusOf, type Criterion } from '../coverage.js';
import { readTests } from '../reading/read-tests.js';
import { isFeatureDocument } from '../reading/snapshot.js';
import type { Plans } from '../tasks.js';
import { withConfidence } from './confidence.js';
import { matchTests } from './signals.js';
import { SpecTies, type ChangedTogether } from './spec-ties.js';
import { TestIndex } from './test-index.js';
import type { TestFileWords } from '../../../project/code/test-words.js';

/** A test that may check a criterion. It is never coverage. */
export interface CandidateTest {
  path: string;
  line: number;
  title: string;
  confidence: number;
}

/** Best first, for each criterion that was searched for. */
export type CandidateTests = ReadonlyMap<Criterion, readonly CandidateTest[]>;

export interface CandidateSearch {
  analysis: Analysis;
  plans: Plans;
  commits: readonly ChangedTogether[];
  wanted: readonly Criterion[];
  /** The paths of a change. With them, only the test files near it and its criteria are read. */
  changed?: ReadonlySet<string>;
}

const mostCandidates = 5;
const leastConfidence = 0.03;
const mostFilesForChange = 300;

export function lacksTest(criterion: Criterion): boolean {
  return !isRetired(criterion) && ['orphaned', 'ambiguous'].includes(statusOf(criterion));
}

export async function findCandidates(context: Context, search: CandidateSearch): Promise<CandidateTests> {
  const { analysis, wanted, changed } = search;
  if (wanted.length === 0) return new Map();
  context.log.progress('Looking for likely tests');
  const all = await selectFiles(context.files, (path) => analysis.snapshot.tests.has(path));
  const files = changed ? filesNear(all, changed, search) : all;

  const key = changed ? undefined : keyOf(search, files);
  let stored =
    key && (context.cache.read('drift-candidates', 2) as { key: string; lists: CandidateTest[][] } | undefined);
  if (!stored || stored.key !== key) {
    const cache = new KeyedCache<TestFileWords>(context.cache, 'drift-test-words');
    const words = await readTests(context.files, files, cache, { of: 'words' });
    cache.save();
    const found = rankTests(new TestIndex(words), search);
    stored = { key: key ?? '', lists: wanted.map((criterion) => found.get(criterion) ?? []) };
    if (key) context.cache.write('drift-candidates', 2, stored);
  }
  const { lists } = stored;
  return new Map(wanted.map((criterion, index) => [criterion, lists[index] ?? []]));
}

/** Stands for all that the result depends on. Undefined while a spec, plan or test has uncommitted changes. */
function keyOf(
  { analysis: { snapshot }, commits, wanted }: CandidateSearch,
  tests: readonly TreeFile[],
): string | undefined {
  const documents = snapshot.files.filter(({ path }) => snapshot.specs.has(path) || isFeatureDocument(path));
  const keys = [...documents, ...tests].map(fileKey);
  const criteria = wanted.map(({ entry }) => `${entry.spec} ${entry.key}`);
  return keys.includes(undefined) ? undefined : fingerprint([keys, criteria, commits.length, commits[0]]);
}

function rankTests(
  index: TestIndex,
  { analysis, plans, commits, wanted }: CandidateSearch,
): Map<Criterion, CandidateTest[]> {
  const sources = {
    index,
    plans,
    specTies: new SpecTies(index, analysis.snapshot, commits),
    vocabulary: new Vocabulary(analysis.features.flatMap(({ entries }) => [...entries.values()].filter(isListed))),
  };
  const wantedSet = new Set(wanted);
  const candidates = new Map<Criterion, CandidateTest[]>();
  for (const [first, ...rest] of groupBy(analysis.criteria, ({ entry }) => entry.feature).values()) {
    if (!first || ![first, ...rest].some((criterion) => wantedSet.has(criterion))) continue;
    for (const [criterion, matches] of matchTests([first, ...rest], wantedSet, sources)) {
      const best = withConfidence(matches, index.files.length)
        .filter(({ confidence }, place) => place < 3 || confidence >= leastConfidence)
        .slice(0, mostCandidates);
      candidates.set(
        criterion,
        best.map(({ path, test: { line, title }, confidence }) => ({ path, line, title, confidence })),
      );
    }
  }
  return candidates;
}

/** The changed test files, then those that the criteria's specs name or are tested by, then those with a like path. */
function filesNear(files: TreeFile[], changed: ReadonlySet<string>, { analysis, wanted }: CandidateSearch): TreeFile[] {
  if (files.length <= mostFilesForChange) return files;
  const features = new Set(wanted.map(({ entry }) => entry.feature));
  const listed = [...features].flatMap(({ root }) => analysis.snapshot.listedFiles.get(root) ?? []);
  const citing = analysis.criteria.flatMap(({ entry, credits }) => (features.has(entry.feature) ? credits : []));
  const names = new Set([...listed, ...citing.map(({ link }) => link.path)].map((path) => posix.basename(path)));
  const words = new Set(wanted.flatMap(({ entry }) => [...entry.words, ...keywordsOf(entry.feature.name)]));
  const nearness = (path: string): number =>
    changed.has(path)
      ? 200
      : names.has(posix.basename(path))
        ? 100
        : keywordsOf(path).filter((word) => words.has(word)).length;
  return files
    .map((file) => ({ file, near: nearness(file.path) }))
    .sort((a, b) => b.near - a.near)
    .filter(({ file }, place) => place < mostFilesForChange || changed.has(file.path))
    .map(({ file }) => file);
}
