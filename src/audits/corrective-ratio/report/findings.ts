import { upperFirst } from 'es-toolkit';
import { count } from '../../../core/wording.js';
import type { Finding } from '../../../report/findings.js';
import { formatRatio, isWorse, type AssessedMilestone, type RatioAssessment } from '../assessment.js';
import { isFix, isPeriod, recentPeriods, type MilestoneEntry, type PlaceInPlan } from '../model.js';
import { describeFixes, groupBySharedFixes, hasCause, nameTasks } from '../review/review.js';
import { causeNames } from '../review/root-cause.js';

export function findingsOf(assessment: RatioAssessment): Finding[] {
  const { milestones, source, changed } = assessment;
  if (changed) return milestones.flatMap((milestone) => worsened(milestone, assessment));
  const current = isPeriod(source) ? milestones.slice(-recentPeriods) : milestones;
  return current.flatMap((milestone) => redFlags(milestone, assessment));
}

/** Red is a warning only where someone planned the milestone, and its commits say that they belong to it. */
function levelOf({ flag, isInferred }: AssessedMilestone, { source }: RatioAssessment): Finding['level'] {
  return flag === 'red' && !isPeriod(source) && !isInferred ? 'warning' : 'notice';
}

function redFlags(milestone: AssessedMilestone, assessment: RatioAssessment): Finding[] {
  if (milestone.flag !== 'red') return [];
  const fixes = milestone.entries.filter(isFix);
  const flag: Finding = {
    rule: 'red-milestone',
    subject: milestone.id,
    level: levelOf(milestone, assessment),
    message: `${milestone.id} is red: ${figures(milestone, assessment)}.`,
    ...locate([...milestone.reviews.map(({ task }) => task?.place).slice(0, 1), milestone.place], fixes),
  };
  const tasks = groupBySharedFixes(milestone.reviews).flatMap((group): Finding[] => {
    const [review] = group;
    const { task, diagnosis, fixes: own, escaped } = review;
    if (!diagnosis || (!hasCause(review) && escaped < 2)) return [];
    const cause = diagnosis.cause === 'unclassified' ? '' : ` Root cause: ${causeNames[diagnosis.cause]}.`;
    const message = `${upperFirst(nameTasks(group))} of ${milestone.id} ${describeFixes(review)}.${cause}`;
    return [{ rule: 'corrected-task', level: 'notice', message, ...locate([task?.place], own) }];
  });
  return [flag, ...tasks];
}

function worsened(milestone: AssessedMilestone, assessment: RatioAssessment): Finding[] {
  const { before, flag, id } = milestone;
  if (!before || !isWorse(flag, before.flag)) return [];
  const added = milestone.entries.filter(({ work }) => assessment.changed?.has(work.sha));
  const fixes = added.filter(isFix);
  const responsible = fixes.length > 0 ? fixes : added;
  return [
    {
      rule: 'flag-worsened',
      subject: id,
      level: levelOf(milestone, assessment),
      message: `This change raises the flag of ${id} from ${before.flag} to ${flag}: ${figures(milestone, assessment)}.`,
      ...locate([...responsible.flatMap(({ tasks }) => tasks.map(({ place }) => place)), milestone.place], responsible),
    },
  ];
}

function figures(
  { corrective, total, ratio }: AssessedMilestone,
  { source, usual, thresholds }: RatioAssessment,
): string {
  const beside =
    isPeriod(source) && usual !== undefined ? `; this repository's usual ratio is ${usual.toFixed(2)}` : '';
  return `${corrective} of its ${count(total, 'commit')} ${corrective === 1 ? 'is' : 'are'} corrective (${formatRatio(ratio, thresholds)})${beside}`;
}

/** The first place that today's plan still has, or else the newest of the commits. */
function locate(
  places: readonly (PlaceInPlan | undefined)[],
  entries: readonly MilestoneEntry[],
): Pick<Finding, 'path' | 'line' | 'commit'> {
  const place = places.find((candidate) => candidate && candidate.at === undefined);
  return place ? { path: place.path, line: place.line } : { commit: entries.at(-1)?.work.sha };
}
