import { partition } from 'es-toolkit';
import { count, enumerate, shorten } from '../core/wording.js';
import type { Accepted } from './acceptance.js';
import { itemsOf } from './causes.js';
import type { RecordedResult } from './change-facts.js';
import { claimBlocks, recordedBlocks, type ChangeClaims } from './claims.js';
import {
  details,
  inlinesOf,
  joinPhrases,
  list,
  paragraph,
  plainText,
  status,
  strong,
  type Block,
  type Inline,
  type Phrase,
} from './document.js';
import { reaches, type Finding } from './findings.js';
import { reportJson } from './json.js';
import { partialWarning, withAccepted, type Report } from './report.js';

export interface AuditWithoutReport {
  audit: string;
  title: string;
  reason: string;
  /** How to make the audit apply. Most readers never want to, so it folds away. */
  remedy?: string;
}

export type JobResult = 'success' | 'failure' | 'cancelled' | 'skipped';

/** A job that runs out of time is cancelled. */
export function hasFailedTestJob(result: JobResult | undefined): boolean {
  return result === 'failure' || result === 'cancelled';
}

export interface SuiteFacts {
  skipped: readonly AuditWithoutReport[];
  broken: readonly AuditWithoutReport[];
  /** What holds for all the audits, such as a history that was cut short. */
  notes: string[];
  partial: boolean;
  /** The suite's own, which belong to no audit. */
  findings: readonly Finding[];
  accepted: readonly Accepted[];
  /** Where one change is judged. */
  change?: ChangeClaims & { results: readonly RecordedResult[] };
  /** How the job that ran the tests ended, where the workflow says. */
  testJob?: JobResult;
}

/** The suite's report: the verdict, what to do and what the change claims. What each audit saw folds away. */
export function combineReports(reports: readonly Report[], suite: SuiteFacts): Report {
  const { skipped, broken, notes, partial, change } = suite;
  const findings = [...suite.findings, ...reports.flatMap((report) => report.findings)];
  const accepted = [...suite.accepted, ...reports.flatMap((report) => report.accepted ?? [])];
  const report: Report = {
    audit: 'audit',
    document: {
      title: 'Hindsight',
      verdict: verdictOn(reports, findings, accepted, suite),
      blocks: [
        list(broken.map(({ title, reason }) => [strong(title), ': ', status('bad', 'Did not finish'), `. ${reason}`])),
        ...(change ? [...claimBlocks(change), ...recordedBlocks(change.results)] : []),
        ...(change && reports.length > 0 ? changeBlocks(reports, skipped) : projectBlocks(reports, skipped)),
      ],
    },
    findings,
    accepted,
    leadsWithFindings: true,
    isChange: change !== undefined,
    unfinished: broken.length > 0 || reports.some((one) => one.partial),
    notes,
    result: {
      audits: reports.map(reportJson),
      skipped: skipped.map(inFull),
      broken: broken.map(inFull),
      claims: change?.claims ?? [],
      accepted: [],
    },
    issues: reports.find(({ issues }) => issues)?.issues,
    saved: reports.flatMap((one) => (one.partial ? [] : (one.saved ?? []))),
    partial,
  };
  return withAccepted(report, findings, []);
}

/** On a whole project, every audit's verdict is in view, with its details folded below. */
function projectBlocks(reports: readonly Report[], skipped: readonly AuditWithoutReport[]): Block[] {
  const remedies = skipped.flatMap(({ title, remedy }) =>
    remedy === undefined ? [] : [[strong(title), `: ${remedy}`]],
  );
  return [
    list([...reports.map(lineOf), ...skipped.map(skippedLine)]),
    ...reports.map((report) => details(report.document.title, bodyOf(report))),
    details('How to use the skipped audits', [list(remedies)]),
  ];
}

/** Each audit that has something to say gets one folded line. The others share one. */
function changeBlocks(reports: readonly Report[], skipped: readonly AuditWithoutReport[]): Block[] {
  const [withFindings, quiet] = partition(
    reports,
    (one) => reaches(one.findings, 'warning') || urgesCaution(one) || !!one.partial,
  );
  const titles = quiet.map(({ document }) => document.title);
  const more = quiet.some(({ findings, accepted = [] }) => findings.length + accepted.length > 0) ? 'more ' : '';
  const summary = [
    ...(quiet.length > 0 ? [`Nothing ${more}to report: ${titles.join(', ')}`] : []),
    ...(skipped.length > 0 ? [`${count(skipped.length, 'audit does', 'audits do')} not apply`] : []),
  ];
  return [
    ...withFindings.map((report) => {
      const { title, verdict } = report.document;
      return details(`${title}: ${shortVerdict(verdict)}`, [paragraph(verdict), ...bodyOf(report)]);
    }),
    details(summary.join('. '), [
      list([...quiet.map(lineOf), ...skipped.map(skippedLine)]),
      ...quiet.map((report) => details(report.document.title, bodyOf(report))),
    ]),
  ];
}

function lineOf({ document }: Report): Phrase {
  return [strong(document.title), ': ', ...inlinesOf(document.verdict)];
}

