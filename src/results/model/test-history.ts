import { round } from 'es-toolkit';

/** What the builds that ran a test have shown. */
export interface TestHistory {
  runs: number;
  failures: number;
  /** Runs in which a case both failed and passed. */
  flakyRuns: number;
  /** Changes between passing and failing. */
  flips: number;
  /** Failures in a row, up to the last run. */
  streak: number;
  runsSinceFailure: number;
  /** The last ten outcomes, newest in the lowest bit. */
  lastTen: number;
  /** Failure averages that forget at the rates of {@link forgetting}. */
  shortTerm: number;
  midTerm: number;
  longTerm: number;
  /** Its usual duration. */
  durationMs: number;
  /** The moving average, odd runs included. It orders better, since a test that was slow lately may be so again. */
  meanMs: number;
  /** The durations of its last two runs. */
  lastMs: number;
  previousMs: number;
  /** Builds are numbered from 0. */
  lastBuild: number;
  lastFailedBuild: number;
  unmapped: boolean;
  /** The revisions that it last ran on, on the default branch and off it. Empty where unknown. */
  defaultRevision: string;
  otherRevision: string;
}

export const forgetting = { shortTerm: 0.3, midTerm: 0.1, longTerm: 0.02 };

export function emptyHistory(): TestHistory {
  return {
    runs: 0,
    failures: 0,
    flakyRuns: 0,
    flips: 0,
    streak: 0,
    runsSinceFailure: 0,
    lastTen: 0,
    shortTerm: 0,
    midTerm: 0,
    longTerm: 0,
    durationMs: 0,
    meanMs: 0,
    lastMs: 0,
    previousMs: 0,
    lastBuild: 0,
    lastFailedBuild: 0,
    unmapped: false,
    defaultRevision: '',
    otherRevision: '',
  };
}

/** `blame` is 0 for a pass and up to 1 for a failure. Values are rounded so that they are short to store. */
export function observe(history: TestHistory, build: number, durationMs: number, blame: number): void {
  const failed = blame > 0;
  if (history.runs > 0 && failed !== history.streak > 0) history.flips++;
  history.runs++;
  history.lastBuild = build;
  history.streak = failed ? history.streak + 1 : 0;
  history.runsSinceFailure = failed ? 0 : history.runsSinceFailure + 1;
  history.lastTen = ((history.lastTen << 1) | Number(failed)) & 0x3ff;
  const smoothing = Math.max(0.2, 1 / history.runs);
  history.meanMs = Math.round(10 * (history.meanMs + smoothing * (Math.max(1, durationMs) - history.meanMs))) / 10;
  observeDuration(history, Math.max(1, Math.round(durationMs)));
  if (failed) {
    history.failures++;
    history.lastFailedBuild = build;
  }
  if (history.failures === 0) return;
  history.shortTerm = round(history.shortTerm + forgetting.shortTerm * (blame - history.shortTerm), 7);
  history.midTerm = round(history.midTerm + forgetting.midTerm * (blame - history.midTerm), 7);
  history.longTerm = round(history.longTerm + forgetting.longTerm * (blame - history.longTerm), 7);
}

/** The average follows the median of the last three runs, so that one odd run does not move it. */
function observeDuration(history: TestHistory, ms: number): void {
  const { lastMs, previousMs, durationMs } = history;
  const median = Math.max(Math.min(ms, lastMs), Math.min(Math.max(ms, lastMs), previousMs));
  // Of two runs, the longer is the likelier to be the odd one.
  const steadyMs = lastMs === 0 ? ms : median;
  const smoothing = Math.max(0.2, 1 / Math.max(1, history.runs - 2));
  history.durationMs = Math.round(10 * (durationMs + (lastMs === 0 ? 1 : smoothing) * (steadyMs - durationMs))) / 10;
  history.previousMs = lastMs;
  history.lastMs = ms;
}

/** A run that is older than those already observed adds to the totals, and says nothing of the recent past. */
export function observeEarlier(history: TestHistory, failed: boolean): void {
  history.runs++;
  if (failed) history.failures++;
}

export function failuresInLastTen({ lastTen }: TestHistory): number {
  let failures = 0;
  for (let bits = lastTen; bits > 0; bits >>= 1) failures += bits & 1;
  return failures;
}
