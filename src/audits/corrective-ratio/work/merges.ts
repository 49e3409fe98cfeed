import { readMergeMessage } from '../../../project/commits/merge-message.js';
import { subjectOf } from '../../../sources/history/commits.js';
import type { Pull } from '../model.js';
import type { CommitGraph, GraphNode } from './commit-graph.js';

/** How a commit reached the main line. */
export interface Arrival {
  /** The merge on the main line. */
  merge: string;
  landedAt: number;
  pull: Pull | undefined;
}

/** By position, for each commit that a merge brought in: when, and from where, as the merge's message tells. */
export function arrivalsByMerge({ nodes, bySha }: CommitGraph, tips: readonly string[]): (Arrival | undefined)[] {
  const arrivals = nodes.map((): Arrival | undefined => undefined);
  const claimed = new Uint8Array(nodes.length);
  // A line's first parents are all claimed before any of its merges, and older merges before newer ones. So a merge of
  // the main line into a branch claims nothing.
  const lines: { tip: GraphNode | undefined; arrival?: Arrival }[] = tips
    .toReversed()
    .map((sha) => ({ tip: bySha.get(sha) }));
  for (let line = lines.pop(); line; line = lines.pop()) {
    const { arrival } = line;
    for (let node = line.tip; node && !claimed[node.position]; node = node.parents[0]) {
      const { commit, position, parents } = node;
      claimed[position] = 1;
      arrivals[position] = arrival;
      if (parents.length < 2) continue;
      const merged = {
        merge: arrival?.merge ?? commit.sha,
        landedAt: arrival?.landedAt ?? commit.committedAt,
        pull: pullOfMerge(commit.message, arrival?.pull),
      };
      for (const tip of parents.slice(1)) lines.push({ tip, arrival: merged });
    }
  }
  return arrivals;
}

function pullOfMerge(message: string, outer: Pull | undefined): Pull | undefined {
  const pull = readMergeMessage(message);
  if (pull) return pull;
  const subject = subjectOf(message);
  const branch = /^Merge (?:remote-tracking )?branch '([^']+)'/.exec(subject)?.[1];
  if (branch !== undefined) return outer?.number === undefined ? { branch, title: '' } : outer;
  // A repository can be set to give merge commits the pull request's title.
  return subject.startsWith('Merge ') ? outer : { title: subject, branch: '' };
}
