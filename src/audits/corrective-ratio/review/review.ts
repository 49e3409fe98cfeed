import { uniq } from 'es-toolkit';
import { mostCommon, append, compareNaturally, groupBy } from '../../../core/collections.js';
import type { FileChange } from '../../../sources/history/history.js';
import { isFix, type Entry, type Milestone, type Task } from '../model.js';
import { declaredCause, diagnose, isAuthoredCode, type Diagnosis } from './root-cause.js';

export interface TaskReview {
  /** Undefined for the commits that name no task. */
  task: Task | undefined;
  total: number;
  fixes: Entry[];
  /** For a task of a red milestone with two or more fixes, or with a declared cause. */
  diagnosis: Diagnosis | undefined;
  /** The files that its fixes changed most often, where they were read. */
  fixedFiles: string[];
}

const fewestFixesToDiagnose = 2;
const mostFilesNamed = 3;

/** The commits whose files the review of a red milestone reads. */
export function commitsToExamine(milestone: Milestone): string[] {
  const examined = [...entriesByTask(milestone)].flatMap(([task, entries]) => {
    const fixes = entries.filter(isFix);
    return fixes.length < fewestFixesToDiagnose ? [] : task ? entries : fixes;
  });
  return uniq(examined.map(({ work }) => work.sha));
}

/** A milestone's work by task, the most corrected first. Without `changes` it is not red, and gets no diagnosis. */
export function reviewTasks(
  milestone: Milestone,
  changes: ReadonlyMap<string, FileChange[]> | undefined,
): TaskReview[] {
  const reviews = [...entriesByTask(milestone)].map(([task, entries]): TaskReview => {
    const fixes = entries.filter(isFix);
    const inferred = (): Diagnosis | undefined => {
      if (!task || !changes || fixes.length < fewestFixesToDiagnose) return undefined;
      return diagnose({ task, entries, changes, otherTasks: milestone.tasks.filter((other) => other !== task) });
    };
    const declared = task && fixes.length > 0 ? declaredCause(entries) : undefined;
    return {
      task,
      total: entries.length,
      fixes,
      diagnosis: declared ?? inferred(),
      fixedFiles: changes ? mostFixed(fixes, changes) : [],
    };
  });
  return reviews.sort(
    (a, b) =>
      Number(!a.task) - Number(!b.task) ||
      b.fixes.length - a.fixes.length ||
      compareNaturally(a.task?.id ?? '', b.task?.id ?? ''),
  );
}

/** Tasks that one pull request did together share all their fixes, and are shown once. */
export function groupBySharedFixes(reviews: readonly TaskReview[]): [TaskReview, ...TaskReview[]][] {
  const corrected = reviews.filter(({ fixes }) => fixes.length > 0);
  const keyOf = ({ fixes, diagnosis }: TaskReview): string =>
    JSON.stringify([diagnosis?.cause, fixes.map(({ work }) => [work.sha, work.message])]);
  return [...groupBy(corrected, keyOf).values()] as [TaskReview, ...TaskReview[]][];
}

function entriesByTask({ entries }: Milestone): Map<Task | undefined, Entry[]> {
  const byTask = new Map<Task | undefined, Entry[]>();
  for (const entry of entries)
    for (const task of entry.tasks.length > 0 ? entry.tasks : [undefined]) append(byTask, task, entry);
  return byTask;
}

function mostFixed(fixes: readonly Entry[], changes: ReadonlyMap<string, FileChange[]>): string[] {
  const paths = uniq(fixes.map(({ work }) => work.sha)).flatMap(
    (sha) => changes.get(sha)?.map(({ path }) => path) ?? [],
  );
  return mostCommon(paths.filter(isAuthoredCode))
    .slice(0, mostFilesNamed)
    .map(([path]) => path);
}
