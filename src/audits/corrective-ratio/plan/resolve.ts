import { memoize, uniq } from 'es-toolkit';
import { secondsPerDay } from '../../../core/time.js';
import { reasons } from '../left-out.js';
import type { Work } from '../model.js';
import type { PlanCitation } from './citations.js';
import { isDated, isWithin } from '../../../project/plans/dates.js';
import { parentLabel } from '../../../project/plans/labels.js';
import { listsFile } from '../../../project/plans/task-rows.js';
import {
  tasksByMilestone,
  isFeature,
  isNumberedFeature,
  type PlanMilestone,
  type TrackedPlan,
  type TrackedTask,
} from './plan-history.js';
import type { PlanIndex } from './plan-index.js';
import { namedIds, type Mention } from '../../../project/plans/task-ids.js';

/** The tasks and milestones of one plan that a citation names. */
export interface ResolvedCitation {
  plan: TrackedPlan;
  own: TrackedTask[];
  inherited: TrackedTask[];
  labelled: PlanMilestone[];
}

export interface TouchedFiles {
  paths: ReadonlySet<string>;
  /** The plans in whose folders they lie. */
  holders: ReadonlySet<TrackedPlan>;
}

export interface PlanContext {
  /** The paths that the commit changed, where they were read. */
  files: TouchedFiles;
  /** The same for all of its pull request. */
  pullFiles: TouchedFiles;
  /** The plans that may list one of `files`. */
  listing: () => TrackedPlan[];
  /** A plan that was written at this position or later describes work that was done before it. */
  afterTheFactFrom: number;
}

export type Resolution = { readings: ResolvedCitation[] } | { unresolved: string };

/** A plan is often merged after the first work on it. Long before it, the same ids meant something else. */
export const graceSeconds = 7 * secondsPerDay;
/** For this long after the last work on a feature, what resembles that work is taken to be more of it. */
export const followUpSeconds = 30 * secondsPerDay;

/** Works out which plan's tasks and milestones a commit means. */
export function resolveCitation(citation: PlanCitation, index: PlanIndex, context: PlanContext): Resolution {
  const { work, namedPlans, branchPlan } = citation;
  const named = uniq([...namedPlans, ...(branchPlan ? [branchPlan] : [])]);
  const touched = context.pullFiles.holders;
  // Within a squash, the plan that it edits says more than a name in one commit's body.
  const rivals = citation.namedInPassing && work.parts > 1 ? touched : [];
  if (named.length > 0) return resolveAmong(uniq([...named, ...rivals]), citation, context);

  // One of these wins whenever it has what the commit names, so the others are seldom read.
  const likely = uniq([...index.general, ...touched, ...context.listing(), ...index.activeAt(work.position)]);
  const resolution = resolveAmong(likely, citation, context);
  return 'readings' in resolution || resolution.unresolved === reasons.ambiguous
    ? resolution
    : resolveAmong(index.plans, citation, context);
}

/** Hundreds of plans may have a T001 or a WP01, so each is read only once the answer depends on it. */
function resolveAmong(plans: readonly TrackedPlan[], citation: PlanCitation, context: PlanContext): Resolution {
  const { work, namedPlans, branchPlan } = citation;
  const rejections = new Set<string>();
  const readingOf = memoize((plan: TrackedPlan): ResolvedCitation | undefined => {
    const reading = read(citation, plan);
    if (isEmpty(reading) || !isCredible(reading, citation, context)) return undefined;
    const isNamed = namedPlans.includes(plan) || plan === branchPlan;
    const anyTime = (isNamed && isNumberedFeature(plan)) || plan.created.position >= context.afterTheFactFrom;
    const timely = withinTime(reading, work, anyTime);
    if (typeof timely !== 'string') return timely;
    rejections.add(timely);
    return undefined;
  });
  if (!plans.some(readingOf)) {
    // Of many plans with a Phase 2, most are not written yet, so that is the least informative reason.
    const mostInformativeFirst = [reasons.outsideDates, reasons.finishedPhase, reasons.beforePlan];
    return { unresolved: mostInformativeFirst.find((reason) => rejections.has(reason)) ?? reasons.unknown };
  }

  // Milestones such as M1 and M2 in files of their own do not compete.
  const chosen = haveSameIds(plans, readingOf) ? chooseAmong(plans, readingOf, citation, context) : plans;
  return haveSameIds(chosen, readingOf)
    ? { unresolved: reasons.ambiguous }
    : { readings: chosen.flatMap((plan) => readingOf(plan) ?? []) };
}

/**
 * "Task 2" and "Phase 2" are everyday phrases. Where tasks are only numbered, they mean a feature whose plan the commit
 * edits or, given its name or a subject that has them, one whose plan was edited no more than a month before.
 */
