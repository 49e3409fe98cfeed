import { fingerprint } from '../../../core/plain-data.js';
import type { LinkBase } from '../../../report/links.js';
import { renderMarkdown } from '../../../report/markdown.js';
import { documentWithNotes } from '../../../report/report.js';
import type { AuditOutcome } from '../../run-audit.js';
import type { Step } from '../step.js';

/** A finished report, with all that a publisher needs. */
export interface Publication extends AuditOutcome, Step {
  links: LinkBase;
  /** What tells this step's comment and check from Hindsight's others: the audit, mode, folder and key. */
  identity: string[];
}

export function markdownOf({ report, links }: Publication, maxBytes?: number): string {
  return renderMarkdown(documentWithNotes(report), { links, maxBytes });
}

export function checkName({ identity }: Publication): string {
  return identity.length === 0 ? 'Hindsight' : `Hindsight: ${identity.join(', ')}`;
}

export function commentMarker({ identity, report }: Publication): string {
  return `<!-- hindsight ${report.audit} ${fingerprint(identity)} -->`;
}
