import { types } from 'node:util';

/** A user's mistake or a broken environment. It is shown as one message, with no stack trace. */
export class UsageError extends Error {
  constructor(
    readonly problem: string,
    readonly remedy: string,
  ) {
    super(`${problem} ${remedy}`);
  }
}

/** The repository holds nothing for this audit. Alone that is bad input; the suite skips the audit. */
export class NothingToAnalyse extends UsageError {}

/** There is no complete history to read: no repository, no commit, or a shallow clone and no API. */
export class HistoryUnavailable extends UsageError {}

/** For a promise's `catch`: an error of this kind gives undefined, and any other is thrown on. */
export function ignoring(kind: typeof UsageError): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof kind)) throw error;
  };
}

export function messageOf(error: unknown): string {
  return types.isNativeError(error) ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return types.isNativeError(error) && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** What to show for an error that ended a run. Never the whole object, which may hold a request and its token. */
export function describeFailure(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  const stack = types.isNativeError(error) ? error.stack : undefined;
  return `This is a bug in Hindsight. Please report it with the lines below.\n${stack ?? messageOf(error)}`;
}
