import { afterAll, afterEach, beforeAll, describe } from '@jest/globals';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { chromiumPath, launchChromium } from './chromium.js';

/** The tests share one headless Chromium. Each page that `newPage` gives is closed after its test. */
export function describeWithChromium(
  title: string,
  body: (newPage: (options?: BrowserContextOptions) => Promise<Page>) => void,
) {
  if (!chromiumPath)
    process.stderr.write(`Skipping "${title}": Chromium is not installed (apt-get install chromium)\n`);
  (chromiumPath ? describe : describe.skip)(title, () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await launchChromium();
    });
    afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
    afterAll(() => browser.close());
    body((options) => browser.newPage(options));
  });
}
