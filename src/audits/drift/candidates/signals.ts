/* For each criterion of a spec, the few tests worth weighing, and all that speaks for each. */
import { sumBy, uniq } from 'es-toolkit';
import { addTo, append } from '../../../core/collections.js';
import { titlePrefix } from '../../../project/specs/unlabelled.js';
import type { Keywords } from '../../../project/words.js';
import type { Vocabulary } from '../attribution/word-index.js';
import type { Criterion } from '../coverage.js';
import type { Entry } from '../features.js';
import { tasksOf, type Plans } from '../tasks.js';
import type { Signals } from './confidence.js';
import type { SpecTies } from './spec-ties.js';
import { queryOf, type IndexedFile, type Query, type Scores, type TestIndex } from './test-index.js';
import type { TestWords } from './test-words.js';

export interface Match {
  path: string;
  test: TestWords;
  signals: Signals;
}

export interface SearchSources {
  index: TestIndex;
  specTies: SpecTies;
  plans: Plans;
  vocabulary: Vocabulary;
}

interface Search {
  criterion: Criterion;
  query: Query;
  scores: Scores;
  bestFiles: IndexedFile[];
  /** The files that cite it, or else that its words favour, with shares that add up to at most 1. */
  votes: Map<IndexedFile, number>;
}

const filesByWords = 8;
const filesByOtherSignals = 6;

/** The best test of each of a few files. `criteria` are all of one feature's: each tells where the others' tests are. */
export function matchTests(
  criteria: readonly [Criterion, ...Criterion[]],
  wanted: ReadonlySet<Criterion>,
  sources: SearchSources,
): Map<Criterion, Match[]> {
  const { index, specTies, plans } = sources;
  const ties = specTies.of(criteria[0].entry.feature);
  const prior = new Float32Array(index.files.length);
  for (const [{ position }, strength] of Object.values(ties).flatMap((tie) => [...tie]))
    prior[position] = (prior[position] ?? 0) + strength;

  const searches = criteria.map((criterion) => search(criterion, prior, sources));
  const votes = new Map<IndexedFile, number>();
  for (const [file, share] of searches.flatMap((own) => [...own.votes])) addTo(votes, file, share);
  const favoured = [...votes]
    .sort((a, b) => b[1] - a[1])
    .map(([file]) => file)
    .slice(0, filesByOtherSignals);
  const bestRivalScore = rivalsAmong(searches);

  const matches = new Map<Criterion, Match[]>();
  for (const [place, own] of searches.entries()) {
    const { criterion, query, scores } = own;
    if (!wanted.has(criterion)) continue;
    const planned = specTies.filesNamed(tasksOf(criterion.entry, plans).flatMap(({ files }) => files));
    const cited = citingTests(criterion, index);
    const wordSignals = wordSignalsFor(query, index);
    const voteAt = (step: number, file: IndexedFile): number => searches[place + step]?.votes.get(file) ?? 0;

    const files = uniq([...own.bestFiles, ...favoured, ...planned.slice(0, filesByOtherSignals), ...cited.keys()]);
    const found = files.flatMap((file): Match | [] => {
      const test = cited.get(file) ?? bestTestOf(file, scores);
      if (!test) return [];
      const score = scores.best[file.position] ?? 0;
      const signals: Signals = {
        score: Math.log(0.2 + score),
        fileScore: Math.log(0.2 + (scores.whole[file.position] ?? 0)),
        fileSize: Math.log(file.tests.length),
        named: ties.named.get(file) ?? 0,
        listed: ties.listed.get(file) ?? 0,
        reachesCode: ties.reachesCode.get(file) ?? 0,
        committed: ties.committed.get(file) ?? 0,
        planned: planned.includes(file) ? 1 / Math.sqrt(planned.length) : 0,
        cited: Number(cited.has(file)),
        siblings: Math.sqrt(Math.max(0, (votes.get(file) ?? 0) - voteAt(0, file)) / (searches.length + 1)),
        neighbours: (voteAt(-1, file) + voteAt(1, file)) / 3 + (voteAt(-2, file) + voteAt(2, file)) / 6,
        taken: Math.max(0, 1 - score / Math.max(bestRivalScore(test, criterion.entry), 0.01)),
        ...wordSignals(test, file),
      };
      return { path: file.path, test, signals };
    });
    matches.set(criterion, found);
  }
  return matches;
}

