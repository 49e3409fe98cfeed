import { rmSync } from 'node:fs';
import { casesInJunitReports, filesInJestReport } from '../../../sources/commands/run-reports.js';
import { isInside } from '../../../sources/files/containment.js';
import { findReports } from '../../../sources/junit/find-reports.js';

export interface TestResult {
  id: string;
  outcome: 'passed' | 'failed' | 'skipped';
  /** Seconds of `setup`, `call` and `teardown`, where they are known. */
  phases: Record<string, number>;
}

export function testsInJestReport(report: string, root: string): TestResult[] | undefined {
  return filesInJestReport(root, report)?.flatMap(({ path, tests }) =>
    tests.map(({ fullName, status, duration }) => ({
      id: `${path}::${fullName}`,
      outcome: status,
      phases: { call: (duration ?? 0) / 1000 },
    })),
  );
}

/** An old report must not pass for that of the next run. Only the copy's own files are removed. */
export function removeJunitReports(root: string, patterns: readonly string[]): void {
  for (const { absolutePath } of findReports(root, patterns)) if (isInside(root, absolutePath)) rmSync(absolutePath);
}

export async function testsInJunitReports(
  root: string,
  patterns: readonly string[],
): Promise<TestResult[] | undefined> {
  const cases = await casesInJunitReports(root, patterns);
  return cases?.map(({ group, name, outcome, durationMs = 0 }) => ({
    id: `${group}::${name}`.replaceAll(root, '.'),
    outcome: outcome === 'flaky' ? 'failed' : outcome,
    phases: { call: durationMs / 1000 },
  }));
}

/** Without its first line, the output has lost its beginning, and tests with it. */
export function testsInTap(output: string, root: string): TestResult[] | undefined {
  if (!/^TAP version \d/m.test(output)) return undefined;
  return [...output.matchAll(/^ *(not )?ok\b(?: \d+)?(?: -)?([^\n#]*)(# *(?:skip|todo))?/gim)].map(
    ([, failed, name = '', skipped]) => ({
      id: name.trim().replaceAll(root, '.'),
      outcome: skipped ? 'skipped' : failed ? 'failed' : 'passed',
      phases: {},
    }),
  );
}
