import { HistoryUnavailable } from '../../../core/errors.js';
import { batches } from '../../../core/collections.js';
import { enumerate } from '../../../core/wording.js';
import { isSourceFile } from '../../../sources/files/file-kinds.js';
import { isMerge } from '../../../sources/history/commits.js';
import type { Commit } from '../../../sources/history/history.js';
import { readReports, type ReportsRead } from '../../../sources/junit/reports.js';
import { titleOf, type TestCase } from '../../../sources/junit/test-case.js';
import type { Context } from '../../context.js';
import type { Settings } from '../settings.js';
import type { TestRun } from './evidence.js';

export async function readTestRun(context: Context, settings: Settings): Promise<{ run: TestRun; cases: TestCase[] }> {
  const read = async (
    patterns: string[],
  ): Promise<Pick<ReportsRead, 'reports' | 'problems'> & { cases: TestCase[] }> =>
    patterns.length === 0 ? { reports: [], problems: [], cases: [] } : readReports(context, patterns);
  const unit = await read(settings.junit);
  const integration = await read(settings['integration-junit']);

  // A broad pattern for the unit results may match the integration reports too.
  const integrationPaths = new Set(integration.reports.map(({ path }) => path));
  const unitReports = unit.reports.filter(({ path }) => !integrationPaths.has(path));
  const cases = [...unit.cases.filter(({ report }) => !integrationPaths.has(report)), ...integration.cases];
  const run = {
    unitReports: unitReports.map(({ path }) => path),
    integrationReports: [...integrationPaths],
    unreadable: [...new Map([...unit.problems, ...integration.problems].map((one) => [one.message, one])).values()],
    failures: cases.filter(({ outcome }) => outcome === 'failed').map(titleOf),
    stale: await findStale(context, [...unitReports, ...integration.reports]),
  };
  return { run, cases };
}

async function findStale(context: Context, reports: ReportsRead['reports']): Promise<TestRun['stale']> {
  const undated = reports.filter(({ startedAt }) => startedAt === undefined).map(({ path }) => `\`${path}\``);
  if (undated.length > 0) {
    context.caveats.note(`There is no timestamp in ${enumerate(undated, 3)}, so the results may predate the code.`);
  }
  const oldest = Math.min(...reports.map(({ startedAt }) => startedAt ?? Infinity));
  if (oldest === Infinity) return [];
  try {
    const change = await lastCodeChange(context, oldest);
    if (!change) return [];
    // Some runners write local time with no zone. West of Greenwich, a fresh run must not look old for that.
    const slack = Math.max(0, new Date(oldest * 1000).getTimezoneOffset() * 60);
    return reports
      .filter(({ startedAt, zoned }) => startedAt !== undefined && startedAt + (zoned ? 0 : slack) < change.committedAt)
      .map(({ path }) => ({ report: path, commit: change.sha }));
  } catch (error) {
    if (!(error instanceof HistoryUnavailable)) throw error;
    context.caveats.note(`The results could not be compared with the last code change. ${error.problem}`);
    return [];
  }
}

/** The newest commit after `time` that changed source or tests. */
async function lastCodeChange(context: Context, time: number): Promise<Commit | undefined> {
  const { history, head } = await context.history();
  const commits = await (context.change?.commits() ?? history.commits(head));
  const later = commits.filter((commit) => commit.committedAt > time && !isMerge(commit));
  // The API charges for each commit's files, and the first few nearly always settle it.
  for (const batch of batches(later, 10)) {
    const changes = await history.changedFiles(batch.map(({ sha }) => sha));
    const found = batch.find(({ sha }) => changes.get(sha)?.some(({ path }) => isSourceFile(path)) ?? true);
    if (found) return found;
  }
  return undefined;
}
