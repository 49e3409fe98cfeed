import { z } from 'zod';
import { shorten } from '../../core/wording.js';
import { roleOf } from '../../project/roles.js';
import type { Build } from '../../results/build.js';
import { concernsDocument, findFlakes } from '../../results/flakes.js';
import type { PastCommit, Timeline } from '../history/timeline.js';
import type { ExternalRecord } from './regression.js';

/** A test that went red on the default branch, and then green at another commit. */
export const episodeSchema = z.object({
  test: z.string(),
  /** The case that failed. */
  name: z.string(),
  message: z.string(),
  lastGreen: z.string().optional(),
  firstRed: z.string(),
  lastRed: z.string(),
  green: z.string(),
});
export type Episode = z.output<typeof episodeSchema>;

const longestMessage = 600;
const mostEpisodes = 5000;
/** When the whole suite breaks, a few of its tests are enough. */
const mostTestsPerFix = 25;

/**
 * Returns what brings a list of episodes up to date with these builds, oldest first. An episode that is already listed
 * stands, since its builds may be gone by now, unless its case has turned out to be flaky.
 */
export function episodeUpdate(builds: readonly Build[]): (known: readonly Episode[]) => Episode[] {
  const isFlaky = flakiness(builds);
  const found = findEpisodes(builds, isFlaky);
  return (known) => {
    const kept = known.filter(({ test, name }) => !isFlaky(test, name));
    const keys = new Set(kept.map(episodeKey));
    return [...kept, ...found.filter((episode) => !keys.has(episodeKey(episode)))].slice(-mostEpisodes);
  };
}

function episodeKey({ test, firstRed }: Pick<Episode, 'test' | 'firstRed'>): string {
  return `${firstRed} ${test}`;
}

function findEpisodes(builds: readonly Build[], isFlaky: (test: string, name: string) => boolean): Episode[] {
  const lastGreens = new Map<string, string>();
  const reds = new Map<string, Omit<Episode, 'green'>>();
  const episodes: Episode[] = [];
  for (const { commit, onDefaultBranch, edited, renamed, tests, failed } of builds) {
    if (!onDefaultBranch || edited || commit === undefined) continue;
    for (const { from, to } of renamed) {
      const red = reds.get(from);
      if (red && reds.delete(from)) reds.set(to, { ...red, test: to });
    }
    const fixed: Episode[] = [];
    for (const test of tests) {
      const red = reds.get(test);
      const failures = failed.get(test);
      if (failures) {
        const notFlaky = failures.find(({ name }) => !isFlaky(test, name));
        if (red) red.lastRed = commit;
        else if (notFlaky) {
          const message = shorten(notFlaky.message, longestMessage);
          reds.set(test, {
            test,
            name: notFlaky.name,
            message,
            lastGreen: lastGreens.get(test),
            firstRed: commit,
            lastRed: commit,
          });
        }
        continue;
      }
      if (red && reds.delete(test) && red.lastRed !== commit) fixed.push({ ...red, green: commit });
      lastGreens.set(test, commit);
    }
    episodes.push(...fixed.slice(0, mostTestsPerFix));
  }
  return episodes;
}

function flakiness(builds: readonly Build[]): (test: string, name: string) => boolean {
  const flaky = new Set(findFlakes(builds).map(({ test, name }) => `${test}\0${name}`));
  return (test, name) => flaky.has(`${test}\0${name}`);
}

/** Undefined where the green commit is not part of this history, or where no change of code explains the episode. */
export function episodeRecord(episode: Episode, timeline: Timeline): ExternalRecord | undefined {
  const fixing = changesBetween(timeline, episode.lastRed, episode.green);
  const fix = fixing.findLast(({ isCorrective }) => isCorrective) ?? fixing.at(-1) ?? timeline.find(episode.green);
  if (!fix) return undefined;
  const suspects = changesBetween(timeline, episode.lastGreen, episode.firstRed);
  const canAffectTest = ({ paths }: PastCommit): boolean =>
    paths.some((path) => roleOf(path) !== 'documentation') || concernsDocument(episode.test, episode, paths);
  const isUnexplained = (from: string | undefined, changes: PastCommit[]): boolean =>
    timeline.find(from ?? '') !== undefined && !changes.some(canAffectTest);
  if (isUnexplained(episode.lastRed, fixing)) return undefined;
  // Something outside the repository may have broken it, which a fix then says.
  if (isUnexplained(episode.lastGreen, suspects) && !fix.isCorrective) return undefined;
  const [breaking, ...others] = suspects;
  return {
    source: 'test',
    key: `test:${episodeKey(episode)}`,
    error: episode.message || undefined,
    fixCommit: fix.sha,
    introducedBy: breaking && others.length === 0 ? { commit: breaking.sha, basis: 'suspect' } : undefined,
    introducedAt: timeline.find(episode.firstRed)?.time,
    caughtBy: [episode.test],
    failedCase: { test: episode.test, name: episode.name },
  };
}

function changesBetween(timeline: Timeline, after: string | undefined, upTo: string): PastCommit[] {
  const [start, end] = [timeline.find(after ?? ''), timeline.find(upTo)];
  if (!start || !end) return [];
  return timeline.commits.slice(start.position + 1, end.position + 1).filter(({ isChange }) => isChange);
}
