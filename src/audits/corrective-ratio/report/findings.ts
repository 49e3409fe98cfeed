import { count } from '../../../core/wording.js';
import type { Finding } from '../../../report/findings.js';
import type { Assessed, Assessment } from '../assessment.js';
import { isPeriod, recentPeriods, type Entry, type Place } from '../model.js';
import { nameTasks } from '../review/debt-notes.js';
import { sharingFixes } from '../review/review.js';
import { causeNames } from '../review/root-cause.js';
import { formatRatio, isWorse } from '../score.js';

export function findingsOf(assessment: Assessment): Finding[] {
  const { milestones, source, changed } = assessment;
  if (changed) return milestones.flatMap((milestone) => worsened(milestone, assessment));
  const current = isPeriod(source) ? milestones.slice(-recentPeriods) : milestones;
  return current.flatMap((milestone) => redFlags(milestone, assessment));
}

/** Red is a warning only where someone planned the milestone. */
function levelOf({ flag, isRemainder }: Assessed, { source }: Assessment): Finding['level'] {
  return flag === 'red' && !isPeriod(source) && !isRemainder ? 'warning' : 'notice';
}

function redFlags(milestone: Assessed, assessment: Assessment): Finding[] {
  if (milestone.flag !== 'red') return [];
  const fixes = milestone.entries.filter(({ verdict }) => verdict.corrective);
  const flag: Finding = {
    rule: 'red-milestone',
    level: levelOf(milestone, assessment),
    message: `${milestone.id} is red: ${figures(milestone, assessment)}.`,
    ...locate([...milestone.reviews.map(({ task }) => task?.place).slice(0, 1), milestone.place], fixes),
  };
  const tasks = sharingFixes(milestone.reviews).flatMap((group): Finding[] => {
    const [{ task, diagnosis, fixes: own }] = group;
    if (!diagnosis) return [];
    const message = `${nameTasks(group)} of ${milestone.id} needed ${count(own.length, 'fix', 'fixes')}. Root cause: ${causeNames[diagnosis.cause]}.`;
    return [{ rule: 'corrected-task', level: 'notice', message, ...locate([task?.place], own) }];
  });
  return [flag, ...tasks];
}

function worsened(milestone: Assessed, assessment: Assessment): Finding[] {
  const { before, flag, id } = milestone;
  if (!before || !isWorse(flag, before.flag)) return [];
  const added = milestone.entries.filter(({ work }) => assessment.changed?.has(work.sha));
  const fixes = added.filter(({ verdict }) => verdict.corrective);
  const culprits = fixes.length > 0 ? fixes : added;
  return [
    {
      rule: 'flag-worsened',
      level: levelOf(milestone, assessment),
      message: `This change takes ${id} from ${before.flag} to ${flag}: ${figures(milestone, assessment)}.`,
      ...locate([...culprits.flatMap(({ tasks }) => tasks.map(({ place }) => place)), milestone.place], culprits),
    },
  ];
}

function figures({ corrective, total, ratio }: Assessed, { source, usual, thresholds }: Assessment): string {
  const beside =
    isPeriod(source) && usual !== undefined ? `; this repository's usual ratio is ${usual.toFixed(2)}` : '';
  return `${corrective} of its ${count(total, 'commit')} ${corrective === 1 ? 'is' : 'are'} corrective (${formatRatio(ratio, thresholds)})${beside}`;
}

/** The first place that today's plan still has, or else the newest of the commits. */
function locate(
  places: readonly (Place | undefined)[],
  entries: readonly Entry[],
): Pick<Finding, 'path' | 'line' | 'commit'> {
  const place = places.find((candidate) => candidate && candidate.at === undefined);
  return place ? { path: place.path, line: place.line } : { commit: entries.at(-1)?.work.sha };
}
