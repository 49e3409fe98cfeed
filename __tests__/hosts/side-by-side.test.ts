import { setImmediate } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import type { Audit } from '../../src/audits/audit.js';
import { loadAudits } from '../../src/audits/catalog.js';
import { NothingToAnalyse } from '../../src/core/errors.js';
import { runSuiteInProcess } from '../support/in-process.js';
import { scratchFolder } from '../support/scratch.js';

/** For each audit, how many others were at work when it started. */
async function companyOf(files: Record<string, string>) {
  const company: Record<string, number> = {};
  let running = 0;
  const audits = (await loadAudits()).map((audit): Audit => ({
    ...audit,
    inSuite: (context) => ({
      ...audit.inSuite(context),
      async run() {
        company[audit.name] = running++;
        await setImmediate();
        running--;
        throw new NothingToAnalyse('There is nothing.', 'Add something.');
      },
    }),
  }));
  await runSuiteInProcess(audits, { repo: scratchFolder(files) });
  return Object.entries(company);
}

test('the audits of the suite run side by side', async () => {
  expect((await companyOf({})).map(([, others]) => others)).toEqual([0, 1, 2, 3, 4]);
});

test("a gate that runs the project's tests waits until the other audits have ended", async () => {
  const company = await companyOf({ '.github/hindsight.yml': 'tdd-gate:\n  test-command: npm test\n' });
  expect(company.at(-1)).toEqual(['tdd-gate', 0]);
});
