import { subjectOf } from '../../../sources/history/commits.js';
import type { Commit } from '../../../sources/history/history.js';
import type { Pull } from '../model.js';

/** How a commit reached the main line. */
export interface Arrival {
  landedAt: number;
  pull: Pull | undefined;
}

/** For each commit that a merge brought in: when, and from which pull request or branch, as the merge's message tells. */
export function arrivalsByMerge(bySha: ReadonlyMap<string, Commit>, head: string): Map<Commit, Arrival | undefined> {
  const arrivals = new Map<Commit, Arrival | undefined>();
  // A line's first parents are all claimed before any of its merges, and older merges before newer ones. So a merge of
  // the main line into a branch claims nothing.
  const lines: { tip: string; arrival?: Arrival }[] = [{ tip: head }];
  for (let line = lines.pop(); line; line = lines.pop()) {
    const { arrival } = line;
    for (
      let commit = bySha.get(line.tip);
      commit && !arrivals.has(commit);
      commit = bySha.get(commit.parents[0] ?? '')
    ) {
      arrivals.set(commit, arrival);
      if (commit.parents.length < 2) continue;
      const merged = {
        landedAt: arrival?.landedAt ?? commit.committedAt,
        pull: pullOfMerge(commit.message, arrival?.pull),
      };
      for (const tip of commit.parents.slice(1)) lines.push({ tip, arrival: merged });
    }
  }
  return arrivals;
}

function pullOfMerge(message: string, outer: Pull | undefined): Pull | undefined {
  const subject = subjectOf(message);
  const [, number, pullBranch] = /^Merge pull request #(\d+) from [^/\s]+\/(\S+)/.exec(subject) ?? [];
  if (pullBranch !== undefined) {
    return { number: Number(number), branch: pullBranch, title: subjectOf(message.slice(subject.length).trim()) };
  }
  const branch = /^Merge (?:remote-tracking )?branch '([^']+)'/.exec(subject)?.[1];
  if (branch !== undefined) return outer?.number === undefined ? { branch, title: '' } : outer;
  // A repository can be set to give merge commits the pull request's title.
  return subject.startsWith('Merge ') ? outer : { title: subject, branch: '' };
}
