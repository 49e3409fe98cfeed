import type { Setup } from '../../../audits/audit.js';
import { loadAudits } from '../../../audits/catalog.js';
import { UsageError } from '../../../core/errors.js';
import { isTestFile } from '../../../project/roles.js';
import { detectRunner } from '../../../runners/detect.js';
import type { Runner } from '../../../runners/runner.js';
import type { FileTree } from '../../../sources/files/file-tree.js';
import { currentBranch, type Checkout } from '../../../sources/git/checkout.js';
import { readBranches } from '../clone-facts.js';

/** What `init` learns of a project. */
export interface Survey {
  defaultBranch: string;
  testFiles: number;
  runner: Runner | undefined;
  setups: (Setup & { audit: string })[];
  /** What could not be read. */
  notes: string[];
}

export async function surveyProject(root: string, files: FileTree, checkout: Checkout): Promise<Survey> {
  const notes: string[] = [];
  const unlessUnreadable = (paths: Promise<string[]>): Promise<string[]> =>
    paths.catch((error: unknown) => {
      if (!(error instanceof UsageError)) throw error;
      notes.push(error.message);
      return [];
    });

  const tests = (await files.list()).map(({ path }) => path).filter(isTestFile);
  const runner = await detectRunner(files, tests);
  const setups: Survey['setups'] = [];
  for (const audit of await loadAudits()) {
    setups.push({ audit: audit.name, ...(await audit.setUp?.({ root, files, checkout, runner, unlessUnreadable })) });
  }
  return { defaultBranch: await findDefaultBranch(checkout), testFiles: tests.length, runner, setups, notes };
}

async function findDefaultBranch(checkout: Checkout): Promise<string> {
  // Before the first commit a branch has a name, but no ref.
  const ref = (await readBranches(checkout)).defaultBranch ?? (await currentBranch(checkout));
  return ref?.replace('refs/heads/', '') ?? 'main';
}
