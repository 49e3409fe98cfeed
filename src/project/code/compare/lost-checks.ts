/* The assertions and table rows that a test loses, or that accept more than they did. */
import { differenceBy, minBy, sumBy, uniqBy } from 'es-toolkit';
import { count } from '../../../core/wording.js';
import { jaccard } from '../../words.js';
import type { Check } from '../checks/assertions.js';
import { isLiteral } from '../checks/expression.js';
import { sliceLines } from '../source-text.js';
import type { Excuses } from './excuses.js';
import { keyOfRow, shareIn, type Gains } from './gains.js';
import { findLenient, findLoosened } from './loosened.js';
import { isImplied, isMerged, restatementFinder } from './restated.js';
import { mayAssert, remedyForLoss, type Found, type TestVersion } from './weakening.js';

export interface TestComparison {
  was: TestVersion;
  now: TestVersion;
  /** Asked for only where something is gone, since they cost a parse of the changed product files. */
  excuses: () => Promise<Excuses>;
  gains: Gains;
  /** The names of the changed files' helpers that assert. */
  helpers: ReadonlySet<string>;
  isExcludedTag: (tag: string) => Promise<boolean>;
  /** The condition names a place in which the tests did not run before, so it takes nothing away. */
  isNewPlace: (condition: string) => boolean;
}

interface CheckChanges {
  lost: Check[];
  fresh: Check[];
  newCalls: string[];
}

export async function weakerChecks(comparison: TestComparison): Promise<Found> {
  const { was, now, gains, helpers } = comparison;
  const newCalls = [...now.calls].filter((name) => !was.calls.has(name));
  if (newCalls.some((name) => helpers.has(name)) || (now.delegates && now.checks.length === 0)) return undefined;
  const fresh = differenceBy(now.checks, was.checks, ({ key }) => key);
  const gone = differenceBy(was.checks, now.checks, ({ key }) => key);
  // Many tests assert the same of a variable, so one that has other inputs does not take over a single assertion.
  const isAlone = gone.length === 1 && fresh.length === 0 && now.checks.length === was.checks.length - 1;
  const isMoved = ({ key, subjects }: Check): boolean =>
    (gains.checks.get(key) ?? []).some(
      (other) => !isAlone || other.kind === 'helper' || /\([^)]/.test(subjects[0] ?? '') || shareIn(other, was) >= 0.75,
    );
  const lost = gone.filter(
    (one) => !isMoved(one) && one.strength !== 'anything' && (!one.hindrance || one.hindrance.kind === 'conditional'),
  );
  const changes = { lost, fresh, newCalls };
  return looserChecks(comparison, changes) ?? (await fewerChecks(comparison, changes));
}

function looserChecks({ was, now }: TestComparison, { lost, fresh }: CheckChanges): Found {
  const [first, ...others] = uniqBy(
    [...findLoosened(lost, fresh, now), ...findLenient(was, now)],
    (one) => one.now,
  ).filter((one) => !(one.was.strength === 'bound' && one.now.strength === 'bound' && hasOtherNumbers(was, now)));
  if (!first) return undefined;
  const more = others.length > 0 ? `, and ${count(others.length, 'more is', 'more are')} looser too` : '';
  const what = `loosens TESTS: an assertion ${first.how}${more}`;
  const remedy = 'Restore the assertion';
  return { rule: 'assertion-loosened', line: first.now.line, what, before: first.was, after: first.now, remedy };
}

