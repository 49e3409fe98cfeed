import { memoize } from 'es-toolkit';
import type { Caveats } from '../../core/log.js';
import { isApiFailure } from '../../github/api-failure.js';
import type { GitHub } from '../../github/client.js';
import * as api from '../../github/pull-request-queries.js';
import { tidyMessage } from '../history/commits.js';
import type { Forge, ForgeMilestone, MergedPullRequest, PullRequestCommit } from './forge.js';

export function githubForge(github: GitHub, caveats: Caveats): Forge {
  /** Gives undefined for a read that fails, and notes it. */
  async function attempt<Value>(
    what: string,
    permission: string,
    read: () => Promise<Value>,
  ): Promise<Value | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!isApiFailure(error)) throw error;
      const remedy = error.kind === 'permission' ? `Give the token \`${permission}: read\`.` : error.remedy;
      const note = `${what} could not be read. ${error.problem} ${remedy}`;
      if (error.kind === 'budget') caveats.leftOut(note);
      else if (isApiFailure(error, 'unavailable', 'rate-limit')) caveats.degrade(note);
      else caveats.note(note);
      return undefined;
    }
  }

  return {
    mergedPullRequests: memoize(async () => {
      const merged: MergedPullRequest[] = [];
      await attempt('Some or all pull requests', 'pull-requests', async () => {
        for await (const nodes of api.mergedPullRequestPages(github)) {
          for (const node of nodes) {
            if (node.mergeCommit) merged.push(toPullRequest(node, node.mergeCommit.oid, await commitsOf(github, node)));
          }
        }
      });
      return merged;
    }),

    milestones: memoize(async () => {
      const milestones: ForgeMilestone[] = [];
      await attempt("GitHub's milestones", 'pull-requests', async () => {
        for await (const nodes of api.milestonePages(github)) milestones.push(...nodes);
      });
      return milestones.sort((a, b) => a.number - b.number);
    }),

    approvers: (pullRequest) =>
      attempt('The reviews', 'pull-requests', async () => {
        const reviews = await github.paginate(github.rest.pulls.listReviews, {
          ...github.repo,
          pull_number: pullRequest,
          per_page: 100,
        });
        // A comment leaves an earlier approval standing.
        const decisions = reviews.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING');
        const latest = new Map(decisions.flatMap(({ user, state }) => (user ? [[user.login, state]] : [])));
        return [...latest].flatMap(([login, state]) => (state === 'APPROVED' ? login : []));
      }),

    checkResults: (commit) =>
      attempt('The check runs', 'checks', async () => {
        const runs = await github.paginate(github.rest.checks.listForRef, {
          ...github.repo,
          ref: commit,
          per_page: 100,
        });
        return runs.map(({ name, conclusion }) => ({ name, conclusion: conclusion ?? undefined }));
      }),
  };
}

async function commitsOf(
  github: GitHub,
  { number, commits }: api.MergedPullRequestNode,
): Promise<PullRequestCommit[] | undefined> {
  if (commits.totalCount > api.mostListedCommits) return undefined;
  let { nodes } = commits;
  if (nodes.length < commits.totalCount) {
    nodes = [];
    for await (const page of api.pullRequestCommitPages(github, number)) nodes.push(...page);
  }
  return nodes.map(({ commit }) => ({
    sha: commit.oid,
    message: tidyMessage(commit.message),
    authoredAt: Date.parse(commit.authoredDate) / 1000,
  }));
}

function toPullRequest(
  node: api.MergedPullRequestNode,
  mergeCommit: string,
  commits: PullRequestCommit[] | undefined,
): MergedPullRequest {
  return {
    number: node.number,
    title: node.title,
    ...(node.body !== '' && { body: node.body }),
    branch: node.headRefName,
    author: node.author?.login,
    labels: node.labels?.nodes.map(({ name }) => name) ?? [],
    milestone: node.milestone?.number,
    mergeCommit,
    commits,
  };
}
