import type { Caveats } from '../core/caveats.js';
import { snapshotOf } from './snapshots.js';
import type { StateStore } from './state-store.js';

/** Reads the store and plans each change, but refuses to write it. */
export function readOnlyStore(store: Omit<StateStore, 'update'>, reason: string): StateStore {
  return {
    location: store.location,
    snapshot: () => store.snapshot(),
    update: async (plan) =>
      (await plan(await store.snapshot())) ? { outcome: 'refused', reason } : { outcome: 'unchanged' },
  };
}

/** Stands in where the state is out of reach, and says so in the report. */
export function noStore(reason: string, caveats: Caveats): StateStore {
  caveats.leftOut(reason);
  return readOnlyStore({ location: 'nowhere', snapshot: () => Promise.resolve(snapshotOf(new Map())) }, reason);
}
