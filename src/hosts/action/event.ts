import type { Log } from '../../core/log.js';
import { isOwnMessage } from '../../core/identity.js';
import { isApiFailure } from '../../github/api-failure.js';
import type { GitHub } from '../../github/client.js';
import { openPullRequestsFrom } from '../../github/pull-requests.js';
import type { Run } from '../../project/context.js';
import type { PullRequest } from '../../sources/forge/forge.js';
import * as payloads from './payload.js';
import type { ActionsRunner } from './runner.js';

/** The event that started the step: what it asks to be judged, and where the report may go. */
export interface Trigger {
  head: string;
  /** What the change may start from, the best guess first. Empty where the whole repository is judged. */
  bases: string[];
  pullRequest?: PullRequest;
  milestone?: number;
  /** The ref that stored results are tagged with. */
  ref: string;
  onDefaultBranch: boolean;
  /** The head is in another repository. */
  fromFork?: boolean;
  /** The branch that a report could go to. Absent for a tag, a fork or a merge group. */
  branch?: string;
  /** When the report is committed. `if-asked` takes `commit-report: true`. */
  commits: 'on-new-verdict' | 'on-any-change' | 'if-asked' | 'never';
  /** The token can write although the head may be a stranger's. The config is then read at this commit. */
  trustedCommit?: string;
  /** On `workflow_run`, the run whose results are being judged. */
  run?: Pick<Run, 'id' | 'attempt' | 'testedCommit' | 'failedAs'>;
  /** The id of that run's workflow. */
  otherWorkflow?: number;
}

export interface Skip {
  skip: string;
}

interface EventSources {
  runner: ActionsRunner;
  defaultBranch: string | undefined;
  github: GitHub | undefined;
  log: Log;
}

/** After these, a run tests its own head. After a comment or another run, it often checks out a pull request. */
const eventsThatTestTheirHead = ['push', 'schedule', 'workflow_dispatch', 'merge_group', 'release'];

export async function readTrigger(
  runner: ActionsRunner,
  github: GitHub | undefined,
  log: Log,
): Promise<Trigger | Skip> {
  const { eventName, payload } = runner;
  const sources = { runner, defaultBranch: defaultBranchOf(runner), github, log };
  if (eventName.startsWith('pull_request')) {
    const { pull_request: pullRequest } = payloads.pullRequestEvent.parse(payload);
    const trigger = forPullRequest(pullRequest, runner);
    return eventName === 'pull_request_target' ? { ...trigger, trustedCommit: pullRequest.base.sha } : trigger;
  }
  switch (eventName) {
    case 'workflow_run':
      return forWorkflowRun(sources);
    case 'merge_group': {
      const { head_sha: head, base_sha: base } = payloads.mergeGroupEvent.parse(payload).merge_group;
      return { head, bases: [base], ref: runner.ref, onDefaultBranch: false, commits: 'never' };
    }
    case 'push':
      return forPush(sources);
    case 'milestone':
      return {
        ...(await forWholeRepository(sources)),
        milestone: payloads.milestoneEvent.parse(payload).milestone?.number,
      };
    case 'schedule':
    case 'workflow_dispatch':
      return forWholeRepository(sources);
    default:
      return atRunnersRef(sources);
  }
}

function forPullRequest(pullRequest: payloads.PullRequestPayload, runner: ActionsRunner): Trigger {
  const { head, base, number } = pullRequest;
  const fromFork = !isThisRepository(head.repo?.full_name, runner);
  return {
    head: head.sha,
    // The payload's base commit can lag behind the branch.
    bases: [base.ref, base.sha],
    pullRequest: payloads.toPullRequest(pullRequest),
    ref: `refs/pull/${number}/merge`,
    onDefaultBranch: false,
    fromFork,
    branch: fromFork ? undefined : head.ref,
    commits: 'if-asked',
  };
}

async function forPush(sources: EventSources): Promise<Trigger | Skip> {
  const { runner, defaultBranch } = sources;
  const push = payloads.pushEvent.parse(runner.payload);
  if (push.deleted) return { skip: `${runner.ref} was deleted, so there is nothing to judge.` };
  const here = atRunnersRef(sources);
  const isOwn = isOwnMessage(push.head_commit?.message ?? '');
  if (here.onDefaultBranch) return { ...here, commits: isOwn ? 'never' : 'on-new-verdict' };

  const commits = isOwn ? 'never' : 'if-asked';
  // The comment covers the whole pull request. Judging the last push alone would wipe out earlier findings.
  const open = await pullRequestOfBranch(here.branch, sources);
  if (open) return { ...forPullRequest(open, runner), head: runner.sha, ref: runner.ref, commits };
  const before = push.forced || /^0*$/.test(push.before ?? '') ? undefined : push.before;
  return { ...here, bases: [before, defaultBranch].filter((base) => base !== undefined), commits };
}

