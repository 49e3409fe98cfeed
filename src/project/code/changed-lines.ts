import { sumBy } from 'es-toolkit';
import { addTo } from '../../core/collections.js';
import { diffLines } from '../../core/line-diff.js';
import { withoutFormatting } from './source-text.js';

/** The lines that the edits write, by path. A line that is only moved or formatted again is not among them. */
export function changedLines(
  edits: readonly { path: string; before: string; after: string }[],
): Map<string, Set<number>> {
  const files = edits.map(({ path, before, after }) => ({
    path,
    hunks: diffLines(before, after, withoutFormatting).filter(
      ({ removed, added }) => withoutFormatting(removed.join('')) !== withoutFormatting(added.join('')),
    ),
  }));
  const unclaimed = new Map<string, number>();
  for (const { removed } of files.flatMap(({ hunks }) => hunks))
    for (const text of removed) addTo(unclaimed, withoutFormatting(text));
  const isNew = (text: string): boolean => {
    addTo(unclaimed, withoutFormatting(text), -1);
    return (unclaimed.get(withoutFormatting(text)) ?? 0) < 0;
  };
  return new Map(
    files.map(({ path, hunks }) => [
      path,
      new Set(
        hunks.flatMap(({ newStart, added }) => added.flatMap((text, index) => (isNew(text) ? newStart + index : []))),
      ),
    ]),
  );
}

/** Where a line of one version of a file is in another, unless it differs there. */
export function lineIn(other: string, text: string, line: number): number | undefined {
  const above = diffLines(text, other).filter(({ oldStart }) => oldStart <= line);
  if (above.some(({ oldStart, removed }) => line < oldStart + removed.length)) return undefined;
  return line + sumBy(above, ({ added, removed }) => added.length - removed.length);
}
