import type { Context } from '../../../project/context.js';
import type { ImportGraph } from '../../../project/imports/import-graph.js';
import { closeness, structuralSignals, type StructuralSignal } from '../structure/signals.js';

export interface Nearness {
  /** From 0 to 1, for the tests that the code's structure ties to the change. */
  closeness: Map<string, number>;
  signals: Map<string, StructuralSignal>;
  /** The changed source files that no test reaches. */
  unreached: string[];
  graph?: ImportGraph | undefined;
}

export async function nearnessTo(
  context: Context,
  changed: readonly string[],
  tests: readonly string[],
): Promise<Nearness> {
  if (changed.length === 0 || tests.length === 0) return { closeness: new Map(), signals: new Map(), unreached: [] };
  const { byTest, unreached, graph } = await structuralSignals(context, changed, tests);
  return {
    closeness: new Map(Array.from(byTest, ([id, signal]) => [id, closeness(signal)])),
    signals: byTest,
    unreached,
    graph,
  };
}
