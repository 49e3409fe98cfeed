import { statSync } from 'node:fs';
import { join } from 'node:path';
import { chunk } from 'es-toolkit';
import { HistoryUnavailable } from '../../../core/errors.js';
import { enumerateAsCode, shortSha } from '../../../core/wording.js';
import { isProductCode, isSourceFile, isTestFile } from '../../../project/roles.js';
import { readReports, type ReportsRead } from '../../../sources/junit/reports.js';
import { titleOf, type TestCase } from '../../../sources/junit/test-case.js';
import type { Context } from '../../../project/context.js';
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
  const undated = reports.filter(({ startedAt }) => startedAt === undefined).map(({ path }) => path);
  if (undated.length > 0) {
    context.caveats.note(
      `There is no timestamp in ${enumerateAsCode(undated, 3)}, so the results may predate the code.`,
    );
  }
  const oldest = Math.min(...reports.map(({ startedAt }) => startedAt ?? Infinity));
  if (oldest === Infinity) return undefined;
  // Some runners write local time with no zone. West of Greenwich, a fresh run must not look old for that.
  const slack = Math.max(0, new Date(oldest * 1000).getTimezoneOffset() * 60);
  for (const change of [await lastCodeCommit(context, oldest), await lastEdit(context)]) {
    const older = reports.filter(
      ({ startedAt = Infinity, zoned }) => startedAt + (zoned ? 0 : slack) < (change?.at ?? 0),
    );
    if (change && older.length > 0) return { reports: older.map(({ path }) => path), change: change.name };
  }
  return undefined;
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
    const commits = await (context.change?.commits() ?? history.commits(head));
    const later = commits.filter(({ committedAt }) => committedAt > time);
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

/** The newest edit to code that is not committed. In CI, those are made by the build. */
async function lastEdit({ run, root, workTree }: Context): Promise<CodeChange | undefined> {
  if (run.id !== undefined || run.commit === undefined) return undefined;
  const edits = (await workTree.list())
    .filter(({ path, blob }) => blob === undefined && (isProductCode(path) || isTestFile(path)))
    .filter(({ path }) => !/(^|\/)(coverage|htmlcov)\//.test(path))
    .map(({ path }) => ({
      name: `the edit to \`${path}\``,
      at: Math.floor((statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) / 1000),
    }));
  return edits.sort((a, b) => b.at - a.at)[0];
}
