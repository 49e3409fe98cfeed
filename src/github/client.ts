import { defaults } from '@actions/github/lib/utils';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { RequestError } from '@octokit/request-error';
import { Octokit } from '@octokit/rest';
import Bottleneck from 'bottleneck/light.js';
import type { Log } from '../core/log.js';
import { budgetFailure, graphqlFailure, isApiFailure, requestFailure, type GraphqlError } from './api-failure.js';
import type { Endpoints } from './endpoints.js';

export interface Connection extends Endpoints {
  token: string;
  owner: string;
  repo: string;
}

export interface Page<Node> {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: (Node | null)[];
}

interface GraphqlReply<Data> {
  data?: Data | null;
  errors?: GraphqlError[];
}

type Variables = Record<string, unknown>;

// Later versions drop fields that we read.
const apiVersion = '2022-11-28';
const timeoutMs = 60_000;
const retries = 2;
const longestWaitSeconds = 120;
const smallestPage = 10;

/**
 * The one client. It honours proxies, waits out short rate limits and retries reads. It never repeats a POST, which
 * may have taken effect. Every failure is an `ApiFailure`.
 */
export class GitHub {
  readonly rest: Octokit['rest'];
  readonly paginate: Octokit['paginate'];
  /** To spread into a REST call's parameters. */
  readonly repo: { owner: string; repo: string };
  readonly #octokit: Octokit;
  #spent = 0;

  constructor(
    readonly connection: Connection,
    log: Log,
    private readonly budget = Infinity,
  ) {
    this.#octokit = createOctokit(connection, log);
    this.#octokit.hook.wrap('request', async (request, options) => {
      if (this.requestsLeft <= 0) throw budgetFailure(budget);
      this.#spent++;
      options.headers['x-github-api-version'] = apiVersion;
      const mayRepeat = options.method !== 'POST' || options.request.mayRepeat === true;
      // A copy, because the plugins count their retries in this object.
      options.request = { ...options.request, ...(!mayRepeat && { retries: 0 }) };
      try {
        return await request(options);
      } catch (error) {
        throw requestFailure(error);
      }
    });
    this.rest = this.#octokit.rest;
    this.paginate = this.#octokit.paginate;
    this.repo = { owner: connection.owner, repo: connection.repo };
  }

  get requestsLeft(): number {
    return this.budget - this.#spent;
  }

  /** A GraphQL read. `$owner` and `$repo` are supplied. */
  query<Data>(document: string): Promise<Data> {
    return this.#graphql(document, {}, true);
  }

  /** Reads fields of the repository with GraphQL. `parameters` declares the variables, as in `$sha: String!`. */
  async repository<Data>(parameters: string, fields: string, variables: Variables, mayRepeat = true): Promise<Data> {
    const document = `query ($owner: String!, $repo: String!, ${parameters}) {
      repository(owner: $owner, name: $repo) { ${fields} }
    }`;
    return (await this.#graphql<{ repository: Data }>(document, { ...this.repo, ...variables }, mayRepeat)).repository;
  }

  mutate<Data>(document: string, variables: Variables): Promise<Data> {
    return this.#graphql(document, variables, false);
  }

  /** Pages through fields that take `$first` and `$after`. A page too heavy for GitHub is halved and asked again. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the caller states the reply's shape
  async *pages<Data, Node>(
    parameters: string,
    fields: string,
    variables: Variables,
    pageOf: (repository: Data) => Page<Node> | undefined,
  ): AsyncGenerator<Node[]> {
    const declared = `$first: Int!, $after: String, ${parameters}`;
    let first = 100;
    let after: string | null = null;
    for (;;) {
      const canShrink = first > smallestPage * 2;
      let page: Page<Node> | undefined;
      try {
        page = pageOf(await this.repository(declared, fields, { ...variables, first, after }, !canShrink));
      } catch (error) {
        if (!canShrink || !isApiFailure(error, 'unavailable')) throw error;
        first = Math.ceil(first / 2);
        continue;
      }
      if (!page) return;
      yield page.nodes.filter((node) => node !== null);
      if (!page.pageInfo.hasNextPage) return;
      after = page.pageInfo.endCursor;
    }
  }

  /** Pages through one of the repository's own lists, such as its `labels`, and reads these fields of each node. */
  list<Node>(name: string, fields: string, filter = ''): AsyncGenerator<Node[]> {
    return this.pages(
      '',
      `${name}(first: $first, after: $after, ${filter}) { pageInfo { hasNextPage endCursor } nodes { ${fields} } }`,
      {},
      (repository: Record<string, Page<Node> | null>) => repository[name] ?? undefined,
    );
  }

  async #graphql<Data>(query: string, variables: Variables, mayRepeat: boolean): Promise<Data> {
    const response = await this.#octokit.request(`POST ${this.connection.graphqlUrl}`, {
      query,
      variables,
      request: { mayRepeat },
    });
    const { data, errors = [] } = response.data as GraphqlReply<Data>;
    if (errors.length > 0 || !data) throw graphqlFailure(errors[0] ?? { message: 'no data' });
    return data;
  }
}

function createOctokit({ token, apiUrl }: Connection, log: Log): Octokit {
  const proxyFetch = defaults.request?.fetch as typeof fetch;
  const silent = (): void => undefined;
  const waitIfShort = (seconds: number, _options: unknown, _octokit: unknown, tries: number): boolean => {
    if (tries >= retries || seconds > longestWaitSeconds) return false;
    log.info(`GitHub's rate limit was reached. Waiting ${seconds} s.`);
    return true;
  };
  // The plugin would put a second between GraphQL reads too. A run's few writes are far below GitHub's limits.
  const oneAtATime = new Bottleneck.Group({ maxConcurrent: 1 });
  const Client = Octokit.plugin(graphqlRateLimits, retry, throttling);
  return new Client({
    auth: token,
    baseUrl: apiUrl,
    userAgent: 'hindsight-ci',
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: {
      fetch: (url: string, init: RequestInit) => proxyFetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) }),
    },
    retry: { retries, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
    throttle: {
      write: oneAtATime,
      notifications: oneAtATime,
      onRateLimit: waitIfShort,
      onSecondaryRateLimit: waitIfShort,
    },
  });
}

/** GraphQL reports a rate limit with status 200. This gives it the REST form, which the throttling plugin knows. */
function graphqlRateLimits(octokit: Pick<Octokit, 'hook'>): void {
  octokit.hook.after('request', (response, request) => {
    const errors = (response.data as GraphqlReply<unknown> | undefined)?.errors ?? [];
    const limit = errors.find(({ type, message }) => type?.startsWith('RATE_LIMIT') || /secondary rate/i.test(message));
    if (!limit) return;
    const headers = { ...response.headers, 'x-ratelimit-remaining': '0' };
    throw new RequestError(limit.message, 429, { request, response: { ...response, headers } });
  });
}
