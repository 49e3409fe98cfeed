import type { TestEvidence } from './evidence.js';
import { forgetting, type TestHistory } from './test-history.js';

interface ModelFeature {
  /** What it adds to the log-odds of failure before anything is learnt. */
  weight: number;
  /** The least that learning may make of the weight. */
  floor?: number;
  /** `builds` is the number of earlier builds. */
  of(evidence: TestEvidence, builds: number): number;
}

/** Keeps 0 and 1 in place, and sets small rates apart. */
function logScale(rate: number): number {
  return Math.log1p(100 * rate) / Math.log(101);
}

function ofPastFailures(value: (history: TestHistory, builds: number) => number): ModelFeature['of'] {
  return ({ history }, builds) => (history && history.failures > 0 ? value(history, builds) : 0);
}

/** An average starts at 0, so a short history is scaled up. */
function ofAverage(term: keyof typeof forgetting): ModelFeature['of'] {
  return ofPastFailures((history) => logScale(history[term] / (1 - (1 - forgetting[term]) ** history.runs)));
}

/** Any change here, or to how the model learns, needs a new version of the stored summary. */
const features: ModelFeature[] = Object.values({
  base: { weight: -5, of: () => 1 },

  failedLastRun: { weight: 1.5, floor: 0, of: ofPastFailures(({ streak }) => Number(streak > 0)) },
  streak: { weight: 0, of: ofPastFailures(({ streak }) => Math.log(Math.max(1, streak))) },
  shortTerm: { weight: 1, floor: 0, of: ofAverage('shortTerm') },
  midTerm: { weight: 0.5, floor: 0, of: ofAverage('midTerm') },
  longTerm: { weight: 0.5, floor: 0, of: ofAverage('longTerm') },
  lifetime: { weight: 0, of: ofPastFailures(({ failures, runs }) => logScale(failures / runs)) },
  failedFewRunsAgo: { weight: 1, floor: 0, of: ofPastFailures((past) => 1 / Math.sqrt(1 + past.runsSinceFailure)) },
  failedFewBuildsAgo: {
    weight: 0.5,
    floor: 0,
    of: ofPastFailures((past, builds) => 1 / Math.sqrt(builds - past.lastFailedBuild)),
  },
  flips: { weight: 0, of: ofPastFailures(({ flips, runs }) => logScale(flips / runs)) },
  flaky: { weight: 0.5, of: ({ history }) => (history?.flakyRuns ? logScale(history.flakyRuns / history.runs) : 0) },
  neverFailed: { weight: 0, of: ({ history }) => Number(!history?.failures) },

  new: { weight: 1.5, floor: 0, of: ({ isNew }) => Number(isNew) },
  young: {
    weight: 0.5,
    floor: 0,
    of: ({ history, isNew }) => (history ? 1 / Math.sqrt(1 + history.runs) : Number(isNew)),
  },
  notRunLately: { weight: 0, of: ({ history }, builds) => (history ? Math.log(builds - history.lastBuild) / 3 : 0) },
  slow: { weight: 0.2, of: ({ slowness }) => slowness / 2 },

  changed: { weight: 0.5, floor: 0, of: ({ changed }) => Number(changed) },
  close: { weight: 4, floor: 1, of: ({ closeness }) => Math.sqrt(closeness) },
  namedAfterChange: { weight: 1.5, floor: 0, of: ({ namedAfterChange }) => Number(namedAfterChange) },
  inChangedPackage: { weight: 0.5, floor: 0, of: ({ inChangedPackage }) => Number(inChangedPackage) },
  failsWithChange: { weight: 2, floor: 0, of: ({ sharedFailures }) => logScale(sharedFailures?.lift ?? 0) },
} satisfies Record<string, ModelFeature>);

export const firstWeights = features.map(({ weight }) => weight);
export const weightFloors = features.map(({ floor }) => floor ?? -Infinity);

export function featuresOf(evidence: TestEvidence, builds: number): number[] {
  return features.map((feature) => feature.of(evidence, builds));
}
