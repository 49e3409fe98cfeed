import { memoize, uniq } from 'es-toolkit';
import { NothingToAnalyse } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import type { Context } from '../../project/context.js';
import { isCiInfrastructure } from '../../project/roles.js';
import { listPaths } from '../../sources/files/file-tree.js';
import type { PullRequest } from '../../sources/forge/forge.js';
import { newestFirst } from '../../sources/history/commits.js';
import type { Commit, FileChange, History, Preview, TouchOptions } from '../../sources/history/history.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import type { Work } from './model.js';
import { linkCommits, type CommitGraph } from './work/commit-graph.js';
import { listWork } from './work/list-work.js';

/** The history as it will be once any change under review is merged. */
export interface ProjectHistory {
  history: History;
  graph: CommitGraph;
  work: Work[];
  head: string;
  /** The main line's tip, and then that of any change under review. */
  tips: readonly string[];
  /** The commits of the change under review, if there is one. */
  changed: ReadonlySet<string> | undefined;
  /** The commits of the base branch that the change under review lacks. */
  aheadOfChange: ReadonlySet<string>;
  /** The commits that changed CI infrastructure. */
  touchingCi: () => Promise<ReadonlySet<string>>;
  touching: (paths: readonly string[]) => Promise<Commit[]>;
  /** As the history's, but git is asked about each commit once. */
  changedFiles: (commits: readonly string[]) => Promise<Map<string, FileChange[]>>;
  /** Spares later runs what was read so far. */
  save: () => void;
}

/** `visit` is shown every commit, as early as can be. */
export async function readProjectHistory(context: Context, visit?: Preview): Promise<ProjectHistory> {
  const { change } = context;
  const { history, head } = await context.history();
  context.log.progress('Reading the history');
  const laterTip = change && change.baseTip !== change.base && change.base !== head ? change.baseTip : undefined;
  const touching = async (paths: readonly string[], options?: TouchOptions): Promise<Commit[]> => {
    const own = await history.commitsTouching(head, paths, options);
    if (laterTip === undefined) return own;
    const known = shasOf(own);
    const others = await history.commitsTouching(laterTip, paths, options);
    return newestFirst([...own, ...others.filter(({ sha }) => !known.has(sha))]);
  };
  const touchingCi = memoize(async () => shasOf(await touching(await ciPaths(context), { sinceCreation: true })));
  let visited = 0;
  const preview: Preview = (batch) => {
    visited += batch.length;
    visit?.(batch);
  };
  const [commits, ahead, inProject, changed] = await Promise.all([
    history.commits(head, undefined, preview),
    laterTip === undefined ? [] : history.commits(laterTip, head),
    context.prefix === '' ? undefined : touching(['.']).then(shasOf),
    change?.commits().then(shasOf),
    // Whoever judges every commit will ask for these too.
    visit && touchingCi(),
  ]);
  visit?.(visited < commits.length ? [...commits, ...ahead] : ahead);
  const merged = (await context.forge?.mergedPullRequests()) ?? [];
  const pull = change?.pullRequest;
  const open = changed && { pull, commits: changed };
  const aheadOfChange = shasOf(ahead);
  const graph = linkCommits(ahead.length > 0 ? newestFirst([...commits, ...ahead]) : commits);
  const tips = change ? [laterTip ?? change.base, head] : [head];
  const work = listWork({ graph, tips, merged, open }).filter(
    (item) => (inProject?.has(item.sha) ?? true) && !isMergedCopy(item, pull, aheadOfChange),
  );
  if (work.length === 0)
    throw new NothingToAnalyse('No commit has changed this project.', 'Check the folder, and commit its files.');
  context.log.progress(`Judging ${count(work.length, 'commit')}`);
  const known = new KeyedCache<FileChange[]>(context.cache, 'changed-files');
  return {
    history,
    graph,
    work,
    head,
    tips,
    changed,
    aheadOfChange,
    touchingCi,
    touching,
    changedFiles: (shas) => history.changedFiles(shas, { known }),
    save: () => {
      known.save();
    },
  };
}

/** A pull request that is judged after its squash or rebase has its work on the base branch too. */
function isMergedCopy(work: Work, pull: PullRequest | undefined, aheadOfChange: ReadonlySet<string>): boolean {
  return pull !== undefined && work.pull?.number === pull.number && aheadOfChange.has(work.sha);
}

function shasOf(commits: readonly Commit[]): Set<string> {
  return new Set(commits.map(({ sha }) => sha));
}

async function ciPaths({ files }: Context): Promise<string[]> {
  const present = (await listPaths(files)).filter(isCiInfrastructure);
  return uniq([
    '.github/workflows',
    ...present.map((path) => /^(?:\.github\/\w+|\.[\w-]+|ci)(?=\/)/.exec(path)?.[0] ?? path),
  ]);
}
