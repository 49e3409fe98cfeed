import { uniq } from 'es-toolkit';
import { configNames } from '../../../config/config.js';
import { isLoadFailure } from '../../../project/code/outcomes.js';
import type { Context } from '../../../project/context.js';
import type { RecordedResult } from '../../../report/change-facts.js';
import { StoredHistory } from '../../../results/history.js';
import { buildOf } from '../../../results/merge.js';
import { isQuarantined, type QuarantineEntry } from '../../../results/quarantine.js';
import { readPackages } from '../../../runners/workspaces.js';

type Excuse = (test: string, name: string) => boolean;

/** What the stored runs of the change's head say of each test file. A workspace's packages each store their own. */
export async function resultsAtHead(
  context: Context,
  stored: StoredHistory | undefined,
  quarantine: readonly QuarantineEntry[],
): Promise<RecordedResult[]> {
  const { change, files, caveats, innerStates } = context;
  if (!change || !stored) return [];
  const isExcused: Excuse = (test, name) =>
    isQuarantined(quarantine, { test, name }, context.run.startedAt) &&
    !isLoadFailure({ name, file: test, group: test, suite: '' });
  const results = await resultsOf(change.head, stored, '', isExcused);
  const packages = innerStates ? await readPackages(files) : new Map();
  for (const [folder, state] of packages.size > 0 && innerStates ? await innerStates() : []) {
    if (!packages.has(folder)) continue;
    const own = new StoredHistory(await state.snapshot(), caveats);
    // A package goes by the root's quarantine only if it has no config, and then with its own paths.
    const hasConfig = (await files.read(configNames.map((name) => `${folder}/${name}`))).size > 0;
    results.push(...(await resultsOf(change.head, own, `${folder}/`, hasConfig ? () => false : isExcused)));
  }
  // They say nothing of work that is not committed.
  return results.length === 0 || (await files.list()).some(({ blob }) => blob === undefined) ? [] : results;
}

/** A failure in any run stands. */
async function resultsOf(
  head: string,
  stored: StoredHistory,
  prefix: string,
  isExcused: Excuse,
): Promise<RecordedResult[]> {
  const runs = [...(await stored.recent()).runs.values()].filter(({ commit, edited }) => commit === head && !edited);
  const builds = runs.map(buildOf);
  return uniq(builds.flatMap(({ tests }) => tests)).map((path) => {
    const cases = builds.flatMap(({ failed }) => failed.get(path) ?? []);
    return {
      path: prefix + path,
      hasFailed: builds.some(({ failed }) => failed.has(path)),
      isQuarantined: cases.length > 0 && cases.every(({ name }) => isExcused(path, name)),
      flaky: uniq(builds.flatMap(({ flaky }) => flaky.get(path)?.map(({ name }) => name) ?? [])),
    };
  });
}
