/* What the list of things to do needs to know of each rule, whichever audit it belongs to. */

/** Within one level, gravest first: what is broken, what hides a fault, what is claimed falsely, what lacks a test. */
const gravestFirst = [
  'test-run-failed',
  'still-failing',
  'failing',
  'fix-undone',
  'test-focused',
  'check-loosened',
  'test-skipped',
  'test-removed',
  'test-neutralised',
  'assertion-removed',
  'assertion-loosened',
  'criterion-weakened',
  'criterion-removed',
  'task-not-done',
  'mutant-survived',
  'test-vacuous',
  'passes-without-change',
  'orphaned-criterion',
  'orphaned-test',
];

/** These are about the plan, and no reason to hold a change. */
const mildest = ['flag-worsened', 'red-milestone'];

const rootCause = 'If you know why the fixes were needed, add a `Root-Cause:` trailer.';

/** For the rules whose message does not say what to do. */
const remedies = new Map([
  ['still-failing', 'Fix the code or the test.'],
  ['failing', 'Fix the code or the test.'],
  ['failing-test', 'Fix it, or quarantine it.'],
  ['passes-without-change', 'Make it assert what the change adds.'],
  ['code-before-test', 'Add a test that fails without it.'],
  ['orphaned-criterion', 'Cite it in a test that runs.'],
  ['orphaned-test', 'Point the test at a criterion that exists, or remove the reference.'],
  ['flag-worsened', rootCause],
  ['red-milestone', rootCause],
]);

/** Lower is graver. */
export function rankOf(rule: string): number {
  if (gravestFirst.includes(rule)) return gravestFirst.indexOf(rule);
  return gravestFirst.length + (mildest.includes(rule) ? 1 : 0);
}

export function remedyFor(rule: string): string | undefined {
  return remedies.get(rule);
}

/** One run without such a finding does not show that it is fixed. */
export function isIntermittent(rule: string): boolean {
  return rule === 'flaky-test' || rule === 'new-flaky-test';
}
