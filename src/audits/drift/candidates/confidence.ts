/* From signals to a ranking and a confidence. docs/benchmarks.md says how the weights were fitted. */
import { round, sum, sumBy } from 'es-toolkit';
import { interpolate } from '../../../core/statistics.js';

/** What the words of a test say. Each is from 0 to 1, but for the count. */
export interface WordSignals {
  /** How much of the test's title, and of its path, the criterion has. */
  title: number;
  path: number;
  /** How much of the criterion is in the titles and comments, anywhere in the test, and in the file's header. */
  inTitles: number;
  inTest: number;
  inHeader: number;
  sharedWords: number;
  /** How much of the criterion's own title is missing from the titles and comments. */
  titleMissed: number;
  /** The title is about a failure or an absence, and the criterion is not. */
  opposite: number;
  /** How like the test a task for the criterion is, and how much of its path is in such a task or one for the story. */
  likeTask: number;
  pathInTask: number;
}

/** The evidence that one test covers one criterion. Each is from 0 to 1, but for the logarithms. */
export interface Signals extends WordSignals {
  /** Logarithms: of the test's score, of its file's, and of the number of tests in the file. */
  score: number;
  fileScore: number;
  fileSize: number;
  /** How far the test is ahead of the next in its file. */
  lead: number;
  /** The file is named after the spec, listed by its documents, tests code that they name, or was committed with them. */
  named: number;
  listed: number;
  reachesCode: number;
  committed: number;
  /** Only the documents of other specs list the file. */
  listedByOthers: number;
  /** One task names both the criterion and the file. */
  planned: number;
  /** The test has a reference that may mean the criterion. */
  cited: number;
  /** The spec's other criteria, and those next to this one, point to the file. */
  siblings: number;
  neighbours: number;
  /** Another criterion of the spec fits the test better. */
  taken: number;
}

/** From these on, a test is linked without asking, is called probable, and is worth a look. */
export const confident = 0.9;
export const probable = 0.5;
export const possible = 0.2;

type SignalWeights = readonly (readonly [keyof Signals, number])[];

/** A conditional logit: which file has the test, if any does. */
const rankingWeights: SignalWeights = [
  ['score', 1.15],
  ['fileScore', 0.92],
  ['fileSize', -0.34],
  ['title', 1.71],
  ['path', 1.64],
  ['inTest', 2.65],
  ['inHeader', 2],
  ['named', 0.74],
  ['listed', 1.65],
  ['listedByOthers', -1.53],
  ['committed', 2.24],
  ['planned', 2.66],
  ['likeTask', 7.79],
  ['pathInTask', 2.02],
  ['siblings', 1.19],
  ['neighbours', 1.79],
  // These two are set by judgement: the data has no references, and few specs that name their code.
  ['cited', 2],
  ['reachesCode', 0.3],
];

/** A logistic regression: whether the test is right. It also takes the log-odds of the file among the others. */
const confidenceWeights: SignalWeights = [
  ['score', 0.35],
  ['title', 0.88],
  ['inTitles', 0.48],
  ['inTest', 0.37],
  ['lead', 1.41],
  ['taken', -1.59],
  ['opposite', -0.62],
  // Set by judgement. A commit points to a file, and says nothing of which test in it.
  ['cited', 0.5],
  ['titleMissed', -1],
  ['committed', -0.4],
];
const shareWeight = 0.33;
const bias = -2.11;

/**
 * Authors cite only some of the tests that check a criterion, so the fitted log-odds are too low. These points map them
 * to the share of candidates that were right on reading.
 */
const calibration: [fitted: number, confidence: number][] = [
  [-4, 0],
  [-2, 0.15],
  [-1.2, 0.3],
  [-0.6, probable],
  [0.27, confident],
  [1.5, 0.98],
];

/** Best first. `fileCount` is the number of test files that were searched. */
export function withConfidence<Match extends { signals: Signals }>(
  matches: readonly Match[],
  fileCount: number,
): (Match & { confidence: number })[] {
  const odds = matches.map(({ signals }) => Math.exp(weigh(signals, rankingWeights)));
  const total = sum(odds);
  // To be the best of very few files says little.
  const highestShare = Math.min(0.995, 1 - 0.3 / fileCount);
  const ranked = matches
    .map((match, index) => ({ match, share: (odds[index] ?? 0) / total, fit: weigh(match.signals, confidenceWeights) }))
    .sort((a, b) => Math.log(b.share / a.share) + (b.fit - a.fit) / 2);

  const floor = matches.some(({ signals }) => isWorthReading(signals)) ? possible : 0;
  let ceiling = 1;
  return ranked.map(({ match, share, fit }, place) => {
    const { sharedWords, cited } = match.signals;
    const bounded = Math.min(share, highestShare);
    const chance = interpolate(calibration, shareWeight * Math.log(bounded / (1 - bounded)) + fit + bias);
    // One word in common is chance, whatever else agrees.
    ceiling = Math.min(ceiling, chance, sharedWords < 2 && !cited ? possible / 2 : 1);
    return { ...match, confidence: round(place === 0 ? Math.max(floor, ceiling) : ceiling, 2) };
  });
}

/** Where several tests fit, each gets a low confidence. This keeps the best from being reported as "no test found". */
function isWorthReading({ title, inTitles, inTest, sharedWords, cited }: Signals): boolean {
  return cited > 0 || (sharedWords >= 2 && title + inTitles + inTest >= 0.7);
}

function weigh(signals: Signals, weights: SignalWeights): number {
  return sumBy(weights, ([name, weight]) => weight * signals[name]);
}
