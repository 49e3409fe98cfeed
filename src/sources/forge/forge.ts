/** One of a pull request's own commits, which a squash merge hides from git. */
export interface PullRequestCommit {
  sha: string;
  message: string;
}

export interface PullRequest {
  number: number;
  title: string;
  /** Its description. */
  body?: string;
  /** The name of its head branch. */
  branch: string;
  /** The author's login. */
  author: string | undefined;
  labels: string[];
  /** The number of its milestone. */
  milestone: number | undefined;
}

/** It has no author, since a login can change with no sign on the pull request. */
export interface MergedPullRequest extends Omit<PullRequest, 'author'> {
  /** The merge commit, the squash commit or the tip of the rebased commits. */
  mergeCommit: string;
  /** Oldest first. Undefined where there are more than GitHub lists. */
  commits: PullRequestCommit[] | undefined;
}

export interface ForgeMilestone {
  number: number;
  title: string;
}

export interface CheckResult {
  name: string;
  /** Undefined while it is still running. */
  conclusion: string | undefined;
}

/**
 * What GitHub knows and git does not. No call throws over a failed read: it gives what it has, and the run's caveats
 * say what is missing.
 */
export interface Forge {
  /** Newest first. */
  mergedPullRequests(): Promise<MergedPullRequest[]>;
  milestones(): Promise<ForgeMilestone[]>;
  /** The logins of the people whose latest review approves the pull request. */
  approvers(pullRequest: number): Promise<string[] | undefined>;
  checkResults(commit: string): Promise<CheckResult[] | undefined>;
}
