import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Finding } from '../../../report/findings.js';
import type { Report } from '../../../report/report.js';
import { streamReports, type ReportsRead } from '../../../sources/junit/reports.js';
import { defineCommand } from '../../audit.js';
import type { Context } from '../../../project/context.js';
import type { RecordedRun, Results } from '../../../results/build.js';
import { StoredHistory } from '../../../results/history.js';
import { buildOf, mergeRuns } from '../../../results/merge.js';
import { keepAll, retentionSettings } from '../../../results/retention.js';
import { storeRuns, type Storing } from '../../../results/store-runs.js';
import { testedChange } from '../change.js';
import { memoryConfig, rememberRegressions, similarFailures } from '../memory/index.js';
import type { Knowledge } from '../../../results/model/knowledge.js';
import { nearnessTo } from '../rank/nearness.js';
import { auditName, memorySetting } from '../settings.js';
import { Collector } from './collector.js';
import { readPastRuns } from './import-reports.js';
import { importDocument, recordDocument } from './record-report.js';
import { findingOf, triage } from './triage.js';

const recordSettings = z.object({
  ...retentionSettings,
  ...memoryConfig.shape,
  memory: memorySetting,
  junit: z
    .array(z.string().min(1))
    .min(1)
    .meta({ placeholder: 'GLOB', description: 'The JUnit XML reports to record.' }),
  'run-id': z.string().min(1).optional().meta({
    placeholder: 'ID',
    description:
      "The run that the results belong to. Results with one id form one build. By default, the workflow run's.",
  }),
  leg: z.string().optional().meta({
    placeholder: 'NAME',
    description: 'Tells apart parts of one run that run the same tests, such as on two systems.',
  }),
  import: z
    .enum(['file', 'folder'])
    .optional()
    .describe('Store old reports as past runs: one for each file, or each folder.'),
});

type Settings = z.output<typeof recordSettings>;

/** A longer list says little about any one file, and would weigh on the state. */
const mostChangedFilesKept = 1000;

export const recordCommand = defineCommand({
  name: 'record',
  description: 'Store test results, and tell new failures from known and flaky ones.',
  settings: recordSettings,
  flags: ['junit', 'run-id', 'leg', 'import', 'memory'],
  judgesChanges: true,
  run: (context, settings) =>
    settings.import ? importRuns(context, settings, settings.import) : record(context, settings),
});

async function record(context: Context, settings: Settings): Promise<Report> {
  const collector = new Collector();
  const read = await streamReports(context, settings.junit, (testCase) => {
    collector.add(testCase);
  });
  const { troubles } = collector;
  const results = collector.results((test) => read.setupMs.get(test) ?? 0);
  const id = settings['run-id'] ?? context.run.id ?? randomUUID();
  const history = await StoredHistory.open(context);
  const knowledge = await history.knowledge(id);
  const run = await describeRun(context, knowledge, { id, leg: settings.leg ?? context.run.leg, results });
  const testsRun = results.tests.length;
  // A pull request has its own copy of the config, and limits that are not merged must delete nothing.
  const retention = context.change?.pullRequest ? keepAll : settings;
  const storing = await storeRuns(context, testsRun > 0 ? [run] : [], retention);

  const mendsATest = results.tests.some((test) => knowledge.failingOnDefault.has(test) && !results.failed.has(test));
  const hasBase = knowledge.newestOnDefault !== undefined;
  const earlier = troubles.length > 0 ? await history.run(id) : undefined;
  const triaged =
    troubles.length > 0 ? triage(knowledge, buildOf(earlier ? mergeRuns(earlier, run) : run), troubles) : [];
  const fresh = triaged.filter(({ status }) => status === 'new');
  if (fresh.length > 0 && context.change && !hasBase) {
    context.caveats.note(
      'No run of the default branch is stored, so every failure counts as new. Record its runs too.',
    );
  }

  // An ordinary green run closes no regression, and so reads no history.
  if (settings.memory && mendsATest) await rememberRegressions(context);
  const similar = await similarFailures(context, settings, settings.memory ? fresh : []);

  const shared = sharedParts(context, read, storing);
  return {
    ...shared,
    document: recordDocument({ read, testsRun, triaged, problems: shared.findings, storing, similar: similar.blocks }),
    findings: [...shared.findings, ...triaged.map((failure) => findingOf(failure, context.change !== undefined))],
    inconclusive: testsRun === 0,
    result: {
      ...shared.result,
      ...(testsRun === 0 && { stored: false }),
      ...similar.result,
      failures: triaged.map(({ test, name, status, headline, path, line }) => ({
        test,
        name,
        status,
        message: headline,
        path,
        line,
      })),
    },
  };
}

async function importRuns(context: Context, settings: Settings, runIs: 'file' | 'folder'): Promise<Report> {
  const { read, runs } = await readPastRuns(context, settings.junit, runIs);
  const storing = await storeRuns(context, runs, settings);
  const shared = sharedParts(context, read, storing);
  return { ...shared, document: importDocument(read, runs.length, shared.findings, storing) };
}

async function describeRun(
  context: Context,
  knowledge: Knowledge,
  { id, leg, results }: { id: string; leg: string; results: Results },
): Promise<RecordedRun> {
  const { startedAt, ref, commit, onDefaultBranch, job, attempt } = context.run;
  const { paths, renamed, edited } = await testedChange(context, knowledge);
  const changed = paths && paths.length <= mostChangedFilesKept ? paths : undefined;
  const files = results.tests.filter((test) => !results.unmapped.has(test));
  const { closeness } = await nearnessTo(context, changed ?? [], files);
  return {
    id,
    time: startedAt,
    ref,
    commit,
    edited,
    // What `--base` judges in a work tree with edits is a change, whichever branch is checked out.
    onDefaultBranch: onDefaultBranch && !(edited && context.change),
    changed,
    renamed,
    closeness: new Map([...closeness].filter(([, value]) => value >= 0.01)),
    parts: [{ job, leg, attempt, ...results }],
  };
}

function sharedParts({ caveats }: Context, read: ReportsRead, { runs, refused }: Storing): Omit<Report, 'document'> {
  if (refused !== undefined) caveats.note(`The results were not stored. ${refused}`);
  return {
    audit: auditName,
    findings: read.problems.map(({ message }): Finding => ({ rule: 'incomplete-report', level: 'warning', message })),
    notes: read.mappingAdvice === undefined ? [] : [read.mappingAdvice],
    result: {
      ...read.counts,
      runs,
      reports: read.reports.length,
      unmapped: read.unmapped,
      stored: refused === undefined,
    },
  };
}
