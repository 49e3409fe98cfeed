/* Places the commits that name no task or milestone. */
import { memoize, uniq, uniqBy } from 'es-toolkit';
import { append, groupBy } from '../../../core/collections.js';
import { withoutSubtasks } from '../../../project/plans/task-ids.js';
import { listsFile } from '../../../project/plans/task-rows.js';
import { roleOf } from '../../../project/roles.js';
import type { FileChange } from '../../../sources/history/history.js';
import type { PlacedBy, Work } from '../model.js';
import { allTasksOf, isFeature, isNumberedFeature, type TrackedPlan, type TrackedTask } from './plan-history.js';
import { mostCommitsOfOneFeature, type PlanIndex } from './plan-index.js';
import { followUpSeconds, graceSeconds, milestonesIn, wholeOf, type ResolvedCitation } from './resolve.js';

/** A commit, and what it is work on. */
export interface Member {
  work: Work;
  readings: ResolvedCitation[];
  placedBy?: PlacedBy;
}

/** When a feature was worked on, and the month after each time, in seconds since the epoch. */
export type Period = { from: number; until: number }[];

/** A folder, a glob, or a name that any folder may hold. */
const manyFiles = /\/$|\*|^(?:index|__init__|mod|main|page|route|layout|types|utils)\.\w+$/;

/** By the tasks that a commit ticks, or else by those that the rest of its pull request ticks. */
export function placeByTicks(unplaced: ReadonlySet<Work>, all: readonly Work[], { plans }: PlanIndex): Member[] {
  const ticks = new Map<string, [TrackedPlan, TrackedTask][]>();
  for (const plan of plans) {
    for (const task of allTasksOf(plan)) if (task.tickedIn !== undefined) append(ticks, task.tickedIn, [plan, task]);
  }
  const readingsOf = (shas: readonly string[]): ResolvedCitation[] =>
    [
      ...groupBy(
        shas.flatMap((sha) => ticks.get(sha) ?? []),
        ([plan]) => plan,
      ),
    ].map(([plan, ticked]) => ({ ...wholeOf(plan), own: withoutSubtasks(ticked.map(([, task]) => task)) }));

  return [...groupBy(all, ({ landing }) => landing).values()].flatMap((landed) => {
    const [only, second] = readingsOf(uniq(landed.map(({ sha }) => sha)));
    if (!only) return [];
    const shared = second || landed.length > mostCommitsOfOneFeature ? [] : [sharedByAllCommits(only)];
    return landed.flatMap((work): Member[] => {
      const own = work.parts === 1 ? readingsOf([work.sha]) : [];
      const readings = own.length > 0 ? own : shared;
      return unplaced.has(work) && readings.length > 0 ? [{ work, readings, placedBy: 'ticks' }] : [];
    });
  });
}

/** What is certain of each commit of a pull request that ticks these tasks: the one task, the one phase, or the feature. */
function sharedByAllCommits(reading: ResolvedCitation): ResolvedCitation {
  const milestones = milestonesIn(reading);
  return reading.own.length === 1
    ? reading
    : { ...wholeOf(reading.plan), labelled: milestones.length === 1 ? milestones : [] };
}

export function periodsOf({ plans }: PlanIndex, members: readonly Member[]): Map<TrackedPlan, Period> {
  const periods = new Map(
    plans
      .filter(isFeature)
      .map((plan) => [plan, [{ from: plan.created.time - graceSeconds, until: plan.created.time + followUpSeconds }]]),
  );
  for (const { work, readings } of members.toSorted((a, b) => a.work.landedAt - b.work.landedAt)) {
    const until = work.landedAt + followUpSeconds;
    for (const { plan } of readings) {
      const span = periods.get(plan)?.find((known) => isDuring([known], work));
      if (span) span.until = Math.max(span.until, until);
      else periods.get(plan)?.push({ from: work.landedAt, until });
    }
  }
  return periods;
}

export function isDuring(period: Period | undefined, { landedAt }: Work): boolean {
  return period?.some(({ from, until }) => landedAt >= from && landedAt <= until) ?? false;
}

/** By the feature's branch or name. A name with no number may also be a module's, so it counts only in the feature's time. */
export function placeByName(
  unplaced: Iterable<Work>,
  index: PlanIndex,
  periods: ReadonlyMap<TrackedPlan, Period>,
): Member[] {
  return [...unplaced].flatMap((work): Member[] => {
    const ofBranch = index.ofBranch(work.pull?.branch ?? '');
    const named = (ofBranch ? [ofBranch] : index.namedInHeadline(work)).filter(
      (plan) =>
        isDuring(periods.get(plan), work) ||
        (isNumberedFeature(plan) && (ofBranch ?? work.position >= plan.created.position)),
    );
    return named.length === 1 ? [{ work, readings: named.map(wholeOf), placedBy: 'name' }] : [];
  });
}

