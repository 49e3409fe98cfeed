import { uniq } from 'es-toolkit';
import { append, groupBy } from '../../../core/collections.js';
import { count, isoDay } from '../../../core/wording.js';
import type { Classifier } from '../../../project/commits/classifier.js';
import { usualPlan } from '../../../project/plans/find-plans.js';
import { labelOfFile } from '../../../project/plans/labels.js';
import { listsFile } from '../../../project/plans/task-rows.js';
import { onlyEditsPlan, onlyFixesCi, planFolder, reasons } from '../left-out.js';
import type { Entry, Grouping, LeftOut, Milestone, Task } from '../model.js';
import type { Citation } from './citations.js';
import type { Plan, PlanMilestone } from './plan-history.js';
import { resolveCitation, tasksIn, type Reading } from './resolve.js';

export interface PlanEvidence {
  plans: readonly Plan[];
  citations: readonly Citation[];
  /** The paths that commits changed. It has at least those that touch a plan's folder or CI. */
  files: ReadonlyMap<string, string[]>;
  classify: Classifier;
}

interface Member {
  citation: Citation;
  readings: Reading[];
}

/** Work on a feature's branch that names none of its tasks or phases is counted for the plan as a whole. */
type Owner = PlanMilestone | Plan;

export function groupByPlan(evidence: PlanEvidence): Grouping {
  const { plans, files, classify } = evidence;
  const { members, leftOut } = findMembers(evidence);
  const judged = members.map((member) => ({ ...member, verdict: classify(member.citation.work.message) }));
  const planPaths = new Set(plans.flatMap(({ paths }) => paths));
  const filesOf = ({ citation }: Member): string[] =>
    (files.get(citation.work.sha) ?? []).filter((path) => !planPaths.has(path));

  // Where the plan lists no files for a task, what its first commits touched is its own.
  const builtFiles = new Map<Task, string[]>();
  for (const member of judged.filter(({ verdict, citation }) => !verdict.corrective && !citation.work.squashed)) {
    for (const { task } of member.readings.flatMap(tasksIn))
      for (const path of filesOf(member)) append(builtFiles, task, path);
  }

  const entries = new Map<Owner, Entry[]>();
  for (const member of judged) {
    const { verdict, readings, citation } = member;
    const isOwn = (path: string): boolean =>
      tasksMeant(readings).some((task) =>
        task.files.length > 0 ? listsFile(task, path) : builtFiles.get(task)?.includes(path),
      );
    if (verdict.corrective && onlyFixesCi(citation.work, filesOf(member), isOwn)) {
      leftOut.push({ work: citation.work, reason: reasons.ciRepair });
      continue;
    }
    for (const [owner, tasks] of readings.flatMap(ownersOf))
      append(entries, owner, { work: citation.work, verdict, tasks });
  }

  return {
    source: 'plan',
    origin: plans.length === 1 ? `\`${plans[0]?.path ?? ''}\`` : count(plans.length, 'plan'),
    milestones: plans.flatMap((plan) => milestonesOf(plan, entries, plans.length > 1)),
    leftOut: leftOut.sort((a, b) => a.work.position - b.work.position),
    remarks: [],
  };
}

function findMembers({ plans, citations, files }: PlanEvidence): {
  members: Member[];
  leftOut: LeftOut[];
} {
  const planPaths = new Set(plans.flatMap(({ paths }) => paths));
  const planFolders = [...planPaths].flatMap((path) => planFolder(path) ?? []);
  const lastCitedAt = citations.at(-1)?.work.position ?? 0;
  const byPull = groupBy(citations, ({ work }) => work.pull?.number ?? work.pull ?? work);
  const found = { members: [] as Member[], leftOut: [] as LeftOut[] };

  for (const siblings of byPull.values()) {
    const pullFiles = uniq(siblings.flatMap(({ work }) => files.get(work.sha) ?? []));
    for (const citation of siblings) {
      const { work, inHeadline } = citation;
      const paths = files.get(work.sha) ?? [];
      const resolution = resolveCitation(citation, plans, { files: paths, pullFiles, lastCitedAt });
      const readings = 'readings' in resolution ? resolution.readings : [];
      const tasks = readings.flatMap(tasksIn).map(({ task }) => task);
      if (onlyEditsPlan({ work, files: paths, planPaths, planFolders, tasks, inHeadline }))
        found.leftOut.push({ work, reason: reasons.planOnly });
      else if ('unresolved' in resolution) found.leftOut.push({ work, reason: resolution.unresolved });
      else found.members.push({ citation, readings });
    }
  }
  found.members.sort((a, b) => a.citation.work.position - b.citation.work.position);
  return found;
}

/** The tasks that it names or, where it names only milestones, all of theirs. */
function tasksMeant(readings: readonly Reading[]): Task[] {
  return readings.flatMap((reading) => {
    const named = tasksIn(reading);
    const all = reading.plan.tasks.flatMap(({ meanings }) => meanings);
    return (named.length > 0 ? named : all.filter(({ milestone }) => reading.labelled.includes(milestone))).map(
      ({ task }) => task,
    );
  });
}

/** In each milestone, a commit is attributed to the tasks that it names itself, and only failing that to its pull request's. */
function ownersOf(reading: Reading): [Owner, Task[]][] {
  const milestones = uniq([...tasksIn(reading).map(({ milestone }) => milestone), ...reading.labelled]);
  if (milestones.length === 0) return [[reading.plan, []]];
  return milestones.map((milestone) => {
    const [own = [], inherited = []] = [reading.own, reading.inherited].map((tasks) =>
      tasks.filter((task) => task.milestone === milestone),
    );
    return [milestone, (own.length > 0 ? own : inherited).map(({ task }) => task)];
  });
}

function milestonesOf(plan: Plan, entries: ReadonlyMap<Owner, Entry[]>, amongOthers: boolean): Milestone[] {
  const tasks = groupBy(
    plan.tasks.flatMap(({ meanings }) => meanings),
    ({ milestone }) => milestone,
  );
  const kept = plan.milestones.filter((milestone) => milestone.place.at === undefined || entries.has(milestone));
  const milestones = kept.map((milestone): Milestone => {
    const { label, title, place, since } = milestone;
    const needsPlanName =
      labelOfFile(plan.path)?.label === label
        ? false
        : /^M\d/.test(label)
          ? amongOthers && plan.path !== usualPlan
          : amongOthers || /tasks\.md$/i.test(plan.path);
    const isSuperseded = kept.findLast((other) => other.label === label) !== milestone;
    return {
      id: `${needsPlanName ? `${plan.name}/` : ''}${label}${isSuperseded ? ` of ${isoDay(since.time)}` : ''}`,
      title,
      place,
      tasks: (tasks.get(milestone) ?? []).map(({ task }) => task),
      entries: entries.get(milestone) ?? [],
    };
  });
  const unphased = entries.get(plan);
  const whole = {
    id: plan.name,
    title: 'no phase named',
    isRemainder: true,
    place: { path: plan.path, line: 1, at: plan.milestones.at(-1)?.place.at },
    tasks: [],
  };
  return unphased ? [...milestones, { ...whole, entries: unphased }] : milestones;
}
