import { groupBy } from '../../../core/collections.js';
import { UsageError } from '../../../core/errors.js';
import { projectPath } from '../../../sources/files/containment.js';
import { belongsToTests, isVendored } from '../../../sources/files/file-kinds.js';
import { readTexts } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { maxDocumentSize } from '../../../sources/files/limits.js';
import { decodeText } from '../../../sources/files/text.js';
import type { FileVersion, History } from '../../../sources/history/history.js';
import type { Context } from '../../context.js';
import type { CommitGraph } from '../work/commit-graph.js';
import { tracePlan, type Plan, type PlanVersion } from './plan-history.js';
import { readPlan, type PlanText } from './read-plan.js';

export const usualPlan = 'docs/test-readiness/test-readiness-plan.md';
const featureTasks = /(^|\/)([\w.-]*specs|\.specify\/fixes|increments)\/[^/]+\/tasks\.md$/i;

/** Today's text of each plan that has tasks or milestones. A plan that was asked for must exist. */
export async function findPlans(
  { files, root }: Pick<Context, 'files' | 'root'>,
  named: readonly string[] | undefined,
): Promise<Map<string, PlanText>> {
  const listed = (await files.list()).map(({ path }) => path);
  const texts = new Map<string, string>();
  for (const pattern of named?.map((typed) => projectPath(root, typed)) ?? []) {
    const found = await readTexts(files, [pattern, ...listed.filter(globMatcher([pattern]))]);
    if (found.size === 0)
      throw new UsageError(
        `The plan ${pattern} does not exist in ${root}.`,
        'Check the path, which is relative to the project.',
      );
    for (const [path, text] of found) texts.set(path, text);
  }
  const isUsual = (path: string): boolean =>
    path === usualPlan || (featureTasks.test(path) && !isVendored(path) && !belongsToTests(path));
  const chosen = named ? texts : await readTexts(files, listed.filter(isUsual));
  return new Map([...chosen].map(([path, text]) => [path, readPlan(path, text)]));
}

/** Adds each plan's earlier versions. */
export async function tracePlans(
  current: ReadonlyMap<string, PlanText>,
  history: History,
  head: string,
  { nodes, bySha }: CommitGraph,
): Promise<Plan[]> {
  const edits = await findEdits([...current.keys()], history, head);
  const contents = await history.readVersions(edits);
  const past = edits.flatMap(({ plan, commit, path, time }, index) => {
    const content = contents[index];
    if (!content || content.length > maxDocumentSize) return [];
    return {
      plan,
      version: {
        ...readPlan(path, decodeText(content)),
        path,
        sha: commit,
        position: bySha.get(commit)?.position ?? 0,
        time,
      },
    };
  });

  const byPlan = groupBy(past, ({ plan }) => plan);
  return [...current].map(([path, text]) => {
    const versions: PlanVersion[] = (byPlan.get(path) ?? [])
      .map(({ version }) => version)
      .sort((a, b) => a.position - b.position);
    // Today's text takes the time of the last commit, even if it has been edited since.
    const { position, time } = versions.at(-1) ?? {
      position: nodes.length,
      time: nodes.at(-1)?.commit.committedAt ?? 0,
    };
    return tracePlan(path, [...versions, { ...text, path, sha: undefined, position, time }]);
  });
}

interface Edit extends FileVersion {
  /** The plan's path today. */
  plan: string;
  time: number;
}

/** The commits that wrote each plan, under its earlier names too. */
async function findEdits(paths: readonly string[], history: History, head: string): Promise<Edit[]> {
  const edits: Edit[] = [];
  const followed = new Set(paths);
  let plans = new Map(paths.map((path) => [path, path]));
  while (plans.size > 0) {
    const commits = await history.commitsTouching(head, [...plans.keys()]);
    const changes = await history.changedFiles(commits.map(({ sha }) => sha));
    const earlierNames = new Map<string, string>();
    for (const { sha, committedAt } of commits) {
      for (const { path, status, previousPath } of changes.get(sha) ?? []) {
        const plan = plans.get(path);
        if (plan === undefined || status === 'removed') continue;
        edits.push({ plan, commit: sha, path, time: committedAt });
        if (previousPath !== undefined && !followed.has(previousPath)) earlierNames.set(previousPath, plan);
      }
    }
    for (const path of earlierNames.keys()) followed.add(path);
    plans = earlierNames;
  }
  return edits;
}
