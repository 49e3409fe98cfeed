/* How the new version of a test is weaker than the old one. Only the most serious way is reported. */
import { sumBy, uniqBy } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { count } from '../../../core/wording.js';
import type { Excerpt } from '../checks/excerpt.js';
import { isLiteral } from '../checks/expression.js';
import type { Obstacle } from '../checks/obstacles.js';
import type { Check } from '../checks/assertions.js';
import { sliceLines } from '../source-text.js';
import type { Excuses } from './excuses.js';
import { keyOfRow, type Gains } from './gains.js';
import { findLenient, findLoosened } from './loosened.js';
import { isImplied, restatementFinder } from './restated.js';
import type { TestVersion, Weakening } from './weakening.js';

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

type Found = Omit<Weakening, 'path' | 'tests'> | undefined;

export function neverRuns({ obstacles }: TestVersion): boolean {
  return obstacles.some(({ kind }) => kind === 'skipped' || kind === 'uncollected');
}

export function mayAssert(name: string): boolean {
  if (name === 'expectNotToPerformAssertions') return false;
  return /^_?(?:check|assert|verif|expect|ensure|validate|require|must|should|compare|confirm|test|run_?test|wait|unwrap)|(?:Test|_test|Assert\w*|_check)s?$/i.test(
    name,
  );
}

export async function compareTest(comparison: TestComparison): Promise<Weakening | undefined> {
  const { was, now } = comparison;
  if (neverRuns(was)) return undefined;
  const found =
    (await skipped(comparison)) ??
    neutralised(comparison) ??
    (await weakerChecks(comparison)) ??
    (await fewerRows(comparison));
  return found && { ...found, path: now.file.edit.path, tests: [{ was, now }] };
}

const obstacleEffects = {
  skipped: 'skips TESTS',
  conditional: 'skips TESTS under a new condition',
  expectedFailure: 'lets TESTS fail',
  uncollected: 'hides TESTS from the test runner',
  tag: 'gives TESTS a tag that keeps it from counting',
};

async function skipped({ was, now, isExcludedTag, isNewPlace }: TestComparison): Promise<Found> {
  const known = new Set(was.obstacles.map(({ text }) => text));
  const fresh = now.obstacles.filter(({ text }) => !known.has(text));
  const weightOf = ({ obstacles }: TestVersion): number =>
    sumBy(obstacles, ({ kind, weight }) => (kind === 'focused' ? 0 : weight));
  const report = (cause: Obstacle, what: string): Found => {
    const kept = new Set(now.obstacles.map(({ text }) => text));
    const before = was.obstacles.find(({ text, kind }) => kind !== 'tag' && !kept.has(text)) ?? was;
    const isOwn = before !== was || (cause.line >= now.line - 10 && cause.text !== was.text);
    return {
      rule: 'test-skipped',
      line: cause.line,
      what,
      before: isOwn ? before : undefined,
      after: cause,
      remedy: 'Let it run again',
    };
  };

  const hidden = neverRuns(now)
    ? now.obstacles.find(({ kind }) => kind === 'skipped' || kind === 'uncollected')
    : undefined;
  if (hidden) return report(hidden, obstacleEffects[hidden.kind === 'skipped' ? 'skipped' : 'uncollected']);
  for (const cause of fresh) {
    if (cause.kind === 'focused' || (cause.kind === 'conditional' && isNewPlace(cause.text))) continue;
    const tags = await Promise.all((cause.tags ?? []).map(isExcludedTag));
    if (cause.kind === 'tag' ? tags.includes(true) : weightOf(now) > weightOf(was))
      return report(cause, obstacleEffects[cause.kind]);
  }
  const expected = now.checks.find(({ matcher }) => matcher === 'annotation');
  const keys = new Set(now.checks.map(({ key }) => key));
  if (
    expected &&
    was.checks.length > 0 &&
    was.checks.every(({ key, matcher }) => keys.has(key) && matcher !== 'annotation')
  )
    return {
      rule: 'test-neutralised',
      line: expected.line,
      what: 'expects TESTS to fail',
      before: was,
      after: expected,
      remedy: 'Take that out',
    };
  return undefined;
}

export const hindranceEffects = {
  unreachable: 'can no longer be reached',
  conditional: 'now runs only under a condition',
  swallowed: 'has its failure caught and dropped',
  unawaited: 'is not awaited',
  stubbed: 'checks a mock, and not the code',
};

function neutralised({ was, now }: TestComparison): Found {
  const remedy = 'Let the assertion fail the test again';
  // A skip may be rewritten as a condition.
  const wasSkipped = now.obstacles.length < was.obstacles.length;
  const exit = now.exits.find(({ text }) => !was.exits.some((old) => old.text === text));
  if (exit && now.kind === 'test' && now.checks.length === 0 && was.exits.length === 0 && !wasSkipped)
    return {
      rule: 'test-neutralised',
      line: exit.line,
      what: 'lets TESTS return early',
      after: exit,
      remedy: 'Let it run to its end',
    };
  // The same whether or not the value is first put in a variable.
  const identityOf = ({ key, strength, subjects, tokens }: Check): string =>
    strength && subjects.length > 0 ? `${strength} ${subjects.at(-1)} ${tokens.findLast(isLiteral)}` : key;
  const old = groupBy(was.checks, identityOf);
  const canFail = ({ hindrance }: Check): boolean => !hindrance || hindrance.kind === 'conditional';
  for (const [key, checks] of groupBy(now.checks, identityOf)) {
    const before =
      old.get(key) ?? (was.checks.length === now.checks.length && !now.checks.some(canFail) ? was.checks : []);
    const [check] = checks;
    const isConditional = checks.some(canFail);
    const lostOne = before.find(isConditional ? ({ hindrance }) => !hindrance : canFail);
    if (!check?.hindrance || !lostOne || checks.some(({ hindrance }) => !hindrance)) continue;
    // A table that gains cases of another kind sends them down another path.
    if (isConditional && (wasSkipped || now.rows.length > was.rows.length || now.checks.length > was.checks.length))
      continue;
    if (isConditional && onlyNarrowsType(check.hindrance, now)) continue;
    const { kind, line } = check.hindrance;
    const what = `neutralises TESTS: an assertion ${hindranceEffects[kind]}`;
    return {
      rule: 'test-neutralised',
      line,
      what,
      before: lostOne,
      after: check.hindrance,
      remedy,
    };
  }
  return undefined;
}

