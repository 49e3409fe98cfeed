import { isTestFile } from '../../../sources/files/file-kinds.js';
import { globMatcher } from '../../../sources/files/globs.js';
import type { Context } from '../../context.js';
import type { Knowledge } from '../model/knowledge.js';

export interface Candidates {
  /** Test files that exist. */
  files: string[];
  /** Recorded tests that are no file. */
  unmapped: Set<string>;
}

/** Nothing shows that a class or suite is gone, except that it no longer runs. */
const buildsUntilForgotten = 30;

/** The tests that there are now: files that look like tests or have reported as one. */
export async function findCandidates(
  context: Context,
  knowledge: Knowledge,
  patterns: readonly string[] | undefined,
): Promise<Candidates> {
  const isTest = patterns ? globMatcher(patterns) : (path: string) => knowledge.tests.has(path) || isTestFile(path);
  const files = (await projectFiles(context)).filter(isTest);
  const known = new Set(files);
  const unmapped = new Set<string>();
  for (const [id, history] of knowledge.tests) {
    if (history.unmapped && !known.has(id) && knowledge.builds - history.lastBuild <= buildsUntilForgotten)
      unmapped.add(id);
  }
  return { files, unmapped };
}

/** The tests run on the checkout, which for a pull request also holds what is new on its base. */
async function projectFiles({ workTree, files, commandsRefused }: Context): Promise<string[]> {
  const onDisk = commandsRefused === undefined ? await workTree.list() : [];
  return (onDisk.length > 0 ? onDisk : await files.list()).map(({ path }) => path);
}
