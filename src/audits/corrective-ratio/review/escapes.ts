import type { Classifier } from '../../../project/commits/classifier.js';
import { subjectOf } from '../../../sources/history/commits.js';
import { isFix, type MilestoneEntry } from '../model.js';

const answersReview = /\breview(?:er)?s?\b|\bfeedback\b|\bcomments\b|\bnits?\b|\b(?:round ?|R)\d\b/i;

/**
 * Tells the fixes to work that had already merged from those made on the way there. A fix escaped if some of the
 * milestone's work landed before it, and it came by itself or in a pull request that is a repair as a whole.
 */
export function markEscapes(entries: readonly MilestoneEntry[], classify: Classifier): MilestoneEntry[] {
  const repairs = new Set<string>();
  let firstLanding: string | undefined;
  return entries.map((entry) => {
    const { landing, opensLanding, pull, message } = entry.work;
    firstLanding ??= landing;
    if (!isFix(entry)) return entry;
    // A plan may consist of fixes, and what ticks a task for the first time is that task's own work.
    if (landing === firstLanding || entry.placedBy === 'ticks') return { ...entry, escaped: false };

    const isRepair = pull?.title ? classify(pull.title).corrective : opensLanding || repairs.has(landing);
    // The later commits of a repair may answer its own review.
    const escaped = isRepair && !(repairs.has(landing) && answersReview.test(subjectOf(message)));
    if (isRepair) repairs.add(landing);
    return { ...entry, escaped };
  });
}
