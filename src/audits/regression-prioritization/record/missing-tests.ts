import { resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import { UsageError } from '../../../core/errors.js';
import { count } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import { indexOfTest, isReportedIn, slotKey } from '../../../results/attempts.js';
import type { Part, RecordedRun } from '../../../results/build.js';
import type { StoredHistory } from '../../../results/history.js';
import { isBaselineRun } from '../../../results/triage.js';
import { listPaths } from '../../../sources/files/file-tree.js';
import { readOrder, testsOfShard } from '../rank/order-file.js';

export interface MissingTests {
  /** Test files that exist, were due and have no result. */
  tests: string[];
  /** An order says that they were due. Otherwise that is inferred from the default branch. */
  certain: boolean;
}

/** The tests of a saved order, or of one of its shards. */
export function readDueTests(context: Context, path: string | undefined, shard?: number): string[] | undefined {
  if (path !== undefined) return testsOfShard(readOrder(resolve(context.root, path)), shard, path);
  if (shard === undefined) return undefined;
  throw new UsageError('`shard` names a shard of an order, and no order is given.', 'Give `order-file` too.');
}

/** `run` holds `part`, and all else that is stored of it. */
export async function findMissingTests(
  context: Context,
  history: StoredHistory,
  { run, part, due }: { run: RecordedRun; part: Part; due: readonly string[] | undefined },
): Promise<MissingTests> {
  const lacking = due ? withoutResult(due, [part]) : await missingAgainstDefaultBranch(history, run, part);
  if (lacking.length === 0) return { tests: [], certain: false };
  const existing = new Set(await listPaths(context.files));
  // Reports that name no files cannot show which of them ran.
  const certain = due !== undefined && [...part.unmapped].every((test) => part.failed.has(test));
  if (due && !certain) {
    context.caveats.note(
      `The reports name no file for ${count(part.unmapped.size, 'test')}, which may be among the missing.`,
    );
  }
  return { tests: lacking.filter((test) => existing.has(test)), certain };
}

async function missingAgainstDefaultBranch(history: StoredHistory, run: RecordedRun, part: Part): Promise<string[]> {
  const ofThisJob = ({ parts }: RecordedRun): Part[] => {
    const own = parts.filter(({ workflow, job }) => job === part.job && (workflow === part.workflow || !workflow));
    const lastAttempts = new Map(own.map((other) => [slotKey(other), other.attempt]));
    return own.filter((other) => other.attempt === lastAttempts.get(slotKey(other)));
  };
  for (const archives of [0, 1]) {
    let usual: Part[] | undefined;
    for await (const other of history.runs(archives)) {
      const parts = other.id !== run.id && isBaselineRun(other) && !other.late ? ofThisJob(other) : [];
      // A run that shares no test with this one is of another suite.
      if (parts.some((earlier) => shareTests(earlier, part))) usual = parts;
    }
    if (usual) return missingFromRun(usual, ofThisJob(run), part);
  }
  return [];
}

/** `usual` is what the job recorded on the default branch, and `soFar` what it has in this run, with `part`. */
function missingFromRun(usual: readonly Part[], soFar: readonly Part[], part: Part): string[] {
  const filesOf = ({ tests, unmapped }: Part): string[] => tests.filter((test) => !unmapped.has(test));
  const [same, another] = usual.filter(({ leg }) => leg === part.leg);
  if (same && !another && usual.every((other) => shareTests(other, same))) {
    return withoutResult(filesOf(same), [part]);
  }
  // Tests move between shards, so only the last shard to be recorded can tell that one is missing.
  return soFar.length < usual.length ? [] : withoutResult(uniq(usual.flatMap(filesOf)), soFar);
}

function shareTests(first: Part, second: Part): boolean {
  return first.tests.some((test) => indexOfTest(second, test) >= 0);
}

function withoutResult(tests: readonly string[], parts: readonly Part[]): string[] {
  return tests.filter((test) => !isReportedIn(parts, test)).sort();
}
