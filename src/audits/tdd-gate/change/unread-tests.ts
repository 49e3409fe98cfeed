/* A test file may declare its tests in a way that no parser knows, such as through a wrapper. Its runner still does. */
import { posix } from 'node:path';
import type { Edit } from '../../../project/code/edit.js';
import { isLoadFailure } from '../../../project/code/outcomes.js';
import { isTestFile } from '../../../project/roles.js';
import type { FileRun } from '../../../runners/scratch-run.js';
import type { TestProof } from './red-verdicts.js';
import { parseEdits } from './versions.js';

/** The changed files that are named like tests, and in which none was found. */
export async function findUnreadTestFiles(edits: readonly Edit[]): Promise<string[]> {
  const named = edits.filter(
    ({ path, before, after }) =>
      after !== '' && after !== before && isTestFile(path) && isTestFile(posix.basename(path)),
  );
  return (await parseEdits(named)).flatMap(({ after }) => (after.tests.length === 0 ? after.path : []));
}

/** Their cases that fail with the change. A file that fails as a whole may be a helper, and shows nothing. */
export function proofsOfUnreadFiles(runs: ReadonlyMap<string, FileRun>): TestProof[] {
  return [...runs].flatMap(([path, { cases = [] }]): TestProof[] => {
    const own = cases.filter((testCase) => testCase.file === path && !isLoadFailure(testCase));
    const failed = own.filter(({ outcome }) => outcome === 'failed');
    return failed.map(({ name, line = 1, failure }) => ({
      name,
      path,
      line,
      new: false,
      outcome: 'still-failing',
      failure: failure?.message,
    }));
  });
}
