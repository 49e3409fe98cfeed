import type { Audit } from '../../audits/audit.js';
import { runSuite } from '../suite.js';
import { readInputs, testResultInput, typedInputs } from './inputs.js';
import { runStep } from './run-step.js';

/** The whole of the root action. */
export function runSuiteAction(audits: readonly Audit[]): Promise<void> {
  return runStep(() => ({
    audits,
    identity: [],
    typed: typedInputs(['audits']),
    judgesChanges: true,
    execute: (context, request) => runSuite(audits, context, request, readInputs(testResultInput)['test-result']),
  }));
}
