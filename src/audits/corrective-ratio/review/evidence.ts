/* What the fixes of red milestones changed, and which commits they trace back to. */
import { uniq } from 'es-toolkit';
import { Caveats } from '../../../core/caveats.js';
import { groupBy } from '../../../core/collections.js';
import { HistoryUnavailable, ignoring } from '../../../core/errors.js';
import { parseConventional } from '../../../project/commits/conventional.js';
import type { Context } from '../../../project/context.js';
import { isProductCode } from '../../../project/roles.js';
import { digestCommits } from '../../../regressions/history/commit-digests.js';
import type { PastCommit } from '../../../regressions/history/timeline.js';
import { Blame } from '../../../regressions/origin/blame.js';
import type { Repository } from '../../../sources/git/checkout.js';
import { subjectOf } from '../../../sources/history/commits.js';
import type { Commit, FileChange } from '../../../sources/history/history.js';
import { commitTitleOf, hasEscaped, isFix, type Milestone, type MilestoneEntry } from '../model.js';
import { fewestFilesOfRepeatedFix, readFixedNames, type FixedName } from './fixed-names.js';

export interface FixEvidence {
  changes: ReadonlyMap<string, FileChange[]>;
  /** For a fix, the commit that most likely wrote the lines that it corrects. */
  origins: ReadonlyMap<string, string>;
  /** For a fix, the names that are both in its subject and in the code that it wrote. */
  names: ReadonlyMap<string, FixedName[]>;
  /** The fixes that change only comments, and so show no fault of the code. */
  commentFixes: ReadonlySet<string>;
}

export const fewestFixesToDiagnose = 2;

export async function gatherEvidence(context: Context, red: readonly Milestone[]): Promise<FixEvidence> {
  const { history, head } = await context.history();
  const examined = red.flatMap(({ entries }) => {
    const fixedTasks = groupBy(
      entries.filter(isFix).flatMap(({ tasks }) => tasks),
      (task) => task,
    );
    return entries.filter(
      (entry) =>
        entry.escaped || entry.tasks.some((task) => (fixedTasks.get(task)?.length ?? 0) >= fewestFixesToDiagnose),
    );
  });
  const changes = await history.changedFiles(shasOf(examined), { countLines: true });
  const untraced: FixEvidence = { changes, origins: new Map(), names: new Map(), commentFixes: new Set() };
  // Tracing reads the past of every file that was fixed, which is too much for a pull request.
  if (context.change) return untraced;
  const repairs = red.map(({ entries }) => repairsAmong(entries));
  const ofMilestonesWith = (fewest: number): Repair[] => repairs.filter(({ length }) => length >= fewest).flat();
  const traced = new Set(ofMilestonesWith(fewestFixesToDiagnose).map(({ sha }) => sha));
  const edited = [...traced].flatMap((sha) => changes.get(sha) ?? []).filter(({ status }) => status === 'modified');
  const paths = uniq(edited.map(({ path }) => path)).filter(isProductCode);
  const repository = paths.length > 0 ? await context.repository().catch(ignoring(HistoryUnavailable)) : undefined;
  if (!repository) return untraced;

  const touching = (await history.commitsTouching(head, paths)).toReversed();
  const { origins, commentFixes } = await traceFixes(context, repository, touching, traced);
  const subjects = new Map(ofMilestonesWith(fewestFilesOfRepeatedFix).map(({ sha, subject }) => [sha, subject]));
  const names = await readFixedNames(repository, touching, subjects);
  const unread = uniq([...origins.values()]).filter((sha) => !changes.has(sha));
  for (const [sha, files] of await history.changedFiles(unread, { countLines: true })) changes.set(sha, files);
  return { changes, origins, names, commentFixes };
}

/** A commit of the history that only corrects merged work, so that its files are those of a fix. */
export interface Repair {
  sha: string;
  subject: string;
  /** One, or those that a squash holds. */
  fixes: MilestoneEntry[];
}

/** The fixes after the merge, one for each commit of the history. A squash that also holds other work is none. */
export function repairsAmong(entries: readonly MilestoneEntry[]): Repair[] {
  return [...wholeCommits(entries)].flatMap(([sha, parts]) => {
    const fixes = parts.filter(hasEscaped);
    const [{ work } = {}] = fixes;
    if (!work || parts.some((part) => parseConventional(subjectOf(part.work.message))?.type === 'feat')) return [];
    return { sha, subject: commitTitleOf(work), fixes };
  });
}

/** The commits of the history that hold these entries and nothing else. A squash's files are not those of each of its parts. */
export function wholeCommits(entries: readonly MilestoneEntry[]): Map<string, MilestoneEntry[]> {
  const bySha = groupBy(entries, ({ work }) => work.sha);
  return new Map([...bySha].filter(([, parts]) => parts.length === parts[0]?.work.parts));
}

function shasOf(entries: readonly MilestoneEntry[]): string[] {
  return uniq(entries.map(({ work }) => work.sha));
}

async function traceFixes(
  context: Context,
  repository: Repository,
  touching: readonly Commit[],
  traced: ReadonlySet<string>,
): Promise<Pick<FixEvidence, 'origins' | 'commentFixes'>> {
  const relevant = touching.slice(0, touching.findLastIndex(({ sha }) => traced.has(sha)) + 1);
  // What cannot be read leaves a fix untraced, and changes no count.
  const quiet = { ...context, caveats: new Caveats() };
  const digestOf = await digestCommits(quiet, repository, relevant, ({ sha }) => traced.has(sha));
  const commits = relevant.map((commit, position): PastCommit => {
    const digest = digestOf(commit);
    return {
      ...commit,
      ...digest,
      position,
      time: commit.committedAt,
      landedWith: commit.sha,
      isChange: true,
      isCorrective: traced.has(commit.sha),
      declared: [],
      paths: digest.files.map(({ path }) => path),
    };
  });
  const blame = new Blame({ commits }, context.cache);
  const origins = new Map(
    commits.flatMap((commit): [string, string][] => {
      const origin = blame.suspectOf(commit);
      return origin === undefined ? [] : [[commit.sha, origin]];
    }),
  );
  const commentFixes = commits.filter(({ analysis }) => analysis?.changesOnlyComments).map(({ sha }) => sha);
  return { origins, commentFixes: new Set(commentFixes) };
}
