import type { Caveats } from '../core/caveats.js';
import { HistoryUnavailable, ignoring } from '../core/errors.js';
import type { FailureTextMode } from '../core/failure-text.js';
import type { Log } from '../core/log.js';
import type { FileTree } from '../sources/files/file-tree.js';
import type { Forge, PullRequest } from '../sources/forge/forge.js';
import type { Repository } from '../sources/git/checkout.js';
import type { Commit, FileChange, History } from '../sources/history/history.js';
import type { Cache } from '../state/cache.js';
import type { StateStore } from '../state/state-store.js';
import type { CommitRules } from './commits/rules.js';

/** A pull request, a push to a branch other than the default, a merge group, or what `--base` selects. */
export interface Change {
  /** The merge base. */
  base: string;
  /** What the change is to be merged into. It is ahead of `base` where the change has fallen behind. */
  baseTip: string;
  head: string;
  pullRequest: PullRequest | undefined;
  baseFiles: FileTree;
  /** From the base to the context's `files`, with line counts where known. In the CLI, uncommitted work is included. */
  changedFiles(): Promise<FileChange[]>;
  /** Newest first. Throws HistoryUnavailable where there is no history. */
  commits(): Promise<Commit[]>;
}

/** For a reader of the change's messages that can do without them. */
export async function commitsOrNone(change: Change): Promise<Commit[]> {
  return (await change.commits().catch(ignoring(HistoryUnavailable))) ?? [];
}

/** The pull request's title, and the messages of the change's commits. */
export async function messagesOf(change: Change): Promise<string[]> {
  const commits = await commitsOrNone(change);
  return [change.pullRequest?.title ?? '', ...commits.map(({ message }) => message)];
}

/** The CI run, or the CLI call, that results belong to. */
export interface Run {
  /** Shared by all jobs and matrix legs of a workflow run. Undefined outside CI. */
  id: string | undefined;
  attempt: number;
  /** The workflow's name or id, since two workflows may each have a job of one name. Absent outside Actions. */
  workflow?: string;
  job: string;
  /** Tells the legs of a matrix apart. Empty outside one. */
  leg: string;
  /** Whether other jobs may have the same `job` and `leg`. A reusable workflow cannot see its caller's matrix. */
  mayShareLeg?: () => Promise<boolean>;
  /** Such as refs/heads/main or refs/pull/7/merge. Undefined on a detached HEAD. */
  ref: string | undefined;
  /** The commit being judged: for a pull request, its head. Undefined without a repository. */
  commit: string | undefined;
  /**
   * The commit that was checked out, and so tested: for a pull request, its merge with the base. Undefined where that
   * is unknown, as on `workflow_run` after a pull request.
   */
  testedCommit: string | undefined;
  /** False where a change was checked out, even by a workflow that the default branch started. */
  onDefaultBranch: boolean;
  /** On `workflow_run`, the conclusion of a run that did not succeed, such as `failure` or `timed_out`. */
  failedAs?: string;
  /** Seconds since the epoch. For stored records only: a report holds no clock time. */
  startedAt: number;
}

/** Whether uncommitted edits are a person's. In CI they were made by the build. */
export function isLocalCheckout(run: Run): run is Run & { commit: string } {
  return run.id === undefined && run.commit !== undefined;
}

/** All that an audit may know of the world. Whatever is costly is opened on first use, and only once. */
export interface Context {
  /** The project's folder on disk. */
  root: string;
  /** The project's folder in the repository: empty, or ending in a slash. */
  prefix: string;
  /** The files being judged: the work tree or, for a pull request, its head commit read as data. */
  files: FileTree;
  /** What is on disk. For a pull request that is the test merge; on privileged events, the default branch. */
  workTree: FileTree;
  /** When there is one, report only what it makes better or worse. */
  change: Change | undefined;
  /** In the suite, the tasks that the change ticks or names. The criteria that they cite belong in the report's facts. */
  claimedTasks?: readonly { plan: string; source: string }[];
  /** The audit runs with `fail-on: warning`. */
  failsOnWarnings?: boolean;
  /** The number of the GitHub milestone whose event started the run. */
  milestone: number | undefined;

  /** Throws HistoryUnavailable rather than let a shallow clone pass for a short history. */
  history(): Promise<{ history: History; head: string }>;
  /**
   * A complete clone, for what only git can do, such as blame: the checkout, or else a bare copy fetched to a temporary
   * folder. Throws HistoryUnavailable where there is neither.
   */
  repository(): Promise<Repository & { head: string }>;
  /** The repository's web address, where that is known. */
  repositoryUrl: string | undefined;
  /** Undefined without a token. */
  forge: Forge | undefined;

  /** For `createClassifier`, so that all audits agree on which commits are fixes. */
  commitRules: CommitRules;

  state(): Promise<StateStore>;
  /** In an action, the states of the projects in folders below this one, by folder. */
  innerStates?: () => Promise<Map<string, StateStore>>;
  /** How much of a failure's text may be stored or published. Pass it to `storableFailure`. */
  failureText: FailureTextMode;
  cache: Cache;
  run: Run;
  /** An event such as a push or a schedule started this, and not a person's command or `workflow_dispatch`. */
  unattended: boolean;
  /** Why no command of the user's may run, on pull_request_target and workflow_run. */
  commandsRefused: string | undefined;
  /** The environment for the user's commands: this process's, without its tokens and the action's inputs. */
  commandEnvironment: NodeJS.ProcessEnv;
  /** An existing folder outside the work tree, for files that later steps read. */
  outputFolder(): string;
  /** The CLI's standard input. */
  readInput(): Promise<Buffer>;
  /** The CLI was given `--write`, or the action `commit-report: true`. */
  write?: boolean;
  /** Only in the CLI, in a work tree: the config file, for a command that edits it. It is empty if there is none yet. */
  configFile?: () => Promise<{ path: string; bytes: Buffer }>;
  /** Only in a terminal. Gives the line that is typed, or undefined once the input ends. */
  ask?: (question: string) => Promise<string | undefined>;

  log: Log;
  caveats: Caveats;
}
