import { posix } from 'node:path';
import { memoize } from 'es-toolkit';
import { compareNaturally, getOrAdd, groupBy } from '../../../core/collections.js';
import { fingerprint } from '../../../core/plain-data.js';
import type { Context } from '../../../project/context.js';
import { importPrefix, type RecordedRun } from '../../../results/build.js';
import { modifiedAt } from '../../../sources/files/named-files.js';
import { streamReports, type ReportsRead } from '../../../sources/junit/reports.js';
import { Collector } from './collector.js';

/** Reads old reports as past runs of the default branch, oldest first: one run for each file or each folder. */
export async function readPastRuns(
  context: Context,
  patterns: readonly string[],
  runIs: 'file' | 'folder',
): Promise<{ read: ReportsRead; runs: RecordedRun[] }> {
  const keyOf = (report: string): string => (runIs === 'file' ? report : posix.dirname(report));
  const collectors = new Map<string, Collector>();
  const read = await streamReports(context, patterns, (testCase) => {
    getOrAdd(collectors, keyOf(testCase.report), () => new Collector(context.failureText)).add(testCase);
  });
  const meanSetupMs = memoize(
    (test: string) => (read.setupMs.get(test) ?? 0) / [...collectors.values()].filter((run) => run.has(test)).length,
  );
  const groups = [...groupBy(read.reports, ({ path }) => keyOf(path))].sort(([a], [b]) => compareNaturally(a, b));
  const runs = groups.flatMap(([key, reports]): RecordedRun[] => {
    const results = collectors.get(key)?.results(meanSetupMs);
    if (!results?.tests.length) return [];
    const times = reports.map(({ path, startedAt }) => startedAt ?? modifiedAt(context.root, path) ?? 0);
    return [
      {
        // Importing the same reports again adds nothing.
        id: `${importPrefix}${fingerprint([key, reports.map(({ digest }) => digest)])}`,
        // A wrong clock must not put a run in the future, where it would make all others look expired.
        time: Math.floor(times.reduce((earliest, time) => Math.min(earliest, time), context.run.startedAt)),
        ref: undefined,
        commit: undefined,
        edited: false,
        onDefaultBranch: true,
        changed: undefined,
        renamed: [],
        closeness: new Map(),
        parts: [{ workflow: '', job: 'import', leg: '', attempt: 1, testedCommit: undefined, ...results }],
      },
    ];
  });
  return { read, runs: runs.sort((a, b) => a.time - b.time) };
}
