import { heading, list, paragraph, status, type Block, type Document } from './document.js';
import { reaches, type FailOn, type Finding } from './findings.js';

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

/** The document as people read it: with its notes, and with a warning at the top if it is partial. */
export function documentWithNotes({ document, notes, partial }: Report): Document {
  const warning: Block[] = partial
    ? [paragraph([status('caution', 'Partial'), ': some evidence was left out. See the notes.'])]
    : [];
  const ending: Block[] = notes.length > 0 ? [heading('Notes'), list(notes)] : [];
  return { ...document, blocks: [...warning, ...document.blocks, ...ending] };
}
