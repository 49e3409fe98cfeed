import type { History } from '../../sources/history/history.js';
import { belongsToTests, isProductCode } from '../roles.js';

const recentChanges = 20;
const fewestUntested = 2;

/** Whether the project has no tests, or its last changes up to `base`, which `head` reaches, often touched none. */
export async function oftenLeavesCodeUntested(
  history: History,
  head: string,
  base: string,
  hasTests: boolean,
): Promise<boolean> {
  const firstParents = new Map((await history.commits(head)).map(({ sha, parents }) => [sha, parents[0]]));
  const recent: string[] = [];
  // The first commit is an import or a scaffold, and shows no habit.
  for (let sha = base; recent.length < recentChanges;) {
    const parent = firstParents.get(sha);
    if (parent === undefined) break;
    recent.push(sha);
    sha = parent;
  }
  if (!hasTests) return recent.length > 0;
  if (recent.length < fewestUntested) return false;
  const changes = [...(await history.changedFiles(recent)).values()].map((files) => files.map(({ path }) => path));
  return changes.filter((paths) => paths.some(isProductCode) && !paths.some(belongsToTests)).length >= fewestUntested;
}
