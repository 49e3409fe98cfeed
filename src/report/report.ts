import { count } from '../core/wording.js';
import { acceptedBlocks, acceptedResult, type Accepted } from './acceptance.js';
import type { ChangeFacts } from './change-facts.js';
import { heading, inlinesOf, list, paragraph, status, type Block, type Document } from './document.js';
import { reaches, type FailOn, type Finding } from './findings.js';
import { newSince, progressBlocks, type Push } from './progress.js';
import { howToAcceptBlocks, toDoBlocks } from './to-do.js';

/** A document that belongs in the repository. The same facts must give the same bytes: no clock time, no head SHA. */
export interface SavedDocument {
  /** Its usual place, relative to the project's root. */
  path: string;
  document: Document;
  /** Its flags and statuses, without counts or timings. A push commits the file only when these change. */
  verdicts: string[];
}

/** Issues that the action opens, keeps up to date and closes. */
export interface TrackedIssues {
  label: string;
  /** Most important first. */
  items: {
    /** What the issue is about. It must be the same in every run. */
    subject: string[];
    document: Document;
    isResolved: boolean;
    /** When its cause last occurred, in seconds since the epoch. */
    lastSeen: number;
  }[];
  /** Why an issue is closed that is no longer among the items. */
  whenGone: string;
}

/** What every command returns. */
export interface Report<Result extends object = object> {
  /** The `audit` field of the JSON. */
  audit: string;
  document: Document;
  findings: Finding[];
  /** The document leaves its errors and warnings to the host, which puts them first, as things to do. */
  leadsWithFindings?: boolean;
  /** Set by the host: the warnings that were accepted, which are no longer among the findings. */
  accepted?: Accepted[];
  /** Set by the host: the run is about one change. */
  isChange?: boolean;
  /** Set by the host, for a comment: what that said of the push before. */
  earlier?: Push;
  /** For the suite's claims. */
  facts?: ChangeFacts;
  /** In the suite, an audit did not finish, or left evidence out. */
  unfinished?: boolean;
  /** What was skipped, assumed or cut short. The host shows them below the document, but not in saved files. */
  notes: string[];
  /** The `result` field of the JSON. */
  result: Result;
  /** Written by `--write`, and committed by the action. */
  saved?: SavedDocument[];
  issues?: TrackedIssues;
  /** Evidence was left out. Such a report is never committed, and never a success. */
  partial?: boolean;
  /** GitHub failed for the moment to give what refines it. Such a report never replaces a saved one. */
  degraded?: boolean;
  /** There is no verdict yet, or too little evidence for one. */
  inconclusive?: boolean;
  /** The project's own tests failed, which no `fail-on` excuses. */
  testsFailed?: boolean;
  /** Set by the host: what tells this run of the audit from its others on one commit, such as its mode and folder. */
  scope?: string[];
  /** The action's own outputs, by name. */
  outputs?: Record<string, string>;
  /** Printed as it is in place of the terminal rendering, for output that a program reads. */
  plainOutput?: string;
}

export type Conclusion = 'success' | 'neutral' | 'failure';

export function conclusionOf(report: Report, failOn: FailOn): Conclusion {
  if (report.testsFailed || reaches(report.findings, failOn)) return 'failure';
  return report.partial || report.inconclusive || reaches(report.findings, 'warning') ? 'neutral' : 'success';
}

/** Whether a finding that is absent is known to be gone. */
export function isWhole({ partial, degraded, unfinished }: Report): boolean {
  return !partial && !degraded && !unfinished;
}

export const partialWarning = paragraph([status('caution', 'Partial'), ': some evidence was left out. See the notes.']);

/** The document as people read it: what is missing, fixed, to do and accepted, then its own blocks and its notes. */
export function documentWithNotes(report: Report): Document {
  const { document, findings, notes, partial, leadsWithFindings, earlier, accepted = [], isChange = false } = report;
  const opening: Block[] = [
    ...(partial ? [partialWarning] : []),
    ...progressBlocks(earlier, { findings, accepted, isWhole: isWhole(report) }),
    ...(leadsWithFindings ? toDoBlocks(findings, isChange, newSince(earlier, findings)) : []),
    ...acceptedBlocks(accepted),
  ];
  const ending: Block[] = [
    ...(leadsWithFindings ? [] : howToAcceptBlocks(findings, isChange)),
    ...(notes.length > 0 ? [heading('Notes'), list(notes)] : []),
  ];
  return { ...document, blocks: [...opening, ...document.blocks, ...ending] };
}

/** Puts the reviewed findings in place of the report's own. Its verdict must not go on warning of what is accepted. */
export function withAccepted(report: Report, findings: Finding[], accepted: Accepted[]): Report {
  const all = [...(report.accepted ?? []), ...accepted];
  const result =
    all.length > 0 || report.isChange ? { ...report.result, accepted: acceptedResult(all) } : report.result;
  const isSettled = accepted.length > 0 && !report.testsFailed && !reaches(findings, 'warning');
  const { title, verdict, blocks } = report.document;
  const settled = [
    status(
      report.inconclusive ? 'muted' : 'good',
      `${count(accepted.length, 'warning is', 'warnings are')} accepted, and none is left.`,
    ),
    ' ',
    ...inlinesOf(verdict).map((inline) =>
      typeof inline !== 'string' && inline.kind === 'status' ? inline.text : inline,
    ),
  ];
  const document = isSettled ? { title, verdict: settled, blocks } : report.document;
  return { ...report, document, findings, accepted: all, result };
}
