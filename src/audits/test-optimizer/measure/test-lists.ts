import { readFileSync, rmSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../../core/errors.js';
import { isInside } from '../../../sources/files/containment.js';
import { workTree } from '../../../sources/files/work-tree.js';
import { findReports } from '../../../sources/junit/find-reports.js';
import { readReports } from '../../../sources/junit/reports.js';

export interface TestResult {
  id: string;
  outcome: 'passed' | 'failed' | 'skipped';
  /** Seconds of `setup`, `call` and `teardown`, where they are known. */
  phases: Record<string, number>;
}

const jestSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      assertionResults: z.array(z.object({ fullName: z.string(), status: z.string(), duration: z.number().nullish() })),
    }),
  ),
});

/** The JSON report that Jest and Vitest share. */
export function testsInJestReport(path: string, root: string): TestResult[] | undefined {
  try {
    return jestSchema.parse(JSON.parse(readFileSync(path, 'utf8'))).testResults.flatMap(({ name, assertionResults }) =>
      assertionResults.map(({ fullName, status, duration }): TestResult => ({
        id: `${relative(root, name).replaceAll(sep, '/')}::${fullName}`,
        outcome: status === 'passed' || status === 'failed' ? status : 'skipped',
        phases: { call: (duration ?? 0) / 1000 },
      })),
    );
  } catch {
    return undefined;
  }
}

/** An old report must not pass for that of the next run. Only the copy's own files are removed. */
export function removeJunitReports(root: string, patterns: readonly string[]): void {
  for (const { absolutePath } of findReports(root, patterns)) if (isInside(root, absolutePath)) rmSync(absolutePath);
}

export async function testsInJunitReports(
  root: string,
  patterns: readonly string[],
): Promise<TestResult[] | undefined> {
  try {
    const { cases } = await readReports({ root, workTree: workTree(root) }, patterns);
    return cases.map(({ group, name, outcome, durationMs = 0 }) => ({
      id: `${group}::${name}`.replaceAll(root, '.'),
      outcome: outcome === 'flaky' ? 'failed' : outcome,
      phases: { call: durationMs / 1000 },
    }));
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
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
