import { mostCommon } from '../../../core/collections.js';
import { count, enumerate, shorten } from '../../../core/wording.js';
import { parseConventional } from '../../../project/commits/conventional.js';
import {
  commitLink,
  details,
  heading,
  joinPhrases,
  list,
  numeric,
  paragraph,
  table,
  type Block,
  type Phrase,
} from '../../../report/document.js';
import { subjectOf } from '../../../sources/history/commits.js';
import type { AssessedMilestone } from '../assessment.js';
import { hasEscaped, isFix, type MilestoneEntry } from '../model.js';
import type { FaultSource } from '../review/fault-sources.js';
import { groupBySharedFixes, hasCause, nameTasks } from '../review/review.js';
import { causeNames, type Diagnosis } from '../review/root-cause.js';
import { commitTable, linked, milestoneName, newestInFold } from './shared-blocks.js';

const mostReviewsUnfolded = 3;
const mostFixesUnfolded = 6;
const mostSourcesShown = 5;
const mostPeriodsReviewed = 3;
const mostPeriodFixesShown = 40;

/** The notes for the next plan, and then the fixes of each red milestone. What escaped comes first in both. */
export function taskReviews(red: readonly AssessedMilestone[]): Block[] {
  if (red.length === 0) return [];
  const [first, others] = [red.slice(0, mostReviewsUnfolded), red.slice(mostReviewsUnfolded)];
  const notes = red.flatMap((milestone) => milestone.notes).sort((a, b) => b.escaped - a.escaped);
  return [
    heading('Planning debt notes'),
    paragraph(
      notes.length > 0
        ? "For the next plan's open risks:"
        : 'There is none: git shows no repeated fault and no cause. If you know why they were needed, add a `Root-Cause:` trailer to one.',
    ),
    list(notes.map(({ text }) => text)),
    ...first.flatMap(taskReview),
    details(count(others.length, 'more red milestone'), others.flatMap(taskReview)),
  ];
}

function taskReview(milestone: AssessedMilestone): Block[] {
  const groups = groupBySharedFixes(milestone.reviews);
  const rows = groups.map((group) => {
    const [{ task, fixes, escaped, diagnosis }] = group;
    return [
      task ? linked(nameTasks(group), task.place) : 'No task named',
      String(fixes.length),
      String(escaped),
      diagnosis ? causeNames[diagnosis.cause] : '',
      evidenceOf(diagnosis),
    ];
  });
  const hasTasks = groups.some(([{ task }]) => task);
  const columns = ['Task', numeric('Corrective'), numeric('After merge'), 'Root cause', 'Evidence'];
  // Where no cause is known, the last columns would be all but empty.
  const width = milestone.reviews.some(hasCause) ? columns.length : 3;
  const fixes = milestone.entries.filter(isFix);
  const [after, before] = [fixes.filter(hasEscaped), fixes.filter((fix) => !hasEscaped(fix))];
  return [
    heading(['Review of ', ...milestoneName(milestone)]),
    paragraph(`Of its ${count(fixes.length, 'fix', 'fixes')}, ${after.length || 'none'} came after the merge.`),
    after.length <= mostFixesUnfolded
      ? commitTable(after)
      : details(`${count(after.length, 'fix', 'fixes')} after the merge`, [commitTable(after)]),
    sourceTable(milestone.faultSources),
    table(columns.slice(0, width), hasTasks ? rows.map((row) => row.slice(0, width)) : []),
    details(`${count(before.length, 'fix', 'fixes')} before the merge`, [commitTable(before)]),
  ];
}

function sourceTable(sources: readonly FaultSource[]): Block {
  const rows = sources
    .slice(0, mostSourcesShown)
    .map(({ sha, title, lines, fixes }) => [
      [commitLink(sha), ` ${shorten(title, 80)}`],
      lines.toLocaleString('en-US'),
      String(fixes),
    ]);
  return table(['Fixes trace back to', numeric('Lines added'), numeric('Fixes')], rows);
}

function evidenceOf(diagnosis: Diagnosis | undefined): Phrase {
  const signs = (diagnosis?.evidence ?? [])
    .slice(0, 3)
    .map(({ text, commit }) => (commit === undefined ? text : [commitLink(commit), ` ${text}`]));
  return joinPhrases(signs, '; ');
}

/** Releases and quarters have no tasks, so the newest red ones show their fixes and the areas that have most. */
export function periodReviews(redNewestFirst: readonly AssessedMilestone[]): Block[] {
  return redNewestFirst.slice(0, mostPeriodsReviewed).map(({ id, entries }) => {
    const fixes = entries.filter(isFix).reverse();
    const areas = mostCorrectedAreas(fixes);
    const summary = `The ${count(fixes.length, 'corrective commit')} of ${id}`;
    return newestInFold(summary, fixes, mostPeriodFixesShown, (some) => [...areas, commitTable(some)]);
  });
}

function mostCorrectedAreas(fixes: readonly MilestoneEntry[]): Block[] {
  const areas = mostCommon(fixes.flatMap(({ work }) => areaOf(subjectOf(work.message)) ?? []))
    .filter(([, times]) => times > 1)
    .map(([area, times]) => `\`${area}\` (${times})`);
  return areas.length === 0 ? [] : [paragraph(`Most corrected: ${enumerate(areas.slice(0, 5))}.`)];
}

/** The scope of "fix(cart): …", or the area of "cart: fix …". */
function areaOf(subject: string): string | undefined {
  const conventional = parseConventional(subject);
  return (conventional ? conventional.scope : /^([\w./-]{2,30}): /.exec(subject)?.[1])?.toLowerCase();
}
