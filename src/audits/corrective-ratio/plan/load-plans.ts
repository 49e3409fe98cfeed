import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { compareNaturally, groupBy } from '../../../core/collections.js';
import { NothingToAnalyse, UsageError } from '../../../core/errors.js';
import { enumerate } from '../../../core/wording.js';
import { findVersions } from '../../../project/history/read-history.js';
import { isFeaturePlan, planName, usualPlan, type FoundPlans } from '../../../project/plans/find-plans.js';
import { labelOfFile } from '../../../project/plans/labels.js';
import { readPlan, type PlanText } from '../../../project/plans/read-plan.js';
import { keyOf } from '../../../project/plans/task-ids.js';
import { maxDocumentSize } from '../../../sources/files/limits.js';
import { decodeText } from '../../../sources/files/text.js';
import type { ProjectHistory } from '../project-history.js';
import { tracePlan, type Plan, type PlanVersion } from './plan-history.js';

const usualFeatureRoots = ['specs', '.specify', '.kiro/specs', 'openspec/changes'];
const featureTaskId = /\bT\d{3}\b|\b[Tt]ask \d+\.\d/;

/** The plans that have or had tasks, each with its earlier versions. */
export async function loadPlans({ texts, named }: FoundPlans, past: ProjectHistory): Promise<Plan[]> {
  const absent = named ? new Map<string, number>() : await findAbsentFeatures([...texts.keys()], past);
  const paths = [...texts.keys(), ...absent.keys()].sort(compareNaturally);
  const versions = await readVersions(paths, past);
  const moved = joinArchived(paths, absent, versions);
  const plans = paths
    .filter((path) => !moved.has(path))
    .map((path): Plan => {
      const [text, earlier = []] = [texts.get(path), versions.get(path)];
      if (!text) return { ...tracePlan(path, earlier), removedAt: absent.get(path) };
      return tracePlan(path, [...earlier, today(path, text, earlier.at(-1), past)]);
    });

  const hasWork = ({ path, tasks }: Plan): boolean => tasks.length > 0 || labelOfFile(path) !== undefined;
  // An emptied plan still has its past, but a file with neither tasks nor milestones is no plan.
  const isBlank = ({ path }: Plan): boolean => texts.get(path)?.milestones.length === 0;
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
  versions: Map<string, PlanVersion[]>,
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

/** Today's text takes the time of the last commit, even if it has been edited since. */
function today(
  path: string,
  text: PlanText,
  last: PlanVersion | undefined,
  { graph, aheadOfChange }: ProjectHistory,
): PlanVersion {
  const { position, time } = last ?? {
    position: graph.nodes.length,
    time: graph.nodes.at(-1)?.commit.committedAt ?? 0,
  };
  const isBehind = last?.sha !== undefined && aheadOfChange.has(last.sha);
  return { ...(isBehind ? stillIn(last, text) : text), path, sha: undefined, position, time };
}

/** What a newer version keeps of a change's older text, at the lines that it has in the change. */
function stillIn(newer: PlanText, older: PlanText): PlanText {
  const tasks = new Map(older.tasks.map((task) => [`${keyOf(task.id)} ${task.label} ${task.description}`, task]));
  return {
    milestones: newer.milestones.flatMap((milestone) => {
      const same = older.milestones.find(({ label, title }) => label === milestone.label && title === milestone.title);
      return same ? { ...milestone, line: same.line } : [];
    }),
    tasks: newer.tasks.flatMap((task) => {
      const same = tasks.get(`${keyOf(task.id)} ${task.label} ${task.description}`);
      return same ? { ...task, line: same.line } : [];
    }),
  };
}

/**
 * The features whose tasks.md only the history has, with the position at which each went. Without them, their commits
 * would be attributed to another feature's T001.
 */
async function findAbsentFeatures(present: readonly string[], past: ProjectHistory): Promise<Map<string, number>> {
  const roots = uniq(present.filter(isFeaturePlan).map((path) => posix.dirname(posix.dirname(path))));
  if (roots.length > 0 || (present.length === 0 && past.work.some(({ message }) => featureTaskId.test(message))))
    roots.push(...usualFeatureRoots);
  const commits = (await past.touching(uniq(roots))).toReversed();
  const changes = await past.history.changedFiles(commits.map(({ sha }) => sha));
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

/** Each plan's committed versions, oldest first. */
async function readVersions(paths: readonly string[], past: ProjectHistory): Promise<Map<string, PlanVersion[]>> {
  const edits = await findVersions(past.history, past.touching, paths);
  const contents = await past.history.readVersions(edits);
  const read = edits.flatMap(({ of: plan, commit, path, committedAt: time }, index) => {
    const content = contents[index];
    if (!content || content.length > maxDocumentSize) return [];
    const position = past.graph.bySha.get(commit)?.position ?? 0;
    return { ...readPlan(path, decodeText(content)), plan, path, sha: commit, position, time };
  });
  return groupBy(
    read.sort((a, b) => a.position - b.position),
    ({ plan }) => plan,
  );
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
