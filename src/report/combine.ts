import { count, enumerate } from '../core/wording.js';
import { details, heading, inlinesOf, list, paragraph, status, strong, type Block, type Phrase } from './document.js';
import { reaches } from './findings.js';
import { reportJson } from './json.js';
import { documentWithNotes, type Report } from './report.js';

export interface Absence {
  audit: string;
  reason: string;
}

export interface Circumstances {
  skipped: readonly Absence[];
  broken: readonly Absence[];
  /** What holds for all the audits, such as a history that was cut short. */
  notes: string[];
  partial: boolean;
}

/** The suite's report: a line for each audit, then the full text of those that need attention. The rest folds away. */
export function combineReports(reports: readonly Report[], { skipped, broken, notes, partial }: Circumstances): Report {
  const pressing = reports.filter(({ findings }) => reaches(findings, 'warning'));
  const lines: Phrase[] = [
    ...broken.map(({ audit, reason }) => [strong(audit), ': ', status('bad', 'did not finish'), `. ${reason}`]),
    ...reports.map(({ document }) => [strong(document.title), ': ', ...inlinesOf(document.verdict)]),
  ];
  const absences = (some: readonly Absence[]): Absence[] => some.map(({ audit, reason }) => ({ audit, reason }));
  return {
    audit: 'audit',
    document: {
      title: 'Hindsight',
      verdict: verdictOn(reports, pressing, broken),
      blocks: [
        list(lines),
        ...pressing.flatMap((report) => [heading(report.document.title), ...bodyOf(report)]),
        ...reports
          .filter((report) => !pressing.includes(report))
          .map((report) => details(report.document.title, bodyOf(report))),
        details(`${count(skipped.length, 'audit does', 'audits do')} not apply`, [
          list(skipped.map(({ audit, reason }) => [strong(audit), `: ${reason}`])),
        ]),
      ],
    },
    findings: reports.flatMap(({ findings }) => findings),
    notes,
    result: { audits: reports.map(reportJson), skipped: absences(skipped), broken: absences(broken) },
    saved: reports.flatMap((report) => (report.partial ? [] : (report.saved ?? []))),
    partial,
  };
}

function verdictOn(reports: readonly Report[], pressing: readonly Report[], broken: readonly Absence[]): Phrase {
  const amounts = (['error', 'warning'] as const).flatMap((level) => {
    const amount = pressing.flatMap(({ findings }) => findings).filter((finding) => finding.level === level).length;
    return amount === 0 ? [] : count(amount, level);
  });
  if (broken.length > 0) amounts.unshift(`${count(broken.length, 'audit')} that did not finish`);
  if (amounts.length === 0) {
    const isUnknown = reports.every(({ inconclusive }) => inconclusive);
    return [
      isUnknown ? status('muted', 'Too little evidence for a verdict') : status('good', 'Nothing needs attention'),
      '.',
    ];
  }
  const isGrave = broken.length > 0 || pressing.some(({ findings }) => reaches(findings, 'error'));
  return [status(isGrave ? 'bad' : 'caution', enumerate(amounts)), '.'];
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
