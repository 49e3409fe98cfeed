import { append } from '../../../core/collections.js';
import { count, isoDay } from '../../../core/wording.js';
import type { Classifier } from '../../../project/commits/classifier.js';
import { usualPlan } from '../../../project/plans/find-plans.js';
import { labelOfFile } from '../../../project/plans/labels.js';
import { wholePlanLabel } from '../../../project/plans/read-plan.js';
import { listsFile } from '../../../project/plans/task-rows.js';
import { onlyFixesCi, reasons } from '../left-out.js';
import type { MilestoneEntry, Grouping, Milestone, MilestoneTask, Work } from '../model.js';
import type { Membership } from './find-members.js';
import { allTasksOf, isFeature, tasksByMilestone, type PlanMilestone, type TrackedPlan } from './plan-history.js';
import type { PlanIndex } from './plan-index.js';
import { milestonesIn, tasksNamedBy, type ResolvedCitation } from './resolve.js';

/** Work on a feature that is in none of its phases is counted for the plan as a whole. */
type Owner = PlanMilestone | TrackedPlan;

/** Given `changed`, only the plans that those commits add to have rows. */
export function groupByPlan(
  { plans, paths }: PlanIndex,
  membership: Membership,
  classify: Classifier,
  changed?: ReadonlySet<string>,
): Grouping {
  const { members, pathsOf } = membership;
  const leftOut = [...membership.leftOut];
  const judged = members.map((member) => ({ ...member, verdict: classify(member.work.message) }));
  const filesOf = (work: Work): string[] => pathsOf(work).filter((path) => !paths.has(path));

  // Where the plan lists no files for a task, what its first commits touched is its own.
  const builtFiles = new Map<MilestoneTask, string[]>();
  for (const { work, readings } of judged.filter(({ verdict, work }) => !verdict.corrective && !work.squashed)) {
    for (const { task } of readings.flatMap(tasksNamedBy))
      for (const path of filesOf(work)) append(builtFiles, task, path);
  }

  const entries = new Map<Owner, MilestoneEntry[]>();
  const byPlan = new Map<TrackedPlan, MilestoneEntry[]>();
  for (const { work, verdict, readings, placedBy } of judged) {
    const isOwn = (path: string): boolean =>
      tasksMeant(readings).some((task) =>
        task.files.length > 0 ? listsFile(task, path) : builtFiles.get(task)?.includes(path),
      );
    if (verdict.corrective && onlyFixesCi(work, filesOf(work), isOwn)) {
      leftOut.push({ work, reason: reasons.ciRepair });
      continue;
    }
    for (const reading of readings) {
      const owners = ownersOf(reading);
      const entry = {
        work,
        verdict,
        placedBy: placedBy ?? (milestonesIn(reading).length > 0 ? undefined : ('name' as const)),
      };
      for (const [owner, tasks] of owners) append(entries, owner, { ...entry, tasks });
      append(byPlan, reading.plan, { ...entry, tasks: owners.flatMap(([, tasks]) => tasks) });
    }
  }

  const rowsOf = (plan: TrackedPlan): Milestone[] => {
    const all = byPlan.get(plan) ?? [];
    const hasPhases = plan.milestones.some(({ label }) => label !== wholePlanLabel);
    if (hasPhases && !(isFeature(plan) && isMostlyInferred(all))) return milestonesOf(plan, entries, plans.length > 1);
    return all.length > 0 || plan.removedAt === undefined ? [wholeRow(plan, '', all)] : [];
  };
  const isOfChange = ({ work }: { work: Work }): boolean => changed?.has(work.sha) ?? true;
  return {
    source: 'plan',
    origin: plans.length === 1 ? `\`${plans[0]?.path ?? ''}\`` : count(plans.length, 'plan'),
    milestones: plans.filter((plan) => !changed || byPlan.get(plan)?.some(isOfChange)).flatMap(rowsOf),
    leftOut: leftOut.filter(isOfChange).sort((a, b) => a.work.position - b.work.position),
    remarks: [],
    isOfChange: changed !== undefined,
  };
}

function isMostlyInferred(entries: readonly MilestoneEntry[]): boolean {
  return entries.filter(({ placedBy }) => placedBy).length * 2 > entries.length;
}

function wholeRow(plan: TrackedPlan, title: string, entries: MilestoneEntry[]): Milestone {
  return {
    id: plan.name,
    title,
    isInferred: isMostlyInferred(entries),
    place: { path: plan.path, line: 1, at: plan.milestones.at(-1)?.place.at },
    tasks: allTasksOf(plan).map(({ task }) => task),
    entries,
  };
}

/** The tasks that it names or, where it names only milestones, all of theirs. */
function tasksMeant(readings: readonly ResolvedCitation[]): MilestoneTask[] {
  return readings.flatMap((reading) => {
    const named = tasksNamedBy(reading);
    const all = allTasksOf(reading.plan);
    return (named.length > 0 ? named : all.filter(({ milestone }) => reading.labelled.includes(milestone))).map(
      ({ task }) => task,
    );
  });
}

/** In each milestone, a commit is attributed to the tasks that it names itself, and only failing that to its pull request's. */
function ownersOf(reading: ResolvedCitation): [Owner, MilestoneTask[]][] {
  const milestones = milestonesIn(reading);
  if (milestones.length === 0) return [[reading.plan, []]];
  return milestones.map((milestone) => {
    const [own = [], inherited = []] = [reading.own, reading.inherited].map((tasks) =>
      tasks.filter((task) => task.milestone === milestone),
    );
    return [milestone, (own.length > 0 ? own : inherited).map(({ task }) => task)];
  });
}

function milestonesOf(
  plan: TrackedPlan,
  entries: ReadonlyMap<Owner, MilestoneEntry[]>,
  amongOthers: boolean,
): Milestone[] {
  const tasks = tasksByMilestone(plan);
  const kept = plan.milestones.filter((milestone) => milestone.place.at === undefined || entries.has(milestone));
  const milestones = kept.map((milestone): Milestone => {
    const { label, title, place, since } = milestone;

    const isSuperseded = kept.findLast((other) => other.label === label) !== milestone;
    return {
      id: `${needsPlanName(plan, label, amongOthers) ? `${plan.name}/` : ''}${label}${isSuperseded ? ` of ${isoDay(since.time)}` : ''}`,
      title,
      place,
      tasks: (tasks.get(milestone) ?? []).map(({ task }) => task),
      entries: entries.get(milestone) ?? [],
      isInferred: isMostlyInferred(entries.get(milestone) ?? []),
    };
  });
  const unphased = entries.get(plan);
  return unphased ? [...milestones, wholeRow(plan, 'no phase named', unphased)] : milestones;
}

/** A label such as "Phase 2" needs its plan's name before it. `M2` does not, in the usual plan or in a file named after it. */
function needsPlanName({ path }: TrackedPlan, label: string, amongOthers: boolean): boolean {
  if (labelOfFile(path)?.label === label) return false;
  if (/^M\d/.test(label)) return amongOthers && path !== usualPlan;
  return amongOthers || /tasks\.md$/i.test(path);
}
