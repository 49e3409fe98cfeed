import type { Context } from '../project/context.js';
import { isHistoryFailure } from '../sources/git/git.js';

/** A test that the fix of a past regression added. */
export interface RegressionTest {
  path: string;
  /** Its suites, and then its own name. */
  titles: string[];
  regression: { id: string; title: string; fixCommit: string };
}

/**
 * For audits that have no settings of the memory. The files are read as they are at the change's base, or else at the
 * head. It reads the whole history once, so ask only when the answer will be shown. Empty where there is no history.
 */
export async function regressionTestsOf(context: Context, paths: readonly string[]): Promise<RegressionTest[]> {
  if (paths.length === 0) return [];
  // Few changes get this far, and the memory is much to load.
  const { openMemory } = await import('./memory.js');
  const { traceTests } = await import('./records/fix-tests.js');
  const { memoryConfig } = await import('./settings.js');
  try {
    const memory = await openMemory(context, memoryConfig.parse({}), { at: context.change?.base });
    const tests = await traceTests(context.cache, memory, (path) => paths.includes(path));
    return tests.flatMap(({ path, titles, addedBy }) => {
      if (!addedBy) return [];
      const { id, title, fixCommit = '' } = addedBy;
      return { path, titles, regression: { id, title, fixCommit } };
    });
  } catch (error) {
    if (isHistoryFailure(error)) return [];
    throw error;
  }
}
