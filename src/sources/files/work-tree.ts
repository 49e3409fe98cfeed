import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { memoize } from 'es-toolkit';
import { compareText } from '../../core/collections.js';
import { codeOf, messageOf, UsageError } from '../../core/errors.js';
import type { Repository } from '../git/checkout.js';
import { withinProject } from '../history/project-paths.js';
import { isInside } from './containment.js';
import type { FileTree, TreeFile } from './file-tree.js';

/** The files on disk in the project's folder. */
export function workTree(root: string, repository?: Repository): FileTree {
  const boundary = memoize(() => realpathSync.native(repository?.git.directory ?? root));
  return {
    list: memoize(async () => {
      const files = repository ? await listWithGit(repository) : walk(root, '');
      return files.sort((a, b) => compareText(a.path, b.path));
    }),
    // Synchronous reads are several times faster than the thread pool for many small files.
    read: (paths) =>
      Promise.resolve().then(() => {
        const leadsInside = memoize((path: string) => isInside(boundary(), realpathSync.native(path)));
        const contents = new Map<string, Buffer>();
        for (const path of paths) {
          const content = readContained(join(root, path), leadsInside);
          if (content) contents.set(path, content);
        }
        return contents;
      }),
  };
}

async function listWithGit({ git, prefix }: Repository): Promise<TreeFile[]> {
  const listing = ['-z', '-t', '--stage', '--cached', '--modified', '--deleted', '--others', '--exclude-standard'];
  const files = new Map<string, TreeFile>();
  const deleted = new Set<string>();
  for (const row of await git.records(['ls-files', ...listing, '--', prefix || '.'], '\0')) {
    const [, state, mode = '100', blob, path = ''] = /^(.) (?:(\d+) (\w+) \d\t)?(.+)$/s.exec(row) ?? [];
    if (state === 'R') deleted.add(path);
    // A changed file is listed a second time, and then the index's blob is no longer its content.
    else if (mode.startsWith('100') && !path.endsWith('/')) files.set(path, state === 'H' ? { path, blob } : { path });
  }
  return withinProject(
    prefix,
    [...files.values()].filter(({ path }) => !deleted.has(path)),
  );
}

function walk(root: string, folder: string): TreeFile[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = folder + entry.name;
    if (entry.isDirectory()) return ['.git', 'node_modules'].includes(entry.name) ? [] : walk(root, `${path}/`);
    return entry.isFile() ? { path } : [];
  });
}

function readContained(path: string, leadsInside: (path: string) => boolean): Buffer | undefined {
  try {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (entry?.isSymbolicLink()) return leadsInside(path) && statSync(path).isFile() ? readFileSync(path) : undefined;
    return entry?.isFile() && leadsInside(dirname(path)) ? readFileSync(path) : undefined;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'].includes(codeOf(error) ?? ''))
      return undefined;
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}.`, 'Check its size and permissions.');
  }
}
