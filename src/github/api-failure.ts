import { RequestError } from '@octokit/request-error';
import { UsageError } from '../core/errors.js';
import { count, shorten } from '../core/wording.js';

export type FailureKind =
  /** The token is bad, or lacks a permission. */
  | 'permission'
  | 'rate-limit'
  /** This run has spent its own request budget. */
  | 'budget'
  | 'not-found'
  /** GitHub understood the request and said no: a validation error, a lost race, a protected branch. */
  | 'rejected'
  /** A server error, a timeout or no connection. A write may or may not have taken effect. */
  | 'unavailable';

export interface GraphqlError {
  type?: string;
  message: string;
}

const remedies: Record<FailureKind, string> = {
  permission: "Check the token and the workflow's `permissions`.",
  'rate-limit': 'Run it again later. A checkout with `fetch-depth: 0` needs fewer requests.',
  budget: 'Check out with `fetch-depth: 0`, or raise `request-budget`.',
  'not-found': 'Check that it exists and that the token can see it.',
  rejected: 'Fix what GitHub reports, and run it again.',
  unavailable: 'Run it again. If that fails too, check the network and any proxy.',
};

/** The only error that the client throws. It holds no part of the request, and so no token. */
export class ApiFailure extends UsageError {
  constructor(
    readonly kind: FailureKind,
    problem: string,
    /** The `type` of a GraphQL error, such as STALE_DATA. */
    readonly type?: string,
    remedy = remedies[kind],
  ) {
    super(`${shorten(problem, 500).replace(/\.$/, '')}.`, remedy);
  }
}

export function isApiFailure(error: unknown, ...kinds: FailureKind[]): error is ApiFailure {
  return error instanceof ApiFailure && (kinds.length === 0 || kinds.includes(error.kind));
}

export function ignoreIfGone(error: unknown): undefined {
  if (!isApiFailure(error, 'not-found')) throw error;
}

export function budgetFailure(budget: number): ApiFailure {
  return new ApiFailure('budget', `The run has spent its budget of ${count(budget, 'API request')}`);
}

export function requestFailure(error: unknown): unknown {
  if (!(error instanceof RequestError)) return error;
  const said = error.message.replace(/ - https?:\S+$/, '');
  if (!error.response) return new ApiFailure('unavailable', `GitHub could not be reached: ${said}`);
  return new ApiFailure(kindOfStatus(error), `GitHub answered ${error.status}${said && `: ${said}`}`);
}

function kindOfStatus({ status, message }: RequestError): FailureKind {
  if (status === 429 || (status === 403 && /rate limit/i.test(message))) return 'rate-limit';
  if (status === 401 || status === 403) return 'permission';
  if (status === 404 || status === 410) return 'not-found';
  return status >= 500 ? 'unavailable' : 'rejected';
}

export function graphqlFailure({ type, message }: GraphqlError): ApiFailure {
  return new ApiFailure(kindOfGraphqlError(type, message), `GitHub answered: ${message}`, type);
}

function kindOfGraphqlError(type: string | undefined, message: string): FailureKind {
  if (/not accessible by/i.test(message) || type === 'INSUFFICIENT_SCOPES') return 'permission';
  if (type === 'NOT_FOUND') return 'not-found';
  return type === 'RESOURCE_LIMITS_EXCEEDED' || /time(d )?out|something went wrong/i.test(message)
    ? 'unavailable'
    : 'rejected';
}
