import { diffArrays } from 'diff';
import { addTo } from '../../../core/collections.js';
import type { Edit } from '../change/versions.js';

/** Past this many differing lines a file counts as rewritten, since a diff takes quadratic time. */
const longestDiff = 3000;

const squeezedLines = (text: string): string[] => text.split('\n').map((line) => line.replace(/[\s"';,]/g, ''));

/** The lines that the edits write, by path. A line that is only moved or formatted again is not among them. */
export function changedLines(edits: readonly Edit[]): Map<string, Set<number>> {
  const removed = new Map<string, number>();
  const added = edits.map(({ path, before, after }) => {
    const [old, now] = [squeezedLines(before), squeezedLines(after)];
    const parts = diffArrays(old, now, { maxEditLength: longestDiff }) ?? [
      { value: old, added: false, removed: true },
      { value: now, added: true, removed: false },
    ];
    const lines: { line: number; text: string }[] = [];
    let line = 1;
    parts.forEach((part, index) => {
      const other = parts[part.removed ? index + 1 : index - 1];
      const isRewrapped = (other?.added || other?.removed) && other.value.join('') === part.value.join('');
      for (const text of part.value) {
        if (part.removed && !isRewrapped) addTo(removed, text);
        if (part.added && !isRewrapped) lines.push({ line, text });
        if (!part.removed) line++;
      }
    });
    return { path, lines };
  });

  const isNew = ({ text }: { text: string }): boolean => {
    addTo(removed, text, -1);
    return (removed.get(text) ?? 0) < 0;
  };
  return new Map(added.map(({ path, lines }) => [path, new Set(lines.filter(isNew).map(({ line }) => line))]));
}

/** Where a line of one version of a file is in another, unless it differs there. */
export function lineIn(other: string, text: string, line: number): number | undefined {
  if (other === text) return line;
  let [own, theirs] = [1, 1];
  for (const { count, added, removed } of diffArrays(text.split('\n'), other.split('\n'))) {
    if (!added && line < own + count) return removed ? undefined : theirs + line - own;
    if (!added) own += count;
    if (!removed) theirs += count;
  }
  return undefined;
}
