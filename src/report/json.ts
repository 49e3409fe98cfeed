import { isFailureText, plainText } from './document.js';
import { isFinding, redactedMessageOf, type Finding } from './findings.js';
import { inertJson } from './inert-text.js';
import type { Report } from './report.js';

/** The public JSON form of a report. */
export interface ReportJson {
  version: 1;
  audit: string;
  findings: Finding[];
  notes: string[];
  result: object;
}

export function reportJson({ audit, findings, notes, result }: Report): ReportJson {
  return { version: 1, audit, findings, notes, result };
}

export function renderJson(report: Report): string {
  return inertJson(reportJson(report), redacted);
}

const notPublic = { failure: undefined, subject: undefined, causes: undefined, failsRun: undefined, phrase: undefined };

/** The suite's result holds its audits' findings, so a finding is known by its shape. */
function redacted(value: unknown): unknown {
  if (isFailureText(value)) return plainText(value);
  return isFinding(value) ? { ...value, message: redactedMessageOf(value), ...notPublic } : value;
}
