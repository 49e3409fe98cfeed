import { memoize } from 'es-toolkit';
import { belongsToTests, isProductCode } from '../../../project/roles.js';
import { listPaths, readTexts, type FileTree } from '../../../sources/files/file-tree.js';
import { folderOf, nameOf, upwardsFrom } from '../../../sources/files/paths.js';
import type { ImportGraph } from '../../../project/imports/import-graph.js';
import { languageOf } from '../../../project/imports/read-imports.js';

const setUpFile = /(^|[/.-])setup[^/]*$/i;
/** The last name in a string, or before what is put into one: `bin/cli.js`, `shop.cli`, `./plugins/${name}`. */
const endOfString = /(?<![\w-])([\w-]{1,80})(?:\.(?:[cm]?[jt]sx?|py|go))?[/.]?(?=['"`]|\$?\{|%s)/g;
/** How many files it takes to show how a part of the project is tested. */
const fewestNeighbours = 10;

/**
 * The changed source files that no test imports, even indirectly. Tests may also run code in a child process or by a
 * computed name. Where they might, a file counts only if nothing there names it, and imports reach most files around it.
 */
export async function unreachedFiles(
  files: FileTree,
  graph: ImportGraph,
  candidates: readonly string[],
  testPaths: readonly string[],
): Promise<string[]> {
  const isProduct = (path: string): boolean => graph.has(path) && isProductCode(path) && nameOf(path) !== '__init__.py';
  if (graph.unread > 0 || !candidates.some(isProduct)) return [];

  const paths = await listPaths(files);
  // A runner loads set-up files and mocks that no test imports.
  const starts = [
    ...testPaths,
    ...paths.filter((path) => graph.has(path) && (belongsToTests(path) || setUpFile.test(path))),
  ];
  const reached = graph.importedBy(starts);
  // An import that led to a removed file may now lead to its successor, such as `a/index.js` for `a.js`.
  const existing = new Set(paths);
  if ([...reached.keys()].some((path) => !existing.has(path))) return [];
  const tested = new Set([...reached].filter(([, { distance }]) => distance > 0).map(([path]) => languageOf(path)));
  const unreached = candidates.filter((path) => isProduct(path) && !reached.has(path) && tested.has(languageOf(path)));
  const loaders = [
    ...[...reached.keys()].filter((path) => graph.isOpaque(path)),
    ...testPaths.filter((path) => !graph.has(path)),
  ];
  if (unreached.length === 0 || loaders.length === 0) return unreached;

  const products = paths.filter(isProduct);
  const texts = [...(await readTexts(files, loaders)).values()];
  const names = new Set(texts.flatMap((text) => Array.from(text.matchAll(endOfString), ([, name]) => name)));
  const isNamed = (path: string): boolean =>
    names.has(nameOf(path).replace(/\.\w+$/, '')) || names.has(nameOf(folderOf(path).slice(0, -1)));
  const perhapsReached = graph.importedBy(
    paths.filter((path) => graph.has(path) && !reached.has(path) && isNamed(path)),
  );
  const productsIn = memoize((folder: string) => products.filter((path) => path.startsWith(folder)));
  const isAmongReached = (path: string): boolean => {
    const area = upwardsFrom(folderOf(path)).find((folder) => productsIn(folder).length > fewestNeighbours) ?? '';
    const around = productsIn(area).filter((other) => other !== path && languageOf(other) === languageOf(path));
    return around.filter((other) => reached.has(other)).length * 2 > around.length;
  };
  return unreached.filter((path) => !perhapsReached.has(path) && isAmongReached(path));
}
