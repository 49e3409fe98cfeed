import { posix } from 'node:path';
import { parseConventional } from '../../sources/corrective/conventional.js';
import { isCiInfrastructure, isLockfile, isMarkdown } from '../../sources/files/file-kinds.js';
import { subjectOf } from '../../sources/history/commits.js';
import type { Task, Work } from './model.js';
import { listsFile } from './plan/own-files.js';

export const reasons = {
  planOnly: 'it only ticks or edits the plan',
  ciRepair: "it mends CI infrastructure outside the task's own files",
  ciRepairWithoutTask: 'it only mends CI infrastructure',
};

const tickingSubject =
  /\b(?:mark|tick|check)(?:s|ed)?\b.{0,80}\b(?:done|completed?|off)\b|\btick(?:s|ed)? t-?\d|\btasks\.md\b|^\w+\((?:tasks|plan)\):/i;

/** The folder of a plan and its companions: a feature's, or docs/test-readiness. Not the root, nor docs itself. */
export function planFolder(path: string): string | undefined {
  const folder = posix.dirname(path);
  return /(^|\/)tasks\.md$/i.test(path)
    ? folder.includes('/')
      ? folder
      : undefined
    : /\/test-readiness$/.test(folder)
      ? folder
      : undefined;
}

export interface PlanEdit {
  work: Work;
  files: readonly string[];
  planPaths: ReadonlySet<string>;
  planFolders: readonly string[];
  /** The tasks that its subject, title or branch names. */
  headlineTasks: readonly Task[];
}

export function onlyEditsPlan({ work, files, planPaths, planFolders, headlineTasks }: PlanEdit): boolean {
  const touchesPlan = files.some((path) => planPaths.has(path));
  // A lockfile changes along with anything.
  const others = files.filter((path) => !planPaths.has(path) && !isLockfile(path));
  if (others.length === 0) return touchesPlan;
  // A squash shows only the files of all its commits together, so there the message has to tell.
  if (work.squashed && touchesPlan && tickingSubject.test(subjectOf(work.message))) return true;

  const title = work.squashed ? (work.pull?.title ?? '') : subjectOf(work.message);
  if (touchesPlan && headlineTasks.length === 0 && parseConventional(title)?.type === 'docs') return true;

  const isCompanion = (path: string): boolean => planFolders.some((folder) => path.startsWith(`${folder}/`));
  if (headlineTasks.length === 0) return others.every((path) => isCompanion(path) || (touchesPlan && isMarkdown(path)));
  // Writing a document can be the task itself.
  return (
    touchesPlan && others.every((path) => isCompanion(path) && !headlineTasks.some((task) => listsFile(task, path)))
  );
}

/** For a corrective commit. `isOwn` tells the files that its task was about. */
export function onlyMendsCi(work: Work, files: readonly string[], isOwn: (path: string) => boolean): boolean {
  const ciFiles = files.filter(isCiInfrastructure);
  if (ciFiles.length === 0 || ciFiles.some(isOwn)) return false;
  return (
    ciFiles.length === files.length ||
    (work.squashed && /^(?:ci|workflows?)$/i.test(parseConventional(subjectOf(work.message))?.scope ?? ''))
  );
}
