import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { Faults, primaryLimitReply } from './faults.js';
import { answerGraphql } from './graphql.js';
import { errorReply, type ApiRequest, type Reply } from './http.js';
import { Quota } from './quota.js';
import { allows, type Permissions, type Repository } from './repository.js';
import { answerRest, findRoute } from './rest.js';
import { basicToken, serveGit } from './smart-http.js';
import { recordExchange } from './traffic.js';

export interface ServerOptions {
  /** Enterprise Server's addresses, /api/v3 and /api/graphql, and no rate limit. */
  enterprise?: boolean;
  permissions?: Permissions;
  /** Requests an hour, and as many GraphQL points. */
  rateLimit?: number;
  /** Whether git can fetch over HTTP. */
  gitFetch?: boolean;
  /** Where REST traffic is recorded. By default HINDSIGHT_TRAFFIC; false for requests that are wrong on purpose. */
  traffic?: string | false;
}

/** The HTTP side of the stand-in: addresses, tokens, quotas, faults and the log. */
export class Server {
  readonly token = 'ghs_standInWriteToken';
  /** What a run from a fork gets: `permissions`, lowered to reading. */
  readonly readOnlyToken = 'ghs_standInReadToken';
  readonly graphqlUrl: string;
  readonly faults = new Faults();
  readonly quotas: { rest: Quota; graphql: Quota };
  /** Every REST and GraphQL request, in order. */
  readonly requests: ApiRequest[] = [];
  /** Every request from git, as `METHOD path`. */
  readonly gitRequests: string[] = [];
  /** What the stand-in itself could not do. Any that is left at the end fails the test file. */
  readonly defects: unknown[] = [];
  permissions: Permissions;
  gitFetch: boolean;
  readonly #traffic: string | false | undefined;
  readonly #enterprise: boolean;

  protected constructor(
    readonly repository: Repository,
    { enterprise = false, rateLimit = enterprise ? 1e9 : 1000, ...options }: ServerOptions,
  ) {
    this.#enterprise = enterprise;
    this.#traffic = options.traffic ?? process.env.HINDSIGHT_TRAFFIC;
    this.graphqlUrl = `${repository.serverUrl}${enterprise ? '/api' : ''}/graphql`;
    this.quotas = { rest: new Quota('core', rateLimit), graphql: new Quota('graphql', rateLimit) };
    this.permissions = options.permissions ?? { contents: 'write', checks: 'write', 'pull-requests': 'write' };
    this.gitFetch = options.gitFetch ?? true;
  }

  protected async serve(incoming: IncomingMessage, response: ServerResponse) {
    try {
      const url = new URL(this.repository.serverUrl + incoming.url);
      const [, name, gitPath] = /^\/([^/]+\/[^/]+?)(?:\.git)?(\/info\/refs|\/git-\w+-pack)$/.exec(url.pathname) ?? [];
      if (name === this.repository.fullName) await this.#serveGit(gitPath, incoming, response);
      else await this.#serveApi(url, incoming, response);
    } catch (error) {
      if (incoming.errored) return;
      this.defects.push(error);
      send(response, errorReply(400, `The GitHub stand-in failed: ${(error as Error).message}`));
    }
  }

  #permissionsOf(token: string | undefined): Permissions | undefined {
    if (token !== this.readOnlyToken) return token === this.token ? this.permissions : undefined;
    const granted = Object.entries(this.permissions).filter(([, access]) => access !== 'none');
    return Object.fromEntries(granted.map(([scope]) => [scope, 'read']));
  }

  async #serveGit(path: string, incoming: IncomingMessage, response: ServerResponse) {
    this.gitRequests.push(`${incoming.method} ${incoming.url}`);
    const permissions = this.#permissionsOf(basicToken(incoming));
    if (!this.gitFetch) response.writeHead(403).end();
    // As happens when a client adds its own header to the one that actions/checkout left.
    else if ((incoming.headersDistinct.authorization?.length ?? 0) > 1)
      response.writeHead(400, { 'content-type': 'text/plain' }).end('Duplicate header: "Authorization"');
    else if (!permissions) response.writeHead(401, { 'www-authenticate': 'Basic realm="GitHub"' }).end();
    else if (!allows(permissions, 'contents', 'read')) response.writeHead(404).end();
    else {
      this.repository.pulls.refresh();
      await serveGit(this.repository.remote.publish(), path, incoming, response);
    }
  }

  async #serveApi(url: URL, incoming: IncomingMessage, response: ServerResponse) {
    const { method = 'GET', headers } = incoming;
    const address = url.origin + url.pathname;
    const isGraphql = address === this.graphqlUrl && method === 'POST';
    const isRest = !isGraphql && address.startsWith(`${this.repository.apiUrl}/`);
    const path = isRest ? address.slice(this.repository.apiUrl.length) : url.pathname;
    const sent = await text(incoming);
    let body;
    try {
      body = sent ? JSON.parse(sent) : undefined;
    } catch {
      return send(response, errorReply(400, 'Problems parsing JSON'));
    }
    const graphql = isGraphql ? String(body?.query ?? '') : undefined;
    const route = isGraphql ? 'POST /graphql' : (isRest && findRoute(this.repository, method, path)?.name) || '';
    const writes = graphql === undefined ? method !== 'GET' : /^\s*mutation\b/m.test(graphql);
    const query = Object.fromEntries(url.searchParams);
    const request: ApiRequest = { method, path, route, query, headers, body, graphql, writes };
    this.requests.push(request);

    const quota = isGraphql ? this.quotas.graphql : this.quotas.rest;
    const proceed = () => (isGraphql || isRest ? this.#answer(request, quota) : errorReply(404, 'Not Found'));
    const effect = await this.faults.strike(request);
    const reply = effect ? effect(request, proceed) : proceed();
    Object.assign(request, { status: reply?.status, injected: effect !== undefined });
    if (this.#traffic && !isGraphql) recordExchange(this.#traffic, request, reply);
    if (reply) send(response, { ...reply, headers: { ...(!this.#enterprise && quota.headers), ...reply.headers } });
    else response.destroy();
  }

  #answer(request: ApiRequest, quota: Quota) {
    const [, token] = /^(?:token|bearer) (.+)$/i.exec(String(request.headers.authorization)) ?? [];
    const permissions = this.#permissionsOf(token);
    if (!permissions) return errorReply(401, token ? 'Bad credentials' : 'Requires authentication');
    if (quota.state.remaining === 0) return primaryLimitReply(request);
    this.repository.pulls.refresh();
    let reply: Reply;
    if (request.graphql === undefined) {
      quota.used++;
      reply = answerRest(this.repository, permissions, request);
    } else reply = answerGraphql(this.repository, permissions, quota, request.body);
    this.repository.pulls.refresh();
    return reply;
  }
}

function send(response: ServerResponse, { status, body, headers }: Reply) {
  if (body === undefined) return void response.writeHead(status, headers).end();
  const raw = Buffer.isBuffer(body);
  const type = raw ? 'application/vnd.github.raw' : 'application/json; charset=utf-8';
  response.writeHead(status, { 'content-type': type, ...headers }).end(raw ? body : JSON.stringify(body));
}
