import type { StateChange, StateStore } from '../../src/state/state-store.js';

export function put(store: StateStore, files: Record<string, string | Buffer>, more: Partial<StateChange> = {}) {
  const write = new Map(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));
  return store.update(async () => ({ summary: 'store files', write, ...more }));
}

export async function contentsOf(store: StateStore) {
  const snapshot = await store.snapshot();
  const files = await snapshot.read(await snapshot.list(''));
  return Object.fromEntries([...files].map(([path, content]) => [path, content.toString()]));
}
