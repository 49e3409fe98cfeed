import { unique } from '../../core/collections.js';
import { NothingToAnalyse, UsageError } from '../../core/errors.js';
import { once } from '../../core/once.js';
import { count, enumerate } from '../../core/wording.js';
import { isCiInfrastructure } from '../../sources/files/file-kinds.js';
import type { History } from '../../sources/history/history.js';
import type { Context } from '../context.js';
import { groupByGitHubMilestone, groupByQuarter, groupByRelease, type Ledger } from './group-without-plan.js';
import { planFolder } from './left-out.js';
import type { Classifier, Grouping, Work } from './model.js';
import { findCitations } from './plan/citations.js';
import { groupByPlan } from './plan/group-by-plan.js';
import { findPlans, tracePlans, usualPlan } from './plan/load-plans.js';
import type { PlanText } from './plan/read-plan.js';
import { findReleases } from './releases.js';
import { classifierFor, type Settings } from './settings.js';
import { linkCommits, type CommitGraph } from './work/commit-graph.js';
import { listWork } from './work/list-work.js';

interface Past {
  history: History;
  head: string;
  graph: CommitGraph;
  work: Work[];
  /** The commits that changed CI infrastructure. */
  touchingCi: Set<string>;
  classify: Classifier;
}

/** Reads the history, and sorts its commits into milestones from the source asked for, or the first that exists. */
export async function findMilestones(context: Context, settings: Settings): Promise<Grouping> {
  const by = settings.by === 'auto' && settings.plan ? 'plan' : settings.by;
  const tries = (source: Settings['by']): boolean => by === 'auto' || by === source;
  await context.history();
  const planTexts = tries('plan') ? await findPlans(context, settings.plan) : new Map<string, PlanText>();
  const past = await readPast(context, settings);
  const ledger = once(() => readLedger(past));

  if (tries('plan')) {
    const grouping = await fromPlans(planTexts, past);
    if (by === 'plan') return grouping ?? refusePlans([...planTexts.keys()]);
    if (grouping?.milestones.some(({ entries }) => entries.length > 0)) return grouping;
    if (planTexts.size > 0)
      context.caveats.note(
        `No commit names a task of ${enumerate(
          [...planTexts.keys()].map((path) => `\`${path}\``),
          2,
        )}, so the milestones come from elsewhere.`,
      );
  }
  if (tries('milestone')) {
    const known = past.work.some(({ pull }) => pull?.milestone !== undefined)
      ? await context.forge?.milestones()
      : undefined;
    const grouping = known && groupByGitHubMilestone(await ledger(), known);
    if (grouping && grouping.milestones.length > 0) return grouping;
    if (by === 'milestone') refuseGitHubMilestones(context);
  }
  if (tries('tag')) {
    const releases = findReleases(await past.history.tags(), past.graph, {
      patterns: settings.tags,
      prefix: context.prefix,
      anyWillDo: by === 'tag',
    });
    if (releases.names.length > 0) return groupByRelease(await ledger(), releases);
    if (by === 'tag')
      throw new NothingToAnalyse('No release tag is in this history.', 'Run `git fetch --tags`, or use `by: quarter`.');
  }
  return groupByQuarter(await ledger());
}

async function readPast(context: Context, settings: Settings): Promise<Past> {
  const { history, head } = await context.history();
  context.log.progress('Reading the history');
  const shasTouching = async (paths: string[]): Promise<Set<string>> =>
    new Set((await history.commitsTouching(head, paths)).map(({ sha }) => sha));
  const [commits, touchingCi, inProject, changed] = await Promise.all([
    history.commits(head),
    ciPaths(context).then(shasTouching),
    context.prefix === '' ? undefined : shasTouching(['.']),
    context.change?.commits(),
  ]);
  const merged = (await context.forge?.mergedPullRequests()) ?? [];
  const pull = context.change?.pullRequest;
  const open = pull && { pull, commits: new Set(changed?.map(({ sha }) => sha)) };
  const graph = linkCommits(commits);
  const work = listWork({ graph, head, merged, open }).filter(({ sha }) => inProject?.has(sha) ?? true);
  if (work.length === 0)
    throw new NothingToAnalyse('No commit has changed this project.', 'Check the folder, and commit its files.');
  context.log.progress(`Judging ${count(work.length, 'commit')}`);
  return { history, head, graph, work, touchingCi, classify: classifierFor(settings) };
}

async function ciPaths({ files }: Context): Promise<string[]> {
  const present = (await files.list()).map(({ path }) => path).filter(isCiInfrastructure);
  return unique([
    '.github/workflows',
    ...present.map((path) => /^(?:\.github\/\w+|\.[\w-]+|ci)(?=\/)/.exec(path)?.[0] ?? path),
  ]);
}

async function fromPlans(texts: ReadonlyMap<string, PlanText>, past: Past): Promise<Grouping | undefined> {
  const { history, head, graph, work, touchingCi, classify } = past;
  const plans = (await tracePlans(texts, history, head, graph)).filter(({ tasks }) => tasks.length > 0);
  // An emptied plan still has its past, but a file with neither tasks nor milestones is no plan.
  if (plans.length === 0 || [...texts.values()].every(({ milestones }) => milestones.length === 0)) return undefined;

  const citations = findCitations(work, plans);
  let wanted = citations.map(({ work: { sha } }) => sha);
  // The API charges a request for each commit's files. With one plan, only those near it or near CI can matter.
  if (plans.length === 1) {
    const nearPlan = await history.commitsTouching(
      head,
      plans.flatMap(({ paths }) => paths.map((path) => planFolder(path) ?? path)),
    );
    const relevant = new Set([...touchingCi, ...nearPlan.map(({ sha }) => sha)]);
    wanted = wanted.filter((sha) => relevant.has(sha));
  }
  return groupByPlan({ plans, citations, files: await pathsChangedBy(wanted, history), classify });
}

async function readLedger({ history, work, touchingCi, classify }: Past): Promise<Ledger> {
  const entries = work.map((item) => ({ work: item, verdict: classify(item.message), tasks: [] }));
  const suspects = entries.filter(({ work: { sha }, verdict }) => verdict.corrective && touchingCi.has(sha));
  return {
    entries,
    files: await pathsChangedBy(
      suspects.map(({ work: { sha } }) => sha),
      history,
    ),
  };
}

async function pathsChangedBy(shas: readonly string[], history: History): Promise<Map<string, string[]>> {
  const changes = await history.changedFiles(unique(shas));
  return new Map([...changes].map(([sha, files]) => [sha, files.map(({ path }) => path)]));
}

function refusePlans(paths: readonly string[]): never {
  if (paths.length === 0) {
    throw new NothingToAnalyse(
      `There is no plan at ${usualPlan} or specs/*/tasks.md.`,
      'Name one with `plan`, or use `by: tag`.',
    );
  }
  throw new UsageError(
    `The plan ${enumerate(paths, 3)} has no tasks.`,
    'Write each as a table row with an ID and a Milestone column, or as a checkbox such as "- [ ] T001 …" under a milestone\'s heading.',
  );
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
