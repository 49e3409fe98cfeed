import { UsageError } from '../core/errors.js';

export const exitCodes = { done: 0, findings: 1, badInput: 2, bug: 3 };

export function exitCodeFor(error: unknown): number {
  return error instanceof UsageError ? exitCodes.badInput : exitCodes.bug;
}
