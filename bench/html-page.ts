import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromiumPath, launchChromium } from '../__tests__/support/chromium.js';
import { runInProcess } from '../__tests__/support/in-process.js';
import { scratchFolder } from '../__tests__/support/scratch.js';
import { drift } from '../src/audits/drift/audit.js';
import { htmlPage } from '../src/hosts/html-page.js';
import { renderMarkdown } from '../src/report/markdown.js';
import { documentWithNotes } from '../src/report/report.js';
import { cloneOf, MissingInput, type Benchmark, type Measurement } from './benchmark.js';

async function cpuSeconds(task: () => unknown): Promise<string> {
  const before = process.cpuUsage();
  await task();
  const { user, system } = process.cpuUsage(before);
  return `${((user + system) / 1e6).toFixed(2)} s`;
}

export const htmlPageSpeed: Benchmark = {
  name: 'html-page',
  async run(places) {
    if (!chromiumPath) throw new MissingInput('Chromium is not installed');
    const report = await runInProcess(drift, {
      repo: cloneOf(places, 'Priivacy-ai/spec-kitty'),
      state: scratchFolder(),
    });
    const repositoryUrl = 'https://github.com/Priivacy-ai/spec-kitty';
    const links = { repositoryUrl, prefix: '', files: { atCommit: '0'.repeat(40) } };
    const file = join(scratchFolder(), 'report.html');
    const measurements: Measurement[] = [
      {
        name: 'Writing the page, CPU time',
        value: await cpuSeconds(async () => writeFileSync(file, await htmlPage(report, links))),
        baseline: `${await cpuSeconds(() => renderMarkdown(documentWithNotes(report), { links }))} for Markdown`,
      },
    ];

    const browser = await launchChromium();
    try {
      const page = await browser.newPage({ offline: true });
      const session = await page.context().newCDPSession(page);
      await session.send('Performance.enable', { timeDomain: 'threadTicks' });
      const busy = async () =>
        (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value ??
        NaN;
      const measure = async (name: string, task: () => Promise<unknown>) => {
        const before = await busy();
        await task();
        await page.evaluate('new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))');
        measurements.push({
          name: `${name}, CPU time of the page`,
          value: `${((await busy()) - before).toFixed(2)} s`,
        });
      };
      const criteria = page.locator('.table[aria-label=Criteria]');
      await measure('Opening it', () => page.goto(pathToFileURL(file).href));
      await measure('Unfolding all criteria', async () => {
        await page.locator('nav a', { hasText: /^Criteria$/ }).click();
        await criteria.and(page.locator('.ready')).waitFor();
      });
      await measure('Sorting them', () => criteria.locator('th button').nth(1).click());
      await measure('Searching them', () => criteria.locator('input').fill('merge branch'));
    } finally {
      await browser.close();
    }
    return measurements;
  },
};
