import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { groupBy } from '../core/collections.js';
import { readTexts, type FileTree } from '../sources/files/file-tree.js';
import { declaredGoTests } from '../sources/junit/declarations.js';
import { longestArgument, program } from './arguments.js';
import type { Runner, Selection } from './runner.js';

export const go: Runner = {
  name: 'go',
  takes: /_test\.go$/,
  detect: { command: program('go test|gotestsum'), configFile: /^go\.(?:mod|work)$/ },
  select,
  recipe: {
    output: 'tests-file',
    run: 'eval "gotestsum --junitfile junit.xml -- $(cat "$ORDER")"',
    junit: 'junit.xml',
    needs: 'gotestsum',
    testCommand: 'gotestsum --junitfile {junit} ./...',
  },
};

const longestSkipPattern = longestArgument / 2;

/** Go runs whole packages, so the tests of a package's other files are skipped by name. */
async function select({ tests, leftOut }: Selection, files: FileTree): Promise<string[]> {
  const texts = await readTexts(files, tests);
  const folders = groupBy(tests, (path) => posix.dirname(path));
  const packages = [...folders].map(([folder, paths]) => {
    // Go fails on a named package whose files all need a build tag, but passes over one that a pattern matches.
    const needsTag = paths.every((path) => /^\/\/go:build /m.test(texts.get(path) ?? ''));
    return folder === '.' ? folder : `./${folder}${needsTag ? '/...' : ''}`;
  });
  const unwanted = leftOut.filter((path) => folders.has(posix.dirname(path)));
  if (unwanted.length === 0) return packages;

  const namesIn = (sources: Map<string, string>): string[] => [...sources.values()].flatMap(declaredGoTests);
  // The pattern holds for every package, so a name that a wanted test shares must not be in it.
  const wanted = new Set(namesIn(texts));
  const skipped = uniq(namesIn(await readTexts(files, unwanted))).filter((name) => !wanted.has(name));
  const pattern = skipped.join('|');
  return pattern === '' || pattern.length > longestSkipPattern ? packages : [`-skip=^(${pattern})$`, ...packages];
}
