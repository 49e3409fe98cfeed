import { expect, test } from '@jest/globals';
import { range } from 'es-toolkit';
import { htmlPage } from '../../../src/hosts/html-page.js';
import { inForm } from '../../../src/report/document.js';
import { renderMarkdown } from '../../../src/report/markdown.js';
import { audit, cartPath, cartTests, login, loginPath, spec } from '../../audits/drift/project.js';
import { links } from './pages.js';

test("drift's page has the traced share and every criterion's words, and its Markdown has no chart", async () => {
  const wordings = range(9).map((index) => `Rule number ${index} holds`);
  const files = { [cartPath]: spec(wordings), [loginPath]: spec(login), 'cart.test.js': cartTests('AC-001 holds') };
  const report = await audit(files);
  expect(inForm(report.document.blocks, 'whole').find(({ kind }) => kind === 'chart')).toMatchObject({
    labels: ['All specs', '001-cart', '002-login'],
    series: [
      { name: 'Covered', values: [1, 1, 0] },
      { name: 'Not traced', values: [10, 8, 2] },
    ],
  });
  const html = await htmlPage(report, links);
  for (const wording of wordings) expect(html).toContain(wording);
  expect(renderMarkdown(report.document, { links })).not.toContain('xychart');
});
