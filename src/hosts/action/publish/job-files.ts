import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setOutput } from '@actions/core';
import { withFullFailureText } from '../../../report/failure-text.js';
import { renderJson } from '../../../report/json.js';
import { renderSarif } from '../../../report/sarif.js';
import { mebibyte } from '../../../sources/files/limits.js';
import { htmlPage } from '../../html-page.js';
import { markdownOf, type Publication } from './publication.js';

// Over 1 MiB, the runner drops the whole summary.
const maxSummaryBytes = mebibyte;

export const sharedOutputs = {
  conclusion: '`success`, `neutral` or `failure`.',
  findings: 'The number of findings.',
  'report-file': 'The path of the whole report, in Markdown.',
  'html-file': 'The path of the report as one HTML page, with every row.',
  'json-file': 'The path of the report as JSON.',
  'sarif-file': 'The path of the findings as SARIF.',
};

export function writeSummary(markdown: string): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (path) appendFileSync(path, markdown);
}

export async function writeJobFiles(publication: Publication, folder: string): Promise<void> {
  const { report, conclusion, links } = publication;
  const save = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const outputs: Record<keyof typeof sharedOutputs, string> = {
    conclusion,
    findings: String(report.findings.length),
    'report-file': save('report.md', markdownOf(publication)),
    'html-file': save('report.html', await htmlPage(report, links)),
    'json-file': save('report.json', renderJson(report)),
    'sarif-file': save('report.sarif', renderSarif(report, links.prefix)),
  };
  for (const [name, value] of Object.entries({ ...report.outputs, ...outputs })) setOutput(name, value);
  // GitHub masks the workflow's secrets in a summary, and in none of the files above.
  writeSummary(markdownOf({ ...publication, report: withFullFailureText(report) }, maxSummaryBytes));
}
