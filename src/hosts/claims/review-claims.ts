import { UsageError } from '../../core/errors.js';
import type { Change, Context } from '../../project/context.js';
import { findClaimedTasks } from '../../project/plans/claimed-tasks.js';
import { FileFinder } from '../../project/plans/task-files.js';
import type { ChangeFacts } from '../../report/change-facts.js';
import type { ChangeClaims } from '../../report/claims.js';
import type { Finding } from '../../report/findings.js';
import { claimsOf } from './claims.js';
import { findMissingFiles, notDoneFinding } from './tasks-not-done.js';

type ClaimsReview = ChangeClaims & { findings: Finding[] };

/** A plan that cannot be read must not cost the audits their report. */
export async function reviewClaims(
  context: Context,
  change: Change,
  facts: ChangeFacts,
  planPatterns: readonly string[] | undefined,
): Promise<ClaimsReview> {
  try {
    return await readClaims(context, change, facts, planPatterns);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    context.caveats.leftOut(`The change's claims were not checked. ${error.message}`);
    return { claims: [], otherTests: [], mutants: undefined, findings: [] };
  }
}

async function readClaims(
  context: Context,
  change: Change,
  facts: ChangeFacts,
  planPatterns: readonly string[] | undefined,
): Promise<ClaimsReview> {
  const tasks = await findClaimedTasks(context, change, planPatterns);
  const head = new FileFinder(tasks.length > 0 ? (await context.files.list()).map(({ path }) => path) : []);
  const missing = await findMissingFiles(context, change, tasks, head);
  const changed = new Set((await change.changedFiles()).map(({ path }) => path));
  return {
    ...claimsOf(tasks, facts, { head, changed, missing }),
    findings: [...missing].map(([task, paths]) => notDoneFinding(task, paths)),
  };
}
