import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Contents by path. Null deletes the file. */
export type Files = Record<string, string | Buffer | null>;

const cleanUps: (() => unknown)[] = [];

/** Runs `task` when the test file, or the benchmark, is done. */
export function afterwards(task: () => unknown) {
  cleanUps.push(task);
}

export async function cleanUp() {
  for (const task of cleanUps.splice(0).reverse()) await task();
}

export function scratchFolder(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hindsight-')));
  afterwards(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    const target = join(folder, path);
    mkdirSync(dirname(target), { recursive: true });
    if (content === null) rmSync(target);
    else writeFileSync(target, content);
  }
}
