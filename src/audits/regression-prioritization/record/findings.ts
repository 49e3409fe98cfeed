import { asCode, count, enumerateAsCode } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import type { Finding, Level } from '../../../report/findings.js';
import type { FailureStatus } from '../../../results/triage.js';
import type { ReportsRead } from '../../../sources/junit/reports.js';
import type { LocatedFailure } from './collector.js';
import type { MissingTests } from './missing-tests.js';

export type TriagedFailure = LocatedFailure & { status: FailureStatus | 'quarantined' };

const statuses: Record<TriagedFailure['status'], { rule: string; says: string }> = {
  new: { rule: 'new-failure', says: 'fails' },
  'already-failing': { rule: 'already-failing', says: 'already fails on the default branch' },
  'known-flaky': { rule: 'known-flaky', says: 'fails, and is known to be flaky' },
  'passed-on-retry': { rule: 'flaky-test', says: 'passed only on a retry' },
  quarantined: { rule: 'quarantined', says: 'failed, and is quarantined' },
};

/** Only a change can be to blame, so only there is a new failure an error. */
function failureLevel({ change }: Pick<Context, 'change'>): Level {
  return change ? 'error' : 'warning';
}

export function failureFinding(context: Context, { status, name, headline, path, line }: TriagedFailure): Finding {
  return {
    rule: statuses[status].rule,
    level: status === 'new' ? failureLevel(context) : 'notice',
    message: `${asCode(name)} ${statuses[status].says}.`,
    ...(headline && { failure: headline }),
    path,
    line,
    subject: name,
  };
}

export function reportFindings(context: Pick<Context, 'change'>, { problems }: ReportsRead): Finding[] {
  return problems.map(({ message, failed }) => ({
    rule: 'incomplete-report',
    level: failed ? failureLevel(context) : 'warning',
    message,
  }));
}

export function missingFindings({ tests, certain }: MissingTests): Finding[] {
  if (tests.length === 0) return [];
  const which = `No result was reported for ${count(tests.length, 'test file')}`;
  const message = certain
    ? `${which} of the order: ${enumerateAsCode(tests, 10)}. Check that every shard ran to its end.`
    : `${which} that this job runs on the default branch: ${enumerateAsCode(tests, 10)}. Check that every shard ran to its end, or give \`order-file\` if a budget deferred them.`;
  return [{ rule: 'tests-missing', level: certain ? 'error' : 'warning', message }];
}

/** On `workflow_run`, the reports may be green although the workflow that wrote them was not. */
export function workflowFindings({ run: { failedAs } }: Context, failures: readonly TriagedFailure[]): Finding[] {
  const isExplained = failedAs === 'failure' && failures.some(({ recovered }) => !recovered);
  if (failedAs === undefined || isExplained) return [];
  const message = `The workflow that ran the tests ended as \`${failedAs}\`, and no failing test explains that. Read its log.`;
  return [{ rule: 'incomplete-report', level: 'error', message }];
}
