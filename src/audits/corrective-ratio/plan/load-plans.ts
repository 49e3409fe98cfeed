import { posix } from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import { compareNaturally, groupBy } from '../../../core/collections.js';
import { NothingToAnalyse, UsageError } from '../../../core/errors.js';
import { enumerate } from '../../../core/wording.js';
import { findVersions } from '../../../project/history/read-history.js';
import { isFeaturePlan, planName, usualPlan, type FoundPlans } from '../../../project/plans/find-plans.js';
import { labelOfFile } from '../../../project/plans/labels.js';
import type { Commit } from '../../../sources/history/history.js';
import type { Cache } from '../../../state/cache.js';
import type { ProjectHistory } from '../project-history.js';
import { arrivalsByMerge } from '../work/merges.js';
import type { TrackedPlan } from './plan-history.js';
import { tracePlans, type PlanEdit } from './plan-versions.js';

const usualFeatureRoots = ['specs', '.specify', '.kiro/specs', 'openspec/changes'];
const featureTaskId = /\bT\d{3}\b|\b[Tt]ask \d+\.\d/;

/** The plans that have or had tasks, each with its earlier versions. */
export async function loadPlans(
  { texts, named, readPlan }: FoundPlans,
  past: ProjectHistory,
  cache: Cache,
): Promise<TrackedPlan[]> {
  const roots = named ? [] : featureRoots([...texts.keys()], past);
  const nearFeatures = await past.touching(roots);
  const absent = await findAbsentFeatures([...texts.keys()], nearFeatures, past);
  const paths = [...texts.keys(), ...absent.keys()].sort(compareNaturally);
  // Git would compare each feature's folder with each path, in every commit.
  const isUnderRoot = (path: string): boolean => roots.some((root) => path.startsWith(`${root}/`));
  const edits = await findEdits(paths, past, async (wanted) =>
    uniqBy([...nearFeatures, ...(await past.touching(wanted.filter((path) => !isUnderRoot(path))))], ({ sha }) => sha),
  );
  const moved = joinArchived(paths, absent, edits);
  const sources = paths
    .filter((path) => !moved.has(path))
    .map((path) => ({ path, text: texts.get(path), edits: edits.get(path) ?? [] }));
  const plans = (await tracePlans(sources, readPlan, past, cache)).map((plan) => ({
    ...plan,
    removedAt: absent.get(plan.path),
  }));

  const hasWork = ({ path, tasks }: TrackedPlan): boolean => tasks.length > 0 || labelOfFile(path) !== undefined;
  // An emptied plan still has its past, but a file with neither tasks nor milestones is no plan.
  const isBlank = ({ path }: TrackedPlan): boolean => texts.get(path)?.milestones.length === 0;
  const refused = plans.filter((plan) => named?.includes(plan.path) && (!hasWork(plan) || isBlank(plan)));
  if (refused.length > 0) refusePlans(refused.map(({ path }) => path));
  return plans.every(isBlank) ? [] : plans.filter((plan) => hasWork(plan) || isFeaturePlan(plan.path));
}

/**
 * Git sees no rename where a feature was archived with many edits, or copied first and deleted later. Gives its earlier
 * versions to the archived plan, and returns the paths that it left.
 */
function joinArchived(
  paths: readonly string[],
  absent: ReadonlyMap<string, number>,
  versions: Map<string, PlanEdit[]>,
): Set<string> {
  const moved = new Set<string>();
  for (const namesakes of groupBy(paths, planName).values()) {
    const archived = namesakes.findLast((path) => !absent.has(path) && path.includes('/archive/'));
    if (archived === undefined) continue;
    const earlier = namesakes.filter((path) => absent.has(path));
    const all = [...earlier, archived].flatMap((path) => versions.get(path) ?? []);
    versions.set(
      archived,
      all.sort((a, b) => a.position - b.position),
    );
    for (const path of earlier) moved.add(path);
  }
  return moved;
}

function featureRoots(present: readonly string[], { work }: ProjectHistory): string[] {
  const roots = present.filter(isFeaturePlan).map((path) => posix.dirname(posix.dirname(path)));
  const hasFeatures =
    roots.length > 0 || (present.length === 0 && work.some(({ message }) => featureTaskId.test(message)));
  return hasFeatures ? uniq([...roots, ...usualFeatureRoots]) : [];
}

/**
 * The features whose tasks.md only the history has, with the position at which each went. Without them, their commits
 * would be attributed to another feature's T001.
 */
async function findAbsentFeatures(
  present: readonly string[],
  nearFeatures: readonly Commit[],
  past: ProjectHistory,
): Promise<Map<string, number>> {
  const commits = nearFeatures.toReversed();
  const changes = await past.changedFiles(commits.map(({ sha }) => sha));
  const absent = new Map<string, number>();
  for (const { sha } of commits) {
    const position = past.graph.bySha.get(sha)?.position ?? 0;
    for (const { path, status, previousPath } of changes.get(sha) ?? []) {
      if (isFeaturePlan(path)) {
        absent.set(path, status === 'removed' ? position : Infinity);
        if (previousPath !== undefined) absent.delete(previousPath);
      } else if (previousPath !== undefined && isFeaturePlan(previousPath)) absent.set(previousPath, position);
    }
  }
  for (const path of present) absent.delete(path);
  return absent;
}

/** For each plan, oldest first. */
async function findEdits(
  paths: readonly string[],
  past: ProjectHistory,
  touching: ProjectHistory['touching'],
): Promise<Map<string, PlanEdit[]>> {
  const edits = (await findVersions(past, touching, paths)).map(({ committedAt: time, ...version }) => ({
    ...version,
    position: past.graph.bySha.get(version.commit)?.position ?? 0,
    time,
  }));
  const oldestFirst = edits.sort((a, b) => a.position - b.position);
  return withoutDiscarded(
    groupBy(oldestFirst, ({ of }) => of),
    past,
  );
}

/** An edit on a branch is no version where the merge of that branch left the plan as it was. */
async function withoutDiscarded(
  edits: ReadonlyMap<string, PlanEdit[]>,
  past: ProjectHistory,
): Promise<Map<string, PlanEdit[]>> {
  const arrivals = arrivalsByMerge(past.graph, past.tips);
  // The branch that wrote a plan has no earlier one to leave alone.
  const mergeOf = ({ position }: PlanEdit, [first]: readonly PlanEdit[]): string | undefined => {
    const merge = arrivals[position]?.merge;
    return first && merge === arrivals[first.position]?.merge ? undefined : merge;
  };
  const changes = await past.changedFiles(
    uniq([...edits.values()].flatMap((own) => own.flatMap((edit) => mergeOf(edit, own) ?? []))),
  );
  const kept = (own: readonly PlanEdit[]): PlanEdit[] => {
    const paths = new Set(own.map(({ path }) => path));
    return own.filter((edit) => changes.get(mergeOf(edit, own) ?? '')?.some(({ path }) => paths.has(path)) ?? true);
  };
  return new Map([...edits].map(([plan, own]) => [plan, kept(own)]));
}

export function refusePlans(paths: readonly string[]): never {
  if (paths.length === 0) {
    throw new NothingToAnalyse(
      `There is no plan at ${usualPlan} or specs/*/tasks.md, and none of Kiro or OpenSpec.`,
      'Name one with `plan`, or use `by: tag`.',
    );
  }
  throw new UsageError(
    `The plan ${enumerate(paths, 3)} has no tasks.`,
    'Write each as a table row with an ID and a Milestone column, or as a checkbox such as "- [ ] T001 …" under a milestone\'s heading.',
  );
}
