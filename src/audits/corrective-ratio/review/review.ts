import { uniq } from 'es-toolkit';
import { append, compareNaturally, groupBy } from '../../../core/collections.js';
import { count, enumerate } from '../../../core/wording.js';
import { hasEscaped, isFix, type MilestoneEntry, type Milestone, type MilestoneTask } from '../model.js';
import { fewestFixesToDiagnose, wholeCommits, type FixEvidence } from './evidence.js';
import { declaredCause, diagnose, type Diagnosis } from './root-cause.js';

export interface TaskReview {
  /** Undefined for the commits that name no task. */
  task: MilestoneTask | undefined;
  total: number;
  fixes: MilestoneEntry[];
  /** How many of the fixes came after the merge. */
  escaped: number;
  /** For a task of a red milestone with two or more fixes, or with a declared cause. */
  diagnosis: Diagnosis | undefined;
}

/** A milestone's work by task, with what escaped first. Without `evidence` it is not red, and gets no diagnosis. */
export function reviewTasks(milestone: Milestone, evidence: FixEvidence | undefined): TaskReview[] {
  const reviews = [...entriesByTask(withTracedTasks(milestone.entries, evidence))].map(
    ([task, entries]): TaskReview => {
      const fixes = entries.filter(isFix);
      const inferred = (): Diagnosis | undefined => {
        if (!task || !evidence || fixes.length < fewestFixesToDiagnose) return undefined;
        return diagnose({ ...evidence, task, entries, otherTasks: milestone.tasks.filter((other) => other !== task) });
      };
      const declared = task && fixes.length > 0 ? declaredCause(entries) : undefined;
      return {
        task,
        total: entries.length,
        fixes,
        escaped: fixes.filter(hasEscaped).length,
        diagnosis: declared ?? inferred(),
      };
    },
  );
  return reviews.sort(
    (a, b) =>
      Number(!a.task) - Number(!b.task) ||
      b.escaped - a.escaped ||
      b.fixes.length - a.fixes.length ||
      compareNaturally(a.task?.id ?? '', b.task?.id ?? ''),
  );
}

export function hasCause({ diagnosis }: TaskReview): boolean {
  return diagnosis !== undefined && diagnosis.evidence.length > 0;
}

/** A bare number needs a word before it. */
export function nameTask({ id }: MilestoneTask): string {
  return /^\d/.test(id) ? `task ${id}` : id;
}

export function describeFixes({ fixes, escaped }: TaskReview): string {
  return `needed ${count(fixes.length, 'fix', 'fixes')}, ${escaped || 'none'} of them after the merge`;
}

export function nameTasks(group: readonly TaskReview[]): string {
  return enumerate(
    group.flatMap(({ task }) => (task ? nameTask(task) : [])),
    4,
  );
}

/** Tasks that one pull request did together share all their fixes, and are shown once. */
export function groupBySharedFixes(reviews: readonly TaskReview[]): [TaskReview, ...TaskReview[]][] {
  const corrected = reviews.filter(({ fixes }) => fixes.length > 0);
  const keyOf = ({ fixes, diagnosis }: TaskReview): string =>
    JSON.stringify([diagnosis?.cause, fixes.map(({ work }) => [work.sha, work.message])]);
  return [...groupBy(corrected, keyOf).values()] as [TaskReview, ...TaskReview[]][];
}

/** A fix that names no task is reviewed with the task whose commit it traces back to. */
function withTracedTasks(
  entries: readonly MilestoneEntry[],
  evidence: FixEvidence | undefined,
): readonly MilestoneEntry[] {
  if (!evidence?.origins.size) return entries;
  const commits = wholeCommits(entries);
  return entries.map((entry) => {
    const origin = entry.escaped && entry.tasks.length === 0 && commits.get(evidence.origins.get(entry.work.sha) ?? '');
    if (!origin) return entry;
    const tasks = uniq(origin.flatMap((part) => part.tasks));
    return tasks.length === 1 && origin.every((part) => part.tasks.length === 1) ? { ...entry, tasks } : entry;
  });
}

function entriesByTask(entries: readonly MilestoneEntry[]): Map<MilestoneTask | undefined, MilestoneEntry[]> {
  const byTask = new Map<MilestoneTask | undefined, MilestoneEntry[]>();
  for (const entry of entries)
    for (const task of entry.tasks.length > 0 ? entry.tasks : [undefined]) append(byTask, task, entry);
  return byTask;
}
