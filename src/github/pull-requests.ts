import type { RestEndpointMethodTypes } from '@octokit/rest';
import { UsageError } from '../core/errors.js';
import { isApiFailure } from './api-failure.js';
import type { GitHub } from './client.js';
import { repeatWrite } from './repeat.js';

type OpenPullRequest = RestEndpointMethodTypes['pulls']['list']['response']['data'][number];

/** By the head's owner and branch, which also finds those from forks. The search API is too easily rate limited. */
export async function openPullRequestsFrom(github: GitHub, owner: string, branch: string): Promise<OpenPullRequest[]> {
  return (await github.rest.pulls.list({ ...github.repo, state: 'open', head: `${owner}:${branch}`, per_page: 100 }))
    .data;
}

/** The repository, or its organisation, does not let the workflow's token open pull requests. New ones start so. */
export class PullRequestsNotAllowed extends UsageError {}

/** Opens a pull request unless the branch has one. Returns its address. */
export async function ensurePullRequest(
  github: GitHub,
  pullRequest: { head: string; base: string; title: string; body: string },
): Promise<string> {
  try {
    return await repeatWrite(
      async () => {
        const [open] = await openPullRequestsFrom(github, github.repo.owner, pullRequest.head);
        return (open ?? (await github.rest.pulls.create({ ...github.repo, ...pullRequest })).data).html_url;
      },
      ({ problem }) => /already exists/i.test(problem),
    );
  } catch (error) {
    if (!isApiFailure(error, 'permission') || !/not permitted to create/i.test(error.problem)) throw error;
    const { serverUrl, owner, repo } = github.connection;
    const range = [pullRequest.base, pullRequest.head].map(encodeURIComponent).join('...').replaceAll('%2F', '/');
    throw new PullRequestsNotAllowed(
      'GitHub Actions may not open pull requests in this repository.',
      'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General (an ' +
        `organisation can lock it), or open this one at ${serverUrl}/${owner}/${repo}/compare/${range}`,
    );
  }
}

/** Merges `commit` into a branch where GitHub can. A conflict is left for people, who will see it on the pull request. */
export async function mergeIntoBranch(github: GitHub, branch: string, commit: string): Promise<void> {
  try {
    await github.rest.repos.merge({ ...github.repo, base: branch, head: commit });
  } catch (error) {
    if (!isApiFailure(error, 'rejected', 'not-found', 'unavailable')) throw error;
  }
}
