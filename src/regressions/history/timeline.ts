import { memoize, uniq } from 'es-toolkit';
import { groupBy, highestOf } from '../../core/collections.js';
import { count } from '../../core/wording.js';
import { followRenames } from '../../project/history/file-history.js';
import type { Repository } from '../../sources/git/checkout.js';
import type { Commit } from '../../sources/history/history.js';
import { digestCommits, type HistoryContext } from './commit-digests.js';
import { addEditsBeforeMove } from './moved-files.js';
import type { FileEdit, FixAnalysis } from './read-digests.js';
import { landingOrder, readMessages } from './read-messages.js';

export interface PastCommit extends Pick<Commit, 'sha' | 'parents' | 'message' | 'author' | 'authoredAt'> {
  /** Its index in the timeline. */
  position: number;
  /** When it was committed, in seconds since the epoch, but never before a parent. */
  time: number;
  landedWith: string;
  /** False for a merge, whose `files` only serve blame, and for Hindsight's own commits. */
  isChange: boolean;
  /** Its message says that it corrects something. */
  isCorrective: boolean;
  /** The commits that its message names as the cause. */
  declared: string[];
  files: FileEdit[];
  /** The present names of `files`, in their order. */
  paths: string[];
  analysis: FixAnalysis | undefined;
}

export interface Timeline {
  /** In the order in which they reached the branch. */
  commits: PastCommit[];
  /** The repository's first commit, also where it lies beyond the limit. */
  root: string;
  /** The time of the newest change. Ages run from here, not from today. */
  now: number;
  /** By full or abbreviated SHA. */
  find(sha: string): PastCommit | undefined;
}

export interface TimelineOptions {
  head: string;
  /** Only so many of the newest commits are read. */
  limit: number;
  /** Commits, perhaps abbreviated, whose patch is to be read as a fix whatever their message says. */
  alsoFixes?: readonly string[];
}

const shortestSha = 7;
const longestStep = 1000;

export async function loadTimeline(
  context: HistoryContext,
  repository: Repository,
  { head, limit, alsoFixes = [] }: TimelineOptions,
): Promise<Timeline> {
  const everything = await readMessages(context, repository, head);
  const findCommit = shaFinder(everything);
  const order = landingOrder(everything, head);
  // The window moves in steps, since each move invalidates the cached suspects.
  const step = Math.min(longestStep, Math.ceil(limit / 10));
  const landed = order.slice(Math.ceil(Math.max(0, order.length - limit) / step) * step);
  if (landed.length < everything.size) {
    context.caveats.note(
      `Regression memory read the newest ${count(landed.length, 'commit')} of ${count(everything.size, 'commit')}. Raise \`history-limit\` to read more.`,
    );
  }

  const bySha = new Map<string, PastCommit>();
  const commits = landed.map(({ commit, landedWith }, position) => {
    const { sha, parents, message, author, authoredAt, committedAt, isChange, soundsCorrective, causes } = commit;
    const declared = uniq(causes.flatMap((cause) => findCommit(cause)?.sha ?? []));
    const past: PastCommit = {
      sha,
      parents,
      message,
      author,
      authoredAt,
      position,
      time: Math.max(committedAt, ...parents.map((parent) => bySha.get(parent)?.time ?? 0)),
      landedWith,
      isChange,
      isCorrective: soundsCorrective || declared.length > 0,
      declared,
      files: [],
      paths: [],
      analysis: undefined,
    };
    bySha.set(sha, past);
    return past;
  });

  const named = new Set(alsoFixes.map((sha) => findCommit(sha)?.sha));
  const isFix = ({ sha }: Pick<Commit, 'sha'>): boolean => named.has(sha) || bySha.get(sha)?.isCorrective === true;
  const digestOf = await digestCommits(context, repository, commits, isFix);
  for (const commit of commits) Object.assign(commit, digestOf(commit));
  await addEditsBeforeMove(context, repository, commits, isFix);
  // Each path is looked up many times over, which is far quicker where equal strings are the same string.
  const shared = memoize((path: string) => path);
  for (const { files } of commits) for (const file of files) file.path = shared(file.path);
  const tracked = followRenames(commits.map(({ files }) => files));
  for (const commit of commits) commit.paths = tracked[commit.position]?.map(([, file]) => file.path) ?? [];
  return {
    commits,
    root: order[0]?.commit.sha ?? head,
    now: highestOf(commits, ({ isChange, time }) => (isChange ? time : 0)),
    find: (sha) => bySha.get(sha) ?? bySha.get(findCommit(sha)?.sha ?? ''),
  };
}

/** An abbreviation that fits two commits finds neither. */
function shaFinder(commits: ReadonlyMap<string, Commit>): (sha: string) => Commit | undefined {
  const byStart = groupBy(commits.values(), ({ sha }) => sha.slice(0, shortestSha));
  return (typed) => {
    const start = typed.toLowerCase();
    const fitting = byStart.get(start.slice(0, shortestSha))?.filter(({ sha }) => sha.startsWith(start)) ?? [];
    return fitting.length === 1 ? fitting[0] : undefined;
  };
}
