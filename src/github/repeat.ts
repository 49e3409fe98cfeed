import pRetry from 'p-retry';
import { isApiFailure, type ApiFailure } from './api-failure.js';

/**
 * Repeats a write that failed on the way, or that `alsoWhen` accepts. It may have taken effect all the same, so from
 * the second attempt on `write` must look before it writes.
 */
export function repeatWrite<Value>(
  write: (attempt: number) => Promise<Value>,
  alsoWhen: (failure: ApiFailure) => boolean = () => false,
): Promise<Value> {
  return pRetry(write, {
    retries: 3,
    minTimeout: 300,
    randomize: true,
    shouldRetry: ({ error }) => isApiFailure(error) && (error.kind === 'unavailable' || alsoWhen(error)),
  });
}
