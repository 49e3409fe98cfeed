import { uniq } from 'es-toolkit';
import type { Context } from '../../../project/context.js';
import type { RecordedResult } from '../../../report/change-facts.js';
import type { StoredHistory } from '../../../results/history.js';
import { buildOf } from '../../../results/merge.js';

/** What the stored runs of the change's head say of each test file. A failure in any of them stands. */
export async function resultsAtHead(
  { change, files }: Context,
  stored: StoredHistory | undefined,
): Promise<RecordedResult[]> {
  if (!change || !stored) return [];
  const runs = [...(await stored.recent()).runs.values()].filter(
    ({ commit, edited }) => commit === change.head && !edited,
  );
  // They say nothing of work that is not committed.
  if (runs.length === 0 || (await files.list()).some(({ blob }) => blob === undefined)) return [];
  const builds = runs.map(buildOf);
  return uniq(builds.flatMap(({ tests }) => tests)).map((path) => ({
    path,
    hasFailed: builds.some(({ failed }) => failed.has(path)),
    flaky: uniq(builds.flatMap(({ flaky }) => flaky.get(path)?.map(({ name }) => name) ?? [])),
  }));
}
