import { UsageError } from '../../core/errors.js';
import type { Change, Context } from '../../project/context.js';
import { findClaimedTasks, type ClaimedTask } from '../../project/plans/claimed-tasks.js';
import { FileFinder } from '../../project/plans/task-files.js';
import type { ChangeFacts } from '../../report/change-facts.js';
import type { ChangeClaims } from '../../report/claims.js';
import type { Finding } from '../../report/findings.js';
import { listPaths } from '../../sources/files/file-tree.js';
import { claimsOf } from './claims.js';
import { findMissingFiles, notDoneFinding } from './tasks-not-done.js';

type ClaimsReview = ChangeClaims & { findings: Finding[] };

/** A plan that cannot be read must not cost the audits their report. */
export async function tasksOfChange(
  context: Context,
  change: Change,
  planPatterns: readonly string[] | undefined,
): Promise<ClaimedTask[] | undefined> {
  return findClaimedTasks(context, change, planPatterns).catch((error: unknown) => {
    leaveOut(context, error);
    return undefined;
  });
}

/** `tasks` is undefined where they could not be read. */
export async function reviewClaims(
  context: Context,
  change: Change,
  facts: ChangeFacts,
  tasks: readonly ClaimedTask[] | undefined,
): Promise<ClaimsReview> {
  try {
    if (tasks) return await readClaims(context, change, facts, tasks);
  } catch (error) {
    leaveOut(context, error);
  }
  return { claims: [], otherTests: [], mutants: undefined, findings: [] };
}

function leaveOut({ caveats }: Context, error: unknown): void {
  if (!(error instanceof UsageError)) throw error;
  caveats.leftOut(`The change's claims were not checked. ${error.message}`);
}

async function readClaims(
  context: Context,
  change: Change,
  facts: ChangeFacts,
  tasks: readonly ClaimedTask[],
): Promise<ClaimsReview> {
  const head = new FileFinder(tasks.length > 0 ? await listPaths(context.files) : []);
  const missing = await findMissingFiles(context, change, tasks, head);
  const changed = new Set((await change.changedFiles()).map(({ path }) => path));
  return {
    ...claimsOf(tasks, facts, { head, changed, missing }),
    findings: [...missing].map(([task, paths]) => notDoneFinding(task, paths)),
  };
}
