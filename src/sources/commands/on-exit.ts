const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const pending = new Set<() => void>();

/** Runs `cleanUp` if the process ends first, on a signal too. The returned function runs it now instead. */
export function cleanUpOnExit(cleanUp: () => void): () => void {
  if (pending.size === 0) listen('on');
  pending.add(cleanUp);
  return () => {
    if (!pending.delete(cleanUp)) return;
    try {
      cleanUp();
    } finally {
      if (pending.size === 0) listen('off');
    }
  };
}

function listen(method: 'on' | 'off'): void {
  process[method]('exit', cleanUpAll);
  for (const signal of signals) process[method](signal, endBySignal);
}

/** Newest first, so that a command is ended before its folder is removed. */
function cleanUpAll(): void {
  for (const cleanUp of [...pending].reverse()) cleanUp();
  pending.clear();
  listen('off');
}

function endBySignal(signal: NodeJS.Signals): void {
  cleanUpAll();
  process.kill(process.pid, signal);
}
