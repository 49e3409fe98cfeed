/* What a fix was about, where its subject and its diff agree. */
import { groupBy } from '../../../core/collections.js';
import { isProductCode } from '../../../project/roles.js';
import { isCode } from '../../../regressions/history/lines.js';
import { hunksOf, type FilePatch } from '../../../regressions/history/patch.js';
import { readPatches } from '../../../regressions/history/read-patches.js';
import type { Repository } from '../../../sources/git/checkout.js';
import type { Commit } from '../../../sources/history/history.js';
import { namesIn } from './fix-subjects.js';

/** A name such as `phone`, and the one file in whose code a fix wrote it. */
export interface FixedName {
  name: string;
  path: string;
}

export const fewestFilesOfRepeatedFix = 5;

/** Reads the patches of those commits that have a subject here. */
export async function readFixedNames(
  repository: Repository,
  commits: readonly Commit[],
  subjects: ReadonlyMap<string, string>,
): Promise<Map<string, FixedName[]>> {
  const fixes = commits.filter(({ sha }) => subjects.has(sha));
  const names = new Map<string, FixedName[]>();
  await readPatches(repository, fixes, (sha, files) => {
    const named = namesIn(subjects.get(sha) ?? '');
    const edited = files.filter(({ path, status }) => status === 'modified' && isProductCode(path));
    const written = edited.flatMap((file) => writtenIn(file, named).map((name) => ({ name, path: file.path })));
    // A name that one fix carries through several files is plumbing, and no fault of each.
    const byName = groupBy(written, ({ name }) => name);
    names.set(sha, [...byName.values()].filter(({ length }) => length === 1).flat());
  });
  return names;
}

/** A word of the file's own path says where the fix was, and not what it was. */
function writtenIn(file: FilePatch, names: readonly string[]): string[] {
  const lines = hunksOf(file).flatMap(({ added }) => added.filter(isCode));
  const written = new Set(lines.flatMap((line) => line.match(/\w+/g) ?? []));
  return names.filter((name) => written.has(name) && !file.path.toLowerCase().includes(name.toLowerCase()));
}
