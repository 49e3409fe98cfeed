import type { Hunk } from '../../core/line-diff.js';
import { isCodeOrSettings } from '../../project/roles.js';
import { isCode, isImport, withoutSpaces } from '../history/lines.js';
import { hunksOf, type FilePatch } from '../history/patch.js';
import { blobNumber } from './lineage.js';

/** The lines of a file, as it was before a fix, whose authors may have brought the fault in. */
export interface Probe {
  blob: number;
  lines: number[];
  /** How much each line's author is suspected. */
  weights: number[];
}

const mostFiles = 20;
const mostHunks = 30;
const mostLines = 20;

const besideProductWeight = 0.02;
const importWeight = 0.1;
const inertLineWeight = 0.05;
/** For the lines around an insertion, nearest first. */
const neighbourWeights = [0.3, 0.12];

export function probesOf(fix: readonly FilePatch[]): Probe[] {
  const edited = fix.filter((file) => file.status !== 'added' && hunksOf(file).length > 0);
  const productFirst = edited.toSorted((a, b) => Number(isCodeOrSettings(b.path)) - Number(isCodeOrSettings(a.path)));
  return productFirst.slice(0, mostFiles).map((file) => {
    const fileWeight = isCodeOrSettings(file.path) ? 1 : besideProductWeight;
    const votes = hunksOf(file).slice(0, mostHunks).flatMap(votesOf);
    return {
      blob: blobNumber(file.sides[0]?.blob ?? '0'),
      lines: votes.map(([line]) => line),
      weights: votes.map(([, weight]) => weight * fileWeight),
    };
  });
}

function votesOf({ oldStart, removed, added }: Hunk): [line: number, weight: number][] {
  const onlyImports = [...removed, ...added].every((line) => !isCode(line) || isImport(line));
  const hunkWeight = onlyImports ? importWeight : 1;
  const kept = new Set(removed.length > 0 ? added.map(withoutSpaces) : []);
  const altered = removed.slice(0, mostLines).map((line) => isCode(line) && !kept.has(withoutSpaces(line)));
  const alteredCount = altered.filter(Boolean).length;
  // A long hunk says more than a short one, but not in proportion.
  const lineWeight = hunkWeight / Math.sqrt(Math.max(1, alteredCount));
  const votes = altered.map((isAltered, index): [number, number] => [
    oldStart + index,
    lineWeight * (isAltered ? 1 : inertLineWeight),
  ]);
  if (alteredCount > 0) return votes;

  neighbourWeights.forEach((weight, distance) => {
    if (oldStart - distance > 1) votes.push([oldStart - distance - 1, weight * hunkWeight]);
    votes.push([oldStart + removed.length + distance, weight * hunkWeight]);
  });
  return votes;
}
