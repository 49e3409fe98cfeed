import { uniq } from 'es-toolkit';
import { compareText, lookUpAll } from '../core/collections.js';
import type { StateChange, StateSnapshot, StateStore } from './state-store.js';

export function snapshotOf(files: ReadonlyMap<string, Buffer>): StateSnapshot {
  return {
    list: (folder) => Promise.resolve(pathsUnder(folder, files.keys())),
    read: (paths) => Promise.resolve(lookUpAll(paths, (path) => files.get(path))),
  };
}

/** Gives every reader the same snapshot, until one of them stores something. */
export function withSharedSnapshot(store: StateStore): StateStore {
  let shared: Promise<StateSnapshot> | undefined;
  return {
    location: store.location,
    snapshot: () => (shared ??= store.snapshot()),
    async update(plan, options) {
      const update = await store.update(plan, options);
      if (update.outcome === 'stored') shared = undefined;
      return update;
    },
  };
}

export function pathsUnder(folder: string, paths: Iterable<string>): string[] {
  return [...paths].filter((path) => path.startsWith(folder)).sort(compareText);
}

/** The paths that a change removes and does not also write. */
export function removalsOf({ write, remove = [] }: StateChange): string[] {
  return uniq(remove).filter((path) => !write.has(path));
}

/** Paths are built from run ids and the like, so one that could leave the store is stopped here. */
export function checkPaths({ write, remove = [] }: StateChange): void {
  for (const path of [...write.keys(), ...remove]) {
    if (path.split('/').some((part) => /^(\.{0,2}|\.git)$|[\\:\p{Cc}]/iu.test(part))) {
      throw new Error(`${JSON.stringify(path)} is not a path that can be stored.`);
    }
  }
}
