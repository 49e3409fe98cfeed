import { asCode, percent } from '../../core/wording.js';
import { code, fileLink, type Document, type Inline } from '../../report/document.js';
import type { Finding } from '../../report/findings.js';
import type { Report } from '../../report/report.js';
import { auditName } from './settings.js';

/** "3 hours", "12 days", "2.5 years". */
export function describeHours(hours: number): string {
  if (hours < 1) return 'under an hour';
  if (hours < 1.5) return '1 hour';
  if (hours < 48) return `${Math.round(hours)} hours`;
  return hours < 730 * 24 ? `${Math.round(hours / 24)} days` : `${(hours / 24 / 365).toFixed(1)} years`;
}

export function testLabel(id: string, unmapped: boolean | undefined): Inline {
  return unmapped ? code(id) : fileLink(id);
}

/** A case, or a whole test, for a message. */
export function caseLabel({ test, name }: { test: string; name?: string }): string {
  return name === undefined ? `\`${test}\`` : `${asCode(name)} of \`${test}\``;
}

export const tooLittleData = 'not enough data';

export function percentIfKnown(share: number | undefined): string {
  return share === undefined ? tooLittleData : percent(share);
}

export function reportOf(document: Document, result: object, findings: Finding[] = []): Report {
  return { audit: auditName, document, findings, notes: [], result };
}
