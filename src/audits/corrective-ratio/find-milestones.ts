import { memoize, uniq } from 'es-toolkit';
import { NothingToAnalyse, UsageError } from '../../core/errors.js';
import { enumerateAsCode } from '../../core/wording.js';
import { createClassifier, type Classifier } from '../../project/commits/classifier.js';
import type { Verdict } from '../../project/commits/verdict.js';
import type { Context } from '../../project/context.js';
import { findPlans, type FoundPlans } from '../../project/plans/find-plans.js';
import { isMerge } from '../../sources/history/commits.js';
import type { Preview } from '../../sources/history/history.js';
import { groupByGitHubMilestone, groupByQuarter, groupByRelease, type ClassifiedWork } from './group-without-plan.js';
import type { Grouping, MilestoneTask, Work } from './model.js';
import { groupingIfUnplanned, workThatDecides } from './plan/change-reach.js';
import { findMembers } from './plan/find-members.js';
import { groupByPlan } from './plan/group-by-plan.js';
import { loadPlans, refusePlans } from './plan/load-plans.js';
import { PlanIndex } from './plan/plan-index.js';
import { readProjectHistory, type ProjectHistory } from './project-history.js';
import { findReleases } from './releases.js';
import type { RatioSettings } from './settings.js';

/** Reads the history, and sorts its commits into milestones from the source asked for, or the first that exists. */
export async function findMilestones(context: Context, settings: RatioSettings): Promise<Grouping> {
  const by = settings.by === 'auto' && settings.plan ? 'plan' : settings.by;
  const tries = (source: RatioSettings['by']): boolean => by === 'auto' || by === source;
  await context.history();
  if (settings.plan && !tries('plan'))
    context.caveats.note(`The plan was not read, because \`by\` is \`${by}\`. Leave that out to judge by the plan.`);
  const found = tries('plan') ? await findPlans(context, settings.plan) : undefined;
  // A saved report is of the whole project, and only the history shows whether a plan without ticks is in use.
  const change = found && !context.write && isInUse(found, by, settings) ? context.change : undefined;
  const unplanned = found && change && (await groupingIfUnplanned(change, found));
  if (unplanned) return unplanned;
  const classify = createClassifier(settings);
  // Without a plan every commit is judged, and that is done while git is still printing them.
  const early = found?.texts.size ? undefined : classifyWhileReading(classify);
  const past = await readProjectHistory(context, early?.visit);
  const classified = memoize(() => classifyWork(past, early?.verdictOn ?? (({ message }) => classify(message))));

  if (found) {
    const grouping = await fromPlans(context, found, past, classify, change && past.changed);
    const paths = [...found.texts.keys()];
    if (by === 'plan') return grouping ?? refusePlans(paths);
    if (grouping && (change || isUsed(grouping, settings))) return grouping;
    if (paths.length > 0)
      context.caveats.note(`${whyPlanWasSkipped(paths, grouping)}, so the milestones come from elsewhere.`);
  }
  if (tries('milestone')) {
    const known = past.work.some(({ pull }) => pull?.milestone !== undefined)
      ? await context.forge?.milestones()
      : undefined;
    const grouping = known && groupByGitHubMilestone(await classified(), known);
    if (grouping && grouping.milestones.length > 0) return grouping;
    if (by === 'milestone') refuseGitHubMilestones(context);
  }
  if (tries('tag')) {
    const releases = await findReleases(past, {
      patterns: settings.tags,
      prefix: context.prefix,
      acceptsAnyTag: by === 'tag',
    });
    if (releases.names.length > 0) return groupByRelease(await classified(), releases);
    if (by === 'tag')
      throw new NothingToAnalyse('No release tag is in this history.', 'Run `git fetch --tags`, or use `by: quarter`.');
  }
  return groupByQuarter(await classified());
}

function whyPlanWasSkipped(paths: readonly string[], grouping: Grouping | undefined): string {
  const plans = enumerateAsCode(paths, 2);
  if (!grouping) return `No task was found in ${plans}`;
  if (grouping.milestones.some(({ entries }) => entries.length > 0))
    return `Too few commits belong to the work of ${plans}`;
  if (grouping.leftOut.length > 0)
    return `Every commit that names a task of ${plans} was left out (\`by: plan\` says why)`;
  return `No commit names a task of ${plans}`;
}

async function fromPlans(
  { cache }: Context,
  found: FoundPlans,
  past: ProjectHistory,
  classify: Classifier,
  changed: ReadonlySet<string> | undefined,
): Promise<Grouping | undefined> {
  const plans = await loadPlans(found, past, cache);
  if (plans.length === 0) return undefined;
  const index = new PlanIndex(plans, past.work);
  const membership = await findMembers(index, past, changed ? await workThatDecides(index, past) : past.work, changed);
  past.save();
  return groupByPlan(index, membership, classify, changed);
}

/** Whether today's plans show, with no history, that they are the source of the milestones. */
function isInUse({ texts }: FoundPlans, by: RatioSettings['by'], { thresholds }: RatioSettings): boolean {
  const tasks = [...texts.values()].flatMap((text) => text.tasks);
  return by === 'plan' ? tasks.length > 0 : tasks.filter(({ done }) => done).length >= thresholds['min-commits'];
}

/** A plan with only a few commits, all placed by inference, is not used, since the release tags would give a better report. */
function isUsed({ milestones }: Grouping, { thresholds }: RatioSettings): boolean {
  return milestones.some(
    ({ entries }) => entries.length >= thresholds['min-commits'] || entries.some(({ placedBy }) => !placedBy),
  );
}

function classifyWhileReading(classify: Classifier): { visit: Preview; verdictOn: (work: Work) => Verdict } {
  const corrections = new Map<string, Verdict>();
  // No report says why a commit is not corrective, so those verdicts need not be kept.
  const ordinary: Verdict = { corrective: false, reason: '' };
  return {
    visit(commits) {
      for (const commit of commits) {
        const verdict = isMerge(commit) ? ordinary : classify(commit.message);
        if (verdict.corrective) corrections.set(commit.sha, verdict);
      }
    },
    verdictOn: ({ sha, squashed, message }) => (squashed ? classify(message) : (corrections.get(sha) ?? ordinary)),
  };
}

async function classifyWork(past: ProjectHistory, verdictOn: (work: Work) => Verdict): Promise<ClassifiedWork> {
  const tasks: MilestoneTask[] = [];
  const entries = past.work.map((work) => ({ work, verdict: verdictOn(work), tasks }));
  const touchingCi = await past.touchingCi();
  const suspects = entries.filter(({ work, verdict }) => verdict.corrective && touchingCi.has(work.sha));
  const shas = suspects.map(({ work }) => work.sha);
  return { entries, files: await pathsChangedBy(shas, past) };
}

async function pathsChangedBy(shas: readonly string[], { history }: ProjectHistory): Promise<Map<string, string[]>> {
  const changes = await history.changedFiles(uniq(shas));
  return new Map([...changes].map(([sha, files]) => [sha, files.map(({ path }) => path)]));
}

function refuseGitHubMilestones({ forge, caveats }: Context): never {
  if (!forge)
    throw new UsageError(
      "GitHub's milestones can be read only with a token.",
      'Set GITHUB_TOKEN in a clone from GitHub, or use `by: tag`.',
    );
  throw new NothingToAnalyse(
    ['No merged pull request with a milestone was found.', ...caveats.notes].join(' '),
    'Give pull requests a milestone, or use `by: tag`.',
  );
}
