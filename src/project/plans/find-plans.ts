import { posix } from 'node:path';
import type { Caveats } from '../../core/caveats.js';
import { UsageError } from '../../core/errors.js';
import { projectPath } from '../../sources/files/containment.js';
import { belongsToTests, isVendored } from '../roles.js';
import { noteOnUnfollowedLinks, selectFiles, type TreeFile } from '../../sources/files/file-tree.js';
import { globMatcher } from '../../sources/files/globs.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import type { Context } from '../context.js';
import { planReader, type PlanReader, type PlanText } from './read-plan.js';

export const usualPlan = 'docs/test-readiness/test-readiness-plan.md';
const featureTasks =
  /(^|\/)([\w.-]*specs|\.specify\/fixes|increments|openspec\/changes(\/archive)?)\/[^/]+\/tasks\.md$/i;

export interface FoundPlans {
  /** Today's text of each. */
  texts: Map<string, PlanText>;
  /** Those that were asked for by their own path, and not by a glob. Undefined where the usual places were searched. */
  named: string[] | undefined;
  /** What read them, which reads their other versions quickly. */
  readPlan: PlanReader;
}

export function isFeaturePlan(path: string): boolean {
  return featureTasks.test(path) && !isVendored(path) && !belongsToTests(path);
}

/** What commits call a plan: its folder, for a tasks.md, and otherwise its file. OpenSpec dates the folders that it archives. */
export function planName(path: string): string {
  const { name, dir } = posix.parse(path);
  if (name.toLowerCase() !== 'tasks' || dir === '') return name;
  return posix.basename(dir.replace(/(?<=(?:^|\/)archive\/)\d{4}-\d\d-\d\d-(?=[^/]+$)/, ''));
}

/** A plan that was asked for must exist. */
export async function findPlans(
  { files, root, cache, caveats }: Pick<Context, 'files' | 'root' | 'cache'> & { caveats?: Caveats },
  asked: readonly string[] | undefined,
): Promise<FoundPlans> {
  const readPlan = planReader();
  const known = new KeyedCache<PlanText>(cache, 'plan-texts');
  const read = (chosen: readonly TreeFile[]): Promise<Map<string, PlanText>> => known.ofFiles(files, chosen, readPlan);
  const patterns = asked?.map((typed) => projectPath(root, typed));
  const isUsual = (path: string): boolean => path === usualPlan || isFeaturePlan(path);
  const texts = await read(patterns ? [] : await selectFiles(files, isUsual));
  for (const pattern of patterns ?? []) {
    const found = await read([{ path: pattern }, ...(await selectFiles(files, globMatcher([pattern])))]);
    if (found.size === 0)
      throw new UsageError(
        `The plan ${pattern} does not exist in ${root}.`,
        'Check the path, which is relative to the project.',
      );
    for (const [path, text] of found) texts.set(path, text);
  }
  known.save();
  const isWanted = patterns ? globMatcher(patterns) : isUsual;
  const mayHoldPlan = (path: string): boolean => [path, `${path}/tasks.md`, `${path}/feature/tasks.md`].some(isWanted);
  for (const note of await noteOnUnfollowedLinks(files, mayHoldPlan)) caveats?.note(note);
  return { texts, readPlan, named: patterns?.filter((pattern) => texts.has(pattern)) };
}
