import { fingerprint } from '../../../core/plain-data.js';
import type { PlanReader, PlanText } from '../../../project/plans/read-plan.js';
import { taskKey } from '../../../project/plans/task-ids.js';
import { maxDocumentSize } from '../../../sources/files/limits.js';
import { decodeText } from '../../../sources/files/text.js';
import type { FileVersion } from '../../../sources/history/history.js';
import type { Cache } from '../../../state/cache.js';
import { KeyedCache } from '../../../state/keyed-cache.js';
import type { ProjectHistory } from '../project-history.js';
import { tracePlan, type Moment, type TrackedPlan, type PlanVersion } from './plan-history.js';

/** A commit that wrote a version of a plan. */
export interface PlanEdit extends FileVersion, Moment {}

export interface PlanSource {
  path: string;
  /** Today's, unless the plan is gone. */
  text: PlanText | undefined;
  /** Oldest first. */
  edits: PlanEdit[];
}

/** Reads the versions of only those plans that have changed since an earlier run. */
export async function tracePlans(
  sources: readonly PlanSource[],
  readPlan: PlanReader,
  past: ProjectHistory,
  cache: Cache,
): Promise<TrackedPlan[]> {
  const known = new KeyedCache<TrackedPlan>(cache, 'plans', '2');
  const lookups = sources.map((source) => {
    const key = fingerprint([source, past.aheadOfChange.has(source.edits.at(-1)?.commit ?? '')]);
    return { ...source, key, cached: known.get(key) };
  });
  const unread = lookups.flatMap(({ cached, edits }) => (cached ? [] : edits));
  const read = await past.history.readVersions(unread);
  const contents = new Map(unread.map((edit, index) => [edit, read[index]]));
  const versionOf = (edit: PlanEdit): PlanVersion | undefined => {
    const { commit: sha, path, position, time } = edit;
    const content = contents.get(edit);
    if (!content || content.length > maxDocumentSize) return undefined;
    return { ...readPlan(path, decodeText(content)), path, sha, position, time };
  };

  const plans = lookups.map(({ path, text, edits, key, cached }) => {
    if (cached) return cached;
    const earlier = edits.flatMap((edit) => versionOf(edit) ?? []);
    const plan = tracePlan(path, text ? [...earlier, today(path, text, earlier.at(-1), past)] : earlier);
    // A missing version may turn up, and a plan that has none depends on the length of the history.
    if (earlier.length > 0 && earlier.length === edits.length) known.set(key, plan);
    return plan;
  });
  known.save();
  return plans;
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
  const tasks = new Map(older.tasks.map((task) => [`${taskKey(task.id)} ${task.label} ${task.description}`, task]));
  return {
    milestones: newer.milestones.flatMap((milestone) => {
      const same = older.milestones.find(({ label, title }) => label === milestone.label && title === milestone.title);
      return same ? { ...milestone, line: same.line } : [];
    }),
    tasks: newer.tasks.flatMap((task) => {
      const same = tasks.get(`${taskKey(task.id)} ${task.label} ${task.description}`);
      return same ? { ...task, line: same.line } : [];
    }),
  };
}
