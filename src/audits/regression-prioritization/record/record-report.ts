import { count, enumerate } from '../../../core/wording.js';
import {
  code,
  details,
  fileLink,
  paragraph,
  status,
  table,
  type Block,
  type Document,
  type Inline,
} from '../../../report/document.js';
import { findingList, type Finding } from '../../../report/findings.js';
import type { ReportsRead } from '../../../sources/junit/reports.js';
import type { Storing } from '../../../results/store-runs.js';
import type { Triaged } from './triage.js';

export interface Recording {
  read: ReportsRead;
  /** How many tests ran, as opposed to being skipped. */
  testsRun: number;
  triaged: Triaged[];
  /** Findings about the reports themselves. */
  problems: Finding[];
  storing: Storing;
  similar: Block[];
}

const mostRows = 100;

export function recordDocument({ read, testsRun, triaged, problems, storing, similar }: Recording): Document {
  const having = (wanted: Triaged['status']): Triaged[] => triaged.filter(({ status }) => status === wanted);
  const fresh = having('new');
  const excused: [string, Triaged[]][] = [
    ['already failing on the default branch', having('already-failing')],
    ['known to be flaky', having('known-flaky')],
    ['passed only on a retry', having('passed-on-retry')],
  ];
  const others = excused.filter(([, cases]) => cases.length > 0).map(([says, cases]) => `${cases.length} ${says}`);
  const isIncomplete = problems.length > 0 || testsRun === 0;

  let lead: Inline = status('good', others.length > 0 ? 'No new failure' : 'No failure');
  if (fresh.length > 0) lead = status('bad', count(fresh.length, 'new failure'));
  else if (isIncomplete) lead = status('caution', testsRun === 0 ? 'No test ran' : 'Results are missing');
  const nextStep = isIncomplete ? 'Check that every test ran and wrote its report.' : undefined;
  return {
    title: 'Test results',
    verdict: [lead, `: ${scopeOf(read)}${others.length > 0 ? `, with ${enumerate(others)}` : ''}.`],
    nextStep:
      fresh.length > 0 ? 'Start with these. None is known to be flaky or to fail on the default branch.' : nextStep,
    blocks: [
      ...failureTable(fresh),
      findingList(problems),
      ...similar,
      ...excused.map(([says, cases]) => details(`${count(cases.length, 'test case')} ${says}`, failureTable(cases))),
      paragraph(storageOf(storing)),
    ],
  };
}

export function importDocument(read: ReportsRead, imported: number, problems: Finding[], storing: Storing): Document {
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

function storageOf({ runs, refused }: Storing): string {
  return `${refused === undefined ? '' : 'These results were not stored. '}The history holds ${count(runs, 'run')}.`;
}

function failureTable(cases: readonly Triaged[]): Block[] {
  const rows = cases
    .slice(0, mostRows)
    .map(({ test, name, headline, path, line }) => [
      code(name),
      path === undefined ? code(test) : fileLink(path, line),
      headline && code(headline),
    ]);
  const rest = cases.length > mostRows ? [paragraph(`The JSON report has the other ${cases.length - mostRows}.`)] : [];
  return [table(['Test case', 'Place', 'Message'], rows), ...rest];
}
