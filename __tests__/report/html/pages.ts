import { htmlPage } from '../../../src/hosts/html-page.js';
import type { Block } from '../../../src/report/document.js';
import type { LinkBase } from '../../../src/report/links.js';
import type { Report } from '../../../src/report/report.js';

export const links: LinkBase = {
  repositoryUrl: 'https://github.test/acme/shop',
  prefix: '',
  files: { atCommit: 'a'.repeat(40) },
};

export function reportOf(blocks: Block[], rest: Partial<Report> = {}): Report {
  const document = { title: 'Drift', verdict: 'No drift.', blocks };
  return { audit: 'drift', document, findings: [], notes: [], result: {}, ...rest };
}

export const pageOf = (blocks: Block[], rest: Partial<Report> = {}) => htmlPage(reportOf(blocks, rest), links);
