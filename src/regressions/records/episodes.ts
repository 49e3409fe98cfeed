import { z } from 'zod';
import { append } from '../../core/collections.js';
import { shorten } from '../../core/wording.js';
import type { Build } from '../../results/build.js';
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
/** When the whole suite breaks, a few of its tests tell the story. */
const mostTestsPerFix = 25;

/**
 * Returns what brings a list of episodes up to date with these builds, oldest first. An episode that is already listed
 * stands, since its builds may be gone by now, unless its case has turned out to be flaky.
 */
export function episodeUpdate(builds: readonly Build[]): (known: readonly Episode[]) => Episode[] {
  const isFlaky = flakiness(builds);
  const found = findEpisodes(builds, isFlaky);
  return (known) => {
    const standing = known.filter(({ test, name }) => !isFlaky(test, name));
    const keys = new Set(standing.map(episodeKey));
    return [...standing, ...found.filter((episode) => !keys.has(episodeKey(episode)))].slice(-mostEpisodes);
  };
}

function episodeKey({ test, firstRed }: Pick<Episode, 'test' | 'firstRed'>): string {
  return `${firstRed} ${test}`;
}

function findEpisodes(builds: readonly Build[], isFlaky: (test: string, name: string) => boolean): Episode[] {
  const lastGreens = new Map<string, string>();
  const reds = new Map<string, Omit<Episode, 'green'>>();
  const episodes: Episode[] = [];
  for (const { commit, onDefaultBranch, renamed, tests, failed } of builds) {
    if (!onDefaultBranch || commit === undefined) continue;
    for (const { from, to } of renamed) {
      const red = reds.get(from);
      if (red && reds.delete(from)) reds.set(to, { ...red, test: to });
    }
    const mended: Episode[] = [];
    for (const test of tests) {
      const red = reds.get(test);
      const failures = failed.get(test);
      if (failures) {
        const steady = failures.find(({ name }) => !isFlaky(test, name));
        if (red) red.lastRed = commit;
        else if (steady) {
          const message = shorten(steady.message, longestMessage);
          reds.set(test, {
            test,
            name: steady.name,
            message,
            lastGreen: lastGreens.get(test),
            firstRed: commit,
            lastRed: commit,
          });
        }
        continue;
      }
      if (red && reds.delete(test) && red.lastRed !== commit) mended.push({ ...red, green: commit });
      lastGreens.set(test, commit);
    }
    episodes.push(...mended.slice(0, mostTestsPerFix));
  }
  return episodes;
}

/** A case is flaky if it ever needed a retry, or failed on code on which its test also passed. */
function flakiness(builds: readonly Build[]): (test: string, name: string) => boolean {
  const flaky = new Set<string>();
  const byRevision = new Map<string, Build[]>();
  for (const build of builds) {
    for (const [test, cases] of build.flaky) for (const { name } of cases) flaky.add(`${test}\0${name}`);
    if (build.revision !== undefined) append(byRevision, build.revision, build);
  }
  for (const twins of byRevision.values()) {
    for (const [test, cases] of twins.flatMap(({ failed }) => [...failed])) {
      const passedToo = twins.some(({ failed, tests }) => !failed.has(test) && tests.includes(test));
      if (passedToo) for (const { name } of cases) flaky.add(`${test}\0${name}`);
    }
  }
  return (test, name) => flaky.has(`${test}\0${name}`);
}

/** Undefined where the green commit is not part of this history. */
export function episodeRecord(episode: Episode, timeline: Timeline): ExternalRecord | undefined {
  const mending = changesBetween(timeline, episode.lastRed, episode.green);
  const fix = mending.findLast(({ isCorrective }) => isCorrective) ?? mending.at(-1) ?? timeline.find(episode.green);
  if (!fix) return undefined;
  const [breaking, ...others] = changesBetween(timeline, episode.lastGreen, episode.firstRed);
  return {
    source: 'test',
    key: `test:${episodeKey(episode)}`,
    error: episode.message || undefined,
    fixCommit: fix.sha,
    introducedBy: breaking && others.length === 0 ? { commit: breaking.sha, basis: 'suspect' } : undefined,
    introducedAt: timeline.find(episode.firstRed)?.time,
    caughtBy: [episode.test],
  };
}

function changesBetween(timeline: Timeline, after: string | undefined, upTo: string): PastCommit[] {
  const [start, end] = [timeline.find(after ?? ''), timeline.find(upTo)];
  if (!start || !end) return [];
  return timeline.commits.slice(start.position + 1, end.position + 1).filter(({ isChange }) => isChange);
}
