import { uniq } from 'es-toolkit';
import { count, enumerate, enumerateAsCode, shorten } from '../../../core/wording.js';
import { parseConventional } from '../../../project/commits/conventional.js';
import { subjectOf } from '../../../sources/history/commits.js';
import type { Entry, Task } from '../model.js';
import { groupBySharedFixes, type TaskReview } from './review.js';
import type { Cause } from './root-cause.js';

const advice: Record<Cause, (task: Task | undefined) => string> = {
  'oversized-task': () =>
    'It was too large. Split work like it into tasks of one concern and under 1,000 changed lines.',
  'ambiguous-acceptance-criteria': () =>
    'Its outcome could be read in more than one way. Give work like it examples of what passes and what fails.',
  'missing-dependency': () => 'It needed other work first. Name that as a dependency, and plan it earlier.',
  'wrong-layer-prescription': (task) =>
    `It was planned at the wrong test layer${task?.layer ? ` (${task.layer})` : ''}. Try the layer on one case before prescribing it.`,
  'external-blocker': () => 'Something outside the project broke it. Pin or stub that, and name who will watch it.',
  unclassified: () => 'Before planning more work there, check which of these the plan should have foreseen.',
};

/** Such a subject tells who found the fault, and not what it was. */
const saysNothing = /\b(?:review|PR) (?:feedback|comments|findings)$/i;

/** One note for each task that needed repeated fixes, written to be pasted into the next plan's open risks. */
export function debtNotes(milestoneId: string, reviews: readonly TaskReview[]): string[] {
  const groups = groupBySharedFixes(reviews);
  const repeated = groups.filter(([{ fixes, diagnosis }]) => fixes.length > 1 || diagnosis);
  if (repeated.length === 0) {
    const ids = groups.flat().flatMap(({ task }) => task?.id ?? []);
    const files = groups.flat().flatMap(({ task }) => task?.files ?? []);
    return [
      `${milestoneId}: ${enumerate(ids, 6) || 'its work'} needed one fix each${inFiles(files)}: ${quoteFixes(groups.flatMap(([{ fixes }]) => fixes))}. No one task stands out, so look for a check that all of them lacked.`,
    ];
  }
  return repeated.map((group) => {
    const [{ task, fixes, diagnosis, fixedFiles }] = group;
    const summary = task?.description && group.length === 1 ? ` (${shorten(task.description, 70)})` : '';
    const needed = `needed ${count(fixes.length, 'fix', 'fixes')}`;
    const what = task
      ? `${milestoneId}, ${nameTasks(group)}${summary} ${needed}`
      : `${milestoneId} ${needed} that name no task`;
    const files = fixedFiles.length > 0 ? fixedFiles : (task?.files ?? []);
    return `${what}${inFiles(files)}: ${quoteFixes(fixes)}. ${advice[diagnosis?.cause ?? 'unclassified'](task)}`;
  });
}

export function nameTasks(group: readonly TaskReview[]): string {
  return enumerate(
    group.flatMap(({ task }) => task?.id ?? []),
    4,
  );
}

function quoteFixes(fixes: readonly Entry[]): string {
  const subjects = fixes.map(({ work }) => subjectOf(work.message));
  const summaries = subjects.map((subject) => parseConventional(subject)?.description || subject);
  return enumerate(
    uniq(summaries)
      .sort((a, b) => Number(saysNothing.test(a)) - Number(saysNothing.test(b)))
      .map((summary) => `"${shorten(summary, 70)}"`),
    3,
  );
}

function inFiles(paths: readonly string[]): string {
  return paths.length === 0 ? '' : `, in ${enumerateAsCode(uniq(paths), 3)}`;
}
