import { belongsToTests, isGenerated } from '../../../sources/files/file-kinds.js';
import type { ImportGraph } from '../../../sources/imports/import-graph.js';
import { languageOf } from '../../../sources/imports/read-imports.js';

/** What a tool loads, what holds no code to run, and what is no part of the product. */
const notForTests =
  /\.d\.[cm]?ts$|[.-](config|conf|stories)\.\w+$|(^|\/)(\.[^/]+|noxfile\.py|(package|module)-info\.java|docs?|examples?|bench(marks?)?|scripts)(\/|$)/;
const setUpFile = /(^|[/.-])setup[^/]*$/i;

/**
 * The changed source files that no test can load. It answers only where the imports tell the whole story: every file
 * was read, and nothing that the tests load runs code in a way that imports do not show.
 */
export function unreachedFiles(
  graph: ImportGraph,
  candidates: readonly string[],
  testPaths: readonly string[],
  allPaths: readonly string[],
): string[] {
  const sources = candidates.filter(
    (path) => graph.has(path) && !belongsToTests(path) && !isGenerated(path) && !notForTests.test(path),
  );
  if (sources.length === 0 || graph.unread > 0 || !testPaths.every((path) => graph.has(path))) return [];

  // A runner loads set-up files and mocks that no test imports.
  const reached = graph.importedBy([
    ...testPaths,
    ...allPaths.filter((path) => graph.has(path) && (belongsToTests(path) || setUpFile.test(path))),
  ]);
  // An import that led to a removed file may now lead to its successor, such as `a/index.js` for `a.js`.
  const existing = new Set(allPaths);
  if ([...reached.keys()].some((path) => graph.isOpaque(path) || !existing.has(path))) return [];
  const tested = new Set([...reached].filter(([, { distance }]) => distance > 0).map(([path]) => languageOf(path)));
  return sources.filter((path) => !reached.has(path) && tested.has(languageOf(path)));
}
