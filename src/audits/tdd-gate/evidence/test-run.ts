import { chunk, maxBy, uniqBy } from 'es-toolkit';
import { HistoryUnavailable } from '../../../core/errors.js';
import { shortSha } from '../../../core/wording.js';
import { isProductCode, isSourceFile, isTestFile } from '../../../project/roles.js';
import { modifiedAt } from '../../../sources/files/named-files.js';
import type { Commit } from '../../../sources/history/history.js';
import { readReports, type ReportsRead } from '../../../sources/junit/reports.js';
import { titleOf, type TestCase } from '../../../sources/junit/test-case.js';
import { isLocalCheckout, type Context } from '../../../project/context.js';
import type { GateSettings } from '../settings.js';
import type { ReportedRun } from './evidence.js';

export async function readTestRun(
  context: Context,
  settings: GateSettings,
): Promise<{ run: ReportedRun; cases: TestCase[] }> {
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
    unreadable: uniqBy([...unit.problems, ...integration.problems], ({ message }) => message),
    failures: cases.filter(({ outcome }) => outcome === 'failed').map(titleOf),
    stale: await findStale(context, [...unitReports, ...integration.reports]),
  };
  return { run, cases };
}

async function findStale(context: Context, reports: ReportsRead['reports']): Promise<ReportedRun['stale']> {
  if (reports.length === 0) return undefined;
  const dated = reports.map((report) => ({ path: report.path, at: timeOf(report, context.root) }));
  const oldest = Math.min(...dated.map(({ at }) => at));
  for (const change of [await lastCodeCommit(context, oldest), await lastEdit(context)]) {
    const older = dated.filter(({ at }) => at < (change?.at ?? 0));
    if (change && older.length > 0) return { reports: older.map(({ path }) => path), change: change.name };
  }
  return undefined;
}

/** The latest time at which a report's tests can have started. */
function timeOf({ path, startedAt, zoned }: ReportsRead['reports'][number], root: string): number {
  const written = modifiedAt(root, path) ?? 0;
  if (startedAt === undefined) return written;
  if (zoned) return startedAt;
  // Some runners write local time with no zone. West of Greenwich, a fresh run must not look old for that.
  return Math.min(written, startedAt + Math.max(0, new Date(startedAt * 1000).getTimezoneOffset() * 60));
}

interface CodeChange {
  name: string;
  /** Seconds since the epoch. */
  at: number;
}

/** The newest commit after `time` that changed source or tests. A merge counts: what it brings in may be older. */
async function lastCodeCommit(context: Context, time: number): Promise<CodeChange | undefined> {
  try {
    const { history, head } = await context.history();
    const isLater = ({ committedAt }: Commit): boolean => committedAt > time;
    const own = (await context.change?.commits()) ?? [];
    // Results from before the whole change may also be older than the code of its base.
    const later = (own.every(isLater) ? await history.commits(context.change?.head ?? head) : own).filter(isLater);
    // The API charges for each commit's files, and the first few nearly always settle it.
    for (const batch of chunk(later, 10)) {
      const changes = await history.changedFiles(batch.map(({ sha }) => sha));
      const found = batch.find(({ sha }) => changes.get(sha)?.some(({ path }) => isSourceFile(path)) ?? true);
      if (found) return { name: `the last code change, ${shortSha(found.sha)}`, at: found.committedAt };
    }
  } catch (error) {
    if (!(error instanceof HistoryUnavailable)) throw error;
    context.caveats.note(`The results could not be compared with the last code change. ${error.problem}`);
  }
  return undefined;
}

/** The newest edit to code that is not committed. */
async function lastEdit({ run, root, workTree }: Context): Promise<CodeChange | undefined> {
  if (!isLocalCheckout(run)) return undefined;
  const edits = (await workTree.list())
    .filter(({ path, blob }) => blob === undefined && (isProductCode(path) || isTestFile(path)))
    .filter(({ path }) => !/(^|\/)(coverage|htmlcov)\//.test(path))
    .map(({ path }) => ({
      name: `the edit to \`${path}\``,
      at: Math.floor(modifiedAt(root, path) ?? 0),
    }));
  return maxBy(edits, ({ at }) => at);
}
