/* Which plans a change can add to, and which commits decide their figures. */
import { uniq, uniqBy } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import type { Change } from '../../../project/context.js';
import { findVersions } from '../../../project/history/read-history.js';
import type { FoundPlans } from '../../../project/plans/find-plans.js';
import { labelsIn } from '../../../project/plans/labels.js';
import { reasons } from '../left-out.js';
import type { Grouping, Work } from '../model.js';
import type { ProjectHistory } from '../project-history.js';
import { linkCommits } from '../work/commit-graph.js';
import { listWork } from '../work/list-work.js';
import { citationReader } from './citations.js';
import { findMembers } from './find-members.js';
import { ownsFile, codeIn, type Period } from './placement.js';
import { isFeature, tracePlan, type TrackedPlan } from './plan-history.js';
import { PlanIndex } from './plan-index.js';
import { followUpSeconds, graceSeconds } from './resolve.js';

/** With fewer features, or a change of more files, finding the commits that matter costs more than placing them all. */
const leastFeatures = 20;
const mostFiles = 200;

/** The answer for a change that can add to no milestone, where today's plans and the change alone show that. */
export async function groupingIfUnplanned(change: Change, { texts }: FoundPlans): Promise<Grouping | undefined> {
  const [commits, files] = await Promise.all([change.commits(), change.changedFiles()]);
  const open = { pull: change.pullRequest, commits: new Set(commits.map(({ sha }) => sha)) };
  const work = listWork({ graph: linkCommits(commits), tips: [change.head], merged: [], open });
  const plans = [...texts].map(([path, text]) =>
    tracePlan(path, [{ ...text, path, sha: undefined, position: -1, time: 0 }]),
  );
  const index = new PlanIndex(plans, work);
  const cite = citationReader(index);
  const citations = work.flatMap((item) => cite(item) ?? []);

  const isPlanning = ({ path }: { path: string }): boolean => index.paths.has(path) || index.holding(path).length > 0;
  const onlyPlans = files.length > 0 && files.every(isPlanning) && !citations.some(({ inHeadline }) => inHeadline);
  // An earlier version of a plan may have had a label that today's has not.
  const namesPlan = (item: Work): boolean => plansNamedBy(item, index).length > 0 || labelsIn(textOf(item)).length > 0;
  const isApart = citations.length + codeIn(files).length === 0 && !files.some(isPlanning) && !work.some(namesPlan);
  if (!onlyPlans && !isApart) return undefined;
  const leftOut = citations.map((citation) => ({ work: citation.work, reason: reasons.planOnly }));
  return { source: 'plan', origin: 'the plans', milestones: [], leftOut, remarks: [], isOfChange: true };
}

/** All the work since the oldest plan that the change can add to was begun, and what names such a plan before that. */
export async function workThatDecides(index: PlanIndex, past: ProjectHistory): Promise<readonly Work[]> {
  const own = past.work.filter(({ sha }) => past.changed?.has(sha));
  const plans = index.plans.filter(isFeature).length < leastFeatures ? undefined : await plansInReach(own, index, past);
  if (!plans?.every(isFeature) || plans.some(hasStartDate)) return past.work;
  if (plans.length === 0) return own;

  const since = Math.min(...plans.map(({ created }) => created.time)) - graceSeconds;
  const position = Math.min(...plans.map(({ created }) => created.position));
  const wanted = new PlanIndex(plans, []);
  const matters = (work: Work): boolean =>
    work.landedAt >= since ||
    work.position >= position ||
    wanted.namedIn(textOf(work)).length + plansNamedBy(work, wanted).length > 0;
  return withTheirLandings([...own, ...past.work.filter(matters)], past);
}

