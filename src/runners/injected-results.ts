/* The injected reporters all write one form of results, which this reads. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { addTo } from '../core/collections.js';
import { listPaths } from '../sources/files/file-tree.js';
import { toStorableFailure } from '../sources/junit/failures.js';
import { keptName } from '../sources/junit/kept-text.js';
import { PathIndex } from '../sources/junit/path-index.js';
import { notFromJunit } from '../sources/junit/test-case.js';
import type { Launch, RunCase, RunResults } from './driver.js';
import { resolvedRoot } from './injection.js';
import { readJsonReport } from './reports.js';

const reportedCase = z.object({
  file: z.string(),
  titles: z.array(z.string()),
  outcome: z.enum(['passed', 'failed', 'flaky', 'skipped']),
  id: z.string().default(''),
  process: z.string().optional(),
  ms: z.number().nullish(),
  line: z.number().nullish(),
  message: z.string().default(''),
  type: z.string().default(''),
  details: z.string().default(''),
});

const reportedRun = z.object({
  cases: z.array(reportedCase),
  setupMs: z.array(z.tuple([z.string(), z.number()])),
  problems: z.array(z.string()),
  seed: z.string().optional(),
  finalCheck: z.enum(['run', 'unit']).nullish(),
});

/** `separator` joins titles as the runner's usual JUnit reporter does, so that `record` knows a case by the same name. */
export async function readInjectedResults(
  { folder, project }: Launch,
  separator: string,
): Promise<RunResults | undefined> {
  const names = readdirSync(folder).filter((name) => /^results-\d+\.json$/.test(name));
  const runs = names.flatMap((name) => readJsonReport(join(folder, name), reportedRun) ?? []);
  if (runs.length === 0 || runs.length < names.length) return undefined;

  const paths = await listPaths(project.workTree);
  const index = new PathIndex(resolvedRoot(project.root), paths);
  const caseOf = (reported: z.output<typeof reportedCase>): RunCase => {
    const { file: unit, titles, outcome, message, type, details } = reported;
    const file = index.has(unit) ? unit : undefined;
    const hasFailure = outcome === 'failed' || outcome === 'flaky';
    return {
      unit,
      titles,
      id: reported.id,
      process: reported.process,
      name: keptName(titles.join(separator) || unit),
      ...notFromJunit,
      group: unit,
      outcome,
      durationMs: reported.ms ?? undefined,
      file,
      line: reported.line ?? undefined,
      failure: hasFailure
        ? toStorableFailure({ message, type, text: details }, { index, report: '', file })
        : undefined,
    };
  };
  const setupMs = new Map<string, number>();
  for (const [file, ms] of runs.flatMap((run) => run.setupMs)) addTo(setupMs, file, Math.max(0, ms));
  return {
    cases: runs.flatMap(({ cases }) => cases.map(caseOf)),
    setupMs,
    problems: runs.flatMap(({ problems }) => problems),
    seed: runs[0]?.seed,
    finalCheck: runs.flatMap(({ finalCheck }) => finalCheck ?? [])[0],
  };
}
