import { readFileSync } from 'node:fs';
import type { LinkBase } from '../report/links.js';
import type { Report } from '../report/report.js';
import { assetPath } from '../sources/assets.js';

/** Loads the renderer, the script and the style only when a page is wanted. */
export async function htmlPage(report: Report, links: LinkBase): Promise<string> {
  const { renderHtml } = await import('../report/html/page.js');
  const read = (name: string): string => readFileSync(assetPath(`html/${name}`), 'utf8');
  return renderHtml(report, links, { script: read('page.js'), style: read('page.css') });
}
