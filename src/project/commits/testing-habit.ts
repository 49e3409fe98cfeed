import type { FileChange, History } from '../../sources/history/history.js';
import { belongsToTests, isProductCode } from '../roles.js';

const recentChanges = 20;
/** More than one in ten. */
const fewestUntested = 3;

/** Whether the last changes up to `base`, which `head` reaches, often added a source file and touched no test. */
export async function oftenAddsUntestedCode(history: History, head: string, base: string): Promise<boolean> {
  const firstParents = new Map((await history.commits(head)).map(({ sha, parents }) => [sha, parents[0]]));
  const recent: string[] = [];
  // The first commit is an import or a scaffold, and shows no habit.
  for (let sha = base; recent.length < recentChanges;) {
    const parent = firstParents.get(sha);
    if (parent === undefined) break;
    recent.push(sha);
    sha = parent;
  }
  if (recent.length < fewestUntested) return false;
  return [...(await history.changedFiles(recent)).values()].filter(addsUntestedFile).length >= fewestUntested;
}

function addsUntestedFile(files: readonly FileChange[]): boolean {
  return (
    files.some(({ path, status }) => status === 'added' && isProductCode(path)) &&
    !files.some(({ path }) => belongsToTests(path))
  );
}
