import type { Context } from '../../../project/context.js';
import { isVendored } from '../../../project/roles.js';
import { readTexts, selectFiles } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { folderOf } from '../../../sources/files/paths.js';
import type { FileChange } from '../../../sources/history/history.js';
import { KeyedCache } from '../../../state/keyed-cache.js';
import { featureFolder } from './feature.js';

/** The title that starts a feature, and the header of a column of criteria. Each may have markup or a remark. */
const requirementsTitle = /requirements[\W_]{1,9}document[\W_]{0,9}:/i;
const criteriaHeader =
  /(?:criteri(?:on|a)|ac[\W_]{0,9}description)[^a-z\d\n|(<\]]{0,40}(?=[|(<\]]|$)(?:.{0,200}\||(?<=\|.{0,200}))/im;

/** A project in which this is false of every document has no feature. Few documents need the parser to tell. */
export async function mayStartFeature(path: string, text: string): Promise<boolean> {
  if (featureFolder.test(path)) return true;
  const mayDefine = requirementsTitle.test(text) || (criteriaHeader.test(text) && /^(?=.*\|).*AC/m.test(text));
  return mayDefine && (await import('./discovery.js')).opensFeature(path, text);
}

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
  const ask = async (
    name: string,
    question: (path: string, text: string) => boolean | Promise<boolean>,
  ): Promise<Set<string>> => {
    const known = new KeyedCache<boolean>(cache, name);
    const answers = await known.ofFiles(files, all, question);
    known.save();
    return new Set([...answers.keys()].filter((path) => answers.get(path)));
  };
  const starting = await ask('gate-starts-feature', mayStartFeature);
  for (const [path, text] of deleted) if (await mayStartFeature(path, text)) starting.add(path);
  if (starting.size === 0) return undefined;

  const { isTranslation, mayJoinFeature } = await import('./discovery.js');
  const joining = await ask('gate-joins-feature', mayJoinFeature);
  const folders = new Set([...starting].filter((path) => /(?:^|\/)p1-[^/]*$/.test(path)).map(folderOf));
  const paths = new Set(all.map(({ path }) => path));
  return readTexts(
    files,
    [...paths].filter((path) => (joining.has(path) || folders.has(folderOf(path))) && !isTranslation(path, paths)),
  );
}

/** The documents that a change deletes or moves, as they were. */
export async function readFormerDocuments(
  { change }: Context,
  isDocument: (path: string) => boolean,
): Promise<Map<string, string>> {
  const paths = ((await change?.changedFiles()) ?? []).flatMap(pathLeftBy).filter(isDocument);
  return change && paths.length > 0 ? readTexts(change.baseFiles, paths) : new Map();
}

export function pathLeftBy({ path, status, previousPath }: FileChange): string | [] {
  return status === 'removed' ? path : (previousPath ?? []);
}
