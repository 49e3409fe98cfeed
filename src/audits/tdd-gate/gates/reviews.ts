import { count } from '../../../core/wording.js';
import type { Place } from '../../../report/change-facts.js';
import type { ReviewLoop, Round } from '../documents/feature.js';
import { objection, type Objection } from './objection.js';

const cleanRoundsNeeded = 2;

export interface Review extends Place {
  phase: number;
  passed: boolean;
  /** Without voided and repeated ones. */
  rounds: number;
  /** How many of the last rounds in a row had no new C, H or M. */
  streak: number;
  /** Why it has not passed. */
  reason: string | undefined;
}

interface JudgedReview {
  review: Review;
  objections: Objection[];
}

/** Recomputes a phase's gate from its rounds, whatever the log says of it. */
export function judgeReview({ phase, events }: ReviewLoop): JudgedReview {
  const judged = loopsOf(events).map((loop) => judgeLoop({ phase, events: loop }));
  const deciding = judged.reduce((chosen, next) => (chosen.review.passed ? next : chosen));
  return { review: deciding.review, objections: judged.flatMap(({ objections }) => objections) };
}

/** A round 1 under another title begins the review of another module, which must pass too. */
function loopsOf(events: ReviewLoop['events']): ReviewLoop['events'][] {
  const loops: ReviewLoop['events'][] = [[]];
  let title: string | undefined;
  for (const event of events) {
    if (event.kind === 'round' && event.number === 1 && !event.voided) {
      const isRestart = /re-?review|redo|restart/i.test(event.title ?? '');
      if (title !== undefined && event.title !== title && !isRestart) loops.push([]);
      title = event.title;
    }
    loops.at(-1)?.push(event);
  }
  return loops;
}

function judgeLoop({ phase, events }: ReviewLoop): JudgedReview {
  let rounds: Round[] = [];
  const voided = new Set<number>();
  const unearned: [Place, string][] = [];
  for (const event of events) {
    if (event.kind === 'claim') {
      const reason = whyNotPassed(rounds, voided);
      if (reason !== undefined) unearned.push([event, reason]);
    } else if (event.voided) voided.add(event.number);
    // A round that is done again takes the place of its first run, and of all that followed it.
    else rounds = [...rounds.filter(({ number }) => number < event.number), event];
  }

  const reason = whyNotPassed(rounds, voided);
  const { path, line } = rounds.at(-1) ?? events[0] ?? { path: '', line: 1 };
  const passed = reason === undefined;
  const review = { phase, passed, rounds: rounds.length, streak: streakOf(rounds, voided), reason, path, line };

  const objections = rounds
    .filter(({ defects }) => defects === undefined)
    .map((round) => {
      const message = `Round ${round.number} of the phase ${phase} review has no tally such as \`C: 0 | H: 0 | M: 0\`, so it is not a clean round.`;
      return objection('unreadable-round', passed ? 'notice' : 'warning', round, message, phase);
    });
  const [claim, lacking] = unearned.at(-1) ?? [];
  if (claim && lacking) {
    const message = passed
      ? `The log claims a pass of phase ${phase} too early: ${lacking}. Later rounds met the rule.`
      : `The log claims that phase ${phase} passed, but ${lacking}.`;
    objections.push(objection('unearned-pass', passed ? 'warning' : 'violation', claim, message, phase));
  } else if (!passed) {
    // A review under way is no fault until work has moved on.
    const message = `The review of phase ${phase} has not passed: ${reason}.`;
    objections.push(objection('review-not-passed', 'blocker', review, message, phase, phase + 1));
  }
  return { review, objections };
}

function streakOf(rounds: readonly Round[], voided: ReadonlySet<number>): number {
  let streak = 0;
  let later: Round | undefined;
  for (const round of rounds.toReversed()) {
    if (round.defects !== 0 || (later && missingRoundBetween(round, later, voided) !== undefined)) break;
    streak++;
    later = round;
  }
  return streak;
}

function missingRoundBetween(earlier: Round, later: Round, voided: ReadonlySet<number>): number | undefined {
  for (let number = earlier.number + 1; number < later.number; number++) if (!voided.has(number)) return number;
  return undefined;
}

function whyNotPassed(rounds: readonly Round[], voided: ReadonlySet<number>): string | undefined {
  const [before, last] = [rounds.at(-2), rounds.at(-1)];
  if (!last) return 'no round counts';
  if (last.defects === undefined) return `round ${last.number} has no tally`;
  if (last.defects > 0) return `round ${last.number} has ${count(last.defects, 'new C, H or M finding')}`;
  if (last.leftOpen > 0) return `round ${last.number} leaves ${count(last.leftOpen, 'C, H or M finding')} open`;
  if (streakOf(rounds, voided) >= cleanRoundsNeeded) return undefined;
  const lost = before?.defects === 0 ? missingRoundBetween(before, last, voided) : undefined;
  if (lost !== undefined) return `round ${lost} is not in the log`;
  return `round ${last.number} is its only clean round in a row, and it needs ${cleanRoundsNeeded}`;
}
