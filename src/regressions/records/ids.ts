import type { Regression } from './regression.js';

/** The id that each record's key has been given. An id is never given twice, even after its record is gone. */
export type AssignedIds = Record<string, string>;

/**
 * Gives each record its stored id, else the one that it was imported with, else the next free number.
 * Returns the stored ids with the new ones.
 */
export function assignIds(records: readonly Regression[], stored: AssignedIds): AssignedIds {
  const ids = new Map(Object.entries(stored));
  const taken = new Set(ids.values());
  const give = (key: string, id: string): void => {
    ids.set(key, id);
    taken.add(id);
  };
  for (const { key, id } of records) {
    // An imported record takes its id along when it gains a fix commit, and with that a new key.
    const isItsOwn = ids.get(importedKey(id)) === id;
    if (!ids.has(key) && id !== '' && (isItsOwn || !taken.has(id))) give(key, id);
  }
  let number = 0;
  for (const record of records) {
    while (!ids.has(record.key)) {
      const id = `REG-${String(++number).padStart(4, '0')}`;
      if (!taken.has(id)) give(record.key, id);
    }
    record.id = ids.get(record.key) ?? '';
  }
  return Object.fromEntries(ids);
}

/** Where another writer got in first, its ids stand, and a record whose id it used gets a new one next time. */
export function mergeIds(stored: AssignedIds, own: AssignedIds): AssignedIds {
  const taken = new Map(Object.entries(stored).map(([key, id]) => [id, key]));
  const added = Object.entries(own).filter(
    ([key, id]) => !(key in stored) && [undefined, importedKey(id)].includes(taken.get(id)),
  );
  return { ...stored, ...Object.fromEntries(added) };
}

export function importedKey(id: string): string {
  return `aiwg:${id}`;
}
