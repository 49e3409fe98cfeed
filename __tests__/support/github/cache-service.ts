import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import type { WorkflowEvent } from '../events.js';
import type { Json } from './http.js';
import { listen, loopback } from './proxy.js';

export interface CacheEntry {
  /** The ref whose run saved it. */
  scope: string;
  key: string;
  version: string;
  archive: Buffer;
  isComplete: boolean;
}

const twirp = '/twirp/github.actions.results.api.v1.CacheService/';
const legacy = '/_apis/artifactcache/';

/** GitHub's cache service, in the protocol of github.com and in that of Enterprise Server. */
export class CacheStandIn {
  readonly entries: CacheEntry[] = [];
  /** Every request, as `METHOD path`. */
  readonly requests: string[] = [];
  /** `refuse` answers every request with 403, and `hang` answers none. */
  fault: 'refuse' | 'hang' | undefined;
  #url = '';

  static async start() {
    const service = new CacheStandIn();
    const server = createServer((incoming, response) => void service.#serve(incoming, response));
    service.#url = `http://${loopback}:${await listen(server)}`;
    return service;
  }

  /**
   * What the runner gives an action. The token names the refs whose entries the run sees, its own first. The library
   * speaks Enterprise Server's protocol unless GITHUB_SERVER_URL ends in `.localhost`.
   */
  environment({ ref }: Pick<WorkflowEvent, 'ref'>, defaultBranch = 'main') {
    return {
      ACTIONS_RUNTIME_TOKEN: `${ref},refs/heads/${defaultBranch}`,
      ACTIONS_RESULTS_URL: `${this.#url}/`,
      ACTIONS_CACHE_URL: `${this.#url}/`,
      ACTIONS_CACHE_SERVICE_V2: 'true',
    };
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse) {
    const url = new URL(this.#url + incoming.url);
    const body = await buffer(incoming);
    this.requests.push(`${incoming.method} ${url.pathname}`);
    if (this.fault === 'hang') return;
    const [status, reply] = this.fault ? [403, { msg: 'Forbidden' }] : this.#answer(incoming, url, body);
    const content = Buffer.isBuffer(reply) ? reply : Buffer.from(reply ? JSON.stringify(reply) : '');
    response.writeHead(status, { 'content-length': content.length }).end(content);
  }

  #answer({ method, headers }: IncomingMessage, { pathname, searchParams }: URL, body: Buffer): [number, Json?] {
    const scopes = String(headers.authorization).replace('Bearer ', '').split(',');
    const numbered = this.entries[Number(/\/(\d+)$/.exec(pathname)?.[1]) - 1];
    if (numbered && method === 'GET') return [200, numbered.archive];
    if (numbered) {
      // The archives here fit in one chunk.
      if (method === 'POST') numbered.isComplete = true;
      else numbered.archive = body;
      return [method === 'PUT' ? 201 : 204];
    }
    const call = method === 'POST' ? JSON.parse(body.toString()) : {};
    switch (pathname) {
      case `${twirp}GetCacheEntryDownloadURL`: {
        const found = this.#find(scopes, [call.key, ...call.restore_keys], call.version);
        return [200, { ok: !!found, signed_download_url: found && this.#addressOf(found), matched_key: found?.key }];
      }
      case `${twirp}CreateCacheEntry`: {
        const entry = this.#reserve(scopes[0], call);
        return entry ? [200, { ok: true, signed_upload_url: this.#addressOf(entry) }] : [409, { msg: 'It exists' }];
      }
      case `${twirp}FinalizeCacheEntryUpload`: {
        const index = this.entries.findIndex(({ scope, key }) => scope === scopes[0] && key === call.key);
        this.entries[index].isComplete = true;
        return [200, { ok: true, entry_id: String(index + 1) }];
      }
      case `${legacy}cache`: {
        const found = this.#find(scopes, String(searchParams.get('keys')).split(','), searchParams.get('version'));
        return found ? [200, { cacheKey: found.key, archiveLocation: this.#addressOf(found) }] : [204];
      }
      case `${legacy}caches`:
        return this.#reserve(scopes[0], call) ? [201, { cacheId: this.entries.length }] : [409, {}];
      default:
        return [404, {}];
    }
  }

  #find(scopes: string[], prefixes: string[], version: string | null) {
    const usable = this.entries.filter((entry) => entry.isComplete && entry.version === version).reverse();
    return scopes.flatMap((scope) =>
      prefixes.flatMap((prefix) => usable.filter((entry) => entry.scope === scope && entry.key.startsWith(prefix))),
    )[0] as CacheEntry | undefined;
  }

  #reserve(scope: string, { key, version }: Json) {
    if (this.entries.some((entry) => entry.scope === scope && entry.key === key)) return undefined;
    const entry: CacheEntry = { scope, key, version, archive: Buffer.alloc(0), isComplete: false };
    this.entries.push(entry);
    return entry;
  }

  #addressOf(entry: CacheEntry) {
    return `${this.#url}/account/container/${this.entries.indexOf(entry) + 1}`;
  }
}
