/* The reports that a test command has just written. One that is missing or cut off is undefined: the run tells why. */
import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../core/errors.js';
import { workTree } from '../files/work-tree.js';
import { readReports } from '../junit/reports.js';
import type { TestCase } from '../junit/test-case.js';

const jestTest = z.object({
  title: z.string(),
  ancestorTitles: z.array(z.string()),
  fullName: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']).catch('skipped'),
  duration: z.number().nullish(),
  location: z.object({ line: z.number() }).nullish(),
  failureMessages: z.array(z.string()).nullish(),
});

const jestReport = z.object({
  testResults: z.array(
    z.object({ name: z.string(), status: z.string(), message: z.string(), assertionResults: z.array(jestTest) }),
  ),
});

export interface JestFile {
  /** Relative to the root, with forward slashes. */
  path: string;
  tests: z.output<typeof jestTest>[];
  /** What the runner said, if the file failed before any test ran. */
  loadFailure: string | undefined;
}

/** The JSON report that Jest and Vitest share. */
export function filesInJestReport(root: string, report: string): JestFile[] | undefined {
  try {
    const { testResults } = jestReport.parse(JSON.parse(readFileSync(report, 'utf8')));
    return testResults.map(({ name, status, message, assertionResults: tests }) => ({
      path: relative(root, name).replaceAll(sep, '/'),
      tests,
      loadFailure: status === 'failed' && tests.length === 0 ? message : undefined,
    }));
  } catch {
    return undefined;
  }
}

export async function casesInJunitReports(root: string, patterns: readonly string[]): Promise<TestCase[] | undefined> {
  try {
    return (await readReports({ root, workTree: workTree(root) }, patterns)).cases;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
