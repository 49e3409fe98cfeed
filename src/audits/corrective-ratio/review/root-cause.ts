import { sum, uniq } from 'es-toolkit';
import { count, shorten } from '../../../core/wording.js';
import { listsFile } from '../../../project/plans/task-rows.js';
import { isDependencyFile, isMarkdown, isProductCode } from '../../../project/roles.js';
import type { FileChange } from '../../../sources/history/history.js';
import { hasEscaped, isFix, type MilestoneEntry, type MilestoneTask } from '../model.js';
import { fewestFixesToDiagnose, wholeCommits, type FixEvidence } from './evidence.js';

export const causeNames = {
  'oversized-task': 'oversized task',
  'ambiguous-acceptance-criteria': 'ambiguous acceptance criteria',
  'missing-dependency': 'missing dependency',
  'wrong-layer-prescription': 'wrong layer prescription',
  'external-blocker': 'external blocker',
  unclassified: 'unclassified',
};

export type Cause = keyof typeof causeNames;

interface CauseEvidence {
  text: string;
  commit?: string;
}

export interface Diagnosis {
  cause: Cause;
  evidence: CauseEvidence[];
}

export interface TaskCommits extends FixEvidence {
  task: MilestoneTask;
  /** All its commits, oldest first. */
  entries: readonly MilestoneEntry[];
  /** The other tasks of its milestone. */
  otherTasks: readonly MilestoneTask[];
}

/** A commit of the history that does nothing but fix the task. */
interface TaskFix {
  commit: string;
  message: string;
  files: readonly FileChange[];
}

const mostLines = 1000;
const testLayer = /[./_-](unit|integration|smoke|e2e|end-to-end)[./_-]/i;
const specification = /(?:^|\/)(?:spec|requirements|prd)\.md$/i;
const prerequisite = /(?:^|\/)(?:migrations?|migrate|alembic|fixtures?|seeds?)\//i;

/* Words never give a cause. They only tell which cause a change points to. */
const unclearWords =
  /\b(?:acceptance criteri\w+|mis(?:read|underst|interpret)\w*|clarif\w+|unclear|ambiguous|(?:per|match|align with) (?:the )?(?:spec|requirement)s?)\b/i;
const dependencyWords =
  /\b(?:(?:blocked (?:by|on)|depends on|needs|requires|waits? for) t-?\d+|prerequisites?|missing (?:\w+ )?(?:dependency|migration|fixture|seed|package|module))\b/i;
const externalWords = /\b(?:outage|upstream|third[- ]party|yanked|breaking (?:change|release))\b/i;

const declaredAs: [Cause, RegExp][] = [
  ['oversized-task', /size|big|large/i],
  ['ambiguous-acceptance-criteria', /ambig|unclear|criteri/i],
  ['external-blocker', /external|block|outside/i],
  ['missing-dependency', /depend/i],
  ['wrong-layer-prescription', /layer/i],
];

/** What the newest `Root-Cause:` trailer among a task's commits says. */
export function declaredCause(entries: readonly MilestoneEntry[]): Diagnosis | undefined {
  for (const { work } of entries.toReversed()) {
    const said = /^root-cause:[ \t]*(\S.*)$/im.exec(work.message)?.[1];
    if (said === undefined) continue;
    const cause = declaredAs.find(([, words]) => words.test(said))?.[0];
    return {
      cause: cause ?? 'unclassified',
      evidence: [{ text: `declares "Root-Cause: ${shorten(said, 100)}"`, commit: work.sha }],
    };
  }
  return undefined;
}

/** The one cause that the fixes' changes support. With none, or with several, the task is unclassified. */
export function diagnose(history: TaskCommits): Diagnosis {
  const fixes = fixesOf(history);
  const candidates: Diagnosis[] = [
    { cause: 'oversized-task', evidence: sizeEvidence(history, fixes) },
    { cause: 'ambiguous-acceptance-criteria', evidence: criteriaEvidence(history, fixes) },
    { cause: 'missing-dependency', evidence: fixes.flatMap((fix) => dependencyEvidence(history, fix)) },
    { cause: 'wrong-layer-prescription', evidence: fixes.flatMap(layerEvidence) },
    { cause: 'external-blocker', evidence: fixes.flatMap(externalEvidence) },
  ];
  const [only, second] = candidates.filter(({ evidence }) => evidence.length > 0);
  return only && !second ? only : { cause: 'unclassified', evidence: [] };
}

