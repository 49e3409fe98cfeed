import { memoize } from 'es-toolkit';
import type { Caveats } from '../../core/caveats.js';
import { isApiFailure } from '../../github/api-failure.js';
import type { GitHub } from '../../github/client.js';
import { readReviews } from '../../github/open-pull-request.js';
import * as api from '../../github/pull-request-queries.js';
import type { Forge, ForgeMilestone } from './forge.js';
import { MergedPullRequests, type PullRequestCache } from './merged-pull-requests.js';

export function githubForge(github: GitHub, caveats: Caveats, cache: PullRequestCache): Forge {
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

  const milestones: ForgeMilestone[] = [];
  const readMilestones = memoize(async () => {
    for await (const nodes of api.milestonePages(github)) milestones.push(...nodes);
    return milestones;
  });

  return {
    mergedPullRequests: memoize(async () => {
      const merged = new MergedPullRequests(github, cache, readMilestones);
      await attempt('Some or all pull requests', 'pull-requests', () => merged.read());
      return merged.list();
    }),

    milestones: memoize(async () => {
      await attempt("GitHub's milestones", 'pull-requests', readMilestones);
      return milestones.sort((a, b) => a.number - b.number);
    }),

    approvers: (pullRequest) =>
      attempt('The reviews', 'pull-requests', async () => {
        const reviews = await readReviews(github, pullRequest);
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
