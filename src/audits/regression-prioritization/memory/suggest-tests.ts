import { uniq } from 'es-toolkit';
import { isTestFile } from '../../../project/roles.js';
import type { FileChange } from '../../../sources/history/history.js';
import type { Context } from '../../../project/context.js';
import { closeness } from '../structure/closeness.js';
import { structuralSignals } from '../structure/signals.js';

export const mostSuggestedTests = 8;

/** For use without a ranking: the change's own tests, those proven on its files, then the closest by structure. */
export async function suggestTests(
  context: Context,
  changed: readonly FileChange[],
  proven: readonly string[],
): Promise<string[]> {
  const paths = changed.map(({ path }) => path);
  const present = new Set((await context.files.list()).map(({ path }) => path));
  const { byTest } = await structuralSignals(context, paths, [...present].filter(isTestFile));
  const closest = [...byTest].sort(([, a], [, b]) => closeness(b) - closeness(a)).map(([test]) => test);
  const best = [...paths.filter(isTestFile), ...closest.slice(0, 2), ...proven, ...closest];
  return uniq(best.filter((test) => present.has(test))).slice(0, mostSuggestedTests);
}
