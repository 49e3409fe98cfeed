import type { Commit } from '../../../sources/history/history.js';

/** A commit with its place in the history. Following these links is far quicker than looking up SHAs. */
export interface GraphNode {
  commit: Commit;
  /** From 0 for the oldest. */
  position: number;
  /** Those that the history has. */
  parents: GraphNode[];
}

export interface CommitGraph {
  /** Oldest first. */
  nodes: GraphNode[];
  bySha: Map<string, GraphNode>;
}

export function linkCommits(newestFirst: readonly Commit[]): CommitGraph {
  const nodes = newestFirst.toReversed().map((commit, position): GraphNode => ({ commit, position, parents: [] }));
  const bySha = new Map<string, GraphNode>();
  for (const node of nodes) bySha.set(node.commit.sha, node);
  for (const node of nodes)
    node.parents = node.commit.parents.map((sha) => bySha.get(sha)).filter((parent) => parent !== undefined);
  return { nodes, bySha };
}
