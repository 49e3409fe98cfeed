import { sum } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { count, shorten } from '../../../core/wording.js';
import { listsFile } from '../../../project/plans/task-rows.js';
import { isGenerated, isLockfile, isMarkdown } from '../../../project/roles.js';
import type { FileChange } from '../../../sources/history/history.js';
import { isFix, type Entry, type Task } from '../model.js';

export const causeNames = {
  'oversized-task': 'oversized task',
  'ambiguous-acceptance-criteria': 'ambiguous acceptance criteria',
  'missing-dependency': 'missing dependency',
  'wrong-layer-prescription': 'wrong layer prescription',
  'external-blocker': 'external blocker',
  unclassified: 'unclassified',
};

export type Cause = keyof typeof causeNames;

export interface CauseEvidence {
  text: string;
  commit?: string;
}

export interface Diagnosis {
  cause: Cause;
  evidence: CauseEvidence[];
}

export interface TaskCommits {
  task: Task;
  /** All its commits, oldest first. */
  entries: readonly Entry[];
  /** The other tasks of its milestone. */
  otherTasks: readonly Task[];
  changes: ReadonlyMap<string, FileChange[]>;
}

interface CauseSign extends CauseEvidence {
  cause: Cause;
  /** A cause needs 2: one plain statement or measurement, or two hints. */
  weight: 1 | 2;
}

const mostLines = 1000;
const mostFiles = 10;
const layers = 'unit|integration|smoke|e2e|end-to-end';

