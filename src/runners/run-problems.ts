/* What went wrong in a run besides its failing cases. Neither a retry nor a quarantine excuses any of it. */
import { uniq } from 'es-toolkit';
import type { TestRun } from './run-tests.js';

/** A shell gives larger codes for a command that it cannot start, or that a signal ended. */
const highestOrdinaryCode = 125;

export function problemsOf(first: TestRun, retries: readonly TestRun[]): string[] {
  // Coverage counts only in the first run: a retry runs too few tests for a threshold that a wrapper such as nyc checks.
  const inRetries = retries.flatMap((run) => problemsOfRun(run).map((problem) => `In a retry: ${problem}`));
  return uniq([
    ...problemsOfRun(first),
    ...(first.lacksCoverage ? ['A coverage threshold is not met.'] : []),
    ...inRetries,
  ]);
}

export function problemsOfRun({ exitCode, interruptedBy, results, lacksCoverage }: TestRun): string[] {
  if (interruptedBy) return [`The run was interrupted by ${interruptedBy}.`];
  const ending = exitCode === undefined ? 'was ended by a signal' : `ended with exit code ${exitCode}`;
  if (!results) return [`The test command ${ending}, and reported no results.`];
  if (results.problems.length > 0) return results.problems;
  const hasFailure = results.cases.some(({ outcome }) => outcome === 'failed');
  const isExplained =
    exitCode === 0 || ((hasFailure || lacksCoverage) && (exitCode ?? Infinity) <= highestOrdinaryCode);
  return isExplained ? [] : [`The test command ${ending}, and no failing test explains that.`];
}
