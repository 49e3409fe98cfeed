import { z } from 'zod';
import type { Context } from '../../../project/context.js';
import { measurementsBeside, storeMeasurements } from '../../../reach/stored-reach.js';
import { memoryConfig } from '../../../regressions/settings.js';
import type { Report } from '../../../report/report.js';
import { quarantineSettings } from '../../../results/quarantine.js';
import { retentionSettings } from '../../../results/retention.js';
import { streamReports } from '../../../sources/junit/reports.js';
import { defineCommand } from '../../audit.js';
import { auditName, memorySetting, runSettings, shardSetting } from '../settings.js';
import { Collector } from './collector.js';
import { reportFindings } from './findings.js';
import { readPastRuns } from './import-reports.js';
import { readDueTests } from './missing-tests.js';
import { importDocument, readSummary, recordReport } from './record-report.js';
import { recordResults, store } from './record-results.js';

const recordSettings = z.object({
  ...retentionSettings,
  ...memoryConfig.shape,
  memory: memorySetting,
  junit: z
    .array(z.string().min(1))
    .min(1)
    .meta({ placeholder: 'GLOB', description: 'The JUnit XML reports to record.' }),
  ...runSettings,
  ...quarantineSettings,
  shard: shardSetting,
  import: z
    .enum(['file', 'folder'])
    .optional()
    .describe('Store old reports as past runs: one for each file, or each folder.'),
});

type RecordCommandSettings = z.output<typeof recordSettings>;

export const recordCommand = defineCommand({
  name: 'record',
  description: 'Store test results, and tell new failures from known and flaky ones.',
  settings: recordSettings,
  flags: ['junit', 'run-id', 'leg', 'attempt', 'order-file', 'shard', 'import', 'memory'],
  judgesChanges: true,
  run: (context, settings) =>
    settings.import ? importRuns(context, settings, settings.import) : record(context, settings),
});

async function record(context: Context, settings: RecordCommandSettings): Promise<Report> {
  const due = readDueTests(context, settings['order-file'], settings.shard);
  const collector = new Collector(context.failureText);
  const read = await streamReports(context, settings.junit, (testCase) => {
    collector.add(testCase);
  });
  const recording = await recordResults(context, settings, { read, collector, due });
  await storeMeasurements(
    context,
    measurementsBeside(
      context,
      read.reports.map(({ path }) => path),
    ),
  );
  return recordReport(context, recording);
}

async function importRuns(
  context: Context,
  settings: RecordCommandSettings,
  runIs: 'file' | 'folder',
): Promise<Report> {
  const { read, runs } = await readPastRuns(context, settings.junit, runIs);
  const storing = await store(context, runs, context.run.onDefaultBranch && !context.change ? settings : undefined);
  const findings = reportFindings({ change: undefined }, read);
  const document = importDocument(read, runs.length, findings, storing);
  return { audit: auditName, document, findings, ...readSummary(read, storing) };
}
