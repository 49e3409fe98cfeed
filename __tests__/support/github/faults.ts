import { STATUS_CODES } from 'node:http';
import { largestPage } from './graphql.js';
import { errorReply, ok, type ApiRequest, type Reply } from './http.js';
import { routeNames } from './rest.js';

/** Which requests a fault strikes. All that is given must match; `{}` is the next request of any kind. */
export interface Target {
  /** A route such as `POST /check-runs`, or a pattern for one. */
  route?: string | RegExp;
  /** Text within a GraphQL query. */
  graphql?: string | RegExp;
  when?: (request: ApiRequest) => boolean;
  /** The first matching request to strike, counted from 1 and from now. */
  nth?: number;
  /** How many to strike. The default is 1; Infinity is all. */
  times?: number;
}

/** Answers in the stand-in's place. `proceed` lets the request take effect. No reply drops the connection. */
type Effect = (request: ApiRequest, proceed: () => Reply) => Reply | undefined;

const secondaryMessage =
  'You have exceeded a secondary rate limit. Please wait a few minutes before you try again. If you reach out to ' +
  'GitHub Support for help, please include the request ID.';

export function primaryLimitReply({ graphql }: ApiRequest, status = 403): Reply {
  const message = 'API rate limit exceeded for installation ID 1.';
  return graphql === undefined ? errorReply(status, message) : ok({ errors: [{ type: 'RATE_LIMITED', message }] });
}

function matches({ route, graphql, when }: Target, request: ApiRequest) {
  if (route && !(typeof route === 'string' ? route === request.route : route.test(request.route))) return false;
  const query = request.graphql ?? '';
  if (graphql && !(typeof graphql === 'string' ? query.includes(graphql) : graphql.test(query))) return false;
  return when?.(request) ?? true;
}

/** Each method returns an object whose `hits` counts the requests that it has struck. */
export class Faults {
  #rules: { target: Target; seen: number; hits: number; effect?: Effect; hook?: (request: ApiRequest) => unknown }[] =
    [];

  /** Refuses the request, which has no effect. */
  status(target: Target, status: number, message = STATUS_CODES[status] ?? 'Error') {
    return this.reply(target, errorReply(status, message));
  }

  /** Any reply at all, in place of the request's effect. */
  reply(target: Target, reply: Reply) {
    return this.#add(target, { effect: () => reply });
  }

  /** The request takes effect, but its sender hears of a failure. */
  statusAfterEffect(target: Target, status = 502) {
    const effect: Effect = (_request, proceed) => {
      proceed();
      return errorReply(status, 'Server Error');
    };
    return this.#add(target, { effect });
  }

  dropConnection(target: Target, { afterEffect = false } = {}) {
    return this.#add(target, { effect: (_request, proceed) => void (afterEffect && proceed()) });
  }

  /** For GraphQL this is a 200 with a RATE_LIMITED error. */
  primaryRateLimit(target: Target, { resetInSeconds = 1, status = 403 } = {}) {
    const effect: Effect = (request) => {
      const reset = String(Math.ceil(Date.now() / 1000) + resetInSeconds);
      const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset };
      return { ...primaryLimitReply(request, status), headers };
    };
    return this.#add(target, { effect });
  }

  /** With no `retryAfter` (seconds) the header is absent. A `status` of 200 gives GraphQL's other form. */
  secondaryRateLimit(target: Target, { retryAfter, status = 403 }: { retryAfter?: number; status?: number } = {}) {
    const reply =
      status === 200 ? ok({ errors: [{ message: secondaryMessage }] }) : errorReply(status, secondaryMessage);
    const headers = retryAfter === undefined ? undefined : { 'retry-after': String(retryAfter) };
    return this.reply(target, { ...reply, headers });
  }

  /** Every GraphQL query that asks for a page of more than `size` times out. */
  timeOutPagesAbove(size: number, target: Target = {}, status = 502) {
    const message =
      'Something went wrong while executing your query. This may be the result of a timeout, or it could be a GitHub bug.';
    const when = (request: ApiRequest) =>
      request.graphql !== undefined && largestPage(request.body) > size && (target.when?.(request) ?? true);
    return this.reply({ times: Infinity, ...target, when }, { status, body: { data: null, errors: [{ message }] } });
  }

  /** Runs just before the request is answered: the place for another writer to win a race. */
  before(target: Target, hook: (request: ApiRequest) => unknown) {
    return this.#add(target, { hook });
  }

  clear() {
    this.#rules = [];
  }

  /** Runs the hooks that are due, and returns the first effect that is. */
  async strike(request: ApiRequest) {
    let effect: Effect | undefined;
    for (const rule of this.#rules) {
      const { nth = 1, times = 1 } = rule.target;
      if (rule.hits >= times || !matches(rule.target, request)) continue;
      if (++rule.seen < nth || (effect && rule.effect)) continue;
      rule.hits++;
      effect ??= rule.effect;
      await rule.hook?.(request);
    }
    return effect;
  }

  #add(
    target: Target,
    action: { effect?: Effect; hook?: (request: ApiRequest) => unknown },
  ): { readonly hits: number } {
    if (typeof target.route === 'string' && !routeNames.includes(target.route))
      throw new Error(`No route is called "${target.route}". There are:\n${routeNames.join('\n')}`);
    const rule = { target, seen: 0, hits: 0, ...action };
    this.#rules.push(rule);
    return rule;
  }
}
