import { setTimeout as sleep } from 'node:timers/promises';
import { retry } from 'es-toolkit';
import { codeOf, messageOf, UsageError } from '../core/errors.js';
import { FolderJournal } from './folder-journal.js';
import { checkPaths, removalsOf, snapshotOf } from './snapshots.js';
import type { StateStore } from './state-store.js';

/** Windows refuses to move a file for as long as a reader or a virus scanner has it open. */
const busyRetries = process.platform === 'win32' ? 20 : 0;

/** Keeps the state as plain files under `data/` in a folder, which is created by the first write. */
export function folderStore(folder: string): StateStore {
  const journal = new FolderJournal(folder);

  async function read(): Promise<ReturnType<FolderJournal['read']>> {
    try {
      return await retryWhileBusy(() => journal.read());
    } catch (error) {
      if (!codeOf(error)) throw error;
      throw new UsageError(
        `The state in ${folder} cannot be read: ${messageOf(error)}.`,
        'Check that it is a folder that you may read, or name another with --state.',
      );
    }
  }

  const finish = (): Promise<void> =>
    retryWhileBusy(() => {
      journal.finish();
    });

  return {
    location: journal.data,
    snapshot: async () => snapshotOf((await read()).files),
    async update(plan) {
      for (let lostRaces = 0; ; lostRaces++) {
        const started = performance.now();
        const { position, files } = await read();
        const change = await plan(snapshotOf(files));
        if (!change) return { outcome: 'unchanged' };
        checkPaths(change);
        const write = new Map([...change.write].filter(([path, content]) => !files.get(path)?.equals(content)));
        const remove = removalsOf(change).filter((path) => files.has(path));
        if (write.size + remove.length === 0) return { outcome: 'unchanged' };

        try {
          if (position.pending) await finish();
          const base = position.pending ? { revision: (position.revision ?? 0) + 1, pending: false } : position;
          if (journal.isAt(base) && (await retryWhileBusy(() => journal.commit(base, write, remove)))) break;
        } catch (error) {
          if (!codeOf(error)) throw error;
          return { outcome: 'refused', reason: `The state in ${folder} cannot be written: ${messageOf(error)}.` };
        }
        // Each lost race is another writer's progress, so this ends. Waiting keeps them from planning in vain.
        await sleep(Math.random() * (performance.now() - started) * Math.min(2 ** lostRaces, 8));
      }
      // Readers see a committed change wherever its files are, and the next writer moves what is left.
      await finish().catch(() => undefined);
      return { outcome: 'stored' };
    },
  };
}

function retryWhileBusy<Value>(action: () => Value): Promise<Value> {
  const shouldRetry = (error: unknown): boolean => ['EPERM', 'EBUSY', 'EACCES'].includes(codeOf(error) ?? '');
  return retry(() => Promise.resolve(action()), { retries: busyRetries, delay: 100, shouldRetry });
}
