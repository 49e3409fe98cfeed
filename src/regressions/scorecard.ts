import { round, sum } from 'es-toolkit';
import { daysBetween } from '../core/time.js';
import { count, percent } from '../core/wording.js';
import type { Memory } from './memory.js';
import { effectivenessOf, observationDays } from './patterns/patterns.js';
import { isAlarm } from './risk/levels.js';
import { levelsOf, replayHistory } from './risk/replay.js';

export interface ScorecardEntry {
  measure: string;
  /** From 0 to 1. Null with too little data. */
  value: number | null;
  target: string;
  met: boolean | null;
  /** How it was measured, or what is lacking. */
  basis: string;
}

const leastReviewed = 10;
const judgedChanges = { least: 50, most: 2000, leastFaulty: 5 };

export function scorecardOf(memory: Memory, timeSaved: number | undefined): ScorecardEntry[] {
  const { accuracy, falseAlarms } = predictionScores(memory);
  return [
    patternAccuracy(memory),
    templateSuccess(memory),
    accuracy,
    score(
      'Test time saved',
      'over',
      0.5,
      timeSaved,
      timeSaved === undefined ? 'Needs recorded builds that failed.' : 'From replaying the recorded builds.',
    ),
    falseAlarms,
    poolReuse(memory),
  ];
}

function score(
  measure: string,
  side: 'over' | 'under',
  target: number,
  value: number | undefined,
  basis: string,
): ScorecardEntry {
  const met = value === undefined ? null : side === 'over' ? value > target : value < target;
  return {
    measure,
    value: value === undefined ? null : round(value, 3),
    target: `${side} ${percent(target)}`,
    met,
    basis,
  };
}

function patternAccuracy({ regressions }: Memory): ScorecardEntry {
  const reviewed = regressions.filter(({ guessedCategory }) => guessedCategory !== undefined);
  const right = reviewed.filter(({ category, guessedCategory }) => category === guessedCategory).length;
  const enough = reviewed.length >= leastReviewed;
  const basis = enough
    ? `The rules agreed with ${right} of ${reviewed.length} categories given in the config or in imported records.`
    : `Needs ${leastReviewed} categories confirmed or corrected in \`corrections\`, and has ${reviewed.length}.`;
  return score('Pattern accuracy', 'over', 0.85, enough ? right / reviewed.length : undefined, basis);
}

function templateSuccess({ patterns }: Memory): ScorecardEntry {
  const judged = sum(patterns.map((pattern) => pattern.judged));
  const held = sum(patterns.map((pattern) => pattern.held));
  const basis =
    judged === 0
      ? `Needs fixes of a pattern that are ${observationDays} days old.`
      : `After ${held} of ${count(judged, 'fix', 'fixes')} of a pattern, the fault did not come back.`;
  return score('Template success', 'over', 0.9, effectivenessOf({ judged, held }), basis);
}

function predictionScores(memory: Memory): { accuracy: ScorecardEntry; falseAlarms: ScorecardEntry } {
  const { changes } = replayHistory(memory);
  const levels = levelsOf(changes);
  const judged = changes
    .map(({ time, fixedBy }, index) => ({
      time,
      faulty: fixedBy !== undefined,
      alarm: isAlarm(levels[index] ?? 'low'),
    }))
    .filter(({ time }) => daysBetween(time, memory.timeline.now) >= observationDays)
    .slice(-judgedChanges.most);
  const safe = judged.filter(({ faulty }) => !faulty);
  const alarms = judged.filter(({ alarm }) => alarm).length;
  const needless = safe.filter(({ alarm }) => alarm).length;
  const missed = judged.filter(({ alarm, faulty }) => faulty && !alarm).length;
  const right = judged.length - needless - missed;
  const enough =
    judged.length >= judgedChanges.least &&
    Math.min(safe.length, judged.length - safe.length) >= judgedChanges.leastFaulty;
  const lacking = `Needs ${judgedChanges.least} commits that are ${observationDays} days old, ${judgedChanges.leastFaulty} of them faulty.`;
  const accuracyBasis = `High risk against a later fix, on ${count(judged.length, 'commit')}. Always guessing "safe" gets ${percent(safe.length / judged.length)}.`;
  const alarmBasis = `The share of commits with no later fix that were rated high. A fix followed ${alarms - needless} of ${count(alarms, 'alarm')}, and ${percent(missed / (judged.length - alarms))} of the other commits.`;
  return {
    accuracy: score(
      'Prediction accuracy',
      'over',
      0.75,
      enough ? right / judged.length : undefined,
      enough ? accuracyBasis : lacking,
    ),
    falseAlarms: score(
      'False alarms',
      'under',
      0.1,
      enough ? needless / safe.length : undefined,
      enough ? alarmBasis : lacking,
    ),
  };
}

function poolReuse({ patterns, pool }: Memory): ScorecardEntry {
  const shared = patterns.filter(({ category }) => pool.some((pooled) => pooled.category === category)).length;
  const share = pool.length === 0 || patterns.length === 0 ? undefined : shared / patterns.length;
  const basis =
    pool.length === 0
      ? "No other project's patterns have been imported."
      : `The pool has ${shared} of this repository's ${count(patterns.length, 'pattern')}.`;
  return score('Patterns reused from the pool', 'over', 0.3, share, basis);
}
