import type { FileTree, TreeFile } from '../../sources/files/file-tree.js';
import { isHistoryFailure } from '../../sources/git/git.js';
import { isMerge } from '../../sources/history/commits.js';
import type { FileChange } from '../../sources/history/history.js';
import { pathsTouchedBy } from '../../sources/history/project-paths.js';
import { compareTrees } from '../../sources/history/revisions.js';
import type { Change, Context } from '../context.js';

/**
 * Every path whose content or history is not the same on both sides of a change. That takes in a file which one commit
 * edits and another restores, and the symbolic links to a changed file.
 */
export async function touchedPaths(context: Context, change: Change): Promise<Set<string>> {
  const [changed, committed, linkedBefore, linkedAfter] = await Promise.all([
    change.changedFiles(),
    committedChanges(context, change),
    linkedFiles(change.baseFiles),
    linkedFiles(context.files),
  ]);
  return new Set([
    ...pathsTouchedBy([...changed, ...committed]),
    ...compareTrees(linkedBefore, linkedAfter).map(({ path }) => path),
  ]);
}

async function committedChanges(context: Context, change: Change): Promise<FileChange[]> {
  try {
    const commits = (await change.commits()).flatMap((commit) => (isMerge(commit) ? [] : commit.sha));
    if (commits.length === 0) return [];
    const { history } = await context.history();
    return [...(await history.changedFiles(commits)).values()].flat();
  } catch (error) {
    if (isHistoryFailure(error)) return [];
    throw error;
  }
}

async function linkedFiles(tree: FileTree): Promise<TreeFile[]> {
  return ((await tree.listLinked?.()) ?? []).filter(({ target }) => target !== undefined);
}
