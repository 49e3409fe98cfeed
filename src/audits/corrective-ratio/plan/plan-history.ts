import { memoize, uniq } from 'es-toolkit';
import { append, groupBy, keepHighest } from '../../../core/collections.js';
import type { PlaceInPlan, MilestoneTask } from '../model.js';
import type { Window } from '../../../project/plans/dates.js';
import { planName } from '../../../project/plans/find-plans.js';
import type { PlannedMilestone, PlannedTask, PlanText } from '../../../project/plans/read-plan.js';
import { taskKey, type TaskId } from '../../../project/plans/task-ids.js';
import { overlapCoefficient, tokenise } from '../../../project/words.js';

/** A commit's place in the history, and its time. */
export interface Moment {
  position: number;
  time: number;
}

export interface PlanVersion extends PlanText, Moment {
  path: string;
  /** Undefined for today's text. */
  sha: string | undefined;
}

/** A milestone through all the versions that have it. */
export interface PlanMilestone {
  label: string;
  title: string;
  place: PlaceInPlan;
  window: Window;
  since: Moment;
}

/** One meaning of an id. A plan that is overwritten may give the id to other work later. */
export interface TrackedTask {
  id: TaskId;
  task: MilestoneTask;
  milestone: PlanMilestone;
  since: number;
  /** The position at which it was ticked off. */
  doneAt: number | undefined;
  /** The commit that ticked it off. Moving or rewording a finished task is no tick. */
  tickedIn: string | undefined;
}

export interface TrackedPlan {
  path: string;
  /** What commits call it. */
  name: string;
  /** Every path that it has had. */
  paths: string[];
  created: Moment;
  lastEdited: Moment;
  /** One for each version. */
  edits: Moment[];
  /** The position at which the file was deleted, if it is gone. */
  removedAt?: number;
  milestones: PlanMilestone[];
  /** For each id, its meanings, oldest first. */
  tasks: { id: TaskId; meanings: TrackedTask[] }[];
}

const sameWorkSimilarity = 0.6;

/** The tasks.md of one feature, or a file that is numbered like one. */
export function isFeature(plan: TrackedPlan): boolean {
  return isNumberedFeature(plan) || /[^/]\/[^/]+\/tasks\.md$/i.test(plan.path);
}

/** A name of spec-kit's kind, such as 002-cart, which can mean nothing but the feature. */
export function isNumberedFeature({ name }: TrackedPlan): boolean {
  return /^\d+-/.test(name);
}

/** Every meaning that each of its ids has had. */
export function allTasksOf({ tasks }: TrackedPlan): TrackedTask[] {
  return tasks.flatMap(({ meanings }) => meanings);
}

export const tasksByMilestone = memoize((plan: TrackedPlan) => groupBy(allTasksOf(plan), ({ milestone }) => milestone));

/** Follows each task and milestone through a plan's versions, oldest first. The last is today's, if it has one. */
export function tracePlan(path: string, versions: readonly PlanVersion[]): TrackedPlan {
  const milestones: PlanMilestone[] = [];
  const meanings = new Map<string, TrackedTask[]>();
  /** What each id meant in the last version that had it. */
  const latest = new Map<string, TrackedTask[]>();
  const sizes = new Map<PlanMilestone, number>();

  for (const version of versions) {
    const placeAt = (line: number): PlaceInPlan => ({ path: version.path, line, at: version.sha });
    // Under another label an id starts a new meaning, so that the commits made so far stay where they were.
    const earlierOf = ({ id, label }: PlannedTask): TrackedTask | undefined =>
      latest.get(taskKey(id))?.find(({ milestone }) => milestone.label === label);
    const written: TrackedTask[] = [];

    for (const planned of version.milestones) {
      const tasks = version.tasks.filter(({ label }) => label === planned.label);
      const continued = new Map(tasks.map((task) => [task, isSameWork(earlierOf(task)?.task, task)]));
      let milestone = milestones.findLast(({ label }) => label === planned.label);
      const kept = tasks
        .filter((task) => earlierOf(task)?.milestone === milestone)
        .map((task) => continued.get(task) ?? false);
      if (!milestone || !continues(milestone, planned, kept, sizes.get(milestone) ?? 0)) {
        milestone = {
          label: planned.label,
          title: '',
          place: placeAt(planned.line),
          window: {},
          since: momentOf(version),
        };
        milestones.push(milestone);
      }
      Object.assign(milestone, {
        title: planned.title || milestone.title,
        place: placeAt(planned.line),
        window: planned.window,
      });
      keepHighest(sizes, milestone, tasks.length);

      for (const row of tasks) {
        const earlier = continued.get(row) ? earlierOf(row) : undefined;
        const { description, files, dependsOn } = row;
        const rewordedAt =
          earlier && similarity(earlier.task.description, description) < 1
            ? version.position
            : earlier?.task.rewordedAt;
        const wasDone = latest.get(taskKey(row.id))?.some(({ doneAt }) => doneAt !== undefined);
        const now = {
          task: { id: row.written, description, files, dependsOn, place: placeAt(row.line), rewordedAt },
          milestone,
          doneAt: row.done ? (earlier?.doneAt ?? version.position) : undefined,
          tickedIn: row.done && !wasDone ? version.sha : earlier?.tickedIn,
        };
        const meaning = Object.assign(earlier ?? { id: row.id, since: version.position }, now);
        if (!earlier) append(meanings, taskKey(row.id), meaning);
        written.push(meaning);
      }
    }
    for (const [key, current] of groupBy(written, ({ id }) => taskKey(id))) latest.set(key, current);
  }

  return {
    path,
    name: planName(path),
    paths: uniq(versions.map((version) => version.path)),
    created: momentOf(versions[0]),
    lastEdited: momentOf(versions.at(-1)),
    edits: versions.map(momentOf),
    milestones,
    tasks: [...meanings.values()].flatMap((list) => (list[0] ? { id: list[0].id, meanings: list } : [])),
  };
}

function momentOf({ position = 0, time = 0 }: Partial<Moment> = {}): Moment {
  return { position, time };
}

/**
 * A label goes on meaning the same milestone while it keeps a task, or keeps its title and does not number its tasks
 * anew. `kept` says, for each id that it had before and has again, whether that is the same work.
 */
function continues(earlier: PlanMilestone, planned: PlannedMilestone, kept: readonly boolean[], size: number): boolean {
  if (kept.includes(true)) return true;
  if (kept.length > 0 && kept.length * 2 >= size) return false;
  return earlier.title === '' || planned.title === '' || similarity(earlier.title, planned.title) >= 0.5;
}

function isSameWork(earlier: MilestoneTask | undefined, { description, files }: PlannedTask): boolean {
  if (!earlier) return false;
  if (files.length > 0 && earlier.files.length > 0 && files.join() === earlier.files.join()) return true;
  const movedOn = files.length > 0 && earlier.files.length > 0 && !files.some((file) => earlier.files.includes(file));
  return similarity(earlier.description, description) >= (movedOn ? 0.8 : sameWorkSimilarity);
}

/** The share of the shorter text's words that the other has too, so that a status added to a task changes nothing. */
function similarity(a: string, b: string): number {
  return a === b ? 1 : overlapCoefficient(uniq(tokenise(a)), uniq(tokenise(b)));
}
