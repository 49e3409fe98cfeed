import { onExit } from 'signal-exit';

/**
 * Runs `cleanUp` if the process ends first, on a signal too. The returned function runs it now instead.
 * Removing a folder goes `last`, after the commands that write in it have been ended.
 */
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