function skippedLine({ title, reason }: AuditWithoutReport): Phrase {
  return [strong(title), ': ', status('muted', 'Skipped'), `. ${reason}`];
}

function inFull({ audit, reason, remedy }: AuditWithoutReport): Pick<AuditWithoutReport, 'audit' | 'reason'> {
  return { audit, reason: remedy === undefined ? reason : `${reason} ${remedy}` };
}

function verdictOn(
  reports: readonly Report[],
  findings: readonly Finding[],
  accepted: readonly Accepted[],
  { broken, change, testJob }: SuiteFacts,
): Phrase {
  const serious = findings.filter(({ level }) => level !== 'notice');
  const amounts = (['error', 'warning'] as const).flatMap((level) => {
    const amount = serious.filter((finding) => finding.level === level).length;
    return amount === 0 ? [] : count(amount, level);
  });
  const items = itemsOf(serious);
  const causes = change && items.length < serious.length ? `, in ${count(items.length, 'item')}` : '';
  if (broken.length > 0) amounts.unshift(`${count(broken.length, 'audit')} that did not finish`);
  // The test step has a verdict of its own, which this one must not contradict.
  const results = change?.results ?? [];
  const failed = testFailure(results, testJob);
  const isFlaky = results.some(({ flaky }) => flaky.length > 0);
  if (amounts.length === 0 && failed) return [failed, '.'];
  if (amounts.length === 0 && isFlaky) return [status('caution', 'Some tests passed only on a retry'), '.'];
  if (amounts.length === 0) return verdictWithoutWarnings(reports, accepted);
  const summary = enumerate(amounts) + causes;
  const failing = items.filter(([first]) => first.failsRun).length;

  if (failed) return [failed, `, besides ${summary}.`];
  if (failing > 0) return [status('bad', summary), `. To pass, resolve ${itemsToResolve(failing, items.length)}.`];
  return broken.length > 0 ? [status('bad', summary), '.'] : [status('caution', summary), '. The run still passes.'];
}

function testFailure(results: readonly RecordedResult[], testJob: JobResult | undefined): Inline | undefined {
  const files = results.filter(({ hasFailed, isQuarantined }) => hasFailed && !isQuarantined).length;
  if (files > 0) return status('bad', `${count(files, 'test file')} failed`);
  return hasFailedTestJob(testJob) ? status('bad', 'The test job did not succeed') : undefined;
}

function itemsToResolve(failing: number, all: number): string {
  if (failing === all) return failing > 1 ? 'them all' : 'it';
  return failing > 1 ? `the first ${failing} items` : 'the first item';
}

/** An audit may urge caution without a warning, and the opening line must not contradict it. */
function verdictWithoutWarnings(reports: readonly Report[], accepted: readonly Accepted[]): Phrase {
  if (accepted.length > 0)
    return [
      status('good', 'Nothing is left to do'),
      `. ${count(accepted.length, 'warning is', 'warnings are')} accepted.`,
    ];
  if (reports.length === 0) return [status('muted', 'No audit applies'), '.'];
  const cautious = reports.filter(urgesCaution).map(({ document }) => strong(document.title));
  if (cautious.length > 0)
    return [status('good', 'No warnings'), '. Worth a look: ', ...joinPhrases(cautious, ' and '), '.'];
  if (reports.some(({ findings }) => findings.some(({ fix }) => fix)))
    return [status('good', 'No warnings'), ', only suggestions.'];
  const isUnknown = reports.every(({ inconclusive }) => inconclusive);
  return [
    isUnknown ? status('muted', 'Too little evidence for a verdict') : status('good', 'Nothing needs attention'),
    '.',
  ];
}

function isCaution(inline: Inline): boolean {
  return typeof inline !== 'string' && inline.kind === 'status' && ['caution', 'bad'].includes(inline.tone);
}

function urgesCaution({ document }: Report): boolean {
  return inlinesOf(document.verdict).some(isCaution);
}

/** The sentence of a verdict that urges caution, and those after it that fit on a line. */
function shortVerdict(verdict: Phrase): string {
  const inlines = inlinesOf(verdict);
  const start = Math.max(0, inlines.findIndex(isCaution));
  const text = plainText(inlines.slice(0, start)).replace(/^.*[.!?] /, '') + plainText(inlines.slice(start));
  return /^.{1,100}\.(?= |$)/.exec(text)?.[0] ?? /^.{20,100}(?=: )/.exec(text)?.[0] ?? shorten(text, 100);
}

/** Nothing in it is a heading, so that no part of one audit passes for another. */
function bodyOf({ document: { nextStep, blocks }, partial, notes }: Report): Block[] {
  return [
    ...(nextStep === undefined ? [] : [paragraph(nextStep)]),
    ...(partial ? [partialWarning] : []),
    ...blocks.map((block) => (block.kind === 'heading' ? asLabel(block.text) : block)),
    details(count(notes.length, 'note'), [list(notes)]),
  ];
}

function asLabel(text: Phrase): Block {
  return paragraph(inlinesOf(text).map((inline) => (typeof inline === 'string' ? strong(inline) : inline)));
}
