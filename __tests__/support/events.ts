import type { Json } from './github/http.js';
import { zeroSha } from './github/objects.js';
import { webFlow, type PullRequest } from './github/pull-requests.js';
import { milestoneJson, pullJson, pullReferencesJson, repositoryJson, userJson } from './github/shapes.js';
import type { GitHubStandIn } from './github/stand-in.js';

/** What starts a run. It describes the remote at the time it was built, so push first. */
export interface WorkflowEvent {
  name: string;
  payload: Json;
  sha: string;
  ref: string;
  actor: string;
  headRef?: string;
  baseRef?: string;
  /** The run gets the read-only token. */
  readOnly?: boolean;
}

export interface PushOptions {
  branch?: string;
  tag?: string;
  /** The ref's earlier SHA; by default the first parent. The push is forced if this is no ancestor of the head. */
  before?: string;
  /** The branch is new. A tag always is. */
  created?: boolean;
  /** Also deletes the ref from the remote. */
  deleted?: boolean;
  actor?: string;
}

function event(github: GitHubStandIn, name: string, ref: string, payload: Json, actor = 'dev'): WorkflowEvent {
  const { repository, remote } = github;
  const sha = remote.resolveCommit(ref);
  if (!sha) throw new Error(`No ${name} event can run on ${ref}: the remote does not have it.`);
  const common = { repository: repositoryJson(repository), sender: userJson(repository, actor) };
  return { name, ref, sha, actor, payload: { ...payload, ...common } };
}

const defaultRef = ({ remote }: GitHubStandIn) => `refs/heads/${remote.defaultBranch}`;

const refOf = (github: GitHubStandIn, { branch, tag }: PushOptions) =>
  tag ? `refs/tags/${tag}` : branch ? `refs/heads/${branch}` : defaultRef(github);

function commitPayload({ remote }: GitHubStandIn, sha: string) {
  const { tree, message, author, committer } = remote.objects.commit(sha);
  return {
    id: sha,
    tree_id: tree,
    message,
    timestamp: committer.date,
    author: { name: author.name, email: author.email },
    committer: { name: committer.name, email: committer.email },
  };
}

function pullEvent(github: GitHubStandIn, name: string, ref: string, pull: PullRequest, action?: string) {
  action ??= pull.state === 'open' ? 'opened' : 'closed';
  const [before] = github.remote.objects.commit(pull.headSha).parents;
  const payload = {
    action,
    number: pull.number,
    pull_request: pullJson(github.repository, pull),
    ...(action === 'synchronize' && { before, after: pull.headSha }),
  };
  return { ...event(github, name, ref, payload, pull.author), headRef: pull.branch, baseRef: pull.base };
}

/** The action is `closed` if the pull request is closed or merged, and else `opened`. */
export function pullRequestEvent(github: GitHubStandIn, pull: PullRequest, { action }: { action?: string } = {}) {
  github.repository.pulls.refresh();
  if (!pull.mergeSha) throw new Error(`No pull_request event runs while #${pull.number} has conflicts.`);
  const ref = pull.state === 'merged' ? `refs/heads/${pull.base}` : `refs/pull/${pull.number}/merge`;
  const readOnly = pull.fork || pull.author === 'dependabot[bot]';
  return { ...pullEvent(github, 'pull_request', pull.mergeSha, pull, action), ref, readOnly };
}

export function pullRequestTargetEvent(github: GitHubStandIn, pull: PullRequest, { action }: { action?: string } = {}) {
  github.repository.pulls.refresh();
  const readOnly = pull.author === 'dependabot[bot]';
  return { ...pullEvent(github, 'pull_request_target', defaultRef(github), pull, action), readOnly };
}

/** Follows the run for a pull request or, given a branch's name, for a push to it. */
export function workflowRunEvent(github: GitHubStandIn, source: PullRequest | string, { conclusion = 'success' } = {}) {
  const { repository, remote } = github;
  repository.pulls.refresh();
  const pull = typeof source === 'string' ? undefined : source;
  const branch = pull?.branch ?? (source as string);
  const headSha = pull?.headSha ?? (remote.head(branch) as string);
  const workflow = { id: 77, name: 'CI', path: '.github/workflows/ci.yml' };
  const run = {
    ...workflow,
    id: 8_000_000_001,
    workflow_id: workflow.id,
    run_number: 1,
    run_attempt: 1,
    event: pull ? 'pull_request' : 'push',
    status: 'completed',
    conclusion,
    head_branch: branch,
    head_sha: headSha,
    head_commit: commitPayload(github, headSha),
    actor: userJson(repository, pull?.author ?? 'dev'),
    repository: repositoryJson(repository),
    head_repository: repositoryJson(repository, pull?.fork ? pull.author : repository.owner),
    pull_requests: pullReferencesJson(repository, headSha),
  };
  return event(github, 'workflow_run', defaultRef(github), { action: 'completed', workflow, workflow_run: run });
}

