import { round } from 'es-toolkit';
import { subjectOf } from '../../../sources/history/commits.js';
import type { AssessedMilestone, RatioAssessment, RatioScore } from '../assessment.js';
import { isFix, isPeriod, type Work } from '../model.js';

/** The `result` of the JSON. */
export function resultOf({ source, milestones, leftOut, usual }: RatioAssessment): object {
  return {
    source,
    usualRatio: usual === undefined ? null : round(usual, 4),
    milestones: milestones.map((milestone) => milestoneJson(milestone, !isPeriod(source))),
    leftOut: leftOut.map(({ work, reason }) => ({ ...workJson(work), reason })),
  };
}

function milestoneJson(milestone: AssessedMilestone, listsCommits: boolean): object {
  const { id, title, before, reviews, entries, notes, corrective, escaped } = milestone;
  return {
    id,
    title,
    ...scoreJson(milestone),
    ...(escaped !== undefined && { beforeMerge: corrective - escaped, afterMerge: escaped }),
    ...(before && { before: scoreJson(before) }),
    tasks: reviews.flatMap(({ task, total, fixes, escaped: afterMerge, diagnosis }) =>
      task
        ? {
            id: task.id,
            total,
            corrective: fixes.length,
            afterMerge,
            rootCause: diagnosis?.cause ?? null,
            evidence: diagnosis?.evidence ?? [],
          }
        : [],
    ),
    ...(listsCommits && {
      commits: entries.map(({ work, verdict, tasks, placedBy }) => ({
        ...workJson(work),
        corrective: verdict.corrective,
        placedBy: placedBy ?? 'message',
        tasks: tasks.map((task) => task.id),
      })),
    }),
    corrections: entries.filter(isFix).map(({ work, verdict, tasks, escaped: afterMerge }) => ({
      commit: work.sha,
      subject: subjectOf(work.message),
      reason: verdict.reason,
      ...(afterMerge !== undefined && { afterMerge }),
      tasks: tasks.map((task) => task.id),
    })),
    debtNotes: notes.map(({ text }) => text),
  };
}

function scoreJson({ total, corrective, ratio, interval, flag }: RatioScore): object {
  return {
    total,
    corrective,
    ratio: round(ratio, 4),
    interval: { low: round(interval.low, 4), high: round(interval.high, 4) },
    flag,
  };
}

function workJson({ sha, message }: Work): object {
  return { commit: sha, subject: subjectOf(message) };
}