async function forWholeRepository(sources: EventSources): Promise<Trigger> {
  const here = atRunnersRef(sources);
  const hasPullRequest = !here.onDefaultBranch && (await pullRequestOfBranch(here.branch, sources)) !== undefined;
  return hasPullRequest ? here : { ...here, commits: 'on-any-change' };
}

async function forWorkflowRun(sources: EventSources): Promise<Trigger | Skip> {
  const { runner, defaultBranch } = sources;
  const { workflow_run: other } = payloads.workflowRunEvent.parse(runner.payload);
  const { head_sha: head, head_branch: branch, conclusion, workflow_id: otherWorkflow } = other;
  const source = other.head_repository?.full_name ?? '';
  const fromFork = !isThisRepository(source, runner);
  const testedItsHead = eventsThatTestTheirHead.includes(other.event);
  const run = {
    id: String(other.id),
    attempt: other.run_attempt,
    testedCommit: testedItsHead ? head : undefined,
    failedAs: conclusion && !['success', 'neutral', 'skipped'].includes(conclusion) ? conclusion : undefined,
  };
  if (!other.event.startsWith('pull_request')) {
    const onDefaultBranch = testedItsHead && !fromFork && branch === defaultBranch;
    const ref = `refs/heads/${branch ?? ''}`;
    return {
      head,
      bases: [],
      ref,
      onDefaultBranch,
      fromFork,
      commits: 'never',
      trustedCommit: runner.sha,
      run,
      otherWorkflow,
    };
  }
  // The payload's own list of pull requests is empty for forks.
  const candidates = await pullRequestsOf(source.split('/')[0] || runner.owner, branch ?? undefined, sources);
  const open = candidates.find((candidate) => candidate.head.sha === head);
  if (!open) return { skip: `No open pull request was found at ${head}. It may have moved on, or been closed.` };
  const trigger = forPullRequest(open, runner);
  return { ...trigger, fromFork: fromFork || trigger.fromFork, trustedCommit: open.base.sha, run, otherWorkflow };
}

/** A schedule's payload may name no repository, but it always runs on the default branch. */
export function defaultBranchOf({ eventName, payload, ref }: ActionsRunner): string | undefined {
  const scheduled = eventName === 'schedule' ? /^refs\/heads\/(.+)/.exec(ref)?.[1] : undefined;
  return payloads.anyEvent.parse(payload).repository?.default_branch ?? scheduled;
}

function atRunnersRef({ runner, defaultBranch }: EventSources): Trigger {
  const branch = /^refs\/heads\/(.+)/.exec(runner.ref)?.[1];
  // A schedule has no payload, and runs only on the default branch.
  const onDefaultBranch = runner.eventName === 'schedule' || (branch !== undefined && branch === defaultBranch);
  return { head: runner.sha, bases: [], ref: runner.ref, onDefaultBranch, branch, commits: 'if-asked' };
}

function isThisRepository(fullName: string | undefined, { owner, repo }: ActionsRunner): boolean {
  return fullName === `${owner}/${repo}`;
}

/** An organisation can fork its own repository, so the owner and the branch's name are not enough. */
async function pullRequestOfBranch(
  branch: string | undefined,
  sources: EventSources,
): Promise<payloads.PullRequestPayload | undefined> {
  const open = await pullRequestsOf(sources.runner.owner, branch, sources);
  return open.find(({ head }) => isThisRepository(head.repo?.full_name, sources.runner));
}

async function pullRequestsOf(
  owner: string,
  branch: string | undefined,
  { github, log }: EventSources,
): Promise<payloads.PullRequestPayload[]> {
  if (!github || branch === undefined) return [];
  try {
    return (await openPullRequestsFrom(github, owner, branch)).map((open) => payloads.pullRequestPayload.parse(open));
  } catch (error) {
    if (!isApiFailure(error)) throw error;
    log.warn(`The branch's pull request could not be looked up. ${error.problem} It takes \`pull-requests: read\`.`);
    return [];
  }
}