/** A commit that also serves other tasks says nothing of this one. One that it only waits for is not served. */
function ownCommits({ task, entries }: TaskCommits): [string, MilestoneEntry[]][] {
  const isOwn = ({ tasks, work }: MilestoneEntry): boolean =>
    tasks.every((each) => each === task || dependencyWords.exec(work.message)?.[0].endsWith(each.id));
  return [...wholeCommits(entries.filter(isOwn))];
}

function fixesOf(history: TaskCommits): TaskFix[] {
  return ownCommits(history)
    .filter(([, parts]) => parts.every(isFix) || parts.some(hasEscaped))
    .map(([commit, parts]) => ({
      commit,
      message: parts.map(({ work }) => work.message).join('\n'),
      files: history.changes.get(commit) ?? [],
    }));
}

/** Size is a cause only where the fixes were to the code that the task wrote. */
function sizeEvidence(history: TaskCommits, fixes: readonly TaskFix[]): CauseEvidence[] {
  const { changes, origins } = history;
  const built = ownCommits(history).filter(([sha]) => !fixes.some(({ commit }) => commit === sha));
  const written = built.flatMap(([sha]) => changes.get(sha) ?? []).filter(({ path }) => isProductCode(path));
  const lines = sum(written.map(({ additions = 0 }) => additions));
  const paths = new Set(written.map(({ path }) => path));
  const toThatCode = fixes.filter(({ commit, files }) => {
    const origin = origins.get(commit);
    return origin === undefined
      ? files.some(({ path }) => paths.has(path))
      : history.entries.some(({ work }) => work.sha === origin);
  });
  const fixCount = toThatCode.length + built.flatMap(([, parts]) => parts.filter(isFix)).length;
  if (lines <= mostLines || fixCount < fewestFixesToDiagnose) return [];
  return [
    {
      text: `its own work added ${count(lines, 'line')} of product code in ${count(paths.size, 'file')}, and ${count(fixCount, 'fix', 'fixes')} corrected that work`,
    },
  ];
}

function criteriaEvidence({ task, entries }: TaskCommits, fixes: readonly TaskFix[]): CauseEvidence[] {
  const reworded = task.rewordedAt !== undefined && task.rewordedAt > (entries[0]?.work.position ?? Infinity);
  return fixes.flatMap((fix) => {
    const spec = fix.files.find(({ path, status }) => status === 'modified' && specification.test(path));
    if (spec && !fix.files.every(({ path }) => isMarkdown(path)))
      return explained(fix, `edits \`${spec.path}\` along with the code`, unclearWords);
    return reworded ? explained(fix, 'fixes a task that the plan reworded after work began', unclearWords) : [];
  });
}

function dependencyEvidence({ task, otherTasks }: TaskCommits, fix: TaskFix): CauseEvidence[] {
  for (const { path, status } of fix.files.filter((file) => !listsFile(task, file.path))) {
    if (status === 'added' && prerequisite.test(path)) return explained(fix, `adds \`${path}\``, dependencyWords);
    const owner = otherTasks.find((other) => !task.dependsOn.includes(other.id) && listsFile(other, path));
    if (owner)
      return explained(
        fix,
        `changes \`${path}\`, a file of ${owner.id}, which is not listed as a dependency,`,
        dependencyWords,
      );
  }
  return [];
}

function layerEvidence({ commit, files }: TaskFix): CauseEvidence[] {
  const layerOf = (path: string): string | undefined => testLayer.exec(`/${path}`)?.[1]?.toLowerCase();
  return files
    .flatMap(({ path, previousPath = path }) =>
      uniq([path, previousPath].flatMap((each) => layerOf(each) ?? [])).length === 2
        ? { text: `moves \`${previousPath}\` to \`${path}\``, commit }
        : [],
    )
    .slice(0, 1);
}

/** A fix that changes the project's own code is about that code, whatever its words. */
function externalEvidence(fix: TaskFix): CauseEvidence[] {
  const manifest = fix.files.find(({ path }) => isDependencyFile(path));
  if (!manifest || fix.files.some(({ path }) => isProductCode(path))) return [];
  return explained(fix, `changes \`${manifest.path}\` but no product code,`, externalWords);
}

function explained({ commit, message }: TaskFix, change: string, words: RegExp): CauseEvidence[] {
  const said = words.exec(message)?.[0];
  return said === undefined ? [] : [{ text: `${change} and says "${said}"`, commit }];
}
