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
  const bySha = new Map<string, GraphNode>();
  const unlinked: GraphNode[] = [];
  const nodes = newestFirst.toReversed().map((commit, position) => {
    const node = { commit, position, parents: unlinked };
    bySha.set(commit.sha, node);
    return node;
  });
  const isKnown = (parent: GraphNode | undefined): parent is GraphNode => parent !== undefined;
  for (const node of nodes) {
    const previous = nodes[node.position - 1];
    const parents = node.commit.parents.map((sha) => (sha === previous?.commit.sha ? previous : bySha.get(sha)));
    node.parents = parents.every(isKnown) ? parents : parents.filter(isKnown);
  }
  return { nodes, bySha };
}
