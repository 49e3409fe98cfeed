import { uniq } from 'es-toolkit';
import { maskSecrets } from '../../core/secrets.js';
import { count, shorten } from '../../core/wording.js';
import { isCodeOrSettings } from '../../project/roles.js';
import { hunksOf, type FilePatch } from '../history/patch.js';
import { readPatches } from '../history/read-patches.js';
import type { Memory } from '../memory.js';
import type { Regression } from '../records/regression.js';

const mostLines = 60;
const longestLine = 200;

/** The start of each fix's diff, by the id of its regression. One that neither the clone nor a record gives is absent. */
export async function fixDiffs(
  { repository, timeline }: Memory,
  regressions: readonly Regression[],
): Promise<Map<string, string>> {
  const commits = uniq(regressions.flatMap(({ fixCommit }) => timeline.find(fixCommit ?? '') ?? []));
  const byCommit = new Map<string | undefined, string[]>();
  await readPatches(repository, commits, (sha, files, complete) => {
    if (complete && files.length > 0) byCommit.set(sha, unifiedDiff(files));
  });
  return new Map(
    regressions.flatMap(({ id, fixCommit, recordedDiff }) => {
      const lines = byCommit.get(fixCommit) ?? recordedDiff?.split('\n');
      return lines ? [[id, excerptOf(lines)]] : [];
    }),
  );
}

function unifiedDiff(files: readonly FilePatch[]): string[] {
  const product = files.filter(({ path }) => isCodeOrSettings(path));
  return (product.length > 0 ? product : files).flatMap((file) => [
    `--- a/${file.previousPath ?? file.path}`,
    `+++ b/${file.path}`,
    ...hunksOf(file).flatMap(({ oldStart, newStart, removed, added }) => [
      `@@ -${range(oldStart, removed)} +${range(newStart, added)} @@`,
      ...removed.map((line) => `-${line}`),
      ...added.map((line) => `+${line}`),
    ]),
  ]);
}

function excerptOf(lines: readonly string[]): string {
  const shown = lines.slice(0, mostLines).map((line) => shorten(line.trimEnd(), longestLine));
  if (lines.length > mostLines) shown.push(`… and ${count(lines.length - mostLines, 'more line')}`);
  return maskSecrets(shown.join('\n'));
}

function range(start: number, lines: readonly string[]): string {
  return `${lines.length === 0 ? start - 1 : start},${lines.length}`;
}
