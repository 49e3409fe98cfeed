import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe } from '@jest/globals';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find((path) => existsSync(path));

/** The tests share one headless Chromium. Each page that `newPage` gives is closed after its test. */
export function describeWithChromium(
  title: string,
  body: (newPage: (options?: BrowserContextOptions) => Promise<Page>) => void,
) {
  if (!executablePath)
    process.stderr.write(`Skipping "${title}": Chromium is not installed (apt-get install chromium)\n`);
  (executablePath ? describe : describe.skip)(title, () => {
    let browser: Browser;
    beforeAll(async () => {
      const { chromium } = await import('playwright-core');
      browser = await chromium.launch({ executablePath });
    });
    afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
    afterAll(() => browser.close());
    body((options) => browser.newPage(options));
  });
}
