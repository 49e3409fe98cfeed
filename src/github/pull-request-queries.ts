import type { GitHub, Page } from './client.js';

export interface MergedPullRequestNode {
  number: number;
  title: string;
  body: string;
  updatedAt: string;
  headRefName: string;
  labels: { nodes: LabelNode[] } | null;
  milestone: { number: number } | null;
  mergeCommit: { oid: string } | null;
  commits: { totalCount: number; nodes: { commit: PullRequestCommitNode }[] };
}

export interface LabelNode {
  id: string;
  name: string;
}

export interface PullRequestCommitNode {
  oid: string;
  message: string;
}

interface MilestoneNode {
  number: number;
  title: string;
}

/** GitHub lists no more of a pull request's commits than this. */
export const mostListedCommits = 250;

const commitFields = 'nodes { commit { oid message } }';

export interface MergedPullRequestPage {
  nodes: MergedPullRequestNode[];
  /** How many there are on all pages. */
  totalCount: number;
  /** The repository's own, if they fit on one page. Only in the order of updates. */
  labels: LabelNode[] | undefined;
  milestones: MilestoneNode[] | undefined;
}

interface MergedPullRequestReply {
  pullRequests: Page<MergedPullRequestNode> & { totalCount: number };
  labels?: Page<LabelNode> | null;
  milestones?: Page<MilestoneNode> | null;
}

const labelsAndMilestones = `labels(first: 100) { pageInfo { hasNextPage } nodes { id name } }
  milestones(first: 100) { pageInfo { hasNextPage } nodes { number title } }`;

/** Latest first, each with its first 100 commits. A page costs 2 of the hour's 1,000 points. */
export async function* mergedPullRequestPages(
  github: GitHub,
  order: 'CREATED_AT' | 'UPDATED_AT',
): AsyncGenerator<MergedPullRequestPage> {
  let reply: MergedPullRequestReply | undefined;
  const pages = github.pages(
    '',
    `pullRequests(states: [MERGED], orderBy: { field: ${order}, direction: DESC }, first: $first, after: $after) {
      totalCount
      pageInfo { hasNextPage endCursor }
      nodes {
        number title body updatedAt headRefName milestone { number } mergeCommit { oid }
        labels(first: 20) { nodes { id name } }
        commits(first: 100) { totalCount ${commitFields} }
      }
    }
    ${order === 'UPDATED_AT' ? labelsAndMilestones : ''}`,
    {},
    (repository: MergedPullRequestReply) => (reply = repository).pullRequests,
  );
  for await (const nodes of pages) {
    const totalCount = reply?.pullRequests.totalCount ?? 0;
    yield { nodes, totalCount, labels: ifWhole(reply?.labels), milestones: ifWhole(reply?.milestones) };
  }
}

function ifWhole<Node>(page: Page<Node> | null | undefined): Node[] | undefined {
  return page && !page.pageInfo.hasNextPage ? page.nodes.filter((node) => node !== null) : undefined;
}

export function labelPages(github: GitHub): AsyncGenerator<LabelNode[]> {
  return github.list('labels', 'id name');
}

export function pullRequestCommitPages(
  github: GitHub,
  number: number,
): AsyncGenerator<{ commit: PullRequestCommitNode }[]> {
  return github.pages(
    '$number: Int!',
    `pullRequest(number: $number) {
      commits(first: $first, after: $after) { pageInfo { hasNextPage endCursor } ${commitFields} }
    }`,
    { number },
    ({ pullRequest }: { pullRequest: { commits: Page<{ commit: PullRequestCommitNode }> } }) => pullRequest.commits,
  );
}

export function milestonePages(github: GitHub): AsyncGenerator<MilestoneNode[]> {
  return github.list('milestones', 'number title');
}
