import { memoize, uniq } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import type { FileChange } from '../../../sources/history/history.js';
import { onlyEditsPlan, planFolder, reasons } from '../left-out.js';
import type { LeftOut, Work } from '../model.js';
import type { ProjectHistory } from '../project-history.js';
import { citationKey, citationReader, type PlanCitation } from './citations.js';
import { isDuring, periodsOf, placeByFiles, placeByName, placeByTicks, type Member } from './placement.js';
import { isFeature } from './plan-history.js';
import type { PlanIndex } from './plan-index.js';
import {
  resolveCitation,
  tasksNamedBy,
  withOwnMilestones,
  type PlanContext,
  type Resolution,
  type TouchedFiles,
} from './resolve.js';

export interface Membership {
  /** Oldest first. */
  members: Member[];
  leftOut: LeftOut[];
  /** The paths that a commit changed. They are known at least where it touches a plan's folder or CI. */
  pathsOf: (work: Work) => string[];
}

/**
 * Places each commit by what it names, then by what it ticks, then by its feature's name, and last by its files. Given
 * `changed`, only the features that those commits may belong to get all their members.
 */
export async function findMembers(
  index: PlanIndex,
  past: ProjectHistory,
  all: readonly Work[],
  changed?: ReadonlySet<string>,
): Promise<Membership> {
  const changes = new Map<string, FileChange[]>();
  const paths = new Map<string, string[]>();
  const pathsOf = ({ sha }: Work): string[] => paths.get(sha) ?? [];
  const matters = await relevantCommits(index, past);
  const readChanges = async (work: readonly Work[]): Promise<void> => {
    const shas = uniq(work.map(({ sha }) => sha)).filter((sha) => !changes.has(sha) && matters(sha));
    for (const [sha, files] of await past.changedFiles(shas)) {
      changes.set(sha, files);
      paths.set(
        sha,
        files.map(({ path }) => path),
      );
    }
  };

  const cite = citationReader(index);
  const citations = all.flatMap((work) => cite(work) ?? []);
  const lastCitedAt = past.work.findLast(cite)?.position ?? 0;
  // Where features are planned ahead, each starts again at T001, and a new one's ids say nothing of older work.
  const plansAhead = index.plans.some((plan) => !index.general.includes(plan) && plan.created.position < lastCitedAt);
  const afterTheFactFrom = plansAhead ? Infinity : lastCitedAt;
  const headlined = new Set(citations.filter(({ inHeadline }) => inHeadline).map(({ work }) => work));
  const members: Member[] = [];
  const leftOut = new Map<Work, string>();
  const unplaced = new Set(all);
  const isBesidePlan = (path: string): boolean => index.holding(path).length > 0;
  const editsPlan = ({ work, readings }: Member): boolean => {
    const inHeadline = headlined.has(work);
    const tasks = readings.flatMap(tasksNamedBy).map(({ task }) => task);
    return onlyEditsPlan({ work, files: pathsOf(work), planPaths: index.paths, isBesidePlan, tasks, inHeadline });
  };
  const settle = (work: Work, reason: string): void => {
    unplaced.delete(work);
    leftOut.set(work, reason);
  };
  const admit = (member: Member): void => {
    unplaced.delete(member.work);
    leftOut.delete(member.work);
    members.push(member);
  };
  const admitAll = async (placed: readonly Member[]): Promise<void> => {
    await readChanges(placed.map(({ work }) => work));
    for (const member of placed) {
      if (!editsPlan(member)) admit(member);
      // Nobody expects a bare tick to count, so it needs no explanation.
      else if (member.placedBy === 'ticks' && !leftOut.has(member.work)) unplaced.delete(member.work);
      else settle(member.work, reasons.planOnly);
    }
  };

  await readChanges(citations.map(({ work }) => work));
  for (const [citation, resolution] of resolveAll(citations, index, pathsOf, afterTheFactFrom)) {
    const { work } = citation;
    const member = { work, readings: 'readings' in resolution ? withOwnMilestones(resolution.readings, citation) : [] };
    if (editsPlan(member)) settle(work, reasons.planOnly);
    else if ('readings' in resolution) admit(member);
    else if (resolution.unresolved === reasons.outsideDates) settle(work, resolution.unresolved);
    // What it names is of no use, but other evidence may still place it.
    else leftOut.set(work, resolution.unresolved);
  }
  await admitAll(placeByTicks(unplaced, all, index));
  await admitAll(placeByName(unplaced, index, periodsOf(index, members)));

  const periods = periodsOf(index, members);
  const own = changed && all.filter(({ sha }) => changed.has(sha));
  const affected = [...periods].filter(([, period]) => own?.some((work) => isDuring(period, work)) ?? true);
  const candidates = [...unplaced].filter((work) => affected.some(([, period]) => isDuring(period, work)));
  await readChanges(candidates);
  await admitAll(placeByFiles(candidates, { index, periods, members, changes }));

  return {
    members: inOrderOf(all, members),
    leftOut: all.flatMap((work) => {
      const reason = leftOut.get(work);
      return reason === undefined ? [] : { work, reason };
    }),
    pathsOf,
  };
}

/** The API charges a request for each commit's files. With one plan that is no feature's, only those near it or near CI matter. */
async function relevantCommits({ plans }: PlanIndex, past: ProjectHistory): Promise<(sha: string) => boolean> {
  if (plans.length > 1 || plans.some(isFeature)) return () => true;
  const places = plans.flatMap(({ paths }) => paths.map((path) => planFolder(path) ?? path));
  const [nearPlan, nearCi] = await Promise.all([past.touching(places), past.touchingCi()]);
  const relevant = new Set([...nearCi, ...nearPlan.map(({ sha }) => sha)]);
  return (sha) => relevant.has(sha);
}

function resolveAll(
  citations: readonly PlanCitation[],
  index: PlanIndex,
  pathsOf: (work: Work) => string[],
  afterTheFactFrom: number,
): [PlanCitation, Resolution][] {
  const touchedFiles = (paths: readonly string[]): TouchedFiles => ({
    paths: new Set(paths),
    holders: new Set(paths.flatMap((path) => index.holding(path))),
  });
  const byPull = groupBy(citations, ({ work }) => work.pull?.number ?? work.pull ?? work);
  return [...byPull.values()].flatMap((siblings) => {
    // The parts of a squash share one list of files.
    const lists = uniq(siblings.map(({ work }) => pathsOf(work)));
    const pullFiles = touchedFiles(lists.flat());
    const contextOf = memoize((paths: string[]): PlanContext => ({
      files: lists.length === 1 ? pullFiles : touchedFiles(paths),
      pullFiles,
      listing: memoize(() => index.mayList(paths)),
      afterTheFactFrom,
    }));
    const resolve = (citation: PlanCitation): Resolution =>
      resolveCitation(citation, index, contextOf(pathsOf(citation.work)));
    // Many parts of a squash cite the same.
    const resolveOnce = siblings.length > 1 ? memoize(resolve, { getCacheKey: citationKey }) : resolve;
    return siblings.map((citation): [PlanCitation, Resolution] => [citation, resolveOnce(citation)]);
  });
}

function inOrderOf(work: readonly Work[], members: readonly Member[]): Member[] {
  const byWork = new Map(members.map((member) => [member.work, member]));
  return work.flatMap((item) => byWork.get(item) ?? []);
}
