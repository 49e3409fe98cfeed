import { enumerateAsCode } from '../../core/wording.js';
import { findPlans } from '../../project/plans/find-plans.js';
import { readPlan } from '../../project/plans/read-plan.js';
import { mentionReader, namedIds } from '../../project/plans/task-ids.js';
import { listPaths, readTexts, type FileTree } from '../../sources/files/file-tree.js';
import type { Checkout } from '../../sources/git/checkout.js';
import { noCache } from '../../state/cache.js';
import type { NewProject, Setup } from '../audit.js';

const likelyPlan = /^(?:(?:docs?|plans?|planning)\/)?[\w-]{0,60}(?:plan|roadmap|tasks)\.md$/i;
const commitsSearched = 2000;

export async function setUp({ root, files, checkout, unlessUnreadable }: NewProject): Promise<Setup> {
  const usual = await unlessUnreadable(
    findPlans({ files, root, cache: noCache }, undefined).then(({ texts }) => [...texts.keys()]),
  );
  const plans = usual.length > 0 ? usual : await unlessUnreadable(findCitedPlans(files, checkout));
  if (plans.length === 0) {
    const summary = "Plan: none, so GitHub's milestones, tags or quarters are used";
    return { summary, events: { milestone: ['closed'] }, result: { plans } };
  }
  const settings = usual.length > 0 ? undefined : { plan: plans };
  return { summary: `Plan: ${enumerateAsCode(plans, 2)}`, settings, result: { plans } };
}

/** A plan that no commit cites is left out, since it would replace the release tags and give an empty report. */
async function findCitedPlans(files: FileTree, { git, head }: Checkout): Promise<string[]> {
  const candidates = (await listPaths(files)).filter((path) => likelyPlan.test(path));
  if (candidates.length === 0 || head === undefined) return [];
  const subjects = await git.records(['log', `--max-count=${commitsSearched}`, '--format=%s', head, '--'], '\n');
  return [...(await readTexts(files, candidates))].flatMap(([path, text]) => {
    const { tasks } = readPlan(path, text);
    if (tasks.length === 0) return [];
    const mentionsIn = mentionReader(tasks.map(({ id }) => id.prefix));
    const mentions = subjects.flatMap((subject) => mentionsIn(subject));
    return mentions.some((mention) => namedIds(mention, tasks).length > 0) ? path : [];
  });
}
