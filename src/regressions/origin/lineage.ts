import type { Hunk } from '../../core/line-diff.js';
import { pack, type Packed } from '../../state/cache.js';
import { withoutSpaces } from '../history/lines.js';
import type { FilePatch } from '../history/patch.js';

/** Where the lines of a file's new version came from: all that blame needs of a patch, in numbers. Without `sides`, unknown. */
export interface Lineage {
  blob: number;
  /** For each parent: its blob, or 0, and then each edit's first new line, lines added and lines removed. */
  sides: Packed<number[][]> | undefined;
}

/** Looking further ahead for a respaced line would take quadratic time on a rewritten file. */
const mostLinesAhead = 40;

/** 52 bits of a blob's id, which fit a number and are ample for one repository. */
export function blobNumber(blob: string): number {
  return parseInt(blob.slice(0, 13), 16);
}

export function lineageOf(file: FilePatch): Lineage {
  return {
    blob: blobNumber(file.blob),
    sides: pack(file.sides.map(({ blob, hunks }) => [blobNumber(blob), ...hunks.flatMap(editsOf)])),
  };
}

/** Where a line of the new version was in this parent, or undefined if it was written anew. */
export function lineInParent(side: readonly number[], line: number): number | undefined {
  if (side[0] === 0) return undefined;
  let growth = 0;
  for (let index = 1; index < side.length; index += 3) {
    const start = side[index] ?? 0;
    if (line < start) break;
    const added = side[index + 1] ?? 0;
    if (line < start + added) return undefined;
    growth += added - (side[index + 2] ?? 0);
  }
  return line - growth;
}

/** Both ends are included. */
export type LineRange = [first: number, last: number];

/** Where some lines of the new version were in this parent, and whether anything among them was edited since. */
export function rangeInParent(
  side: readonly number[],
  [first, last]: LineRange,
): { range: LineRange; isEdited: boolean } {
  if (side[0] === 0) return { range: [1, 0], isEdited: true };
  const range: LineRange = [first, last];
  let growth = 0;
  let isEdited = false;
  for (let index = 1; index < side.length && (side[index] ?? 0) <= last; index += 3) {
    const [start = 0, added = 0, removed = 0] = side.slice(index, index + 3);
    const oldStart = start - growth;
    growth += added - removed;
    isEdited ||= start + added > first;
    if (first >= start) range[0] = first < start + added ? oldStart : first - growth;
    range[1] = last < start + added ? oldStart + removed - 1 : last - growth;
  }
  return { range, isEdited };
}

/** Splits a hunk around the lines that only changed in white space, so that they keep their origin. */
function editsOf({ newStart, added, removed }: Hunk): number[] {
  if (added.length === 0 || removed.length === 0) return [newStart, added.length, removed.length];
  const oldLines = removed.map(withoutSpaces);
  const edits: number[] = [];
  let nextOld = 0;
  let nextNew = 0;
  const editUpTo = (newIndex: number, oldIndex: number): void => {
    if (newIndex > nextNew || oldIndex > nextOld)
      edits.push(newStart + nextNew, newIndex - nextNew, oldIndex - nextOld);
    nextNew = newIndex + 1;
    nextOld = oldIndex + 1;
  };
  added.forEach((line, index) => {
    const text = withoutSpaces(line);
    // A lone bracket or a blank line matches anywhere, and would pull the two sides out of step.
    const reach = text.length > 3 ? mostLinesAhead : 1;
    const end = Math.min(oldLines.length, nextOld + reach);
    for (let oldIndex = nextOld; oldIndex < end; oldIndex++) {
      if (oldLines[oldIndex] !== text) continue;
      editUpTo(index, oldIndex);
      return;
    }
  });
  editUpTo(added.length, removed.length);
  return edits;
}
