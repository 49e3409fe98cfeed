import { isEqual } from 'es-toolkit';
import { highestOf } from '../../core/collections.js';
import type { GitHub } from '../../github/client.js';
import * as api from '../../github/pull-request-queries.js';
import { tidyMessage } from '../history/commits.js';
import type { ForgeMilestone, MergedPullRequest, PullRequestCommit } from './forge.js';

/** What a merged pull request was when it was read. */
interface CachedPullRequest extends Omit<MergedPullRequest, 'labels' | 'mergeCommit'> {
  /** In milliseconds, though GitHub gives whole seconds. */
  updatedAt: number;
  labels: api.LabelNode[];
  mergeCommit: string | undefined;
}

type CachedPullRequests = Map<number, CachedPullRequest>;

interface CacheEntry {
  repository: string;
  readings: CachedPullRequests;
  /** A pull request that was last updated before this is as it was read. */
  settledBefore: number;
}

/** The part of the cache that is used here. */
export interface PullRequestCache {
  read(name: string, version: number): unknown;
  write(name: string, version: number, data: unknown): void;
}

const cacheName = 'merged-pull-requests';
const cacheVersion = 1;
/** Allows for an update that GitHub lists late, and for a clock that runs ahead. */
const settlingMs = 10 * 60_000;

/** Reads the merged pull requests that have changed since they were cached, or else all of them. */
export class MergedPullRequests {
  #readings: CachedPullRequests = new Map();

  constructor(
    private readonly github: GitHub,
    private readonly cache: PullRequestCache,
    private readonly milestones: () => Promise<ForgeMilestone[]>,
  ) {}

  /** Newest first. After a failure, only those that GitHub has just given. */
  list(): MergedPullRequest[] {
    return [...this.#readings.values()]
      .sort((a, b) => b.number - a.number)
      .flatMap(({ number, title, body, branch, labels, milestone, mergeCommit, commits }) => {
        if (mergeCommit === undefined) return [];
        const names = labels.map(({ name }) => name);
        return { number, title, ...(body && { body }), branch, labels: names, milestone, mergeCommit, commits };
      });
  }

  async read(): Promise<void> {
    const { graphqlUrl, owner, repo } = this.github.connection;
    const repository = `${graphqlUrl} ${owner}/${repo}`;
    const startedAt = Date.now();
    const cached = this.cache.read(cacheName, cacheVersion) as CacheEntry | undefined;
    const known = cached?.repository === repository ? cached : undefined;
    const update = known && (await this.#readChanged(known));
    if (!update) await this.#readAll();
    // Where nothing changed, the cache is rewritten only if a later `settledBefore` spares the next run a page.
    if (update?.pages === 1 && isEqual(this.#readings, known?.readings)) return;
    const latest = highestOf(this.#readings.values(), ({ updatedAt }) => updatedAt);
    const settledBefore = Math.min(latest + 1, startedAt - settlingMs);
    this.cache.write(cacheName, cacheVersion, {
      repository,
      readings: this.#readings,
      settledBefore,
    } satisfies CacheEntry);
  }

  /** In the order of creation, which an update during the reading does not disturb. */
  async #readAll(): Promise<void> {
    this.#readings = new Map();
    for await (const { nodes } of api.mergedPullRequestPages(this.github, 'CREATED_AT')) await this.#add(nodes);
  }

  /** Undefined where what is known cannot be brought up to date. */
  async #readChanged(known: CacheEntry): Promise<{ pages: number } | undefined> {
    let pages = 0;
    let page: api.MergedPullRequestPage | undefined;
    for await (page of api.mergedPullRequestPages(this.github, 'UPDATED_AT')) {
      pages++;
      await this.#add(page.nodes, known.readings);
      const last = page.nodes.at(-1);
      if (last && Date.parse(last.updatedAt) < known.settledBefore) break;
    }
    if (this.#readings.size === page?.totalCount) return { pages };
    const unread = [...known.readings.values()].filter(({ number }) => !this.#readings.has(number));
    // GitHub's staff can delete a pull request.
    if (this.#readings.size + unread.length !== page?.totalCount) return undefined;
    for (const reading of await this.#withCurrentNames(unread, page)) this.#readings.set(reading.number, reading);
    return { pages };
  }

  /** Renaming or deleting a label or a milestone need not update its pull requests. */
  async #withCurrentNames(
    readings: readonly CachedPullRequest[],
    page: api.MergedPullRequestPage,
  ): Promise<CachedPullRequest[]> {
    const labels = new Map(page.labels?.map((label) => [label.id, label]));
    if (!page.labels) {
      for await (const nodes of api.labelPages(this.github)) for (const node of nodes) labels.set(node.id, node);
    }
    const milestones = new Set<number | undefined>(
      (page.milestones ?? (await this.milestones())).map(({ number }) => number),
    );
    return readings.map((reading) => ({
      ...reading,
      labels: reading.labels.flatMap(({ id }) => labels.get(id) ?? []),
      milestone: milestones.has(reading.milestone) ? reading.milestone : undefined,
    }));
  }

  async #add(nodes: readonly api.MergedPullRequestNode[], known?: CachedPullRequests): Promise<void> {
    for (const node of nodes) {
      this.#readings.set(node.number, {
        number: node.number,
        title: node.title,
        body: node.body,
        branch: node.headRefName,
        updatedAt: Date.parse(node.updatedAt),
        labels: node.labels?.nodes ?? [],
        milestone: node.milestone?.number,
        mergeCommit: node.mergeCommit?.oid,
        // A merged pull request's commits never change.
        commits: known?.get(node.number)?.commits ?? (await commitsOf(this.github, node)),
      });
    }
  }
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
  return nodes.map(({ commit }) => ({ sha: commit.oid, message: tidyMessage(commit.message) }));
}