export interface FileEvidence {
  index: PlanIndex;
  periods: ReadonlyMap<TrackedPlan, Period>;
  members: readonly Member[];
  changes: ReadonlyMap<string, FileChange[]>;
}

/**
 * By the feature that created most of the code that a commit changes. A file that was there before the feature is
 * shared with other work, so it tells nothing. Fixes and other commits are placed alike, or the ratio would be biased.
 */
export function placeByFiles(unplaced: readonly Work[], { index, periods, members, changes }: FileEvidence): Member[] {
  const membersBySha = groupBy(members, ({ work }) => work.sha);
  const unplacedBySha = groupBy(unplaced, ({ sha }) => sha);
  const commits = uniqBy([...members.map(({ work }) => work), ...unplaced], ({ sha }) => sha);
  /** A file is its feature's until work on that feature first pauses. */
  const creators = new Map<string, { plan: TrackedPlan; until: number }>();
  const placed: Member[] = [];

  for (const commit of commits.sort((a, b) => a.position - b.position)) {
    const changed = changes.get(commit.sha) ?? [];
    const served = uniq(
      (membersBySha.get(commit.sha) ?? []).flatMap(({ readings }) => readings.map(({ plan }) => plan)),
    );
    const isCurrent = (plan: TrackedPlan): boolean => isDuring(periods.get(plan), commit);
    // A commit that brings a feature's plan along with code starts that feature.
    const started = uniq(changed.flatMap(({ path }) => (index.paths.has(path) ? index.holding(path) : []))).filter(
      (plan) => plan.created.position === commit.position,
    );
    // A commit that archives a feature names it, but any code in it is other work.
    const archives = changed.some(({ path, status }) => status === 'renamed' && index.paths.has(path));
    const isNamedOnly = membersBySha.get(commit.sha)?.every(({ placedBy }) => placedBy === 'name');
    const features = archives && isNamedOnly ? [] : served.length > 0 ? served : started;
    const code = codeIn(changed);
    for (const { path, status, previousPath = '' } of code) {
      const earlier = creators.get(previousPath);
      if (earlier) creators.set(path, earlier);
      if (status !== 'added') continue;
      const [plan, rival] =
        features.length === 1
          ? features
          : uniq([...features, ...index.mayList([path])]).filter((each) => isCurrent(each) && ownsFile(each, path));
      const span = plan && periods.get(plan)?.find((each) => isDuring([each], commit));
      if (span && !rival) creators.set(path, { plan, until: span.until });
    }

    const creatorOf = ({ path }: FileChange): TrackedPlan | undefined => {
      const { plan, until = 0 } = creators.get(path) ?? {};
      return commit.landedAt <= until ? plan : undefined;
    };
    const [creator] = [...groupBy(code, creatorOf)].find(([, own]) => own.length * 2 > code.length) ?? [];
    const plan = started.length === 1 && code.length > 0 ? started[0] : creator;
    // A squash's files are not those of each of its commits, so they must not overrule what some of them name.
    if (!plan || !isCurrent(plan) || served.some((other) => other !== plan)) continue;
    for (const part of unplacedBySha.get(commit.sha) ?? [])
      placed.push({ work: part, readings: [wholeOf(plan)], placedBy: 'files' });
  }
  return placed;
}

/** The product's code or, where a commit changes none, its tests. */
export function codeIn(changed: readonly FileChange[]): FileChange[] {
  const product = changed.filter(({ path }) => roleOf(path) === 'product');
  return product.length > 0 ? product : changed.filter(({ path }) => roleOf(path) === 'test');
}

/** Whether the plan lists the file, or the file lies in a folder that is named after the feature. */
export function ownsFile(plan: TrackedPlan, path: string): boolean {
  const isNamesake = `/${path.replaceAll('_', '-')}`.includes(`/${plan.name.replace(/^\d+-/, '')}/`);
  return isNamesake || listsFile({ files: singleFilesOf(plan) }, path);
}

const singleFilesOf = memoize((plan: TrackedPlan): string[] =>
  uniq(allTasksOf(plan).flatMap(({ task }) => task.files)).filter((listed) => !manyFiles.test(listed)),
);
