import { memoize, uniq } from 'es-toolkit';
import type { Definition, Range } from '../../../project/code/model.js';
import { readCode } from '../../../project/code/read-code.js';
import type { Change, Context } from '../../../project/context.js';
import { readImportGraph } from '../../../project/imports/read-imports.js';
import { isTestFile, testSubjectOf } from '../../../project/roles.js';
import { readText } from '../../../sources/files/file-tree.js';
import type { WeakenedTest } from '../weakened/report-weakened.js';

export interface CoveredCode extends Range {
  path: string;
  test: WeakenedTest;
  /** From 0 to 1: how likely the test is to run it. */
  closeness: number;
}

const mostFilesRead = 20;
const mostTests = 20;

/** A test inside a source file cannot be put back without the old code around it. */
export function testsToTry(weakened: readonly WeakenedTest[]): WeakenedTest[] {
  return weakened.filter(({ path }) => isTestFile(path)).slice(0, mostTests);
}

/** The functions that each old test names, and those that they call, in the files that it imports or is named after. */
export async function findCoveredCode(
  context: Context,
  change: Change,
  weakened: readonly WeakenedTest[],
  sources: readonly string[],
): Promise<CoveredCode[]> {
  const tests = testsToTry(weakened);
  if (tests.length === 0) return [];
  const graph = await readImportGraph(change.baseFiles, { cache: context.cache });
  const codeIn = memoize(async (path: string) => readCode(path, (await readText(context.files, path)) ?? ''));
  const existing = new Set(sources);

  const covered: CoveredCode[] = [];
  for (const test of tests) {
    const namesakes = sources.filter((path) => testSubjectOf(path) === testSubjectOf(test.path));
    const imported = [...graph.importedBy([test.path]).keys()].filter((path) => existing.has(path));
    for (const path of uniq([...namesakes, ...imported]).slice(0, mostFilesRead)) {
      const { definitions, source } = await codeIn(path);
      const namedIn = (code: string): Definition[] => {
        const names = new Set(code.match(/[\p{L}\w]+/gu));
        return definitions.filter(({ kind, name }) => kind === 'function' && names.has(name.replace(/[?!]$/, '')));
      };
      const named = namedIn(test.before);
      const called = namedIn(named.map(({ start, end }) => source.code.slice(start, end)).join('\n'));
      const ofFile = namesakes.includes(path) ? 1 : 0.7;
      for (const definition of uniq([...named, ...called])) {
        const { start, end } = definition;
        covered.push({ path, start, end, test, closeness: named.includes(definition) ? ofFile : ofFile / 3 });
      }
    }
  }
  return covered;
}
