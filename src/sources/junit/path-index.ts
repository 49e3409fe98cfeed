import { posix } from 'node:path';
import { groupBy, topScoring } from '../../core/collections.js';
import { isVendored } from '../../project/roles.js';
import { forwardSlashes, nameOf } from '../files/paths.js';

/** Finds the project's files by the paths in reports, which may be from another folder, machine or container. */
export class PathIndex {
  readonly #root: string;
  readonly #byName: Map<string, string[]>;

  constructor(
    root: string,
    readonly paths: readonly string[],
  ) {
    this.#root = forwardSlashes(root).replace(/\/?$/, '/');
    this.#byName = groupBy(paths, nameOf);
  }

  has(path: string): boolean {
    return this.#exactly(path).length > 0;
  }

  /** With forward slashes, and relative if it is under the project's root. */
  tidy(stated: string): string {
    const path = posix.normalize(forwardSlashes(stated.startsWith('file://') ? pathOfUrl(stated) : stated.trim()));
    return path.startsWith(this.#root) ? path.slice(this.#root.length) : path;
  }

  /** Makes the paths in a stack trace relative, which also keeps spaces in the root's name out of them. */
  withoutRoot(text: string): string {
    return this.#root === '/' ? text : text.replaceAll(`file://${this.#root}`, '').replaceAll(this.#root, '');
  }

  /** Every file that the stated path can mean. */
  matches(stated: string): string[] {
    const found = this.#matchesAsSpelt(stated);
    // macOS may report an accent as two characters where git has one.
    return found.length > 0 || stated === stated.normalize() ? found : this.#matchesAsSpelt(stated.normalize());
  }

  #matchesAsSpelt(stated: string): string[] {
    const path = this.tidy(stated).replace(/^(?:\.\.\/)+/, '');
    if (isVendored(path)) return this.#exactly(path);
    if (isAbsolute(path)) return this.#fromElsewhere(path);
    if (isAbsolute(forwardSlashes(stated)) || stated.startsWith('file://')) return this.#exactly(path);
    const endings = this.endingIn(path);
    if (endings.length > 0) return endings;
    // The tests ran from a folder above the project's.
    return this.#named(path).filter(
      (file) => path.endsWith(`/${file}`) && this.#root.endsWith(`/${path.slice(0, -file.length)}`),
    );
  }

  endingIn(ending: string): string[] {
    return this.#named(ending).filter((file) => file === ending || file.endsWith(`/${ending}`));
  }

  #fromElsewhere(path: string): string[] {
    const namesakes = this.#named(path);
    const whole = namesakes.filter((file) => path.endsWith(`/${file}`));
    if (whole.length > 0) return topScoring(whole, (file) => file.length);

    // A container may mount one folder of the project. A path that names the file's other folders is a sibling's.
    const stated = path.split('/').reverse();
    const sharedEnd = (file: string): number => sharedStart(stated, file.split('/').reverse());
    const mounted = namesakes.filter((file) => {
      const shared = sharedEnd(file);
      const otherFolders = file.split('/').slice(0, -shared);
      return shared >= 2 && !stated.slice(shared).some((folder) => otherFolders.includes(folder));
    });
    return topScoring(mounted, sharedEnd);
  }

  #exactly(path: string): string[] {
    return this.#named(path).filter((file) => file === path);
  }

  #named(path: string): string[] {
    return this.#byName.get(nameOf(path)) ?? [];
  }
}

/**
 * Narrows equal matches to those in the report's own package. A package is what precedes the stated path, or for
 * layouts such as Maven's the folders that a match shares with the report.
 */
export function nearestTo(report: string, matches: readonly string[], stated?: string): readonly string[] {
  if (matches.length < 2) return matches;
  const inPackage = matches.filter(
    (file) => stated !== undefined && file.endsWith(stated) && report.startsWith(file.slice(0, -stated.length)),
  );
  if (inPackage.length > 0) return topScoring(inPackage, (file) => file.length);
  const folders = report.split('/').slice(0, -1);
  return topScoring(matches, (file) => sharedStart(folders, file.split('/')));
}

function sharedStart(a: readonly string[], b: readonly string[]): number {
  const differing = a.findIndex((part, index) => part !== b[index]);
  return differing === -1 ? a.length : differing;
}

function isAbsolute(path: string): boolean {
  return /^(?:[A-Za-z]:)?\//.test(path);
}

function pathOfUrl(url: string): string {
  const path = url.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
