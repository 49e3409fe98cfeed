import { chunk, sumBy } from 'es-toolkit';
import type { FileChange } from '../history/history.js';
import { GitFailure, type Git } from './git.js';

/** Keeps a command line within the 32,767 characters that Windows allows. */
const pathsPerCommand = 50;

const statuses: Record<string, FileChange['status']> = { A: 'added', C: 'added', D: 'removed', R: 'renamed' };

/**
 * Runs a diff, given the options to print with. Line counts, and the renames of edited files, take the files' contents.
 * A clone that lacks some, as one stripped of its large files does, still gives every path.
 */
export async function readFileChanges(
  diff: (options: string[]) => Promise<string[]>,
  countLines: boolean,
): Promise<Map<string, FileChange[]>> {
  const names = ['-z', '--raw', '--no-abbrev', '--no-ext-diff', '--no-textconv'];
  try {
    return parseFileChanges(await diff([...names, '--find-renames', ...(countLines ? ['--numstat'] : [])]));
  } catch (error) {
    if (!(error instanceof GitFailure && error.problem.includes('unable to read'))) throw error;
    return parseFileChanges(await diff([...names, '--find-renames=100%']));
  }
}

/**
 * Reads the NUL-separated fields of a diff. Any other field is the SHA of the commit whose changes follow; those of a
 * plain diff are kept under the empty string.
 */
function parseFileChanges(fields: readonly string[]): Map<string, FileChange[]> {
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

/**
 * Counts the lines of uncommitted changes to files that are marked `-diff`, which git takes for binary. The work
 * tree's attributes cannot be set aside there, since they also convert line ends.
 */
export async function countHiddenLines(git: Git, base: string, changes: readonly FileChange[]): Promise<void> {
  const uncounted = new Map(
    changes
      .filter(({ additions, deletions }) => additions === 0 && deletions === 0)
      .map((change) => [change.path, change]),
  );
  if (uncounted.size === 0) return;
  const input = [...uncounted.keys()].join('\0');
  const marks = await git.records(['check-attr', '-z', '--stdin', 'diff'], '\0', { input });
  const hidden = chunk(marks, 3).flatMap(([path = '', , value]) => (value === 'unset' && uncounted.get(path)) || []);
  for (const batch of chunk(hidden, pathsPerCommand)) {
    const paths = batch.flatMap(({ path, previousPath }) => [path, previousPath ?? path]);
    const options = ['--text', '--unified=0', '--find-renames', '--no-ext-diff', '--no-textconv'];
    const patch = await git.text(['diff', ...options, base, '--', ...paths]);
    for (const section of patch.split(/^diff --git /m)) {
      const header = section.slice(0, section.indexOf('\n'));
      const change = batch.find(({ path }) => header.endsWith(` b/${path}`));
      if (!change || section.includes('\0')) continue;
      const hunks = [...section.matchAll(/\n@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/g)];
      change.deletions = sumBy(hunks, ([, removed]) => Number(removed ?? 1));
      change.additions = sumBy(hunks, ([, , added]) => Number(added ?? 1));
    }
  }
}
