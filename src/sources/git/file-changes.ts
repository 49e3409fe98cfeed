import type { FileChange } from '../history/history.js';

const statuses: Record<string, FileChange['status']> = { A: 'added', C: 'added', D: 'removed', R: 'renamed' };

/** The options that make a diff print what {@link parseFileChanges} reads. */
export function fileChangeOptions(countLines: boolean): string[] {
  const options = ['-z', '--raw', '--no-abbrev', '--find-renames', '--no-ext-diff', '--no-textconv'];
  return countLines ? [...options, '--numstat'] : options;
}

/**
 * Reads the NUL-separated fields of a diff. Any other field is the SHA of the commit whose changes follow; those of a
 * plain diff are kept under the empty string.
 */
export function parseFileChanges(fields: readonly string[]): Map<string, FileChange[]> {
  const byCommit = new Map<string, FileChange[]>();
  let changes: FileChange[] = [];
  let counted = 0;
  byCommit.set('', changes);

  for (let index = 0; index < fields.length; index++) {
    const field = (fields[index] ?? '').trimStart();
    const lineCounts = /^(\d+|-)\t(\d+|-)\t(.?)/s.exec(field);
    if (field.startsWith(':')) {
      const letter = field.charAt(field.lastIndexOf(' ') + 1);
      const previousPath = 'RC'.includes(letter) ? fields[++index] : undefined;
      const change: FileChange = { path: fields[++index] ?? '', status: statuses[letter] ?? 'modified' };
      changes.push(letter === 'R' ? { ...change, previousPath } : change);
    } else if (lineCounts) {
      const [, additions, deletions, pathStart] = lineCounts;
      // The counts come in the order of the changes. A binary file has dashes, and a rename repeats both paths.
      Object.assign(changes[counted++] ?? {}, { additions: Number(additions) || 0, deletions: Number(deletions) || 0 });
      if (pathStart === '') index += 2;
    } else if (field !== '') {
      changes = [];
      counted = 0;
      byCommit.set(field, changes);
    }
  }
  return byCommit;
}
