/* What a change does to the code of earlier fixes. Only the changed lines and their functions are traced. */
import { compact, memoize, sum, uniq, uniqBy } from 'es-toolkit';
import { append } from '../../core/collections.js';
import type { Hunk } from '../../core/line-diff.js';
import { findDefinitions } from '../../project/code/definitions.js';
import { withSyntax } from '../../project/code/parse.js';
import { withoutFormatting } from '../../project/code/source-text.js';
import { overlapCoefficient, keywordsOf } from '../../project/words.js';
import type { Cache } from '../../state/cache.js';
import { digestOfKey, readFixContents, type FixContents } from '../history/fix-contents.js';
import { lineKey } from '../history/lines.js';
import type { Memory } from '../memory.js';
import type { LineRange } from '../origin/lineage.js';
import type { Regression } from '../records/regression.js';
import type { CodeEdit } from './code-edits.js';
import { findMovedBack } from './moved-back.js';

export interface TouchedFix {
  regression: Regression;
  /** `undoes`: the code is much as it was before the fix. `rewrites`: other code takes the place of the fix's. */
  effect: 'undoes' | 'rewrites';
  /** Where the change does so first. */
  path: string;
  line: number;
  /** Of the lines of code that the fix wrote, and those that it had removed. None, if it only moved lines. */
  linesWritten: number;
  linesRemoved: number;
  linesRestored: number;
}

/** A line of code that the change removes or adds, and does not merely move. */
interface ChangedLine {
  line: number;
  text: string;
  key: string;
}

interface NetHunk {
  edit: CodeEdit;
  hunk: Hunk;
  gone: ChangedLine[];
  fresh: ChangedLine[];
}

/** What one hunk does to one fix. */
interface Overlap extends NetHunk {
  lost: ChangedLine[];
  restored: ChangedLine[];
}

const leastShareToUndo = {
  /** The share of the fix that is reversed. */
  reversed: 0.5,
  /** The share of those hunks that is nothing but that reversal. */
  pure: 0.75,
};
/** To change a line or two of a long fix is ordinary work. */
const leastRewritten = 0.25;
/** Lines that are removed, while new ones use this share of their words, were reworded elsewhere. */
const rewordedShare = 0.6;
/** As in an import that spans lines. */
const bareName = /^\s*(?:type )?[\w$]+,\s*$/;
const topLevelVariable = /^(?:(?:export|const|let|var) )*[\w$]+(?::[^=]{1,80})? = /;
const linesAround = 2;
const mostHunksPerFile = 200;
/** A longer function does many things, so only the lines near the change count. */
const longestFunction = 120;
const linesNearby = 10;

/** Those that it undoes first, and then by how much of them it changes. */
export async function findTouchedFixes(
  cache: Cache,
  memory: Memory,
  edits: readonly CodeEdit[],
): Promise<TouchedFix[]> {
  const { blame, regressionOf } = memory;
  const hunks = netHunks(edits);
  const traced = hunks.flatMap((net) => {
    const { edit, hunk, gone, fresh } = net;
    if (edit.blob === 0 || !edit.hunks.slice(0, mostHunksPerFile).includes(hunk)) return [];
    const writers = blame
      .authorsOf(
        edit.blob,
        gone.map(({ line }) => line),
      )
      .map(regressionOf);
    const editors = fresh.length > 0 ? [...blame.editorsOf(edit.blob, around(hunk, linesAround))] : [];
    return { net, writers, fixes: compact(uniq([...writers, ...editors.map(regressionOf)])) };
  });
  const contents = await readFixContents(cache, memory, uniq(traced.flatMap(({ fixes }) => fixes)));

  const overlaps = new Map<Regression, Overlap[]>();
  for (const { net, writers, fixes } of traced) {
    const { gone, fresh } = net;
    const digests = memoize(() => fresh.map(({ key }) => digestOfKey(key)));
    for (const regression of fixes) {
      const dropped = new Set(contents.get(regression)?.dropped);
      const lost = gone.filter((_, index) => writers[index] === regression);
      const restored = fresh.filter((_, index) => dropped.size > 0 && dropped.has(digests()[index] ?? ''));
      if (lost.length + restored.length > 0) append(overlaps, regression, { ...net, lost, restored });
    }
  }

  const rewritten = [...overlaps].flatMap(([regression, own]) => {
    const fix = contents.get(regression);
    return (fix && judge(regression, fix, own, hunks)) ?? [];
  });
  const movedBack = (await findMovedBack(cache, memory, edits)).map((moved): TouchedFix => ({
    ...moved,
    effect: 'undoes',
    linesWritten: 0,
    linesRemoved: 0,
    linesRestored: 0,
  }));
  return uniqBy([...movedBack, ...rewritten], ({ regression }) => regression).sort(
    (a, b) => Number(b.effect === 'undoes') - Number(a.effect === 'undoes') || weightOf(b) - weightOf(a),
  );
}

function weightOf({ linesRemoved, linesRestored, linesWritten }: TouchedFix): number {
  return (linesRemoved + linesRestored) / (linesWritten + 1);
}

