import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@jest/globals';
import { range } from 'es-toolkit';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { duration } from '../../../src/core/wording.js';
import { code, details, heading, numeric, paragraph, status, table, type Block } from '../../../src/report/document.js';
import { describeWithChromium } from '../../support/browser.js';
import { scratchFolder } from '../../support/scratch.js';
import { pageOf } from './pages.js';

const criteria = (amount: number) =>
  table(
    ['Id', 'Status', numeric('Time')],
    range(1, amount + 1).map((number) => [
      code(`AC-${number}`),
      number % 1000 === 0 ? status('bad', 'Failing') : status('good', 'Covered'),
      number === 1 ? 'unknown' : duration(number * 1000),
    ]),
  );

const ids = (page: Page) => page.locator('td:first-child').allTextContents();

describeWithChromium('the page in Chromium', (newPage) => {
  async function open(blocks: Block[], options?: BrowserContextOptions) {
    const file = join(scratchFolder(), 'report.html');
    writeFileSync(file, await pageOf(blocks));
    const page = await newPage({ offline: true, ...options });
    const events: string[] = [];
    page.on('request', (request) => request.isNavigationRequest() || events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', (error) => events.push(error.message));
    await page.goto(pathToFileURL(file).href);
    return { page, events };
  }

  test('searches and filters all of 9,000 rows, and shows one page of them', async () => {
    const { page, events } = await open([criteria(9000)]);
    expect(await ids(page)).toHaveLength(15);
    await page.getByRole('searchbox').fill('covered ac-899');
    expect(await ids(page)).toEqual(['AC-899', ...range(8990, 9000).map((number) => `AC-${number}`)]);
    expect(await page.getByRole('status').textContent()).toBe('11 of 9,000 rows');

    await page.getByRole('combobox', { name: 'Status' }).selectOption({ label: 'Failing (9)' });
    expect(await ids(page)).toEqual([]);
    await page.getByRole('searchbox').fill('');
    expect(await ids(page)).toEqual(range(1, 10).map((number) => `AC-${number}000`));
    expect(events).toEqual([]);
  });

  test('sorts by value with the unknown last, and returns to the first order', async () => {
    const { page } = await open([criteria(1200)]);
    const firstAfter = async (name: string) => {
      await page.getByRole('button', { name }).click();
      return (await ids(page)).slice(0, 2);
    };
    expect(await firstAfter('Time')).toEqual(['AC-1200', 'AC-1199']);
    expect(await page.locator('[aria-sort=descending]').textContent()).toBe('Time');
    expect(await firstAfter('Time')).toEqual(['AC-2', 'AC-3']);
    expect(await firstAfter('Time')).toEqual(['AC-1', 'AC-2']);
    expect(await firstAfter('Status')).toEqual(['AC-1000', 'AC-1']);
  });

  test('works by keyboard alone', async () => {
    const { page } = await open([heading('One'), heading('Two'), details('Criteria', [criteria(40)])]);
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    // The link that skips, the repository, the commit, the theme, and three sections.
    await press(...Array(7).fill('Tab'), 'Enter');
    await page.getByText('40 rows').waitFor();
    await press('/', '4', '0');
    expect(await ids(page)).toEqual(['AC-40']);
    await press('Backspace', 'Backspace', 'Tab', 'Enter', 'Enter');
    expect((await ids(page))[0]).toBe('AC-40');
    // Past two headers, the page size and Previous. The last press finds no further page.
    await press(...Array(5).fill('Tab'), 'Enter', 'Enter', 'Enter');
    expect(await ids(page)).toEqual(range(10).map((index) => `AC-${10 - index}`));
    expect(await page.locator(':focus').textContent()).toBe('Next');
  });

  test("follows the system's theme, unless another is chosen", async () => {
    const { page } = await open([], { colorScheme: 'dark' });
    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    expect(await background()).toBe('rgb(15, 18, 24)');
    await page.getByLabel('Theme').selectOption('light');
    expect(await background()).toBe('rgb(255, 255, 255)');
  });

  test("keeps a repository's text as text, on later pages too", async () => {
    const text = '</noscript></script><img src=x onerror="console.log(1)"> &amp; ::a ##[b]';
    const rows = range(30).map((index) => [`${index} ${text}`]);
    const { page, events } = await open([paragraph(text), table(['Name'], rows)]);
    await page.getByLabel('Rows on a page').selectOption('100');
    expect(await ids(page)).toEqual(rows.flat());
    expect(await page.locator('main > p').textContent()).toBe(text);
    expect(await page.locator('img').count()).toBe(0);
    expect(events).toEqual([]);
  });

  test('is kept by its policy from loading even a file beside it', async () => {
    const { page } = await open([]);
    const refused = page.evaluate(`new Promise((resolve) => {
      document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
      new Image().src = 'beside.png';
    })`);
    expect(await refused).toBe('img-src');
  });

  test('shows every row, and no controls, without scripts', async () => {
    const { page } = await open([criteria(40)], { javaScriptEnabled: false });
    expect(await page.locator('tbody tr:visible').count()).toBe(40);
    expect(await page.locator('.controls:visible').count()).toBe(0);
  });

  test('fits a phone, whatever the length of a path', async () => {
    const path = 'folder/'.repeat(40);
    const series = [{ style: 'bar' as const, values: [1] }];
    const chart = { kind: 'chart' as const, title: 'Hot', axis: 'Score', labels: [path], series };
    const blocks = [paragraph(code(path)), criteria(40), chart, { ...chart, horizontal: true }];
    const { page } = await open(blocks, { viewport: { width: 375, height: 700 } });
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
  });
});
