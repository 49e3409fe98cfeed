import type { Finding } from './findings.js';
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
  return inertJson(reportJson(report));
}
