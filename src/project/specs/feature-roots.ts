import { posix } from 'node:path';
import { folderOf } from '../../sources/files/paths.js';
import { appliedPath } from './deltas.js';
import { isFeatureFile } from './gherkin.js';

const genericFile = /^(?:spec|requirements|acceptance|acceptance-criteria|prd|readme|index)\.md$/i;
const sharedFolder = /^(?:\.|docs?|(?:.*-)?specs?|specifications|requirements|features|plans|stories)$/i;

/** A feature's root holds its documents, and is the scope of its ids: a folder, with a closing slash, or one file. */
export class FeatureRoots {
  readonly #folders: Set<string>;
  readonly #files: Set<string>;

  constructor(specPaths: Iterable<string>) {
    this.#files = new Set([...specPaths].map(appliedPath));
    this.#folders = new Set(
      [...this.#files]
        .filter((path) => genericFile.test(posix.basename(path)))
        .map((path) => posix.dirname(path))
        .filter((folder) => !sharedFolder.test(posix.basename(folder)))
        .map((folder) => `${folder}/`),
    );
  }

  /** The root that holds a file, if any does. An OpenSpec delta belongs to the spec that it edits. */
  of(file: string): string | undefined {
    const path = file.includes('openspec/changes/') ? appliedPath(file) : file;
    if (isFeatureFile(path) && this.#files.has(path)) return path;
    const folder = folderOf(path);
    if (this.#folders.has(folder)) return folder;
    if (this.#files.has(path)) return path;
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      if (this.#folders.has(path.slice(0, end + 1))) return path.slice(0, end + 1);
    }
    return undefined;
  }
}

export function featureNameOf(root: string): string {
  return posix.basename(root).replace(/\.\w+$/, '');
}

/** Gives the root that a file such as `cart-plan.md` or `cart-tasks.md` is named after. */
export function rootsByPlanName(
  specPaths: Iterable<string>,
  roots: FeatureRoots,
): (path: string) => string | undefined {
  const byName = new Map(Array.from(specPaths, (path) => [featureNameOf(roots.of(path) ?? path), roots.of(path)]));
  return (path) => {
    const end = path.search(/-(?:plan|tasks)\.md$/);
    return end === -1 ? undefined : byName.get(path.slice(path.lastIndexOf('/') + 1, end));
  };
}