/** Those that its commits name or tick, and those still under way that may have created the code that the others change. */
async function plansInReach(
  own: readonly Work[],
  index: PlanIndex,
  past: ProjectHistory,
): Promise<TrackedPlan[] | undefined> {
  const { members } = await findMembers(index, past, own);
  const certain = new Set(members.filter(({ placedBy }) => placedBy !== 'files').map(({ work }) => work));
  const cited = members.flatMap(({ readings }) => readings.map(({ plan }) => plan));
  const named = own.flatMap((work) => plansNamedBy(work, index));

  const others = await past.changedFiles(uniq(own.filter((work) => !certain.has(work)).map(({ sha }) => sha)));
  const code = [...others.values()].flatMap(codeIn).filter(({ status }) => status !== 'added');
  const paths = uniq(code.map(({ path }) => path));
  if (paths.length > mostFiles) return undefined;
  const now = own[0]?.landedAt ?? 0;
  const creators = (await possibleCreators(paths, index, past)).filter(({ plan, createdAt }) =>
    wasWorkedOn(plan, { from: createdAt, until: now }, index, past),
  );
  return uniq([...cited, ...named, ...creators.map(({ plan }) => plan)]);
}

async function possibleCreators(
  paths: readonly string[],
  index: PlanIndex,
  past: ProjectHistory,
): Promise<{ plan: TrackedPlan; createdAt: number }[]> {
  if (paths.length === 0) return [];
  const versions = await findVersions(past, past.touching, paths);
  const changes = await past.changedFiles(uniq(versions.map(({ commit }) => commit)));
  const filesByCreator = groupBy(
    versions.filter(({ commit, path }) =>
      changes.get(commit)?.some((file) => file.path === path && file.status === 'added'),
    ),
    ({ commit }) => commit,
  );
  const creating = past.work.filter(({ sha }) => filesByCreator.has(sha));
  const { members } = await findMembers(index, past, withTheirLandings(creating, past));
  const readingsOf = new Map(members.map(({ work, readings }) => [work, readings]));
  return uniqBy(
    creating.flatMap((work) =>
      [
        ...(readingsOf.get(work) ?? []).map(({ plan }) => plan),
        ...plansNamedBy(work, index),
        ...index.plans.filter(({ created }) => created.position === work.position),
        ...(filesByCreator.get(work.sha) ?? []).flatMap(({ path }) =>
          index
            .mayList([path])
            .filter((plan) => plan.created.time - graceSeconds <= work.landedAt && ownsFile(plan, path)),
        ),
      ].map((plan) => ({ plan, createdAt: work.landedAt })),
    ),
    ({ plan, createdAt }) => `${createdAt} ${plan.path}`,
  );
}

/** Whether the plan stayed active all this time: in every month it was the newest plan, was edited or was named by a commit. */
function wasWorkedOn(
  plan: TrackedPlan,
  { from, until }: Period[number],
  index: PlanIndex,
  past: ProjectHistory,
): boolean {
  const later = index.plans.filter(({ created }) => created.position > plan.created.position);
  const start = Math.max(from, Math.min(...later.map(({ created }) => created.time)));
  const isNaming = (work: Work): boolean =>
    plansNamedBy(work, index).includes(plan) || citationReader(index)(work)?.namedPlans.includes(plan) === true;
  for (let end: number | undefined = until; end !== undefined;) {
    if (end - followUpSeconds <= start) return true;
    const last: number = end;
    const isInMonth = (time: number): boolean => time < last && time >= last - followUpSeconds;
    end =
      plan.edits.find(({ time }) => isInMonth(time))?.time ??
      past.work.find((work) => isInMonth(work.landedAt) && isNaming(work))?.landedAt;
  }
  return false;
}

function plansNamedBy(work: Work, index: PlanIndex): TrackedPlan[] {
  return [index.ofBranch(work.pull?.branch ?? '') ?? [], index.namedInHeadline(work)].flat();
}

function textOf({ message, pull }: Work): string {
  return [message, pull?.title, pull?.branch, pull?.description].join('\n');
}

/** Work within a milestone's dates counts even from long before the plan. */
function hasStartDate({ milestones }: TrackedPlan): boolean {
  return milestones.some(({ window }) => window.from !== undefined);
}

/** The commits of a pull request are placed together. */
function withTheirLandings(some: readonly Work[], { work }: ProjectHistory): Work[] {
  const landings = new Set(some.map(({ landing }) => landing));
  return work.filter(({ landing }) => landings.has(landing));
}
