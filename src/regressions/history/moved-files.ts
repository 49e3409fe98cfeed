import { groupBy } from '../../core/collections.js';
import { findVersions, type PastVersion } from '../../project/history/read-history.js';
import type { Repository } from '../../sources/git/checkout.js';
import { GitHistory } from '../../sources/history/git-history.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import { digestCommits, type CommitHeader, type HistoryContext } from './commit-digests.js';
import type { CommitDigest, FileEdit } from './read-digests.js';

/** A project is moved in its first commits. Searching all would cost as much as reading the whole repository. */
const commitsSearched = 20;

/**
 * For a project in a subfolder, adds to `commits` their edits of the files that were later moved into it, under the
 * path at which each arrived. `commits` are oldest first.
 */
export async function addEditsBeforeMove(
  context: HistoryContext,
  { git, prefix }: Repository,
  commits: readonly (CommitHeader & CommitDigest)[],
  isFix: (commit: CommitHeader) => boolean,
): Promise<void> {
  if (prefix === '') return;
  const whole = { git, prefix: '' };
  const history = new GitHistory(whole);
  const adding = commits.filter(
    ({ parents, files }) => parents.length === 1 && files.some(({ status }) => status === 'added'),
  );
  const known = new KeyedCache<PastVersion[]>(context.cache, 'moved-files', prefix);
  const versions = await known.of(
    adding.slice(0, commitsSearched).map(({ sha }) => sha),
    String,
    async (shas) => {
      const found: PastVersion[][] = [];
      for (const [sha, changes] of await history.changedFiles(shas)) {
        const moved = changes.filter(
          ({ path, previousPath = path }) => path.startsWith(prefix) && !previousPath.startsWith(prefix),
        );
        found.push(
          await findVersions(
            history,
            (paths) => history.commitsTouching(sha, paths),
            moved.map(({ path }) => path),
          ),
        );
      }
      return found;
    },
  );
  known.save();

  const byCommit = groupBy([...versions.values()].flat(), ({ commit }) => commit);
  const earlier = commits.filter(({ sha }) => byCommit.has(sha));
  const digestOf = await digestCommits(context, whole, earlier, isFix);
  for (const commit of earlier) {
    const paths = new Map(byCommit.get(commit.sha)?.map(({ path, of }) => [path, of.slice(prefix.length)]));
    const { files, analysis } = digestOf(commit);
    const edits = files.flatMap((file): FileEdit | [] => {
      const path = paths.get(file.path);
      const status = file.status === 'renamed' ? 'modified' : file.status;
      return path === undefined ? [] : { ...file, path, previousPath: undefined, status };
    });
    commit.files = [...new Map([...commit.files, ...edits].map((file) => [file.path, file])).values()];
    commit.analysis = analysis;
  }
}
