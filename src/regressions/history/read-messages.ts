import { fingerprint } from '../../core/plain-data.js';
import { patternFinder, createClassifier } from '../../project/commits/classifier.js';
import type { Context } from '../../project/context.js';
import type { Repository } from '../../sources/git/checkout.js';
import { isPlausibleDate } from '../../sources/history/commit-dates.js';
import { isMerge, isOwnCommit } from '../../sources/history/commits.js';
import { GitHistory } from '../../sources/history/git-history.js';
import type { Commit } from '../../sources/history/history.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import { declaredCauses } from '../origin/declared.js';

export interface ReadCommit extends Commit {
  /** False for a merge, and for Hindsight's own commits. */
  isChange: boolean;
  soundsCorrective: boolean;
  /** The commits that it names as the cause, as written. */
  causes: string[];
}

const mostNewCommits = 1000;

/** Every commit that `head` reaches, by SHA. Only those since the last cached one are asked of git. */
export async function readMessages(
  { cache, commitRules }: Pick<Context, 'cache' | 'commitRules'>,
  repository: Repository,
  head: string,
): Promise<Map<string, ReadCommit>> {
  const known = new KeyedCache<ReadCommit>(cache, 'commit-messages', fingerprint(commitRules));
  const classify = createClassifier(commitRules);
  const findExcluding = patternFinder(commitRules['not-corrective-patterns']);
  const readSince = async (base: string | undefined): Promise<void> => {
    for (const commit of await new GitHistory(repository).commits(head, base)) {
      const isChange = !isMerge(commit) && !isOwnCommit(commit);
      const soundsCorrective = isChange && classify(commit.message).corrective;
      known.set(commit.sha, {
        ...commit,
        isChange,
        soundsCorrective,
        causes: isChange && !findExcluding(commit.message) ? declaredCauses(commit.message) : [],
      });
    }
  };

  if (!known.get(head)) {
    const latest = await repository.git.records(
      ['rev-list', '--first-parent', `--max-count=${mostNewCommits}`, head, '--'],
      '\n',
    );
    await readSince(latest.find((sha) => known.get(sha)));
  }
  let ancestry = ancestryOf(head, known);
  if (ancestry.hasGap || [...ancestry.commits.values()].some((commit) => hasOutdatedDate(commit, known))) {
    await readSince(undefined);
    ancestry = ancestryOf(head, known);
  }
  known.save();
  return ancestry.commits;
}

function ancestryOf(
  head: string,
  known: KeyedCache<ReadCommit>,
): { commits: Map<string, ReadCommit>; hasGap: boolean } {
  const commits = new Map<string, ReadCommit>();
  const pending = [head];
  for (let sha = pending.pop(); sha !== undefined; sha = pending.pop()) {
    if (commits.has(sha)) continue;
    const commit = known.get(sha);
    if (!commit) return { commits, hasGap: true };
    commits.set(sha, commit);
    pending.push(...commit.parents);
  }
  return { commits, hasGap: false };
}

/** A replaced date may since have passed, or have been taken from a parent whose own has. */
function hasOutdatedDate({ replacedDates, committedAt, parents }: Commit, known: KeyedCache<ReadCommit>): boolean {
  if (!replacedDates) return false;
  return replacedDates.some(isPlausibleDate) || (known.get(parents[0] ?? '')?.committedAt ?? 0) > committedAt;
}

export interface Landed<Entry> {
  commit: Entry;
  /** The commit of the first-parent line that brought it in: its merge, or itself. */
  landedWith: string;
}

/**
 * The commits that `head` reaches, in the order in which they reached its branch. Parents come before children, and
 * later commits only ever add to the end, whatever their dates.
 */
export function landingOrder<Entry extends Commit>(commits: ReadonlyMap<string, Entry>, head: string): Landed<Entry>[] {
  const unplaced = new Map(commits);
  const take = (sha: string | undefined): Entry | undefined => {
    const commit = unplaced.get(sha ?? '');
    unplaced.delete(sha ?? '');
    return commit;
  };
  const mainLine: Entry[] = [];
  for (let commit = take(head); commit; commit = take(commit.parents[0])) mainLine.push(commit);

  const order: Landed<Entry>[] = [];
  for (const landing of mainLine.reverse()) {
    const path = [landing];
    for (let commit = path.at(-1); commit; commit = path.at(-1)) {
      const parent = take(commit.parents.find((sha) => unplaced.has(sha)));
      if (parent) path.push(parent);
      else {
        order.push({ commit, landedWith: landing.sha });
        path.pop();
      }
    }
  }
  return order;
}
