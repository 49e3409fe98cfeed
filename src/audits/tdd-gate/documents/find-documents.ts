import { isVendored } from '../../../project/roles.js';
import { readTexts, type FileTree } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';

/** The Markdown that the `documents` setting selects, by path. */
export async function readDocuments(files: FileTree, globs: readonly string[]): Promise<Map<string, string>> {
  const isDocument = globMatcher(globs.every((glob) => glob.startsWith('!')) ? ['**', ...globs] : globs);
  const paths = (await files.list()).map(({ path }) => path);
  return readTexts(
    files,
    paths.filter((path) => path.endsWith('.md') && !isVendored(path) && isDocument(path)),
  );
}
