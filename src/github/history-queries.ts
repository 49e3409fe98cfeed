import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ignoreIfGone } from './api-failure.js';
import type { GitHub, Page } from './client.js';

/** The most files that GitHub lists, however many pages are read. */
export const caps = { commitFiles: 3000, rangeFiles: 300 };

export interface ApiCommit {
  sha: string;
  parents: string[];
  message: string;
  author: string;
  authoredDate: string;
  committedDate: string;
}

type Comparison = RestEndpointMethodTypes['repos']['compareCommitsWithBasehead']['response']['data'];
export type ApiFile = NonNullable<Comparison['files']>[number];

interface ObjectReply<Target> {
  object: Target | null;
}

interface CommitNode {
  oid: string;
  message: string;
  authoredDate: string;
  committedDate: string;
  author: { email: string | null } | null;
  parents: { nodes: { oid: string }[] };
}

/** A commit or a tag, which may point to another tag. */
interface Target {
  oid: string;
  target?: Target;
}

const peeledTarget = 'oid ... on Tag { target { oid ... on Tag { target { oid } } } }';

function peel({ oid, target }: Target): string {
  return target ? peel(target) : oid;
}

export async function resolveCommit(github: GitHub, revision: string): Promise<string | undefined> {
  const fields = `object(expression: $revision) { ${peeledTarget} }`;
  const { object } = await github.repository<ObjectReply<Target>>('$revision: String!', fields, { revision });
  return object ? peel(object) : undefined;
}

export async function countCommits(github: GitHub, head: string): Promise<number> {
  const { object } = await github.repository<ObjectReply<{ history?: { totalCount: number } }>>(
    '$head: String!',
    'object(expression: $head) { ... on Commit { history(first: 1) { totalCount } } }',
    { head },
  );
  return object?.history?.totalCount ?? 0;
}

export async function* historyPages(github: GitHub, head: string, path?: string): AsyncGenerator<ApiCommit[]> {
  const pages = github.pages(
    '$head: String!, $path: String',
    `object(expression: $head) { ... on Commit {
      history(first: $first, after: $after, path: $path) {
        pageInfo { hasNextPage endCursor }
        nodes { oid message authoredDate committedDate author { email } parents(first: 100) { nodes { oid } } }
      }
    } }`,
    { head, path },
    ({ object }: ObjectReply<{ history?: Page<CommitNode> }>) => object?.history,
  );
  for await (const nodes of pages) {
    yield nodes.map(({ oid, parents, author, ...rest }) => ({
      ...rest,
      sha: oid,
      parents: parents.nodes.map((parent) => parent.oid),
      author: author?.email ?? '',
    }));
  }
}

export async function* tagPages(github: GitHub): AsyncGenerator<{ name: string; sha: string }[]> {
  const fields = `name target { ${peeledTarget} }`;
  for await (const nodes of github.list<{ name: string; target: Target }>('refs', fields, 'refPrefix: "refs/tags/"'))
    yield nodes.map(({ name, target }) => ({ name, sha: peel(target) }));
}

async function compare(github: GitHub, base: string, head: string, page: number, size: number): Promise<Comparison> {
  const range = { basehead: `${base}...${head}`, page, per_page: size };
  return (await github.rest.repos.compareCommitsWithBasehead({ ...github.repo, ...range })).data;
}

/** The commit that `base` names, and its merge base with `head`. */
export async function forkPoint(
  github: GitHub,
  base: string,
  head: string,
): Promise<{ tip: string; mergeBase: string } | undefined> {
  const comparison = await compare(github, base, head, 1, 1).catch(ignoreIfGone);
  return comparison && { tip: comparison.base_commit.sha, mergeBase: comparison.merge_base_commit.sha };
}

/** A paged comparison has every commit, where a pull request's own list stops at 250. */
export async function* rangePages(github: GitHub, base: string, head: string): AsyncGenerator<ApiCommit[]> {
  const size = 100;
  for (let page = 1; ; page++) {
    const { commits, total_commits: total } = await compare(github, base, head, page, size);
    yield commits.map(({ sha, parents, commit }) => ({
      sha,
      parents: parents.map((parent) => parent.sha),
      message: commit.message,
      author: commit.author?.email ?? '',
      authoredDate: commit.author?.date ?? '',
      committedDate: commit.committer?.date ?? '',
    }));
    if (page * size >= total) return;
  }
}

export async function rangeFiles(github: GitHub, base: string, head: string): Promise<ApiFile[]> {
  return (await compare(github, base, head, 1, 1)).files ?? [];
}

export async function filesOfCommit(github: GitHub, sha: string): Promise<ApiFile[]> {
  const files: ApiFile[] = [];
  for (let page = 1; ; page++) {
    const { data, headers } = await github.rest.repos.getCommit({ ...github.repo, ref: sha, page });
    files.push(...(data.files ?? []));
    if (!headers.link?.includes('rel="next"')) return files;
  }
}