function judge(
  regression: Regression,
  { written, dropped }: FixContents,
  overlaps: readonly Overlap[],
  hunks: readonly NetHunk[],
): TouchedFix | undefined {
  const lost = overlaps.flatMap((overlap) => overlap.lost);
  const restored = overlaps.flatMap((overlap) => overlap.restored);
  const reversed = lost.length + restored.length;
  const changed = sum(overlaps.map(({ gone, fresh }) => gone.length + fresh.length));
  const isUndone =
    reversed >= leastShareToUndo.reversed * (written + dropped.length) &&
    reversed >= leastShareToUndo.pure * changed &&
    [...lost, ...restored].some(({ text }) => !bareName.test(text)) &&
    (written === 0 || lost.length > 0) &&
    (dropped.length > 0
      ? restored.length >= leastShareToUndo.reversed * dropped.length
      : !isUnused(lost) && !isReworded(lost, hunks));
  // Code that goes with the rest of its file or function takes its faults with it.
  const isReplaced = overlaps.some(
    ({ edit, gone, fresh, lost: own }) =>
      edit.status !== 'removed' && (fresh.length > 0 || own.length * 2 >= gone.length),
  );
  const isRewritten = lost.length > 0 && lost.length >= leastRewritten * written;
  const first = overlaps.find(({ edit }) => edit.status !== 'removed');
  if (!first || !isReplaced || !(isUndone || isRewritten)) return undefined;
  return {
    regression,
    effect: isUndone ? 'undoes' : 'rewrites',
    path: first.edit.path,
    line: first.fresh[0]?.line ?? Math.max(1, first.hunk.newStart - Number(first.hunk.added.length === 0)),
    linesWritten: Math.max(written, lost.length),
    linesRemoved: lost.length,
    linesRestored: restored.length,
  };
}

/** A variable that goes, while the rest of the code stays as it is, had no use left. */
function isUnused(lost: readonly ChangedLine[]): boolean {
  return lost.every(({ text }) => topLevelVariable.test(text));
}

function isReworded(lost: readonly ChangedLine[], hunks: readonly NetHunk[]): boolean {
  const wordsOf = (lines: readonly ChangedLine[]): readonly number[] =>
    keywordsOf(lines.map(({ text }) => text).join('\n'), 400);
  const words = wordsOf(lost);
  return hunks.some(({ fresh }) => {
    const others = wordsOf(fresh);
    return others.length * 2 >= words.length && overlapCoefficient(words, others) >= rewordedShare;
  });
}

/** A line that leaves one place and arrives at another, in any file, is in neither `gone` nor `fresh`. */
function netHunks(edits: readonly CodeEdit[]): NetHunk[] {
  const linesOf = (texts: readonly string[], start: number): ChangedLine[] =>
    texts.flatMap((text, index) => {
      const key = lineKey(text);
      return key === undefined ? [] : { line: start + index, text, key };
    });
  const hunks = edits
    .flatMap((edit) => edit.hunks.map((hunk) => ({ edit, hunk })))
    .filter(({ hunk }) => !isRewrapped(hunk))
    .map(({ edit, hunk }) => ({
      edit,
      hunk,
      gone: linesOf(hunk.removed, hunk.oldStart),
      fresh: linesOf(hunk.added, hunk.newStart),
    }));
  const keysOf = (side: 'gone' | 'fresh'): Set<string> =>
    new Set(hunks.flatMap((hunk) => hunk[side].map(({ key }) => key)));
  const [removed, added] = [keysOf('gone'), keysOf('fresh')];
  return hunks
    .map((hunk) => ({
      ...hunk,
      gone: hunk.gone.filter(({ key }) => !added.has(key)),
      fresh: hunk.fresh.filter(({ key }) => !removed.has(key)),
    }))
    .filter(({ gone, fresh }) => gone.length + fresh.length > 0);
}

/** A formatter may break the lines elsewhere, and change their quotes and last commas. */
function isRewrapped({ removed, added }: Hunk): boolean {
  return withoutFormatting(removed.join('')) === withoutFormatting(added.join(''));
}

function around({ oldStart, removed }: Hunk, margin: number): LineRange {
  return [Math.max(1, oldStart - margin), oldStart + removed.length - 1 + margin];
}

/** The regressions whose fix changed the lines that this edit changes, or the function that they are in. */
export async function findFixesNear({ blame, regressionOf }: Memory, edit: CodeEdit): Promise<Set<Regression>> {
  const hunks = netHunks([edit]).slice(0, mostHunksPerFile);
  const functions = await withSyntax(edit.previousPath, edit.before, (file) =>
    findDefinitions(file).filter(({ kind }) => kind === 'function'),
  );
  const ranges = hunks.map(({ hunk }): LineRange => {
    const [first, last] = around(hunk, hunk.removed.length === 0 ? 1 : 0);
    const inner = functions.findLast(({ line, lastLine }) => line <= first && last <= lastLine);
    if (!inner) return [first, last];
    const { line, lastLine } = inner;
    const [from, to] = lastLine - line > longestFunction ? around(hunk, linesNearby) : [line, lastLine];
    return [Math.max(line, from), Math.min(lastLine, to)];
  });
  const editors = uniqBy(ranges, String).flatMap((range) => [...blame.editorsOf(edit.blob, range)]);
  return new Set(editors.flatMap((commit) => regressionOf(commit) ?? []));
}
