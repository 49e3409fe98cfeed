import type { Document } from '../../../../report/document.js';
import type { Finding } from '../../../../report/findings.js';
import type { Report } from '../../../../report/report.js';

export function reportOf(document: Document, result: object, findings: Finding[] = []): Report {
  return { audit: 'regression-prioritization', document, findings, notes: [], result };
}