export function pushEvent(github: GitHubStandIn, options: PushOptions = {}) {
  const { remote, repository } = github;
  const { deleted = false, actor = 'dev' } = options;
  const ref = refOf(github, options);
  const tip = remote.refs.get(ref);
  if (!tip) throw new Error(`The remote has no ${ref}. Call push() first.`);
  const head = remote.objects.peel(tip);
  const isNew = options.created ?? options.tag !== undefined;
  const before = deleted
    ? tip
    : isNew
      ? zeroSha
      : (options.before ?? remote.objects.commit(head).parents[0] ?? zeroSha);
  const after = deleted ? zeroSha : tip;
  const created = before === zeroSha;
  const known = !created ? before : ref === defaultRef(github) ? undefined : remote.head();
  const pushed = deleted || options.tag ? [] : remote.revisions(head, { not: known }).slice(0, 2048).reverse();
  const describe = (sha: string) => ({
    ...commitPayload(github, sha),
    distinct: true,
    url: `${repository.htmlUrl}/commit/${sha}`,
  });
  const payload = {
    ...{ ref, before, after, created, deleted },
    forced: !created && !deleted && !remote.isAncestor(before, head),
    base_ref: null,
    compare: `${repository.htmlUrl}/compare/${before.slice(0, 12)}...${after.slice(0, 12)}`,
    commits: pushed.map(describe),
    head_commit: deleted ? null : describe(head),
    pusher: { name: actor, email: `${actor}@example.com` },
  };
  if (deleted) remote.refs.delete(ref);
  const readOnly = actor === 'dependabot[bot]';
  return { ...event(github, 'push', deleted ? defaultRef(github) : ref, payload, actor), readOnly };
}

/** Puts the pull request in the merge queue, which makes a branch for the group. */
export function mergeGroupEvent(github: GitHubStandIn, pull: PullRequest) {
  const { objects, refs } = github.remote;
  github.repository.pulls.refresh();
  if (!pull.mergeSha) throw new Error(`#${pull.number} has conflicts, so it cannot join the queue.`);
  const message = `Merge pull request #${pull.number} from ${github.owner}/${pull.branch}\n\n${pull.title}`;
  const sha = objects.writeCommit({ ...objects.commit(pull.mergeSha), message, committer: webFlow(pull.updatedAt) });
  const ref = `refs/heads/gh-readonly-queue/${pull.base}/pr-${pull.number}-${pull.baseSha}`;
  refs.set(ref, sha);
  const group = {
    head_sha: sha,
    head_ref: ref,
    base_sha: pull.baseSha,
    base_ref: `refs/heads/${pull.base}`,
    head_commit: commitPayload(github, sha),
  };
  return event(github, 'merge_group', ref, { action: 'checks_requested', merge_group: group });
}

/** Its payload does not name the repository. */
export function scheduleEvent(github: GitHubStandIn) {
  return { ...event(github, 'schedule', defaultRef(github), {}), payload: { schedule: '0 6 * * 1' } };
}

export function workflowDispatchEvent(
  github: GitHubStandIn,
  options: { branch?: string; tag?: string; inputs?: Record<string, string> } = {},
) {
  const ref = refOf(github, options);
  const payload = { ref, inputs: options.inputs ?? null, workflow: '.github/workflows/hindsight.yml' };
  return event(github, 'workflow_dispatch', ref, payload);
}

/** The default action, `closed`, also closes the milestone. */
export function milestoneEvent(github: GitHubStandIn, title: string, { action = 'closed' } = {}) {
  const milestone = github.milestone(title, action === 'closed' ? { state: 'closed' } : {});
  const payload = { action, milestone: milestoneJson(github.repository, milestone) };
  return event(github, 'milestone', defaultRef(github), payload);
}
