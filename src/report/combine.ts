import { uniq } from 'es-toolkit';
import { count, enumerate } from '../core/wording.js';
import {
  details,
  heading,
  inlinesOf,
  joinPhrases,
  list,
  paragraph,
  status,
  strong,
  type Block,
  type Inline,
  type Phrase,
} from './document.js';
import { reaches } from './findings.js';
import { reportJson } from './json.js';
import { documentWithNotes, type Report } from './report.js';

export interface Absence {
  audit: string;
  reason: string;
  /** How to make the audit apply. Most readers never want to, so it folds away. */
  remedy?: string;
}

export interface Circumstances {
  skipped: readonly Absence[];
  broken: readonly Absence[];
  /** What holds for all the audits, such as a history that was cut short. */
  notes: string[];
  partial: boolean;
  /** The reports whose findings fail the run. */
  failing: readonly Report[];
  /** One change is judged. Its readers have heard before which audits do not apply, so that folds away. */
  isChange: boolean;
}

/** The suite's report: a line for each audit, then the full text of those that need attention. The rest folds away. */
export function combineReports(reports: readonly Report[], circumstances: Circumstances): Report {
  const { skipped, broken, notes, partial, failing } = circumstances;
  const foldsSkipped = circumstances.isChange && reports.length > 0;
  const pressing = uniq([...failing, ...reports.filter(({ findings }) => reaches(findings, 'warning'))]);
  const skippedLines = skipped.map(({ audit, reason }) => [
    strong(audit),
    ': ',
    status('muted', 'Skipped'),
    `. ${reason}`,
  ]);
  const remedies = skipped.flatMap(({ audit, remedy }) =>
    remedy === undefined ? [] : [[strong(audit), `: ${remedy}`]],
  );
  const lines: Phrase[] = [
    ...broken.map(({ audit, reason }) => [strong(audit), ': ', status('bad', 'Did not finish'), `. ${reason}`]),
    ...reports.map(({ document }) => [strong(document.title), ': ', ...inlinesOf(document.verdict)]),
    ...(foldsSkipped ? [] : skippedLines),
  ];
  return {
    audit: 'audit',
    document: {
      title: 'Hindsight',
      verdict: verdictOn(reports, circumstances),
      blocks: [
        list(lines),
        ...pressing.flatMap((report) => [heading(report.document.title), ...bodyOf(report)]),
        ...reports
          .filter((report) => !pressing.includes(report))
          .map((report) => details(report.document.title, bodyOf(report))),
        foldsSkipped
          ? details(`${count(skipped.length, 'audit does', 'audits do')} not apply`, [list(skippedLines)])
          : details('How to use the skipped audits', [list(remedies)]),
      ],
    },
    findings: reports.flatMap(({ findings }) => findings),
    notes,
    result: { audits: reports.map(reportJson), skipped: skipped.map(inFull), broken: broken.map(inFull) },
    issues: reports.find(({ issues }) => issues)?.issues,
    saved: reports.flatMap((report) => (report.partial ? [] : (report.saved ?? []))),
    partial,
  };
}

function inFull({ audit, reason, remedy }: Absence): Absence {
  return { audit, reason: remedy === undefined ? reason : `${reason} ${remedy}` };
}

function verdictOn(reports: readonly Report[], { broken, failing }: Circumstances): Phrase {
  const amounts = (['error', 'warning'] as const).flatMap((level) => {
    const amount = reports.flatMap(({ findings }) => findings).filter((finding) => finding.level === level).length;
    return amount === 0 ? [] : count(amount, level);
  });
  if (broken.length > 0) amounts.unshift(`${count(broken.length, 'audit')} that did not finish`);
  if (amounts.length === 0) return verdictWithoutWarnings(reports);
  const summary = enumerate(amounts);
  if (failing.length > 0) return [status('bad', summary), '. To pass, mend what is under ', ...titlesOf(failing), '.'];
  return broken.length > 0 ? [status('bad', summary), '.'] : [status('caution', summary), '. The run still passes.'];
}

/** An audit may urge caution without a warning, and the opening line must not contradict it. */
function verdictWithoutWarnings(reports: readonly Report[]): Phrase {
  if (reports.length === 0) return [status('muted', 'No audit applies'), '.'];
  const wary = reports.filter(({ document }) =>
    inlinesOf(document.verdict).some(
      (inline) => typeof inline !== 'string' && inline.kind === 'status' && ['caution', 'bad'].includes(inline.tone),
    ),
  );
  if (wary.length > 0) return [status('good', 'No warnings'), '. Worth a look: ', ...titlesOf(wary), '.'];
  const isUnknown = reports.every(({ inconclusive }) => inconclusive);
  return [
    isUnknown ? status('muted', 'Too little evidence for a verdict') : status('good', 'Nothing needs attention'),
    '.',
  ];
}

function titlesOf(reports: readonly Report[]): Inline[] {
  return joinPhrases(
    reports.map(({ document }) => strong(document.title)),
    ' and ',
  );
}

/** Only the audits' titles are headings, so that no part of one audit passes for another. */
function bodyOf(report: Report): Block[] {
  const { nextStep, blocks } = documentWithNotes({ ...report, notes: [] });
  return [
    ...(nextStep === undefined ? [] : [paragraph(nextStep)]),
    ...blocks.map((block) => (block.kind === 'heading' ? asLabel(block.text) : block)),
    details(count(report.notes.length, 'note'), [list(report.notes)]),
  ];
}

function asLabel(text: Phrase): Block {
  return paragraph(inlinesOf(text).map((inline) => (typeof inline === 'string' ? strong(inline) : inline)));
}