function isCredible({ plan }: ResolvedCitation, citation: PlanCitation, { pullFiles }: PlanContext): boolean {
  const { work, namedPlans, branchPlan, inHeadline, inSubject } = citation;
  if (!isFeature(plan) || plan.tasks[0]?.id.prefix !== 'TASK') return true;
  if (plan === branchPlan || plan.paths.some((path) => pullFiles.paths.has(path))) return true;
  const isNamed = namedPlans.includes(plan);
  if (isNamed && (inSubject.length > 0 || isNumberedFeature(plan))) return true;
  return (isNamed || inHeadline || inSubject.length > 0) && work.landedAt < plan.lastEdited.time + followUpSeconds;
}

/**
 * A commit that names its own task or milestone takes no other milestone from its pull request. A subject that names
 * a phase makes the body's tasks of other phases mere references.
 */
export function withOwnMilestones(
  readings: readonly ResolvedCitation[],
  { work, ownLabels, inSubject }: PlanCitation,
): ResolvedCitation[] {
  const isOwnLabel = ({ label }: PlanMilestone): boolean =>
    ownLabels.some((own) => own === label || parentLabel(own) === label);
  const labelled = readings.flatMap((reading) => reading.labelled.filter(isOwnLabel));
  const namesPhase = labelled.some(({ label }) => label.startsWith('Phase'));
  const tasks = readings.flatMap(({ own }) =>
    namesPhase ? inSubject.flatMap((mention) => namedIds(mention, own)) : own,
  );
  const own = new Set([...labelled, ...tasks.map(({ milestone }) => milestone)]);
  if (own.size === 0) {
    // The title of a pull request that spans a feature's phases does not tell which of them one of its commits served.
    const isWholePull = work.squashed && work.parts === 1;
    return readings.map((reading) =>
      !isWholePull && isFeature(reading.plan) && milestonesIn(reading).length > 1 ? wholeOf(reading.plan) : reading,
    );
  }
  return readings
    .map((reading) => ({
      plan: reading.plan,
      own: reading.own.filter(({ milestone }) => own.has(milestone)),
      inherited: reading.inherited.filter(({ milestone }) => own.has(milestone)),
      labelled: reading.labelled.filter((milestone) => own.has(milestone)),
    }))
    .filter((reading) => !isEmpty(reading));
}

/** Work on a feature, in no known task or phase. */
export function wholeOf(plan: TrackedPlan): ResolvedCitation {
  return { plan, own: [], inherited: [], labelled: [] };
}

export function milestonesIn(reading: ResolvedCitation): PlanMilestone[] {
  return uniq([...tasksNamedBy(reading).map(({ milestone }) => milestone), ...reading.labelled]);
}

function read({ work, own, inherited, labels }: PlanCitation, plan: TrackedPlan): ResolvedCitation {
  const tasksOf = (mentions: readonly Mention[]): TrackedTask[] =>
    uniq(mentions.flatMap((mention) => namedIds(mention, plan.tasks))).flatMap(({ meanings }) =>
      currentMeaning(
        meanings,
        work,
        (task) => task.since,
        (task) => task.milestone,
      ),
    );
  const hasLabel = (label: string): boolean => plan.milestones.some((milestone) => milestone.label === label);
  const labelled = uniq(labels.map((label) => (hasLabel(label) ? label : parentLabel(label)))).flatMap((label) =>
    currentMeaning(
      plan.milestones.filter((milestone) => milestone.label === label),
      work,
      ({ since }) => since.position,
      (milestone) => milestone,
    ),
  );
  return { plan, own: tasksOf(own), inherited: tasksOf(inherited), labelled };
}

/** Of the meanings that a name has had: the one whose dates hold the work, else the last one written before it. */
function currentMeaning<Meaning>(
  meanings: readonly Meaning[],
  work: Work,
  since: (meaning: Meaning) => number,
  milestoneOf: (meaning: Meaning) => PlanMilestone,
): Meaning[] {
  const possible = meanings.filter((meaning) => isWithin(milestoneOf(meaning).window, work.landedAt));
  const newest = possible.findLast((candidate) => since(candidate) <= work.position) ?? possible[0];
  const peers = possible.filter((candidate) => newest && since(candidate) === since(newest));
  const meaning = peers.findLast((peer) => isDated(milestoneOf(peer).window)) ?? newest ?? meanings.at(-1);
  return meaning === undefined ? [] : [meaning];
}

/**
 * The part of a reading that fits the work's time, or why none does. `anyTime` is for a feature that the commit names,
 * or a plan that was written after all the work.
 */
