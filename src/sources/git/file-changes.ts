import { chunk, sumBy } from 'es-toolkit';
import type { FileChange } from '../history/history.js';
import { pathsTouchedBy } from '../history/project-paths.js';
import { GitFailure, type Git } from './git.js';

/** Keeps a command line within the 32,767 characters that Windows allows. */
const pathsPerCommand = 50;

const names = ['-z', '--raw', '--no-abbrev', '--no-ext-diff', '--no-textconv'];
const statuses: Record<string, FileChange['status']> = { A: 'added', C: 'added', D: 'removed', R: 'renamed' };

/**
 * Runs a diff, given the options to print with. Line counts, and the renames of edited files, take the files' contents.
 * A clone that lacks some, as one stripped of its large files does, still gives every path.
 */
export async function readFileChanges(
  diff: (options: string[]) => Promise<string[]>,
  countLines: boolean,
): Promise<Map<string, FileChange[]>> {
  try {
    return parseFileChanges(await diff(withContents(countLines)));
  } catch (error) {
    if (!lacksContent(error)) throw error;
    return parseFileChanges(await diff([...names, '--find-renames=100%']));
  }
}

/**
 * What each commit changed against its first parent. Only a commit whose own contents are missing goes without them,
 * so no answer depends on what else was asked. `isFinal` is false where a repaired clone might tell more.
 */
export async function readCommitChanges(
  git: Git,
  commits: readonly string[],
  countLines: boolean,
  listener: (sha: string, changes: FileChange[], isFinal: boolean) => void,
): Promise<void> {
  const log = ['log', '--stdin', '--no-walk=unsorted', '--format=%H', '-m', '--first-parent'];
  for (let rest = commits; rest.length > 0;) {
    const fields: string[] = [];
    let hasFailed = false;
    try {
      await git.eachRecord([...log, ...withContents(countLines)], '\0', (field) => fields.push(field), { input: rest });
    } catch (error) {
      if (!lacksContent(error)) throw error;
      hasFailed = true;
    }
    const changes = parseFileChanges(fields);
    // Git failed at the last commit that it named, or at the next.
    const done = hasFailed
      ? Math.max(
          0,
          rest.findLastIndex((sha) => changes.has(sha)),
        )
      : rest.length;
    for (const sha of rest.slice(0, done)) listener(sha, changes.get(sha) ?? [], true);
    for (const sha of rest.slice(done, done + 2)) {
      const diff = (options: string[]): Promise<string[]> => git.records([...log, ...options], '\0', { input: [sha] });
      listener(sha, (await readFileChanges(diff, countLines)).get(sha) ?? [], false);
    }
    rest = rest.slice(done + 2);
  }
}

function withContents(countLines: boolean): string[] {
  return [...names, '--find-renames', ...(countLines ? ['--numstat'] : [])];
}

function lacksContent(error: unknown): boolean {
  return error instanceof GitFailure && error.problem.includes('unable to read');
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
    const paths = pathsTouchedBy(batch);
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
