import { uniqBy } from 'es-toolkit';
import { count, enumerate } from '../../../core/wording.js';
import { details, status, table, type Document, type Inline } from '../../../report/document.js';
import { formatRatio, isWorse, type AssessedMilestone, type RatioAssessment, type RatioScore } from '../assessment.js';
import { isPeriod } from '../model.js';
import { taskReviews } from './red-reviews.js';
import { commitTable, flagStatus, leftOutDetails, milestoneName, nameInProse, nouns, title } from './shared-blocks.js';

/** The milestones that a change touches, before and after. */
export function changeDocument(assessment: RatioAssessment): Document {
  const { milestones, changed, thresholds, source, leftOut } = assessment;
  const touched = milestones.filter(({ before }) => before);
  const worse = touched.filter(({ before, flag }) => before && isWorse(flag, before.flag));
  const turnedRed = isPeriod(source) ? [] : worse.filter(({ flag }) => flag === 'red');
  // The review lists the fixes of the milestones that turned red.
  const fixes = touched
    .filter((milestone) => !turnedRed.includes(milestone))
    .flatMap(({ entries }) => entries.filter(({ work, verdict }) => verdict.corrective && changed?.has(work.sha)));
  const distinctFixes = uniqBy(fixes, ({ work }) => work);
  const cell = (score: RatioScore | undefined): Inline[] =>
    score?.total
      ? [flagStatus(score.flag), ` ${formatRatio(score.ratio, thresholds)} (${score.corrective} of ${score.total})`]
      : ['no commits'];
  return {
    title,
    verdict: verdictOn(touched, worse, assessment),
    nextStep:
      turnedRed.length > 0
        ? 'This is about the plan, and no reason to hold the change. If you know why the fixes were needed, add a `Root-Cause:` trailer.'
        : undefined,
    blocks: [
      table(
        ['Milestone', 'Before', 'After'],
        touched.map((milestone) => [milestoneName(milestone), cell(milestone.before), cell(milestone)]),
      ),
      details(
        `${count(distinctFixes.length, turnedRed.length > 0 ? 'other corrective commit' : 'corrective commit')} in this change`,
        [commitTable(distinctFixes)],
      ),
      details('Review and planning debt notes', taskReviews(turnedRed)),
      leftOutDetails(leftOut.filter(({ work }) => changed?.has(work.sha))),
    ],
  };
}

function verdictOn(
  touched: readonly AssessedMilestone[],
  worse: readonly AssessedMilestone[],
  { source }: RatioAssessment,
): Inline[] {
  if (touched.length === 0) return [status('muted', `This change adds no commit to any ${nouns[source]}`), '.'];
  if (worse.length === 0)
    return [
      status('good', 'This change makes no flag worse'),
      `. It adds to ${enumerate(touched.map(nameInProse), 3)}.`,
    ];
  const isRed = worse.some(({ flag, isInferred }) => flag === 'red' && !isInferred);
  // A release or a quarter is judged against the repository's usual ratio, so its flag alone asks nothing of anyone.
  const tone = isPeriod(source) ? 'muted' : isRed ? 'bad' : 'caution';
  const moves = worse.map((milestone) => `of ${nameInProse(milestone)} to ${milestone.flag}`);
  return [status(tone, `This change raises the flag ${enumerate(moves, 3)}`), '.'];
}
