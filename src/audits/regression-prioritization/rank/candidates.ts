import { isInFixtures, isTestFile } from '../../../project/roles.js';
import { readTexts } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { nameOf } from '../../../sources/files/paths.js';
import type { Context } from '../../../project/context.js';
import type { Knowledge } from '../../../results/model/knowledge.js';

export interface RankableTests {
  /** Test files that exist. */
  files: string[];
  /** Recorded tests that are no file. */
  unmapped: Set<string>;
}

/** Nothing shows that a class or suite is gone, except that it no longer runs. */
const buildsUntilForgotten = 30;

/** Fixtures are left out even where they are named like tests, since a runner that is given one may fail. */
export function isUsualTest(path: string): boolean {
  return isTestFile(path) && !isInFixtures(path);
}

/** The tests that there are now: files that look like tests or have reported as one. */
export async function findCandidates(
  context: Context,
  knowledge: Knowledge,
  patterns: readonly string[] | undefined,
): Promise<RankableTests> {
  const isTest = patterns ? globMatcher(patterns) : (path: string) => knowledge.tests.has(path) || isUsualTest(path);
  const named = (await projectFiles(context)).filter(isTest);
  const files = patterns ? named : await withoutSupportScripts(context, knowledge, named);
  const known = new Set(files);
  const unmapped = new Set<string>();
  for (const [id, history] of knowledge.tests) {
    if (history.unmapped && !known.has(id) && knowledge.builds - history.lastBuild <= buildsUntilForgotten)
      unmapped.add(id);
  }
  return { files, unmapped };
}

/** Where test scripts usually have a suffix such as `.test`, one without it is a test only if it declares one. */
async function withoutSupportScripts({ workTree }: Context, knowledge: Knowledge, paths: string[]): Promise<string[]> {
  const scripts = paths.filter((path) => /\.[cm]?[jt]sx?$/.test(path));
  const plain = scripts.filter((path) => !isTestFile(nameOf(path)));
  if (plain.length * 2 >= scripts.length) return paths;
  const texts = await readTexts(
    workTree,
    plain.filter((path) => !knowledge.tests.has(path)),
  );
  // `readCode` would parse each on every run. This errs towards a test, which at worst runs a file in vain.
  const declaresTest = /(?<![.\w])(?:it|test|describe|suite)(?:\.\w+){0,3}[(`]|\bDeno\.test\b/;
  return paths.filter((path) => !texts.has(path) || declaresTest.test(texts.get(path) ?? ''));
}

/** The tests run on the checkout, which for a pull request also holds what is new on its base. */
async function projectFiles({ workTree, files, commandsRefused }: Context): Promise<string[]> {
  const onDisk = commandsRefused === undefined ? await workTree.list() : [];
  return (onDisk.length > 0 ? onDisk : await files.list()).map(({ path }) => path);
}
