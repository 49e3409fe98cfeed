import { isVendored } from '../../../project/roles.js';
import { readTexts, selectFiles, type FileTree } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';

/** Whether a path is Markdown that the `documents` setting selects. */
export function documentMatcher(globs: readonly string[]): (path: string) => boolean {
  const isSelected = globMatcher(globs.every((glob) => glob.startsWith('!')) ? ['**', ...globs] : globs);
  return (path) => path.endsWith('.md') && !isVendored(path) && isSelected(path);
}

export async function readDocuments(files: FileTree, globs: readonly string[]): Promise<Map<string, string>> {
  const paths = (await selectFiles(files, documentMatcher(globs))).map(({ path }) => path);
  return readTexts(files, paths);
}
