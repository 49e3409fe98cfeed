import { runGit, zeroSha } from './objects.js';

const statuses = { A: 'added', D: 'removed', M: 'modified', R: 'renamed', T: 'changed' };

export interface ChangedFile {
  sha: string;
  filename: string;
  previous_filename?: string;
  status: string;
  additions: number;
  deletions: number;
  changes: number;
  /** Absent for binary files, pure renames and very large changes. */
  patch?: string;
}

const longestPatch = 1024 * 1024;

export function diffTrees(dir: string, from: string, to: string) {
  const output = runGit(dir, ['diff-tree', '-r', '-M', '-z', '--raw', '--patch', '--no-abbrev', from, to]).toString();
  const end = output.indexOf('\0\0');
  const fields = output.slice(0, Math.max(end, 0)).split('\0');
  const patches = output.slice(end + 2).split(/(?<=\n)(?=diff --git )/);
  const files: ChangedFile[] = [];
  while (fields[0]) {
    const [header, path] = fields.splice(0, 2);
    const [, , oldSha, newSha, [letter]] = header.split(' ');
    // git prints a change of type as a deletion and an addition.
    const hunks = patches
      .splice(0, letter === 'T' ? 2 : 1)
      .map((patch) => (patch.includes('\n@@ ') ? patch.slice(patch.indexOf('\n@@ '), -1) : ''))
      .join('');
    const [additions, deletions] = ['\n+', '\n-'].map((mark) => hunks.split(mark).length - 1);
    files.push({
      sha: newSha === zeroSha ? oldSha : newSha,
      ...(letter === 'R' ? { filename: fields.shift() as string, previous_filename: path } : { filename: path }),
      status: statuses[letter as keyof typeof statuses],
      additions,
      deletions,
      changes: additions + deletions,
      ...(hunks && hunks.length <= longestPatch && { patch: hunks.slice(1) }),
    });
  }
  return files;
}
