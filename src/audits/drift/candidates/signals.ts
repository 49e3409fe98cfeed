/* For each criterion of a spec, the few tests worth weighing, and the evidence for each. */
import { intersection, sumBy, uniq } from 'es-toolkit';
import { addTo, append, highestOf } from '../../../core/collections.js';
import { titlePrefix } from '../../../project/specs/unlabelled.js';
import type { Keywords } from '../../../project/words.js';
import type { Vocabulary } from '../attribution/word-index.js';
import type { Criterion } from '../coverage.js';
import type { SpecEntry } from '../features.js';
import { tasksOf, type CitingTask, type Plans } from '../tasks.js';
import type { Signals, WordSignals } from './confidence.js';
import type { SpecTies, Ties } from './spec-ties.js';
import { queryOf, type IndexedTestFile, type CriterionQuery, type Scores, type TestIndex } from './test-index.js';
import type { TestWords } from '../../../project/code/test-words.js';

export interface TestMatch {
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
  query: CriterionQuery;
  /** The best test of each file that its words or its spec's ties favour. */
  choices: Map<IndexedTestFile, Choice>;
  /** The files that cite it, or else that its words favour, with shares that add up to at most 1. */
  votes: Map<IndexedTestFile, number>;
}

interface Choice {
  test: TestWords;
  score: number;
  fileScore: number;
  /** How far it is ahead of the file's next test, as a share of its own score. */
  lead: number;
  isCited: boolean;
}

interface ScoredFile {
  position: number;
  score: number;
}

/** By the position of the file, and the positions of the strongest. */
interface Prior {
  strengths: Float32Array;
  strongest: number[];
}

const filesByWords = 6;
const filesByOtherSignals = 3;
const mostTiedFiles = 40;
const mostTasks = 30;