/** The test has already asserted what the condition asks, which is there for the compiler. */
function onlyNarrowsType({ text, line }: Excerpt, { checks }: TestVersion): boolean {
  const words = /^if (.*?)(?:\{|\breturn\b|:)/.exec(text)?.[1]?.match(/\w+/g) ?? [];
  const asked = words.filter((word) => !/^(?:not|is|instanceof|null|nil|None|undefined|true|false)$/.test(word));
  return checks.slice(0, 200).some(({ hindrance, strength, tokens, line: own }) => {
    const said = new Set(tokens.flatMap((token) => token.match(/\w+/g) ?? []));
    const settles = !hindrance && own < line && strength !== 'partial' && strength !== 'bound';
    return settles && asked.length > 0 && asked.every((word) => said.has(word));
  });
}

async function weakerChecks({ was, now, excuses, gains, helpers }: TestComparison): Promise<Found> {
  const only = (one: TestVersion, other: TestVersion): Check[] => {
    const keys = new Set(other.checks.map(({ key }) => key));
    return one.checks.filter(({ key }) => !keys.has(key));
  };
  const fresh = only(now, was);
  const lost = only(was, now).filter(
    ({ key, strength, hindrance }) =>
      !gains.checks.has(key) && strength !== 'anything' && (!hindrance || hindrance.kind === 'conditional'),
  );
  const newCalls = [...now.calls].filter((name) => !was.calls.has(name));
  if (newCalls.some((name) => helpers.has(name)) || (now.delegates && now.checks.length === 0)) return undefined;

  const [loosened, ...others] = [...findLoosened(lost, fresh, now), ...findLenient(was, now)].filter(
    (one) => !(one.was.strength === 'bound' && one.now.strength === 'bound' && hasOtherNumbers(was, now)),
  );
  if (loosened) {
    const more = others.length > 0 ? `, and ${count(others.length, 'more is', 'more are')} looser too` : '';
    const what = `loosens TESTS: an assertion ${loosened.how}${more}`;
    return {
      rule: 'assertion-loosened',
      line: loosened.now.line,
      what,
      before: loosened.was,
      after: loosened.now,
      remedy: 'Restore the assertion',
    };
  }

  if (lost.length <= fresh.length || now.checks.length >= was.checks.length) return undefined;
  // One assertion on a whole value, or a call that is not known here, may do the work of several.
  const newNames = [...now.tokens].filter((token) => !was.tokens.has(token));
  const isRewritten = newNames.length > Math.max(3, was.tokens.size / 5);
  if (isRewritten || (fresh.length === 0 && newCalls.some(mayAssert)) || now.rows.length > was.rows.length)
    return undefined;
  const merged = new Set(fresh.flatMap(({ tokens }) => tokens));
  if (lost.some(({ tokens }) => tokens.some((token) => token.startsWith('"') && merged.has(token)))) return undefined;
  const explained = await excuses();
  // The branch that an assertion stood in may name what the change takes out of the product.
  const isLeftOver = ({ line }: Check): boolean => {
    const above = sliceLines(was.file.before.source, 'code', Math.max(1, line - 1));
    const named = /\b(?:if|elif|elsif|when|case)\b/.test(above) ? (above.match(/\w+/g) ?? []) : [];
    return explained.goesWithFeature(
      named.filter((name) => !now.tokens.has(name)),
      was,
    );
  };
  const logs = newCalls.find((name) => /^(?:log|print|warn|puts|eprint|write_?line|debug|info)/i.test(name));
  const isRestated = restatementFinder(was, now, logs ? [] : newCalls);
  const cut = lost.filter((check) => {
    const isMerged =
      check.subjects.some((subject) => merged.has(/^[\w$]*/.exec(subject)?.[0] ?? '')) ||
      (check.matcher === 'fail' && fresh.length > 0);
    const values = check.tokens.filter(isLiteral);
    const isMoved = values.some((value) => value.length > 1) && values.every((value) => gains.tokens.has(value));
    return (
      !isMerged &&
      !isMoved &&
      !isImplied(check, now) &&
      !isRestated(check) &&
      !explained.goesWithFeature(check.tokens, was) &&
      !isLeftOver(check)
    );
  });
  const [first] = cut;
  if (!first || cut.length <= fresh.length) return undefined;
  if (logs && cut.length === 1)
    return {
      rule: 'test-neutralised',
      line: now.line,
      what: `neutralises TESTS: it calls \`${logs}\` where it used to fail`,
      before: first,
      remedy: 'Restore the assertion',
    };
  const what = `removes ${count(new Set(cut.map(({ line }) => line)).size, 'assertion')} from TESTS`;
  return { rule: 'assertion-removed', line: now.line, what, before: first, remedy: 'Restore what was removed' };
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

async function fewerRows({ was, now, excuses, gains }: TestComparison): Promise<Found> {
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
  return { rule: 'test-removed', line: now.rows[0]?.line, what, before: cut[0], remedy: 'Restore what was removed' };
}