function withinTime(reading: ResolvedCitation, work: Work, anyTime: boolean): ResolvedCitation | string {
  const { plan, own, inherited, labelled } = reading;
  const rejections: string[] = [];
  const allows = (milestone: PlanMilestone, byLabel: boolean): boolean => {
    const { window } = milestone;
    const afterPlan =
      work.position >= plan.created.position || work.landedAt > plan.created.time - (byLabel ? 0 : graceSeconds);
    if (!isWithin(window, work.landedAt)) rejections.push(reasons.outsideDates);
    else if (!anyTime && !afterPlan && window.from === undefined) rejections.push(reasons.beforePlan);
    else if (!anyTime && byLabel && isStalePhase(milestone, plan, work)) rejections.push(reasons.finishedPhase);
    else return true;
    return false;
  };
  const timely = {
    plan,
    own: own.filter(({ milestone }) => allows(milestone, false)),
    inherited: inherited.filter(({ milestone }) => allows(milestone, false)),
    labelled: labelled.filter((milestone) => allows(milestone, true)),
  };
  return isEmpty(timely) ? (rejections[0] ?? timely) : timely;
}

/** Many plans have a "Phase 2". Once this plan's is ticked off and the plan is no longer edited, the label means another's. */
function isStalePhase(milestone: PlanMilestone, plan: TrackedPlan, work: Work): boolean {
  if (!milestone.label.startsWith('Phase')) return false;
  const tasks = tasksByMilestone(plan).get(milestone) ?? [];
  const monthBefore = plan.edits.findLast(({ time }) => time < work.landedAt - followUpSeconds)?.position ?? -1;
  const isDormant = tasks.every(({ since, doneAt = since }) => doneAt <= monthBefore);
  // A few tasks are often never ticked, and an edit to another part of the plan does not bring the phase back.
  if (isDormant && tasks.filter(({ doneAt }) => doneAt === undefined).length * 2 < tasks.length) return true;
  if (plan.edits.some(({ time }) => Math.abs(work.landedAt - time) < graceSeconds)) return false;
  const isPast = plan.lastEdited.position < work.position;
  const open = tasks.filter(({ doneAt = Infinity, task }) => doneAt >= work.position && !(isPast && task.place?.at));
  const isAbandoned = !plan.edits.some(({ time }) => time < work.landedAt && work.landedAt < time + followUpSeconds);
  return open.length === 0 || (isAbandoned && open.length * 2 < tasks.length);
}

/**
 * Chooses among plans that all have the cited ids, since ids restart in every feature. The filters apply in turn, the most
 * reliable first, and one that would leave no plan is skipped.
 */
function chooseAmong(
  plans: readonly TrackedPlan[],
  readingOf: (plan: TrackedPlan) => ResolvedCitation | undefined,
  { work, own, inherited }: PlanCitation,
  { files, pullFiles }: PlanContext,
): readonly TrackedPlan[] {
  const touches = (touched: TouchedFiles) => (plan: TrackedPlan) => plan.paths.some((path) => touched.paths.has(path));
  const isWritten = ({ created }: TrackedPlan): boolean => created.position <= work.position;
  const newest = memoize(() =>
    plans.reduceRight(
      (found, plan) =>
        plan.created.position > found && isWritten(plan) && readingOf(plan) ? plan.created.position : found,
      -Infinity,
    ),
  );
  const isActive = ({ created, lastEdited }: TrackedPlan): boolean =>
    lastEdited.position >= work.position || created.position === newest();
  const hasTask = (holds: (task: TrackedTask) => boolean) => (plan: TrackedPlan) =>
    own.length + inherited.length > 0 && tasksNamedBy(readingOf(plan) ?? wholeOf(plan)).some(holds);
  const paths = memoize(() => [...files.paths]);
  const isOpen = hasTask(({ doneAt = Infinity }) => doneAt >= work.position);
  const tests: ((plan: TrackedPlan) => boolean)[] = [
    touches(files),
    touches(pullFiles),
    isWritten,
    (plan) => files.holders.has(plan),
    ({ removedAt = Infinity }) => removedAt >= work.position,
    (plan) => isActive(plan) || isOpen(plan),
    hasTask(({ task }) => task.files.length > 0 && paths().some((path) => listsFile(task, path))),
    isActive,
    isOpen,
  ];
  return tests.reduce((left, test) => {
    const passing = left.length > 1 ? left.filter(test) : left;
    return passing.some(readingOf) ? passing : left;
  }, plans);
}

function haveSameIds(
  plans: readonly TrackedPlan[],
  readingOf: (plan: TrackedPlan) => ResolvedCitation | undefined,
): boolean {
  const claimed = new Set<string>();
  return plans.some((plan) => {
    const reading = readingOf(plan) ?? wholeOf(plan);
    const claims = [...tasksNamedBy(reading).map(({ id }) => id.digits), ...reading.labelled.map(({ label }) => label)];
    if (claims.some((claim) => claimed.has(claim))) return true;
    for (const claim of claims) claimed.add(claim);
    return false;
  });
}

export function tasksNamedBy({ own, inherited }: ResolvedCitation): TrackedTask[] {
  return uniq([...own, ...inherited]);
}

function isEmpty(reading: ResolvedCitation): boolean {
  return tasksNamedBy(reading).length + reading.labelled.length === 0;
}
