import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Writes a file, making its folders. If that fails, what was there before is still whole.
 *
 * write-file-atomic 7 cannot do this for us: it takes a short write for a whole one, so a full disk leaves half a file,
 * and it reads `__filename`, which our ES module bundles lack.
 */
export function replaceFile(path: string, content: string | Buffer): void {
  const old = statSync(path, { throwIfNoEntry: false });
  const target = old ? realpathSync(path) : path;
  const draft = join(dirname(target), `.hindsight-${randomUUID()}.tmp`);
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(draft, content, { flush: true });
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
