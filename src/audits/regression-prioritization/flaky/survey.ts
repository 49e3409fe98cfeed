/* The flaky and quarantined cases of a project, with their owners. */
import { memoize } from 'es-toolkit';
import { readCodeOwners } from '../../../project/code-owners.js';
import type { Context } from '../../../project/context.js';
import type { Build } from '../../../results/build.js';
import {
  FlakeHistory,
  isStable,
  type FlakyCase,
  type Stability,
  type TrendPoint,
} from '../../../results/flake-costs.js';
import { covers, hasEnded, quarantineOf, testOf, type QuarantineEntry } from '../../../results/quarantine.js';
import { listPaths } from '../../../sources/files/file-tree.js';

export interface OwnedCase extends FlakyCase {
  owners: string[];
  /** The entry that is in force for it. */
  quarantine: QuarantineEntry | undefined;
  trend: TrendPoint[];
}

export interface Quarantine extends QuarantineEntry, Stability {
  status: 'active' | 'releasable' | 'ended' | 'unknown-test';
}

export interface FlakeSurvey {
  runs: number;
  cases: OwnedCase[];
  quarantines: Quarantine[];
  /** `flakes` counts the runs in which any case flaked. */
  trend: TrendPoint[];
}

export async function openFlakeHistory(context: Context, builds: readonly Build[]): Promise<FlakeHistory> {
  const files = new Set(await listPaths(context.files));
  return new FlakeHistory(builds, files, context.run.startedAt);
}

export async function surveyFlakes(
  context: Context,
  builds: readonly Build[],
  entries: readonly QuarantineEntry[],
): Promise<FlakeSurvey> {
  const now = context.run.startedAt;
  const history = await openFlakeHistory(context, builds);
  const found = history.cases();
  const ownersOf = memoize<(path: string) => string[]>(found.length > 0 ? await readCodeOwners(context) : () => []);
  const inForce = entries.filter((entry) => !hasEnded(entry, now));
  const cases = found.map((one) => ({
    ...one,
    owners: one.unmapped ? [] : ownersOf(one.test),
    quarantine: quarantineOf(inForce, one),
    trend: history.trendOf(one.runs, one.flakyRuns),
  }));
  const quarantines = entries.map((entry): Quarantine => {
    const test = testOf(entry);
    const stability = history.stabilityOf(
      test,
      history.failedNames(test).filter((name) => covers(entry, { test, name })),
    );
    let status: Quarantine['status'] = isStable(stability) ? 'releasable' : 'active';
    if (hasEnded(entry, now)) status = 'ended';
    else if (!history.exists(test)) status = 'unknown-test';
    return { ...entry, ...stability, status };
  });
  const flakyRuns = found.flatMap((one) => one.flakyRuns);
  return { runs: builds.length, cases, quarantines, trend: history.trendOf(builds, flakyRuns) };
}

export function isActive({ status }: FlakyCase): boolean {
  return status === 'flaky' || status === 'failing';
}