/** For each cause, words that state it and words that hint at it. */
const wording: [Cause, RegExp, RegExp][] = [
  [
    'oversized-task',
    /\b(?:too (?:big|large|broad)|oversized|scope creep)\b/i,
    /\b(?:split (?:up|out|into)|remaining|the rest of)\b/i,
  ],
  [
    'ambiguous-acceptance-criteria',
    /\b(?:acceptance criteri\w+|ambiguous (?:spec|requirement|criteri)\w*|misread|misunderst\w+|misinterpret\w*|(?:spec|requirement)s? (?:was|were|is) (?:unclear|ambiguous))\b/i,
    /\b(?:clarif\w+|unclear|ambiguous|(?:per|match|align with) (?:the )?(?:spec|requirement)s?|(?:expected|intended) (?:behaviou?r|outcome))\b/i,
  ],
  [
    'missing-dependency',
    /\b(?:(?:blocked (?:by|on)|depends on|needs|requires|waits? for|waiting (?:for|on)) t-?\d+|missing (?:dependency|prerequisite))\b/i,
    /\b(?:prerequisites?|missing (?:\w+ )?(?:migration|fixture|seed|env\w*|package|module|service|set-?up)|not yet (?:merged|available|implemented))\b/i,
  ],
  [
    'wrong-layer-prescription',
    new RegExp(
      String.raw`\b(?:wrong (?:test )?layer|(?:move|convert|rewrite|reclassify|promote|demote)\w* .{0,60}\b(?:to|as|into) (?:an? |the )?(?:${layers})\b)`,
      'i',
    ),
    /\b(?:instead of (?:a |the )?mock\w*|(?:use|against|needs?) (?:a |the )?real (?:db|database|browser|server|service))\b/i,
  ],
  [
    'external-blocker',
    /\b(?:outage|(?:upstream|third[- ]party|vendor|external) (?:api |service )?(?:bug|change|regression|breakage|blocker|down))\b/i,
    /\b(?:upstream|third[- ]party|vendor|rate[- ]limit\w*|registry|provider'?s? api)\b/i,
  ],
];

const declaredAs: [Cause, RegExp][] = [
  ['oversized-task', /size|big|large/i],
  ['ambiguous-acceptance-criteria', /ambig|unclear|criteri/i],
  ['external-blocker', /external|block|outside/i],
  ['missing-dependency', /depend/i],
  ['wrong-layer-prescription', /layer/i],
];

/** What the newest `Root-Cause:` trailer among a task's commits says. */
export function declaredCause(entries: readonly Entry[]): Diagnosis | undefined {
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

/** The cause with the most evidence. Too little of it, or a tie, leaves the task unclassified. */
export function diagnose(history: TaskCommits): Diagnosis {
  const signs = [...wordSigns(history), ...sizeSigns(history), ...fileSigns(history), ...rewordingSigns(history)];
  const [best, second] = [...groupBy(signs, ({ cause }) => cause)]
    .map(([cause, evidence]) => ({ cause, evidence, weight: sum(evidence.map(({ weight }) => weight)) }))
    .sort((a, b) => b.weight - a.weight);
  if (!best || best.weight < 2 || best.weight === second?.weight) return { cause: 'unclassified', evidence: [] };
  return { cause: best.cause, evidence: best.evidence.map(({ text, commit }) => ({ text, commit })) };
}

function wordSigns(history: TaskCommits): CauseSign[] {
  return history.entries.filter(isFix).flatMap(({ work }) =>
    wording.flatMap(([cause, statement, hint]): CauseSign[] => {
      const stated = statement.exec(work.message)?.[0];
      const words = stated ?? hint.exec(work.message)?.[0];
      return words === undefined
        ? []
        : [{ cause, weight: stated === undefined ? 1 : 2, text: `says "${words}"`, commit: work.sha }];
    }),
  );
}

function sizeSigns({ task, entries, changes }: TaskCommits): CauseSign[] {
  // A commit that serves several tasks says nothing of the size of one.
  const commits = new Set(
    entries.filter(({ verdict, tasks }) => !verdict.corrective && tasks.length === 1).map(({ work }) => work.sha),
  );
  const written = [...commits].flatMap((sha) => changes.get(sha) ?? []).filter(({ path }) => isAuthoredCode(path));
  const lines = sum(written.map(({ additions = 0, deletions = 0 }) => additions + deletions));
  const files = new Set(written.map(({ path }) => path)).size;
  return [
    lines > mostLines && `its own work changed ${count(lines, 'line')} in ${count(files, 'file')}`,
    task.files.length >= mostFiles && `the plan lists ${count(task.files.length, 'file')} for it`,
  ].flatMap((text): CauseSign[] => (text ? [{ cause: 'oversized-task', weight: 2, text }] : []));
}

function fileSigns(history: TaskCommits): CauseSign[] {
  const { task, otherTasks, changes } = history;
  const layerOf = (path = ''): string | undefined =>
    new RegExp(`[./_-](${layers})[./_-]`, 'i').exec(`/${path}`)?.[1]?.toLowerCase();
  const unrelatedTasks = task.files.length === 0 ? [] : otherTasks.filter(({ id }) => !task.dependsOn.includes(id));
  // A squash shows the files of all its commits together, and so of no one fix.
  const fixes = history.entries.filter(isFix).filter(({ work, tasks }) => !work.squashed && tasks.length === 1);
  return fixes.flatMap(({ work: { sha: commit } }): CauseSign[] => {
    const changed = changes.get(commit) ?? [];
    const moved = changed.find(
      ({ path, previousPath }) => layerOf(previousPath) && layerOf(path) && layerOf(path) !== layerOf(previousPath),
    );
    if (moved) {
      const text = `moves \`${moved.previousPath ?? ''}\` to \`${moved.path}\``;
      return [{ cause: 'wrong-layer-prescription', weight: 2, text, commit }];
    }
    for (const { path } of changed.filter((change) => !listsFile(task, change.path))) {
      const owner = unrelatedTasks.find((other) => listsFile(other, path));
      if (!owner) continue;
      const text = `changes \`${path}\`, a file of ${owner.id}, which is not listed as a dependency`;
      return [{ cause: 'missing-dependency', weight: 1, text, commit }];
    }
    return [];
  });
}

function rewordingSigns({ task, entries }: TaskCommits): CauseSign[] {
  const reworded = task.rewordedAt !== undefined && task.rewordedAt > (entries[0]?.work.position ?? Infinity);
  return reworded
    ? [{ cause: 'ambiguous-acceptance-criteria', weight: 1, text: 'the plan reworded it after work began' }]
    : [];
}

export function isAuthoredCode(path: string): boolean {
  return !isLockfile(path) && !isGenerated(path) && !isMarkdown(path);
}
