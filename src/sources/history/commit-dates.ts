import { minBy } from 'es-toolkit';
import { secondsPerDay } from '../../core/time.js';
import type { Commit } from './history.js';

/** Allows for a wrong time zone, and for clocks that differ a little. */
const toleranceSeconds = 2 * secondsPerDay;
/** The last second of the year 9999. Later dates are not printed in the usual form, or not at all. */
const latestPrintable = 253_402_300_799;

/** Git accepts any number as a date. One in the future comes from a wrong clock, and would make all else look old. */
export function isPlausibleDate(seconds: number): boolean {
  return seconds >= 0 && seconds <= Date.now() / 1000 + toleranceSeconds;
}

/**
 * Gives each commit with an impossible date that of its nearest ancestor with a possible one, along first parents.
 * `wholeHistory` is asked only then, so that a commit has the same date in whichever list it is.
 */
export async function correctDates(
  commits: Commit[],
  wholeHistory: () => Promise<readonly Commit[]> = () => Promise.resolve(commits),
): Promise<Commit[]> {
  for (const commit of commits) {
    const impossible = [commit.committedAt, commit.authoredAt].filter((date) => !isPlausibleDate(date));
    if (impossible.length > 0) commit.replacedDates = impossible;
  }
  const misdated = commits.filter(({ committedAt }) => !isPlausibleDate(committedAt));
  if (misdated.length > 0) {
    const dateOf = inheritedDates(await wholeHistory());
    for (const commit of misdated) {
      const isPrintable = commit.committedAt >= 0 && commit.committedAt <= latestPrintable;
      // Where the whole history lies in the future, it is this machine's clock that is wrong.
      commit.committedAt = dateOf(commit.sha) ?? (isPrintable ? commit.committedAt : 0);
    }
  }
  for (const commit of commits) if (!isPlausibleDate(commit.authoredAt)) commit.authoredAt = commit.committedAt;
  return commits;
}

/** A commit with no such ancestor gets the earliest date of the history. Undefined if no date at all is possible. */
function inheritedDates(history: readonly Commit[]): (sha: string) => number | undefined {
  const dated = history.filter(({ committedAt }) => isPlausibleDate(committedAt));
  const earliest = minBy(dated, ({ committedAt }) => committedAt)?.committedAt;
  const dates = new Map<string, number | undefined>(dated.map(({ sha, committedAt }) => [sha, committedAt]));
  const firstParents = new Map(history.map(({ sha, parents }) => [sha, parents[0]]));
  return (sha) => {
    const line: string[] = [];
    let ancestor: string | undefined = sha;
    for (; ancestor !== undefined && !dates.has(ancestor); ancestor = firstParents.get(ancestor)) line.push(ancestor);
    const date = ancestor === undefined ? earliest : dates.get(ancestor);
    for (const descendant of line) dates.set(descendant, date);
    return date;
  };
}
