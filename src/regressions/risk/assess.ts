import { round, sum, uniq } from 'es-toolkit';
import { compareText, groupBy } from '../../core/collections.js';
import { daysBetween } from '../../core/time.js';
import { count, enumerate, enumerateAsCode } from '../../core/wording.js';
import { isCodeOrSettings, isTestFile, roleOf } from '../../project/roles.js';
import { globMatcher } from '../../sources/files/globs.js';
import type { FileChange } from '../../sources/history/history.js';
import type { Hotspot } from '../hotspots/score.js';
import type { Regression } from '../records/regression.js';
import { calibrate } from './calibration.js';
import { canBeRisky, ceilingOf, isShippedCode, sizeOf } from './change-size.js';
import { landingsOf, comparedChanges, isAlarm, levelOf, shareReaching, type RiskLevel } from './levels.js';
import { replayHistory, type RiskHistory, type RiskReplay } from './replay.js';
import { recentDays, scoreOf, weigh, type ScoreTerms } from './scorer.js';
import { similarChanges, type SimilarChange } from './similar-changes.js';

interface Factor {
  factor: 'size' | 'known-hot-spot' | 'recent-regression' | 'critical-path' | 'track-record';
  /** What it adds to the score. Negative where it lowers the risk. */
  weight: number;
  detail: string;
}

export interface RiskAssessment {
  level: RiskLevel;
  probability: number;
  calibrated: boolean;
  /** The share of recent changes that scored lower. Null with too few of them. */
  percentile: number | null;
  /** What the probability was fitted to. */
  basis: { changes: number; faults: number };
  factors: Factor[];
  /** The files of the product that it changes, riskiest first. */
  files: { path: string; hotSpot: number }[];
  similarChanges: SimilarChange[];
  /** Tests that caught, or came with the fixes of, regressions in these files. */
  provenTests: string[];
  recommendations: string[];
}

const leastForPercentile = 20;
const largeChangeLines = 400;

export function assess(
  memory: RiskHistory,
  hotspots: readonly Hotspot[],
  changed: readonly FileChange[],
  hasTest: boolean,
): RiskAssessment {
  const replay = replayHistory(memory);
  const terms = replay.scorer.terms(weigh(changed), memory.timeline.now);
  const score = scoreOf(terms);
  const recent = recentScores(replay, memory.timeline.now);
  const calibration = calibrate(replay.changes, replay.changes.length);
  const level = levelOf(score, recent, ceilingOf(changed));

  const byPath = new Map(hotspots.map((hotspot) => [hotspot.path, hotspot]));
  const files = changed
    .filter(({ path }) => isCodeOrSettings(path))
    .map(({ path, previousPath = path, additions = 0 }) => ({ path, additions, hotspot: byPath.get(previousPath) }))
    .map((file) => ({ ...file, weight: Math.log1p(file.additions) + (file.hotspot?.score ?? 0) / 2 }))
    .sort((a, b) => b.weight - a.weight || compareText(a.path, b.path));
  const past = files.map(({ path, hotspot }) => ({
    path,
    score: hotspot?.score ?? 0,
    regressions: hotspot?.regressions ?? [],
  }));

  return {
    level,
    probability: round(calibration.probabilityOf(score), 4),
    calibrated: calibration.calibrated,
    percentile: recent.length < leastForPercentile ? null : round(1 - shareReaching(score, recent), 3),
    basis: { changes: calibration.changes, faults: calibration.faults },
    factors: explain(terms, memory, changed, past),
    files: past.map(({ path, score: hotSpot }) => ({ path, hotSpot })),
    similarChanges: similarChanges(memory, changed),
    provenTests: provenTests(past.flatMap(({ path, regressions }) => (canBeRisky(path) ? regressions : []))),
    recommendations: recommend(level, terms, changed, hasTest),
  };
}

