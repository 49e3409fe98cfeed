import { posix } from 'node:path';
import { memoize } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { folderOf, upwardsFrom } from './paths.js';

/** A file that is reached through a symbolic link: the link itself, or a file in a linked folder. */
export interface LinkedFile {
  path: string;
  /**
   * The file's own path, relative to the project like `path`. It begins with `../` outside the project. Undefined for a
   * link that leads out of the repository or in a circle, and is not followed.
   */
  target: string | undefined;
  blob?: string;
}

/** The entries of a commit, with paths from the repository's root. A link's blob holds the path that it leads to. */
export interface StoredTree {
  files: { path: string; blob: string }[];
  links: { path: string; blob: string }[];
}

/** Git's mode for a symbolic link. */
export const linkMode = '120000';

const mostHops = 40;

export async function followStoredLinks(
  prefix: string,
  { files, links }: StoredTree,
  readBlobs: (blobs: string[]) => Promise<Map<string, Buffer>>,
): Promise<LinkedFile[]> {
  const texts = await readBlobs(links.map(({ blob }) => blob));
  return followLinks(prefix, files, new Map(links.map(({ path, blob }) => [path, texts.get(blob)?.toString() ?? ''])));
}

/**
 * The files that the links under `prefix` lead to. `files` and `links` (each with its text) cover the whole
 * repository. A link that leads to nothing, or to a folder above itself, gives no file.
 */
export function followLinks(
  prefix: string,
  files: readonly { path: string; blob?: string }[],
  links: ReadonlyMap<string, string>,
): LinkedFile[] {
  const unfollowed: LinkedFile[] = [];
  const resolved = [...links.keys()]
    .filter((link) => link.startsWith(prefix))
    .flatMap((link) => {
      const target = resolveLink(link, links);
      if (target === undefined) unfollowed.push({ path: link.slice(prefix.length), target });
      return target === undefined || target === '' || link.startsWith(`${target}/`) ? [] : { link, target };
    });
  const byTarget = groupBy(resolved, ({ target }) => `${target}/`);
  const linksAbove = memoize((folder: string) => upwardsFrom(folder).flatMap((place) => byTarget.get(place) ?? []));
  const reached = files.flatMap(({ path, blob }) =>
    (byTarget.get(`${path}/`) ?? []).concat(linksAbove(folderOf(path))).map(({ link, target }) => ({
      path: (link + path.slice(target.length)).slice(prefix.length),
      target: posix.relative(`/${prefix}`, `/${path}`),
      blob,
    })),
  );
  return [...reached, ...unfollowed];
}

function resolveLink(link: string, links: ReadonlyMap<string, string>): string | undefined {
  const pending = link.split('/');
  const reached: string[] = [];
  let hops = 0;
  for (let step = pending.shift(); step !== undefined; step = pending.shift()) {
    if (step === '' || step === '.') continue;
    if (step === '..') {
      if (reached.pop() === undefined) return undefined;
      continue;
    }
    const text = links.get([...reached, step].join('/'));
    if (text === undefined) reached.push(step);
    else if (text.startsWith('/') || ++hops > mostHops) return undefined;
    else pending.unshift(...text.split('/'));
  }
  return reached.join('/');
}
