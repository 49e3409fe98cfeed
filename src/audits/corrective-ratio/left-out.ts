import { posix } from 'node:path';
import { parseConventional } from '../../project/commits/conventional.js';
import { listsFile } from '../../project/plans/task-rows.js';
import { isCiInfrastructure, isLockfile, isMarkdown } from '../../project/roles.js';
import { subjectOf } from '../../sources/history/commits.js';
import type { MilestoneTask, Work } from './model.js';

export const reasons = {
  planOnly: 'it only ticks or edits the plan',
  ciRepair: "it fixes CI infrastructure outside the task's own files",
  ciRepairWithoutTask: 'it only fixes CI infrastructure',
  outsideDates: "it lies outside its milestone's dates",
  beforePlan: 'it was made before the plan',
  finishedPhase: 'it names a phase that was finished by then',
  ambiguous: 'more than one plan has what it names',
  unknown: 'no version of its plan has what it names',
};

/** A change to CI often takes a new version of a tool with it. */
const toolVersions = /(^|\/)\.(nvmrc|tool-versions|(node|python|ruby)-version)$/;

const tickingSubject =
  /\b(?:mark|tick|check)(?:s|ed)?\b.{0,80}\b(?:done|completed?|off)\b|\btick(?:s|ed)? t-?\d|\btasks\.md\b|^\w+\((?:tasks|plan)\):/i;

/** The folder of a plan and its other documents: a feature's, or docs/test-readiness. Not the root, nor docs itself. */
export function planFolder(path: string): string | undefined {
  const folder = posix.dirname(path);
  const hasOwnFolder = /(^|\/)tasks\.md$/i.test(path) ? folder.includes('/') : folder.endsWith('/test-readiness');
  return hasOwnFolder ? folder : undefined;
}

export interface PlanCommit {
  work: Work;
  files: readonly string[];
  planPaths: ReadonlySet<string>;
  /** Whether a file lies in a plan's folder. */
  isBesidePlan: (path: string) => boolean;
  /** The tasks that it names. */
  tasks: readonly MilestoneTask[];
  /** Whether its subject, title or branch names a task. */
  inHeadline: boolean;
}

export function onlyEditsPlan({ work, files, planPaths, isBesidePlan, tasks, inHeadline }: PlanCommit): boolean {
  const touchesPlan = files.some((path) => planPaths.has(path));
  const isListed = (path: string): boolean => tasks.some((task) => listsFile(task, path));
  // A lockfile changes along with anything.
  const isOther = (path: string): boolean => !planPaths.has(path) && (!isLockfile(path) || isListed(path));
  const allOthers = (holds: (path: string) => boolean): boolean => files.every((path) => !isOther(path) || holds(path));
  if (!files.some(isOther)) return touchesPlan;
  // A squash shows only the files of all its commits together, so there the message has to tell.
  if (work.squashed && touchesPlan && tickingSubject.test(subjectOf(work.message))) return true;

  // Writing a document can be the task itself.
  if (inHeadline) return touchesPlan && allOthers((path) => isBesidePlan(path) && !isListed(path));

  const title = work.squashed ? (work.pull?.title ?? '') : subjectOf(work.message);
  const isPlanning =
    (touchesPlan && parseConventional(title)?.type === 'docs') ||
    (allOthers((path) => isBesidePlan(path) || isMarkdown(path)) &&
      (touchesPlan || files.some((path) => isOther(path) && isBesidePlan(path))));
  return isPlanning && allOthers((path) => isBesidePlan(path) || !isListed(path));
}

/** For a corrective commit. `isOwn` tells the files that its task was about. */
export function onlyFixesCi(work: Work, files: readonly string[], isOwn: (path: string) => boolean): boolean {
  const ciFiles = files.filter(isCiInfrastructure);
  if (ciFiles.length === 0 || ciFiles.some(isOwn)) return false;
  return (
    files.every(
      (path) => isCiInfrastructure(path) || ((isLockfile(path) || toolVersions.test(path)) && !isOwn(path)),
    ) ||
    (work.squashed && /^(?:ci|workflows?)$/i.test(parseConventional(subjectOf(work.message))?.scope ?? ''))
  );
}