/** The best test of each of a few files. `criteria` are all of one feature's: each tells where the others' tests are. */
export function matchTests(
  criteria: readonly [Criterion, ...Criterion[]],
  wanted: ReadonlySet<Criterion>,
  sources: SearchSources,
): Map<Criterion, TestMatch[]> {
  const { index, specTies } = sources;
  const ties = specTies.of(criteria[0].entry.feature);
  const prior = priorOf(ties, index.files.length);
  const searches = criteria.map((criterion) => search(criterion, prior, sources));
  const votes = new Map<IndexedTestFile, number>();
  for (const [file, share] of searches.flatMap((own) => [...own.votes])) addTo(votes, file, share);
  const bestRivalScore = rivalsAmong(searches);

  const matches = new Map<Criterion, TestMatch[]>();
  for (const [place, { criterion, query, choices }] of searches.entries()) {
    if (!wanted.has(criterion)) continue;
    const planned = plannedFiles(criterion, sources);
    const wordSignals = wordSignalsFor(query, criterion.entry, sources);
    const voteAt = (step: number, file: IndexedTestFile): number => searches[place + step]?.votes.get(file) ?? 0;
    const found = [...choices].map(([file, { test, score, fileScore, lead, isCited }]): TestMatch => {
      const signals: Signals = {
        score: Math.log(0.2 + score),
        fileScore: Math.log(0.2 + fileScore),
        fileSize: Math.log(file.tests.length),
        lead,
        named: ties.named.get(file) ?? 0,
        listed: ties.listed.get(file) ?? 0,
        listedByOthers: Number(!ties.listed.has(file) && specTies.listings.has(file)),
        reachesCode: ties.reachesCode.get(file) ?? 0,
        committed: ties.committed.get(file) ?? 0,
        planned: planned.includes(file) ? 1 / Math.sqrt(planned.length) : 0,
        cited: Number(isCited),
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

function priorOf(ties: Ties, fileCount: number): Prior {
  const totals = new Map<number, number>();
  for (const tie of Object.values(ties)) for (const [{ position }, strength] of tie) addTo(totals, position, strength);
  const strengths = new Float32Array(fileCount);
  for (const [position, total] of totals) strengths[position] = total;
  const inOrder = [...totals].sort((a, b) => b[1] - a[1]);
  return { strengths, strongest: inOrder.slice(0, mostTiedFiles).map(([position]) => position) };
}

function plannedFiles({ entry }: Criterion, { specTies, plans }: SearchSources): IndexedTestFile[] {
  return specTies.filesNamed(tasksOf(entry, plans).flatMap(({ files }) => files));
}

function search(criterion: Criterion, { strengths, strongest }: Prior, sources: SearchSources): Search {
  const { index, vocabulary } = sources;
  const { id, prefix, wording } = criterion.entry;
  const query = queryOf(prefix === titlePrefix ? id : '', wording, (word) => vocabulary.rarityOf(word));
  const scores = index.search(query);
  const top = bestFiles(scores.files, scores, strengths, 0.25, filesByWords);
  const tied = bestFiles(strongest, scores, strengths, 4, filesByOtherSignals);
  const fileOf = ({ position }: ScoredFile): IndexedTestFile => index.files[position] as IndexedTestFile;
  const cited = citingTests(criterion, index);
  const files = uniq([
    ...[...top, ...tied].map(fileOf),
    ...plannedFiles(criterion, sources).slice(0, filesByOtherSignals),
    ...cited.keys(),
  ]);
  const choices = new Map<IndexedTestFile, Choice>();
  for (const file of files) {
    const choice = chooseTest(file, query, scores, cited.get(file));
    if (choice) choices.set(file, choice);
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
      : top.map((own) => [fileOf(own), (own.score / (top[0]?.score ?? 1)) ** 8] as const);
  // The last term stands for the chance that it has no test.
  const total = sumBy(odds, ([, chance]) => chance) + (credited.length > 0 ? 0 : 0.2);
  const votes = new Map(odds.map(([file, chance]) => [file, chance / total]));
  return { criterion, query, choices, votes };
}

/** The best of some files, best first. `priorWeight` says how much the ties to the spec count beside the words. */
function bestFiles(
  among: readonly number[],
  { best, whole }: Scores,
  prior: Float32Array,
  priorWeight: number,
  most: number,
): ScoredFile[] {
  const top: ScoredFile[] = [];
  let lowest = 0;
  for (const position of among) {
    const words = (best[position] as number) + (whole[position] as number) / 2;
    const score = words * (1 + priorWeight * (prior[position] as number));
    if (score <= lowest) continue;
    let place = Math.min(top.length, most - 1);
    for (; place > 0 && (top[place - 1] as ScoredFile).score < score; place--)
      top[place] = top[place - 1] as ScoredFile;
    top[place] = { position, score };
    if (top.length === most) lowest = (top[most - 1] as ScoredFile).score;
  }
  return top;
}

/** The tests of one file share many words, so a title that says no more than the criterion counts for more here. */
function chooseTest(
  file: IndexedTestFile,
  query: CriterionQuery,
  scores: Scores,
  cited: TestWords | undefined,
): Choice | undefined {
  const least = (scores.best[file.position] ?? 0) / 3;
  let [chosen, first, second] = [cited ? file.tests.indexOf(cited) : -1, 0, 0];
  for (let at = 0; at < file.tests.length && !cited; at++) {
    const score = scores.tests[file.firstTest + at] as number;
    if (score <= least) continue;
    const { titleWords, isNegative } = file.tests[at] as TestWords;
    const share = sumBy(titleWords, (word) => Number(query.terms.has(word))) / (titleWords.length + 1);
    const fit = score * (1 + share / 2) * (isNegative && !query.isNegative ? 0.8 : 1);
    second = Math.max(second, Math.min(first, fit));
    if (fit > first) [chosen, first] = [at, fit];
  }
  const test = file.tests[chosen];
  const [score = 0, fileScore = 0] = [scores.tests[file.firstTest + chosen], scores.whole[file.position]];
  return (
    test && { test, score, fileScore, lead: cited ? 0.3 : 1 - Math.max(second, least) / first, isCited: test === cited }
  );
}

/** Gives a test's best score for any other criterion. A scenario and its requirement do not compete. */
function rivalsAmong(searches: readonly Search[]): (test: TestWords, entry: SpecEntry) => number {
  const claims = new Map<TestWords, { rival: SpecEntry; score: number }[]>();
  for (const { criterion, choices } of searches)
    for (const { test, score } of choices.values()) append(claims, test, { rival: criterion.entry, score });
  for (const own of claims.values()) own.sort((a, b) => b.score - a.score);
  return (test, entry) =>
    claims.get(test)?.find(({ rival }) => rival !== entry && rival.parent !== entry.key && rival.key !== entry.parent)
      ?.score ?? 0;
}

/** The tests whose references may mean the criterion. */
function citingTests({ ambiguousLinks, unsureLinks }: Criterion, index: TestIndex): Map<IndexedTestFile, TestWords> {
  return new Map(
    [...ambiguousLinks, ...unsureLinks].slice(-filesByOtherSignals).flatMap(({ path, line }) => {
      const file = index.fileAt(path);
      const test = file?.tests.findLast(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine);
      return file && test ? [[file, test] as const] : [];
    }),
  );
}

function wordSignalsFor(
  { words, ...query }: CriterionQuery,
  entry: SpecEntry,
  { index, plans }: SearchSources,
): (test: TestWords, file: IndexedTestFile) => WordSignals {
  const tasks = tasksOf(entry, plans).slice(0, mostTasks);
  const ownTasks = tasks.filter(({ keys }) => keys.includes(entry.key));
  const rarities = new Map(words.map((word) => [word, index.rarityOf(word)]));
  const total = sumBy([...rarities.values()], (rarity) => rarity) + 1;
  const shared = (some: Keywords): number[] => some.filter((word) => rarities.has(word));
  const weightOf = (some: Keywords): number => sumBy(some, (word) => rarities.get(word) ?? index.rarityOf(word));
  const pathWeightOf = (some: Keywords): number => sumBy(some, (word) => index.pathRarityOf(word));

  return ({ titleWords, comments, suites, body, isNegative }, { pathWords, header }) => {
    const [inTitle, inPath] = [shared(titleWords), shared(pathWords)];
    const inTitles = uniq(inTitle.concat(shared(comments), shared(suites)));
    const inTest = uniq(inTitles.concat(shared(body), inPath));
    const said = ownTasks.length > 0 ? uniq([...titleWords, ...comments, ...suites, ...pathWords]) : [];
    // A task that names many criteria says little of each.
    const likeness = ({ words: own, keys }: CitingTask): number =>
      weightOf(intersection(own, said)) / Math.sqrt((weightOf(own) + 0.5) * (weightOf(said) + 0.5) * keys.length);
    const pathShare = (some: Keywords): number => pathWeightOf(some) / (pathWeightOf(pathWords) + 0.3);
    return {
      likeTask: highestOf(ownTasks, likeness),
      pathInTask: highestOf(tasks, (task) => pathShare(intersection(task.words, pathWords))),
      title: weightOf(inTitle) / (weightOf(titleWords) + 0.5),
      path: pathShare(inPath),
      inTitles: weightOf(inTitles) / total,
      inTest: weightOf(inTest) / total,
      inHeader: weightOf(shared(header)) / total,
      titleMissed:
        weightOf(query.titleWords.filter((word) => !inTitles.includes(word))) / (weightOf(query.titleWords) + 0.1),
      opposite: Number(isNegative && !query.isNegative),
      sharedWords: inTest.length,
    };
  };
}
