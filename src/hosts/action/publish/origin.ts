/*
 * Jobs that run the same audit with no `key` share one comment and one check name. Each of those carries its origin,
 * so that a job which passed does not replace what another job found in the same commit.
 */
import { fingerprint } from '../../../core/plain-data.js';
import { reaches } from '../../../report/findings.js';
import type { Publication } from './publication.js';

/** Four words: the commit and the kind of event, the job, the run's attempt, and how severe the report is. */
export function originOf({ runner, inputs, trigger, report, conclusion }: Publication): string {
  const severity = [reaches(report.findings, 'warning'), reaches(report.findings, 'error'), conclusion === 'failure'];
  return [
    fingerprint([trigger.head, runner.eventName]),
    fingerprint([runner.workflow, runner.job, inputs['matrix-leg'], trigger.otherWorkflow]),
    fingerprint([runner.runId, runner.attempt]),
    severity.lastIndexOf(true) + 1,
  ].join(' ');
}

/** Whether `other` is a worse report on the same commit, from another job. A job's later attempt replaces its own. */
export function isWorseFromOtherJob(other: string, own: string): boolean {
  const [event, job, attempt, severity] = other.split(' ');
  const [ownEvent, ownJob, ownAttempt, ownSeverity] = own.split(' ');
  // The legs of a matrix over a reusable workflow cannot be told apart, except that they write in the same attempt.
  return event === ownEvent && (job !== ownJob || attempt === ownAttempt) && Number(severity) > Number(ownSeverity);
}
