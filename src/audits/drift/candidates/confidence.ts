/* From signals to a ranking and a confidence. docs/benchmarks.md says how the weights were fitted. */
import { round, sum } from 'es-toolkit';

/** What speaks for one test of one criterion. Each is from 0 to 1, but for the logarithms and the count. */
export interface Signals {
  /** Logarithms: of the test's score, of its file's, and of the number of tests in the file. */
  score: number;
  fileScore: number;
  fileSize: number;
  /** How much of the test's title, and of its path, the criterion has. */
  title: number;
  path: number;
  /** How much of the criterion is in the titles and comments, anywhere in the test, and in the file's header. */
  inTitles: number;
  inTest: number;
  inHeader: number;
  sharedWords: number;
  /** The file is named after the spec, listed by its documents, tests code that they name, or was committed with them. */
  named: number;
  listed: number;
  reachesCode: number;
  committed: number;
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

type Weights = readonly (readonly [keyof Signals, number])[];

/** A conditional logit: which file has the test, if any does. */
const rankingWeights: Weights = [
  ['score', 1.63],
  ['fileScore', 0.61],
  ['fileSize', -0.42],
  ['title', 1.92],
  ['path', 2.48],
  ['inTest', 1.89],
  ['inHeader', 1.35],
  ['named', 0.95],
  ['listed', 2.25],
  ['committed', 2.25],
  ['planned', 1.39],
  ['siblings', 1.69],
  ['neighbours', 2.61],
  // These two are set by judgement: the data has no references, and few specs that name their code.
  ['cited', 2],
  ['reachesCode', 0.3],
];

/** A logistic regression: whether the test is right. It also takes the log-odds of the file among the others. */
const confidenceWeights: Weights = [
  ['score', 0.58],
  ['title', 0.6],
  ['inTitles', 1.06],
  ['taken', -1.37],
  ['cited', 0.5],
];
const shareWeight = 0.37;
const bias = -1.15;

/** Authors cite only some of the tests that check a criterion, so the fitted odds are too low. */
const calibration = { slope: 1.6, shift: 1.1 };

/** Best first. `fileCount` is the number of test files that were searched. */
export function withConfidence<Match extends { signals: Signals }>(
  matches: readonly Match[],
  fileCount: number,
): (Match & { confidence: number })[] {
  const odds = matches.map(({ signals }) => Math.exp(weigh(signals, rankingWeights)));
  const total = sum(odds);
  // To be the best of very few files says little.
  const highestShare = Math.min(0.995, 1 - 0.3 / fileCount);
  let ceiling = 0.99;
  return matches
    .map((match, index) => ({ match, share: (odds[index] ?? 0) / total }))
    .sort((a, b) => b.share - a.share)
    .map(({ match, share }) => {
      const { signals } = match;
      const bounded = Math.min(share, highestShare);
      const fitted = shareWeight * Math.log(bounded / (1 - bounded)) + weigh(signals, confidenceWeights) + bias;
      const chance = 1 / (1 + Math.exp(-(calibration.slope * fitted + calibration.shift)));
      // One word in common is chance, whatever else agrees.
      ceiling = Math.min(ceiling, chance, signals.sharedWords < 2 && !signals.cited ? probable - 0.1 : 1);
      return { ...match, confidence: round(ceiling, 2) };
    });
}

function weigh(signals: Signals, weights: Weights): number {
  return weights.reduce((total, [name, weight]) => total + weight * signals[name], 0);
}
