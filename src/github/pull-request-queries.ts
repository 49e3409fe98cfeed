import type { GitHub, Page } from './client.js';

export interface MergedPullRequestNode {
  number: number;
  title: string;
  body: string;
  headRefName: string;
  author: { login: string } | null;
  labels: { nodes: { name: string }[] } | null;
  milestone: { number: number } | null;
  mergeCommit: { oid: string } | null;
  commits: { totalCount: number; nodes: { commit: CommitNode }[] };
}

export interface CommitNode {
  oid: string;
  message: string;
  authoredDate: string;
}

interface MilestoneNode {
  number: number;
  title: string;
}

/** GitHub lists no more of a pull request's commits than this. */
export const mostListedCommits = 250;

const commitFields = 'nodes { commit { oid message authoredDate } }';

/** Newest first, each with its first 100 commits. A page costs 2 of the hour's 1,000 points. */
export function mergedPullRequestPages(github: GitHub): AsyncGenerator<MergedPullRequestNode[]> {
  return github.pages(
    `query ($owner: String!, $repo: String!, $first: Int!, $after: String) {
      repository(owner: $owner, name: $repo) {
        pullRequests(states: [MERGED], orderBy: { field: CREATED_AT, direction: DESC }, first: $first, after: $after) {
          pageInfo { hasNextPage endCursor }
          nodes {
            number title body headRefName author { login } milestone { number } mergeCommit { oid }
            labels(first: 20) { nodes { name } }
            commits(first: 100) { totalCount ${commitFields} }
          }
        }
      }
    }`,
    {},
    ({ repository }: { repository: { pullRequests: Page<MergedPullRequestNode> } }) => repository.pullRequests,
  );
}

export function pullRequestCommitPages(github: GitHub, number: number): AsyncGenerator<{ commit: CommitNode }[]> {
  return github.pages(
    `query ($owner: String!, $repo: String!, $number: Int!, $first: Int!, $after: String) {
      repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
        commits(first: $first, after: $after) { pageInfo { hasNextPage endCursor } ${commitFields} }
      } }
    }`,
    { number },
    ({ repository }: { repository: { pullRequest: { commits: Page<{ commit: CommitNode }> } } }) =>
      repository.pullRequest.commits,
  );
}

export function milestonePages(github: GitHub): AsyncGenerator<MilestoneNode[]> {
  return github.pages(
    `query ($owner: String!, $repo: String!, $first: Int!, $after: String) {
      repository(owner: $owner, name: $repo) { milestones(first: $first, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { number title }
      } }
    }`,
    {},
    ({ repository }: { repository: { milestones: Page<MilestoneNode> | null } }) => repository.milestones ?? undefined,
  );
}
