import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';

/** Runs `cleanUp` if the process ends first, on a signal too. The returned function runs it now instead. */
export function cleanUpOnExit(cleanUp: () => void, { last = false } = {}): () => void {
  const cancel = onExit(cleanUp, { alwaysLast: last });
  return () => {
    try {
      cleanUp();
    } finally {
      cancel();
    }
  };
}

/** A new folder that goes when the process ends, on a signal too, or earlier by `remove`. */
export function temporaryFolder(purpose: string): { folder: string; remove: () => void } {
  const folder = mkdtempSync(join(tmpdir(), `hindsight-${purpose}-`));
  const remove = (): void => {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A file that the tests left locked is no reason to lose their result.
    }
  };
  // It goes after the commands that write in it have been ended.
  return { folder, remove: cleanUpOnExit(remove, { last: true }) };
}
