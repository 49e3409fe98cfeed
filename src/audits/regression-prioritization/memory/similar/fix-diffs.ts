import { unique } from '../../../../core/collections.js';
import { maskSecrets } from '../../../../core/secrets.js';
import { count, shorten } from '../../../../core/wording.js';
import { isProductFile } from '../file-roles.js';
import { hunksOf, type FilePatch } from '../history/patch.js';
import { readPatches } from '../history/read-patches.js';
import type { Memory } from '../memory.js';
import type { Regression } from '../records/regression.js';

const mostLines = 60;
const longestLine = 200;

/** The start of each fix's diff, by its commit. One that the clone cannot give is absent. */
export async function fixDiffs(
  { repository, timeline }: Memory,
  regressions: readonly Regression[],
): Promise<Map<string, string>> {
  const commits = unique(regressions.flatMap(({ fixCommit }) => timeline.find(fixCommit ?? '') ?? []));
  const diffs = new Map<string, string>();
  await readPatches(repository, commits, (sha, files, complete) => {
    if (complete && files.length > 0) diffs.set(sha, excerptOf(files));
  });
  return diffs;
}

function excerptOf(files: readonly FilePatch[]): string {
  const product = files.filter(({ path }) => isProductFile(path));
  const lines = (product.length > 0 ? product : files).flatMap((file) => [
    `--- a/${file.previousPath ?? file.path}`,
    `+++ b/${file.path}`,
    ...hunksOf(file).flatMap(({ oldStart, newStart, removed, added }) => [
      `@@ -${range(oldStart, removed)} +${range(newStart, added)} @@`,
      ...removed.map((line) => `-${line}`),
      ...added.map((line) => `+${line}`),
    ]),
  ]);
  const shown = lines.slice(0, mostLines).map((line) => shorten(line.trimEnd(), longestLine));
  if (lines.length > mostLines) shown.push(`… and ${count(lines.length - mostLines, 'more line')}`);
  return maskSecrets(shown.join('\n'));
}

function range(start: number, lines: readonly string[]): string {
  return `${lines.length === 0 ? start - 1 : start},${lines.length}`;
}
