import type { Repository, Scope } from './repository.js';

export type Json = ReturnType<typeof JSON.parse>;

export interface ApiRequest {
  method: string;
  /** Without the API's prefix, such as `/repos/acme/shop/check-runs`. */
  path: string;
  /** Such as `POST /check-runs`, `PATCH /issues/comments/{comment_id}` or `POST /graphql`. Empty if unknown. */
  route: string;
  query: Record<string, string>;
  headers: Record<string, string | string[] | undefined>;
  body: Json;
  /** The text of a GraphQL query. */
  graphql?: string;
  /** Whether it asks for a change: a REST call other than GET, or a mutation. */
  writes: boolean;
  /** Absent until it is answered, and if the connection was dropped. */
  status?: number;
  /** Whether a fault made or replaced the reply. */
  injected?: boolean;
}

export interface Reply {
  status: number;
  body?: Json;
  headers?: Record<string, string>;
}

export interface RestCall extends ApiRequest {
  params: Record<string, string>;
  repository: Repository;
}

/** Handlers by route below /repos/{owner}/{repo}. `{+name}` may hold slashes. */
export interface Routes {
  scope?: Scope;
  handlers: Record<string, (call: RestCall) => Reply>;
}

export const ok = (body: Json): Reply => ({ status: 200, body });
export const created = (body: Json): Reply => ({ status: 201, body });

export function errorReply(status: number, message: string, errors?: Json[]): Reply {
  const body = { message, errors, documentation_url: 'https://docs.github.com/rest', status: String(status) };
  return { status, body };
}

/** Thrown by a handler to end the request with one of GitHub's error replies. */
export class Refusal extends Error {
  constructor(readonly reply: Reply) {
    super(reply.body.message);
  }
}

export function refuse(status: number, message: string, errors?: Json[]): never {
  throw new Refusal(errorReply(status, message, errors));
}

export const notFound = () => refuse(404, 'Not Found');
export const invalid = (problem: string) => refuse(422, `Invalid request.\n\n${problem}`);

export function requireFields(object: Json, ...names: string[]) {
  const missing = names.find((name) => object?.[name] === undefined || object[name] === null);
  if (missing) invalid(`"${missing}" wasn't supplied.`);
}

export const characters = (text: string) => [...text].length;

/** One page of `items`, with its Link header. */
export function pageOf<T>({ query, path, repository }: RestCall, items: T[], defaultSize = 30) {
  const size = Number(query.per_page) >= 1 ? Math.min(Number(query.per_page), 100) : defaultSize;
  const page = Math.max(Number(query.page) || 1, 1);
  const last = Math.ceil(items.length / size);
  const pages = { ...(page > 1 && { prev: page - 1, first: 1 }), ...(page < last && { next: page + 1, last }) };
  const link = Object.entries(pages)
    .map(([relation, number]) => {
      const search = new URLSearchParams({ ...query, page: String(number) });
      return `<${repository.apiUrl}${path}?${search}>; rel="${relation}"`;
    })
    .join(', ');
  return { page, items: items.slice((page - 1) * size, page * size), headers: link ? { link } : undefined };
}

export function paged<T>(call: RestCall, all: T[], shape: (item: T) => Json): Reply {
  const { items, headers } = pageOf(call, all);
  return { status: 200, headers, body: items.map(shape) };
}
