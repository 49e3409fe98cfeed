/** For each id, the ids that it waits for. */
export type Graph = ReadonlyMap<string, readonly string[]>;

/** These ids, and all that they wait for, however indirectly. */
export function reachable(graph: Graph, ids: Iterable<string>): Set<string> {
  const reached = new Set(ids);
  for (const id of reached) for (const next of graph.get(id) ?? []) reached.add(next);
  return reached;
}

/** At each step, the first id in the graph's own order that waits for nothing. Ids that a cycle holds up are left out. */
export function inDependencyOrder(graph: Graph): string[] {
  const waiting = new Set(graph.keys());
  const ordered: string[] = [];
  for (;;) {
    const next = [...waiting].find((id) => !graph.get(id)?.some((other) => waiting.has(other)));
    if (next === undefined) return ordered;
    waiting.delete(next);
    ordered.push(next);
  }
}

/** A path that ends where it began. */
export function findCycle(graph: Graph): string[] | undefined {
  const stuck = new Set(graph.keys());
  for (const id of inDependencyOrder(graph)) stuck.delete(id);
  const path: string[] = [];
  let [id] = stuck;
  while (id !== undefined && !path.includes(id)) {
    path.push(id);
    id = graph.get(id)?.find((other) => stuck.has(other));
  }
  return id === undefined ? undefined : [...path.slice(path.indexOf(id)), id];
}
