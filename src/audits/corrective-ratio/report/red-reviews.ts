import { mostCommon } from '../../../core/collections.js';
import { count, enumerate } from '../../../core/wording.js';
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
import { isFix, type Entry } from '../model.js';
import { debtNotes, nameTasks } from '../review/debt-notes.js';
import { groupBySharedFixes } from '../review/review.js';
import { causeNames, type Diagnosis } from '../review/root-cause.js';
import { commitTable, linked, milestoneName } from './shared-blocks.js';

const mostReviewsUnfolded = 3;
const mostPeriodsReviewed = 3;
const mostPeriodFixesShown = 40;

/** The breakdown of each red milestone by task, and then the notes for the next plan. */
export function taskReviews(red: readonly AssessedMilestone[]): Block[] {
  if (red.length === 0) return [];
  const [first, others] = [red.slice(0, mostReviewsUnfolded), red.slice(mostReviewsUnfolded)];
  return [
    ...first.flatMap(taskReview),
    details(count(others.length, 'more red milestone'), others.flatMap(taskReview)),
    heading('Planning debt notes'),
    paragraph("For the next plan's open risks:"),
    list(red.flatMap(({ id, reviews }) => debtNotes(id, reviews))),
  ];
}

function taskReview(milestone: AssessedMilestone): Block[] {
  const groups = groupBySharedFixes(milestone.reviews);
  const rows = groups.map((group) => {
    const [{ task, fixes, diagnosis }] = group;
    return [
      task ? linked(nameTasks(group), task.place) : 'No task named',
      String(fixes.length),
      diagnosis ? causeNames[diagnosis.cause] : '',
      evidenceOf(diagnosis),
    ];
  });
  const hasTasks = groups.some(([{ task }]) => task);
  const commits = groups.flatMap((group) => [
    ...(hasTasks ? [paragraph(`${nameTasks(group) || 'No task named'}:`)] : []),
    commitTable(group[0].fixes),
  ]);
  return [
    heading(['Review of ', ...milestoneName(milestone)]),
    table(['Task', numeric('Corrective'), 'Root cause', 'Evidence'], hasTasks ? rows : []),
    details(`Its ${count(milestone.corrective, 'corrective commit')}`, commits),
  ];
}

function evidenceOf(diagnosis: Diagnosis | undefined): Phrase {
  if (!diagnosis) return '';
  if (diagnosis.evidence.length === 0) return 'Too little evidence. A `Root-Cause:` trailer on a fix settles it.';
  const signs = diagnosis.evidence
    .slice(0, 3)
    .map(({ text, commit }) => (commit === undefined ? text : [commitLink(commit), ` ${text}`]));
  return joinPhrases(signs, '; ');
}

/** Releases and quarters have no tasks, so the newest red ones show their fixes and the areas that have most. */
export function periodReviews(redNewestFirst: readonly AssessedMilestone[]): Block[] {
  return redNewestFirst.slice(0, mostPeriodsReviewed).map(({ id, entries }) => {
    const fixes = entries.filter(isFix).reverse();
    const part =
      fixes.length > mostPeriodFixesShown ? ` (the newest ${mostPeriodFixesShown} here, all in the JSON)` : '';
    return details(`The ${count(fixes.length, 'corrective commit')} of ${id}${part}`, [
      ...mostCorrectedAreas(fixes),
      commitTable(fixes.slice(0, mostPeriodFixesShown)),
    ]);
  });
}

function mostCorrectedAreas(fixes: readonly Entry[]): Block[] {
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