function search(criterion: Criterion, prior: Float32Array, { index, vocabulary }: SearchSources): Search {
  const { id, prefix, wording } = criterion.entry;
  const query = queryOf(prefix === titlePrefix ? id : '', wording, (word) => vocabulary.rarityOf(word));
  const scores = index.search(query);
  const top: [file: IndexedFile, score: number][] = [];
  for (let at = 0, lowest = 0; at < prior.length; at++) {
    const score = ((scores.best[at] as number) + (scores.whole[at] as number) / 2) * (1 + (prior[at] as number) / 4);
    if (score <= lowest) continue;
    top.splice(top.findLastIndex((other) => other[1] >= score) + 1, 0, [index.files[at] as IndexedFile, score]);
    if (top.length > filesByWords) lowest = top.pop()?.[1] ?? 0;
  }

  const credited = uniq(
    criterion.credits.flatMap(({ link }) => {
      const file = index.fileAt(link.path);
      return file && !file.linkedLines.includes(link.line) ? file : [];
    }),
  );
  const odds =
    credited.length > 0
      ? credited.map((file) => [file, 1] as const)
      : top.map(([file, score]) => [file, (score / (top[0]?.[1] ?? 1)) ** 8] as const);
  // The last term stands for the chance that it has no test.
  const total = sumBy(odds, ([, chance]) => chance) + (credited.length > 0 ? 0 : 0.2);
  const votes = new Map(odds.map(([file, chance]) => [file, chance / total]));
  return { criterion, query, scores, votes, bestFiles: top.map(([file]) => file) };
}

function bestTestOf(file: IndexedFile, { best, bestTest }: Scores): TestWords | undefined {
  return best[file.position] ? file.tests[(bestTest[file.position] ?? 0) - file.firstTest] : undefined;
}

/** Gives a test's best score for any other criterion. A scenario and its requirement do not compete. */
function rivalsAmong(searches: readonly Search[]): (test: TestWords, entry: Entry) => number {
  const claims = new Map<TestWords | undefined, { rival: Entry; score: number }[]>();
  for (const { criterion, scores, bestFiles } of searches)
    for (const file of bestFiles)
      append(claims, bestTestOf(file, scores), { rival: criterion.entry, score: scores.best[file.position] ?? 0 });
  for (const own of claims.values()) own.sort((a, b) => b.score - a.score);
  return (test, entry) =>
    claims.get(test)?.find(({ rival }) => rival !== entry && rival.parent !== entry.key && rival.key !== entry.parent)
      ?.score ?? 0;
}

/** The tests whose references may mean the criterion. */
function citingTests({ ambiguousLinks, unsureLinks }: Criterion, index: TestIndex): Map<IndexedFile, TestWords> {
  return new Map(
    [...ambiguousLinks, ...unsureLinks].slice(-filesByOtherSignals).flatMap(({ path, line }) => {
      const file = index.fileAt(path);
      const test = file?.tests.findLast(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine);
      return file && test ? [[file, test] as const] : [];
    }),
  );
}

type WordSignals = Pick<Signals, 'title' | 'inTitles' | 'inTest' | 'inHeader' | 'path' | 'sharedWords'>;

function wordSignalsFor({ words }: Query, index: TestIndex): (test: TestWords, file: IndexedFile) => WordSignals {
  const rarities = new Map(words.map((word) => [word, index.rarityOf(word)]));
  const total = sumBy([...rarities.values()], (rarity) => rarity) + 1;
  const shared = (some: Keywords): number[] => some.filter((word) => rarities.has(word));
  const weightOf = (some: Keywords): number =>
    some.reduce((sum, word) => sum + (rarities.get(word) ?? index.rarityOf(word)), 0);
  const pathWeightOf = (some: Keywords): number => some.reduce((sum, word) => sum + index.pathRarityOf(word), 0);

  return ({ titleWords, comments, suites, body }, { pathWords, header }) => {
    const [inTitle, inPath] = [shared(titleWords), shared(pathWords)];
    const inTitles = uniq(inTitle.concat(shared(comments), shared(suites)));
    const inTest = uniq(inTitles.concat(shared(body), inPath));
    return {
      title: weightOf(inTitle) / (weightOf(titleWords) + 0.5),
      path: pathWeightOf(inPath) / (pathWeightOf(pathWords) + 0.3),
      inTitles: weightOf(inTitles) / total,
      inTest: weightOf(inTest) / total,
      inHeader: weightOf(shared(header)) / total,
      sharedWords: inTest.length,
    };
  };
}
