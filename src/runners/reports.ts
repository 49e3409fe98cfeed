/* The reports that a test command has just written. One that is missing or unusable is undefined: the run tells why. */
import { readFileSync, rmSync } from 'node:fs';
import { relative } from 'node:path';
import { z } from 'zod';
import { ignoring, UsageError } from '../core/errors.js';
import { isInside } from '../sources/files/containment.js';
import { forwardSlashes } from '../sources/files/paths.js';
import { workTree } from '../sources/files/work-tree.js';
import { findReports } from '../sources/junit/find-reports.js';
import { readReports } from '../sources/junit/reports.js';
import { notFromJunit, type TestCase } from '../sources/junit/test-case.js';
import type { Reporter } from './runner.js';

/** Between the titles in the name of a case from Jest or Vitest. */
export const titleSeparator = ' › ';

const jestTest = z.object({
  title: z.string(),
  ancestorTitles: z.array(z.string()),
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

/** `path` is absolute. The text of a failure is not masked. */
export async function readRunReport(
  root: string,
  path: string,
  format: Reporter['format'],
): Promise<TestCase[] | undefined> {
  return format === 'junit' ? readJunitReports(root, [path]) : readJestReport(root, path);
}

export async function readJunitReports(root: string, patterns: readonly string[]): Promise<TestCase[] | undefined> {
  const read = await readReports({ root, workTree: workTree(root) }, patterns).catch(ignoring(UsageError));
  return read?.cases;
}

/** Undefined also if the runner was ended while it wrote, which counts as reporting nothing. */
export function readJsonReport<Report>(path: string, schema: z.ZodType<Report>): Report | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

/** An old report must not pass for that of the next run. Nothing outside `root` is removed. */
export function removeReports(root: string, patterns: readonly string[]): void {
  for (const { absolutePath } of findReports(root, patterns)) if (isInside(root, absolutePath)) rmSync(absolutePath);
}

/** The JSON report that Jest and Vitest share. */
function readJestReport(root: string, report: string): TestCase[] | undefined {
  const files = readJsonReport(report, jestReport)?.testResults;
  return files?.flatMap(({ name, status, message, assertionResults: tests }) => {
    const file = forwardSlashes(relative(root, name));
    const caseOf = (test: z.output<typeof jestTest>): TestCase => ({
      // Kept apart, so that a test is found by its own title where that of its suite is computed.
      name: [...test.ancestorTitles, test.title].join(titleSeparator),
      ...notFromJunit,
      group: file,
      outcome: test.status,
      durationMs: test.duration ?? undefined,
      file,
      line: test.location?.line,
      failure:
        test.status === 'failed' ? { message: '', type: '', details: test.failureMessages?.[0] ?? '' } : undefined,
      report,
    });
    // As in JUnit reports, a failure of the whole file is a case that is named after the file.
    const failsAsWhole = status === 'failed' && !tests.some((test) => test.status === 'failed');
    const whole = caseOf({ title: file, ancestorTitles: [], status: 'failed', failureMessages: [message] });
    return [...tests.map(caseOf), ...(failsAsWhole ? [whole] : [])];
  });
}