async function fewerChecks(comparison: TestComparison, { lost, fresh, newCalls }: CheckChanges): Promise<Found> {
  const { was, now, gains } = comparison;
  if (lost.length <= fresh.length || now.checks.length >= was.checks.length) return undefined;
  const logs = newCalls.find((name) => /^(?:log|print|warn|puts|eprint|write_?line|debug|info)/i.test(name));
  // A call that is not known here may do the work of several assertions.
  const newNames = [...now.tokens].filter((token) => !was.tokens.has(token));
  const isRewritten = newNames.length > Math.max(logs ? 5 : 3, was.tokens.size / 5);
  if (isRewritten || (fresh.length === 0 && newCalls.some(mayAssert)) || now.rows.length > was.rows.length)
    return undefined;
  if (isMerged(lost, fresh)) return undefined;

  const excuses = await comparison.excuses();
  const isRestated = restatementFinder(was, now, fresh, logs ? [] : newCalls);
  const isOnlyCut = lost.length === 1 && newNames.length === 0 && gains.rows.size === 0;
  const valuesMove = ({ tokens }: Check): boolean => {
    const values = tokens.filter(isLiteral);
    return !isOnlyCut && values.some((value) => value.length > 1) && values.every((value) => gains.tokens.has(value));
  };
  const goesWithFeature = (check: Check): boolean =>
    [check.tokens, conditionAbove(check, was).filter((name) => !now.tokens.has(name))].some((names) =>
      excuses.goesWithFeature(names, was),
    );
  const cut = lost.filter(
    (one) => !(valuesMove(one) || isImplied(one, now) || isRestated(one) || goesWithFeature(one)),
  );
  // The ones most like a new assertion were rewritten, not removed.
  const before = minBy(cut, ({ tokens }) => sumBy(fresh, (one) => jaccard(tokens, one.tokens)));
  // A lone edited assertion stands in for no other. Where several are edited, it is unknown which does what.
  const standIns = fresh.length === 1 && lost.some(isRestated) ? 0 : fresh.length;
  if (!before || cut.length <= standIns) return undefined;
  if (logs && cut.length === 1) {
    const what = `neutralises TESTS: it calls \`${logs}\` where it used to fail`;
    return { rule: 'test-neutralised', line: now.line, what, before, remedy: 'Restore the assertion' };
  }
  const missing = Math.min(new Set(cut.map(({ line }) => line)).size, lost.length - fresh.length);
  const what = `removes ${count(missing, 'assertion')} from TESTS`;
  return { rule: 'assertion-removed', line: now.line, what, before, remedy: remedyForLoss(excuses.cutsProduct) };
}

/** The words of the branch that an assertion opens. */
function conditionAbove({ line }: Check, { file }: TestVersion): string[] {
  const above = sliceLines(file.before.source, 'code', Math.max(1, line - 1));
  return /\b(?:if|elif|elsif|when|case)\b/.test(above) ? (above.match(/\w+/g) ?? []) : [];
}

/** A bound follows from the numbers that the test sets up, so new ones need a new bound. */
function hasOtherNumbers(was: TestVersion, now: TestVersion): boolean {
  const hasOwn = (one: TestVersion, other: TestVersion): boolean =>
    [...one.tokens].some(
      (token) =>
        /^\d/.test(token) && !other.tokens.has(token) && !one.checks.some(({ tokens }) => tokens.includes(token)),
    );
  return hasOwn(was, now) && hasOwn(now, was);
}

export async function fewerRows({ was, now, excuses, gains }: TestComparison): Promise<Found> {
  const [before, after] = [was.rows, now.rows].map((rows) =>
    uniqBy(
      rows.filter(({ isSkipped }) => !isSkipped),
      keyOfRow,
    ),
  );
  if (!before || !after || after.length >= before.length) return undefined;
  const known = new Set(was.rows.map(keyOfRow));
  const off = now.rows.find((row) => row.isSkipped && !known.has(keyOfRow(row)));
  const kept = new Set(after.map(keyOfRow));
  const lost = before.filter((row) => !kept.has(keyOfRow(row)));
  if (off)
    return {
      rule: 'test-skipped',
      line: off.line,
      what: 'skips a case of TESTS',
      before: lost[0],
      after: off,
      remedy: 'Let it run again',
    };
  // A table that is gone was moved or spelt out, and one whose rows all differ was rewritten.
  if (after.length === 0 || lost.length === before.length) return undefined;
  const explained = await excuses();
  const cut = lost.filter(
    (row) =>
      !gains.rows.has(keyOfRow(row)) &&
      !explained.goesWithFeature(row.tokens, was) &&
      !explained.livesOn(row.tokens, was),
  );
  const missing = cut.length - (after.length - (before.length - lost.length));
  if (missing <= 0) return undefined;
  const what = `removes ${count(missing, 'case')} from TESTS`;
  return {
    rule: 'test-removed',
    line: now.rows[0]?.line,
    what,
    before: cut[0],
    remedy: remedyForLoss(explained.cutsProduct),
  };
}
