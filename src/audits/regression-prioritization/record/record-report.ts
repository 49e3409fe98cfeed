import { partition } from 'es-toolkit';
import { count, enumerate, shorten } from '../../../core/wording.js';
import {
  code,
  details,
  failureText,
  fileLink,
  longTable,
  paragraph,
  status,
  type Block,
  type Document,
  type Inline,
} from '../../../report/document.js';
import { findingList, type Finding } from '../../../report/findings.js';
import type { ReportsRead } from '../../../sources/junit/reports.js';
import type { StoreResult } from '../../../results/store-runs.js';
import type { Context } from '../../../project/context.js';
import type { Report } from '../../../report/report.js';
import { auditName } from '../settings.js';
import { failureFinding, missingFindings, reportFindings, workflowFindings, type TriagedFailure } from './findings.js';
import type { Recording } from './record-results.js';

const mostRows = 100;
const mostFailuresListed = 5000;
export const longestHeadline = 300;

export function recordReport(context: Context, recording: Recording): Report {
  const { read, testsRun, missing, storing, similar } = recording;
  const failures = recording.failures.map((failure) => ({
    ...failure,
    headline: shorten(failure.headline, longestHeadline),
  }));
  const problems = [
    ...reportFindings(context, read),
    ...missingFindings(missing),
    ...workflowFindings(context, failures),
  ];
  let listed = failures;
  if (failures.length > mostFailuresListed) {
    listed = partition(failures, ({ status }) => status === 'new')
      .flat()
      .slice(0, mostFailuresListed);
    context.caveats.note(
      `Of ${count(failures.length, 'failure')}, the first ${count(listed.length, 'case')} are listed, new ones first.`,
    );
  }
  const { notes, result } = readSummary(read, storing);
  const amountOf = (...wanted: TriagedFailure['status'][]): string =>
    String(failures.filter(({ status }) => wanted.includes(status)).length);
  return {
    audit: auditName,
    document: recordDocument({ ...recording, failures }, problems),
    findings: [...problems, ...listed.map((failure) => failureFinding(context, failure))],
    notes,
    // Their warnings can be accepted, which does not turn them into passes.
    inconclusive: testsRun === 0 || problems.length > 0 || failures.some(({ status }) => status === 'new'),
    outputs: {
      failed: amountOf('new', 'already-failing', 'known-flaky'),
      flaky: amountOf('passed-on-retry'),
      quarantined: amountOf('quarantined'),
    },
    result: {
      ...result,
      ...(testsRun === 0 && { stored: false }),
      ...similar.result,
      missing: missing.tests,
      failures: listed.map(({ test, name, status, headline, path, line }) => ({
        test,
        name,
        status,
        message: failureText(headline),
        path,
        line,
      })),
    },
  };
}

/** What the reports of a recording and of an import have in common. */
export function readSummary(read: ReportsRead, { runs, refused }: StoreResult): Pick<Report, 'notes' | 'result'> {
  return {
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

function recordDocument({ read, testsRun, failures, storing, similar }: Recording, problems: Finding[]): Document {
  const having = (wanted: TriagedFailure['status']): TriagedFailure[] =>
    failures.filter(({ status }) => status === wanted);
  const fresh = having('new');
  const excused: [string, TriagedFailure[]][] = [
    ['already failing on the default branch', having('already-failing')],
    ['known to be flaky', having('known-flaky')],
    ['passed only on a retry', having('passed-on-retry')],
    ['in quarantine', having('quarantined')],
  ];
  const others = excused.filter(([, cases]) => cases.length > 0).map(([says, cases]) => `${cases.length} ${says}`);
  const isIncomplete = problems.length > 0 || testsRun === 0;

  let lead: Inline = status('good', others.length > 0 ? 'No new failure' : 'No failure');
  if (fresh.length > 0) lead = status('bad', count(fresh.length, 'new failure'));
  else if (isIncomplete) {
    const tone = problems.some(({ level }) => level === 'error') ? 'bad' : 'caution';
    lead = status(tone, testsRun === 0 ? 'No test ran' : 'Results are missing');
  }
  const nextStep = isIncomplete ? 'Check that every test ran and wrote its report.' : undefined;
  return {
    title: 'Test results',
    verdict: [lead, `. Read ${scopeOf(read)}${others.length > 0 ? `, with ${enumerate(others)}` : ''}.`],
    nextStep:
      fresh.length > 0 ? 'Start with these. None is known to be flaky or to fail on the default branch.' : nextStep,
    blocks: [
      failureTable(fresh),
      findingList(problems),
      ...similar.blocks,
      ...excused.map(([says, cases]) => details(`${count(cases.length, 'test case')} ${says}`, [failureTable(cases)])),
      paragraph(storageOf(storing)),
    ],
  };
}

export function importDocument(
  read: ReportsRead,
  imported: number,
  problems: Finding[],
  storing: StoreResult,
): Document {
  return {
    title: 'Test results',
    verdict: `Read ${count(imported, 'past run')}: ${scopeOf(read)}, of which ${read.counts.failed} failed.`,
    nextStep: 'See what the ranking makes of them with `hindsight backtest`.',
    blocks: [findingList(problems), paragraph(storageOf(storing))],
  };
}

function scopeOf({ counts, reports }: ReportsRead): string {
  const skipped = counts.skipped > 0 ? ` (${counts.skipped} skipped)` : '';
  return `${count(counts.testcases, 'test case')}${skipped} in ${count(reports.length, 'report')}`;
}

function storageOf({ runs, refused }: StoreResult): string {
  return `${refused === undefined ? '' : 'These results were not stored. '}The history holds ${count(runs, 'run')}.`;
}

export function failureTable(cases: readonly TriagedFailure[]): Block {
  const columns = ['Test case', 'Place', 'Message'];
  const rows = cases.map(({ test, name, headline, path, line }) => [
    code(name),
    path === undefined ? code(test) : fileLink(path, line),
    headline && failureText(headline),
  ]);
  return longTable(columns, rows, mostRows);
}
