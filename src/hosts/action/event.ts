import type { Log } from '../../core/log.js';
import { isOwnMessage } from '../../core/identity.js';
import { isApiFailure } from '../../github/api-failure.js';
import type { GitHub } from '../../github/client.js';
import { openPullRequestsFrom } from '../../github/pull-requests.js';
import type { PullRequest } from '../../sources/forge/forge.js';
import {
  eventPayload,
  pullRequestPayload,
  toPullRequest,
  type EventPayload,
  type PullRequestPayload,
} from './payload.js';
import type { Runner } from './runner.js';

/** What an event asks to be judged, and where the answer may go. */
export interface Occasion {
  head: string;
  /** What the change may start from, the best guess first. Empty where the whole repository is judged. */
  bases: string[];
  pullRequest?: PullRequest;
  milestone?: number;
  /** The ref that stored results are tagged with. */
  ref: string;
  onDefaultBranch: boolean;
  /** The branch that a report could go to. Absent for a tag, a fork or a merge group. */
  branch?: string;
  /** When the report is committed. `if-asked` takes `commit-report: true`. */
  commits: 'on-new-verdict' | 'on-any-change' | 'if-asked' | 'never';
  /** The token can write although the head may be a stranger's. The config is then read at this commit. */
  trustedCommit?: string;
  /** The run whose results are being judged, where that is not this one. */
  run?: { id: string; attempt: number };
}

export interface Skip {
  skip: string;
}

interface EventSources {
  runner: Runner;
  payload: EventPayload;
  github: GitHub | undefined;
  log: Log;
}

export async function readOccasion(runner: Runner, github: GitHub | undefined, log: Log): Promise<Occasion | Skip> {
  const payload = eventPayload.parse(runner.payload);
  const sources = { runner, payload, github, log };
  const { pull_request: pullRequest, merge_group: group, workflow_run: workflowRun } = payload;
  if (workflowRun) return afterWorkflowRun(workflowRun, sources);
  if (pullRequest) {
    const occasion = forPullRequest(pullRequest, runner);
    return runner.eventName === 'pull_request_target' ? { ...occasion, trustedCommit: pullRequest.base.sha } : occasion;
  }
  if (group)
    return { head: group.head_sha, bases: [group.base_sha], ref: runner.ref, onDefaultBranch: false, commits: 'never' };
  return runner.eventName === 'push' ? forPush(sources) : forWholeRepository(sources);
}

function forPullRequest(pullRequest: PullRequestPayload, { owner, repo }: Runner): Occasion {
  const { head, base, number } = pullRequest;
  return {
    head: head.sha,
    // The payload's base commit can lag behind the branch.
    bases: [base.ref, base.sha],
    pullRequest: toPullRequest(pullRequest),
    ref: `refs/pull/${number}/merge`,
    onDefaultBranch: false,
    branch: head.repo?.full_name === `${owner}/${repo}` ? head.ref : undefined,
    commits: 'if-asked',
  };
}

async function forPush(sources: EventSources): Promise<Occasion | Skip> {
  const { payload, runner } = sources;
  if (payload.deleted) return { skip: `${runner.ref} was deleted, so there is nothing to judge.` };
  const here = atRunnersRef(sources);
  const isOwn = isOwnMessage(payload.head_commit?.message ?? '');
  if (here.onDefaultBranch) return { ...here, commits: isOwn ? 'never' : 'on-new-verdict' };

  const commits = isOwn ? 'never' : 'if-asked';
  // The comment speaks for the whole pull request. Judging the last push alone would wipe out earlier findings.
  const [open] = await pullRequestsOf(runner.owner, here.branch, sources);
  if (open) return { ...forPullRequest(open, runner), head: runner.sha, ref: runner.ref, commits };
  const before = payload.forced || /^0*$/.test(payload.before ?? '') ? undefined : payload.before;
  return { ...here, bases: [before, payload.repository?.default_branch].filter((base) => base !== undefined), commits };
}

async function forWholeRepository(sources: EventSources): Promise<Occasion> {
  const { runner, payload } = sources;
  const here = { ...atRunnersRef(sources), milestone: payload.milestone?.number };
  if (!['schedule', 'workflow_dispatch', 'milestone'].includes(runner.eventName)) return here;
  const hasPullRequest = !here.onDefaultBranch && (await pullRequestsOf(runner.owner, here.branch, sources)).length > 0;
  return hasPullRequest ? here : { ...here, commits: 'on-any-change' };
}

async function afterWorkflowRun(
  run: NonNullable<EventPayload['workflow_run']>,
  sources: EventSources,
): Promise<Occasion | Skip> {
  const { runner, payload } = sources;
  const identity = { trustedCommit: runner.sha, run: { id: String(run.id), attempt: run.run_attempt } };
  const source = run.head_repository?.full_name ?? '';
  if (!run.event.startsWith('pull_request')) {
    const isDefault =
      source === `${runner.owner}/${runner.repo}` && run.head_branch === payload.repository?.default_branch;
    const ref = `refs/heads/${run.head_branch ?? ''}`;
    return { head: run.head_sha, bases: [], ref, onDefaultBranch: isDefault, commits: 'never', ...identity };
  }
  // The payload's own list of pull requests is empty for forks.
  const candidates = await pullRequestsOf(source.split('/')[0] || runner.owner, run.head_branch ?? undefined, sources);
  const open = candidates.find(({ head }) => head.sha === run.head_sha);
  if (!open)
    return { skip: `No open pull request was found at ${run.head_sha}. It may have moved on, or been closed.` };
  return { ...forPullRequest(open, runner), ...identity, trustedCommit: open.base.sha };
}

function atRunnersRef({ runner, payload }: EventSources): Occasion {
  const branch = /^refs\/heads\/(.+)/.exec(runner.ref)?.[1];
  // A schedule has no payload, and runs only on the default branch.
  const onDefaultBranch =
    runner.eventName === 'schedule' || (branch !== undefined && branch === payload.repository?.default_branch);
  return { head: runner.sha, bases: [], ref: runner.ref, onDefaultBranch, branch, commits: 'if-asked' };
}

async function pullRequestsOf(
  owner: string,
  branch: string | undefined,
  { github, log }: EventSources,
): Promise<PullRequestPayload[]> {
  if (!github || branch === undefined) return [];
  try {
    return (await openPullRequestsFrom(github, owner, branch)).map((open) => pullRequestPayload.parse(open));
  } catch (error) {
    if (!isApiFailure(error)) throw error;
    log.warn(`The branch's pull request could not be looked up. ${error.problem} It takes \`pull-requests: read\`.`);
    return [];
  }
}
