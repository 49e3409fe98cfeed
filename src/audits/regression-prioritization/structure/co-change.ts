import { addTo } from '../../../core/collections.js';
import { HistoryUnavailable } from '../../../core/errors.js';
import { findCheckout } from '../../../sources/git/checkout.js';
import { GitFailure } from '../../../sources/git/git.js';

export interface CoChange {
  /** From 0 to 1: about the share of the file's commits that also changed the test. */
  strength: number;
  path: string;
  together: number;
  commits: number;
}

const commitsSearched = 2000;
const mostCommitsRead = 300;
const mostPathsAsked = 50;
/** A larger commit is a sweep, such as a reformatting, and ties nothing together. */
const largestCommit = 30;

/**
 * The files of each recent commit that changed one of these paths. The signal is worth neither a request nor a fetch,
 * so it comes only from what the checkout holds, which at depth 1 is nothing.
 */
export async function recentCommits(root: string, changedPaths: readonly string[]): Promise<string[][]> {
  const checkout = await findCheckout(root, { ...process.env, GIT_NO_LAZY_FETCH: '1' });
  if (checkout instanceof HistoryUnavailable || checkout.head === undefined) return [];
  const { git, prefix, head } = checkout;
  const paths = changedPaths.filter((path) => !path.includes('\n')).slice(0, mostPathsAsked);
  if (paths.length === 0) return [];
  try {
    const tooOld = await git.records(['rev-list', '--max-count=1', `--skip=${commitsSearched}`, head], '\n');
    const selection = [head, ...tooOld.map((sha) => `^${sha}`), '--', ...paths.map((path) => prefix + path)];
    const which = [`--max-count=${mostCommitsRead}`, '--min-parents=1', '--max-parents=1'];
    const log = await git.text(
      ['log', '--stdin', '-z', '--format=%x01', '--name-only', '--no-renames', '--full-diff', ...which],
      { input: `${selection.join('\n')}\n` },
    );
    return log
      .split('\x01\0\n')
      .map((commit) => commit.split('\0').filter(Boolean))
      .filter((files) => files.length <= largestCommit)
      .map((files) => files.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)));
  } catch (error) {
    // A partial clone lacks the old trees.
    if (error instanceof GitFailure) return [];
    throw error;
  }
}

/** For each other file in these commits, the changed file that it has most often changed with. */
export function coChanges(commits: readonly string[][], changedPaths: readonly string[]): Map<string, CoChange> {
  const best = new Map<string, CoChange>();
  for (const path of changedPaths.slice(0, mostPathsAsked)) {
    const own = commits.filter((files) => files.includes(path));
    const counts = new Map<string, number>();
    for (const other of own.flat()) if (other !== path) addTo(counts, other);
    for (const [other, together] of counts) {
      // Two imagined commits without the test keep a single coincidence from looking certain.
      const strength = together / (own.length + 2);
      if (strength > (best.get(other)?.strength ?? 0))
        best.set(other, { strength, path, together, commits: own.length });
    }
  }
  return best;
}
