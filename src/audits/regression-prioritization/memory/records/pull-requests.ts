import type { MergedPullRequest } from '../../../../sources/forge/forge.js';
import type { Timeline } from '../history/timeline.js';
import type { Account } from './regression.js';

export function labelledAsBugs(
  pullRequests: readonly MergedPullRequest[],
  bugLabels: readonly string[],
): MergedPullRequest[] {
  const wanted = new Set(bugLabels.map((label) => label.toLowerCase()));
  const spellings = (label: string): string[] => [label, label.replace(/^.*[:/]/, '').replace(/^\W+|\W+$/g, '')];
  return pullRequests.filter(({ labels }) =>
    labels.some((label) => spellings(label.toLowerCase()).some((spelling) => wanted.has(spelling))),
  );
}

/** However it was merged, its fix is among these. */
export function commitsOf({ commits = [], mergeCommit }: MergedPullRequest): string[] {
  return [...commits.map(({ sha }) => sha), mergeCommit];
}

/** The fix is its last commit that says it is one, or else its last commit. */
export function pullRequestAccount(pullRequest: MergedPullRequest, timeline: Timeline): Account | undefined {
  const landed = commitsOf(pullRequest).flatMap((sha) => timeline.find(sha) ?? []);
  const changes = landed.filter(({ isChange }) => isChange);
  const fix =
    changes.findLast(({ isCorrective }) => isCorrective) ??
    changes.at(-1) ??
    timeline.find(landed.at(-1)?.parents[1] ?? '');
  return (
    fix && {
      source: 'pull-request',
      key: `pull:${pullRequest.number}`,
      title: pullRequest.title,
      files: changes.flatMap(({ paths }) => paths),
      fixCommit: fix.sha,
      pullRequest: pullRequest.number,
    }
  );
}
