import { groupBy, highestOf } from '../core/collections.js';
import { count } from '../core/wording.js';
import type { StateChange, StateSnapshot } from '../state/state-store.js';
import type { Context } from '../project/context.js';
import type { RecordedRun } from './build.js';
import { planCompaction, type Compaction } from './compaction.js';
import { StoredHistory } from './history.js';
import { historyFolders, positionOf, recentPath } from './layout.js';
import { mergeRuns } from './merge.js';
import type { Retention } from './retention.js';
import { encodeRuns } from './runs-file.js';

export interface StoreResult {
  /** How many runs are now stored. */
  runs: number;
  /** Why these were not, where the store may not be written. */
  refused?: string;
}

/** The runs are stored by a small write of their own, so that no race over a compaction can cost them. */
export async function storeRuns(
  { state, caveats }: Pick<Context, 'state' | 'caveats'>,
  runs: readonly RecordedRun[],
  retention: Retention,
  now: number,
): Promise<StoreResult> {
  const store = await state();
  const added = await store.update((snapshot) => planAddition(new StoredHistory(snapshot, caveats), runs));
  if (added.outcome === 'refused') {
    const { builds } = await (await StoredHistory.open({ state, caveats })).knowledge();
    return { runs: builds, refused: added.reason };
  }
  let compaction: Compaction = { change: undefined, runs: 0, dropped: new Map() };
  const plan = async (snapshot: StateSnapshot): Promise<StateChange | undefined> => {
    compaction = await planCompaction(new StoredHistory(snapshot, caveats), retention, now);
    return compaction.change;
  };
  const compacted = await store.update(plan, { housekeeping: true });
  if (compacted.outcome === 'refused') caveats.note(`The test history was not compacted. ${compacted.reason}`);
  if (compacted.outcome !== 'stored') return { runs: compaction.runs + compaction.dropped.size };
  for (const [limit, { length }] of groupBy(compaction.dropped.values(), (name) => name)) {
    const which = length === 1 ? 'The oldest run was' : `The oldest ${count(length, 'run')} were`;
    caveats.note(`${which} dropped from the test history, to keep within \`${limit}\` (${retention[limit]}).`);
  }
  return { runs: compaction.runs };
}

async function planAddition(history: StoredHistory, runs: readonly RecordedRun[]): Promise<StateChange | undefined> {
  const paths = await history.snapshot.list(historyFolders.recent);
  let position = highestOf(paths, positionOf);
  const write = new Map<string, Buffer>();
  for (const run of runs) {
    const path = paths.findLast((candidate) => candidate === recentPath(positionOf(candidate), run.id));
    const [stored] = (path === undefined ? undefined : await history.runsIn(path)) ?? [];
    if (path !== undefined && stored) {
      const merged = encodeRuns([mergeRuns(stored, run)]);
      if (!merged.equals(encodeRuns([stored]))) write.set(path, merged);
    } else write.set(recentPath(++position, run.id), encodeRuns([run]));
  }
  return write.size === 0 ? undefined : { summary: `Record the tests of ${count(runs.length, 'run')}`, write };
}
