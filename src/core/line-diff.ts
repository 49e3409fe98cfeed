import { diffArrays } from 'diff';

/** Lines that were replaced, with no context around them. An empty side starts at the line that follows the gap. */
export interface Hunk {
  oldStart: number;
  newStart: number;
  removed: string[];
  added: string[];
}

/** Past this many differing lines a file counts as rewritten, since a diff takes quadratic time. */
const longestDiff = 2000;

/** Lines are the same where `keyOf` makes them so. */
export function diffLines(before: string, after: string, keyOf: (line: string) => string = String): Hunk[] {
  const [old = [], now = []] = [before, after].map((text) => (text === '' ? [] : text.split('\n')));
  const whole = [{ oldStart: 1, newStart: 1, removed: old, added: now }];
  const parts =
    old.length > 0 && now.length > 0 && diffArrays(old.map(keyOf), now.map(keyOf), { maxEditLength: longestDiff });
  if (!parts) return before === after ? [] : whole;

  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  let [oldLine, newLine] = [1, 1];
  for (const { count, added, removed } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) hunks.push((open = { oldStart: oldLine, newStart: newLine, removed: [], added: [] }));
    if (open && removed) open.removed = old.slice(open.oldStart - 1, oldLine - 1 + count);
    if (open && added) open.added = now.slice(open.newStart - 1, newLine - 1 + count);
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  return hunks;
}
