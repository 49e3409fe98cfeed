import { count } from '../core/wording.js';
import { inlinesOf, status } from './document.js';
import { findingList, type Finding } from './findings.js';
import type { Report } from './report.js';

/** Puts a change's `check-loosened` findings first, so that no good verdict hides them. */
export function withLoosenedChecks(report: Report, loosened: readonly Finding[], fails: boolean): Report {
  if (loosened.length === 0) return report;
  const { document, findings } = report;
  const lead = status(fails ? 'bad' : 'caution', `The change loosens ${count(loosened.length, 'setting')}`);
  return {
    ...report,
    findings: [...loosened, ...findings],
    document: {
      ...document,
      verdict: [
        lead,
        fails ? ', which fails the run. Apart from that: ' : '. Apart from that: ',
        ...inlinesOf(document.verdict),
      ],
      blocks: report.leadsWithFindings ? document.blocks : [findingList(loosened), ...document.blocks],
    },
  };
}
