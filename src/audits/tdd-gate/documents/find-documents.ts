import type { Context } from '../../../project/context.js';
import { isVendored } from '../../../project/roles.js';
import { readTexts, selectFiles } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { folderOf } from '../../../sources/files/paths.js';
import { KeyedCache } from '../../../state/keyed-cache.js';
import { isTranslation, mayJoinFeature, mayStartFeature } from './discovery.js';

/** Whether a path is Markdown that the `documents` setting selects. */
export function documentMatcher(globs: readonly string[]): (path: string) => boolean {
  const isSelected = globMatcher(globs.every((glob) => glob.startsWith('!')) ? ['**', ...globs] : globs);
  return (path) => path.endsWith('.md') && !isVendored(path) && isSelected(path);
}

/**
 * The Markdown that may belong to a feature, by path. Undefined if there can be no feature. `deleted` holds the
 * documents that a change took away, since a feature is also judged with those put back.
 */
export async function readDocuments(
  { files, cache }: Pick<Context, 'files' | 'cache'>,
  globs: readonly string[],
  deleted: ReadonlyMap<string, string> = new Map(),
): Promise<Map<string, string> | undefined> {
  const all = await selectFiles(files, documentMatcher(globs));
  const ask = async (name: string, question: (path: string, text: string) => boolean): Promise<Set<string>> => {
    const known = new KeyedCache<boolean>(cache, name);
    const answers = await known.ofFiles(files, all, question);
    known.save();
    return new Set([...answers.keys()].filter((path) => answers.get(path)));
  };
  const starting = await ask('gate-starts-feature', mayStartFeature);
  for (const [path, text] of deleted) if (mayStartFeature(path, text)) starting.add(path);
  if (starting.size === 0) return undefined;

  const joining = await ask('gate-joins-feature', mayJoinFeature);
  const folders = new Set([...starting].filter((path) => /(?:^|\/)p1-[^/]*$/.test(path)).map(folderOf));
  const paths = new Set(all.map(({ path }) => path));
  return readTexts(
    files,
    [...paths].filter((path) => (joining.has(path) || folders.has(folderOf(path))) && !isTranslation(path, paths)),
  );
}
