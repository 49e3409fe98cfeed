/* How the new version of a test is weaker than the old one. Only the most serious way is reported. */
import { sumBy } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import type { Check } from '../checks/assertions.js';
import type { Excerpt } from '../checks/excerpt.js';
import { isLiteral } from '../checks/expression.js';
import type { Obstacle } from '../checks/obstacles.js';
import { fewerRows, weakerChecks, type TestComparison } from './lost-checks.js';
import { neverRuns, type Found, type TestVersion, type Weakening } from './weakening.js';

export async function compareTest(comparison: TestComparison): Promise<Weakening | undefined> {
  const { was, now } = comparison;
  if (neverRuns(was)) return undefined;
  const found =
    (await skipped(comparison)) ??
    expectsFailure(comparison) ??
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
    const remedy = 'Let it run again';
    return { rule: 'test-skipped', line: cause.line, what, before: isOwn ? before : undefined, after: cause, remedy };
  };

  const hidden = now.obstacles.find(({ kind }) => kind === 'skipped' || kind === 'uncollected');
  if (hidden) return report(hidden, obstacleEffects[hidden.kind === 'skipped' ? 'skipped' : 'uncollected']);
  for (const cause of fresh) {
    if (cause.kind === 'focused' || (cause.kind === 'conditional' && isNewPlace(cause.text))) continue;
    const tags = await Promise.all((cause.tags ?? []).map(isExcludedTag));
    if (cause.kind === 'tag' ? tags.includes(true) : weightOf(now) > weightOf(was))
      return report(cause, obstacleEffects[cause.kind]);
  }
  return undefined;
}

/** An annotation expects an error of a test that keeps all its assertions, so that a failing one passes. */
function expectsFailure({ was, now }: TestComparison): Found {
  const after = now.checks.find(({ matcher }) => matcher === 'annotation');
  const keys = new Set(now.checks.map(({ key }) => key));
  const keepsAll = was.checks.every(({ key, matcher }) => keys.has(key) && matcher !== 'annotation');
  if (!after || was.checks.length === 0 || !keepsAll) return undefined;
  const what = 'expects TESTS to fail';
  return { rule: 'test-neutralised', line: after.line, what, before: was, after, remedy: 'Take that out' };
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
    return { rule: 'test-neutralised', line, what, before: lostOne, after: check.hindrance, remedy };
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