/** A branch is compared with whole branches: the commits that landed together count as one change. */
function recentScores({ changes, scorer }: RiskReplay, now: number): number[] {
  return landingsOf(changes.map(({ commit }) => commit))
    .slice(-comparedChanges)
    .map((commits) => commits.flatMap(({ files }) => files))
    .map((files) => scoreOf(scorer.terms(weigh(files), now)));
}

interface FileRecord {
  path: string;
  score: number;
  regressions: Regression[];
}

function explain(
  terms: ScoreTerms,
  memory: RiskHistory,
  changed: readonly FileChange[],
  past: readonly FileRecord[],
): Factor[] {
  const written = changed.filter(({ path }) => roleOf(path) !== 'derived');
  const linesIn = (files: readonly FileChange[]): number => sum(files.map(({ additions = 0 }) => additions));
  const codeLines = linesIn(written.filter(({ path }) => isShippedCode(path)));
  const ofCode =
    codeLines === linesIn(written)
      ? ''
      : `, ${codeLines === 0 ? 'none' : codeLines.toLocaleString('en')} of them code outside tests`;
  const [hottest] = past.filter(({ regressions }) => regressions.length > 0).sort((a, b) => b.score - a.score);
  const recentRegressions = uniq(past.flatMap(({ regressions }) => regressions)).filter(
    ({ time }) => daysBetween(time, memory.timeline.now) <= recentDays,
  );
  const critical = changed.map(({ path }) => path).filter(globMatcher(memory.settings['critical-paths']));
  const details: [Factor['factor'], number, string | false][] = [
    ['size', terms.size, `Adds ${count(linesIn(written), 'line')} in ${count(written.length, 'file')}${ofCode}.`],
    [
      'known-hot-spot',
      terms.hotSpot,
      hottest !== undefined &&
        `\`${hottest.path}\` scores ${hottest.score.toFixed(1)} of 10, with ${count(hottest.regressions.length, 'regression')} on record.`,
    ],
    [
      'recent-regression',
      terms.recentRegression,
      recentRegressions.length > 0 &&
        `These files had ${enumerate(
          recentRegressions.map(({ id }) => id),
          3,
        )} in the last ${recentDays} days.`,
    ],
    ['critical-path', terms.criticalPath, terms.criticalPath > 0 && `Touches ${enumerateAsCode(critical, 3)}.`],
    [
      'track-record',
      terms.trackRecord,
      Math.abs(terms.trackRecord) >= 0.15 &&
        `Changes here have needed a fix ${terms.trackRecord > 0 ? 'more' : 'less'} often than others of their size.`,
    ],
  ];
  return details
    .flatMap(([factor, weight, detail]) => (detail === false ? [] : { factor, weight: round(weight, 2), detail }))
    .sort((a, b) => b.weight - a.weight);
}

function provenTests(regressions: readonly Regression[]): string[] {
  // A test that caught a regression counts twice.
  const mentions = uniq(regressions).flatMap(({ caughtBy, testsChanged }) => [
    ...caughtBy,
    ...caughtBy,
    ...testsChanged.filter(isTestFile),
  ]);
  return [...groupBy(mentions, (test) => test)].sort(([, a], [, b]) => b.length - a.length).map(([test]) => test);
}

function recommend(level: RiskLevel, terms: ScoreTerms, changed: readonly FileChange[], hasTest: boolean): string[] {
  if (level === 'low') return [];
  return [
    !hasTest && changed.some(({ path }) => roleOf(path) === 'product') && 'Add a test: this change touches none.',
    isAlarm(level) &&
      sizeOf(changed) >= largeChangeLines &&
      'Split it into changes that can be reviewed and reverted one at a time.',
    (isAlarm(level) || terms.criticalPath > 0) && 'Ask for a second reviewer who knows these files.',
    isAlarm(level) && 'Run the whole test suite before merging.',
    level === 'critical' && 'Plan how to roll it back before releasing it.',
  ].filter((advice) => advice !== false);
}
