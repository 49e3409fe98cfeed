import { realpathSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { compareNaturally } from '../../core/collections.js';
import { isInside } from '../files/containment.js';
import { globMatcher, isExclusion } from '../files/globs.js';
import { statOf } from '../files/named-files.js';
import { forwardSlashes } from '../files/paths.js';

export interface ReportFile {
  /** Relative to the project's root if it is inside, with forward slashes. */
  path: string;
  absolutePath: string;
  /** Its path is in the project, but a symbolic link, which a pull request can add, leads elsewhere. */
  leadsOut: boolean;
}

const searchedOnlyIfNamed = ['.git', 'node_modules'];

/** Searches the disk, since git usually ignores reports. A folder stands for the XML files under it. */
export function findReports(root: string, patterns: readonly string[]): ReportFile[] {
  const tidy = patterns.map((pattern) => forwardSlashes(pattern.trim())).filter((pattern) => pattern !== '');
  const isExcluded = globMatcher(tidy.filter(isExclusion).map((pattern) => pattern.slice(1)));
  const byTarget = new Map<string, ReportFile>();
  for (const absolutePath of tidy.flatMap((pattern) => (isExclusion(pattern) ? [] : expand(root, pattern)))) {
    const path = forwardSlashes(isInside(root, absolutePath) ? relative(root, absolutePath) : absolutePath);
    if (isExcluded(path) || isExcluded(forwardSlashes(absolutePath))) continue;
    const target = realpathSync.native(absolutePath);
    const leadsOut = isInside(root, absolutePath) && !isInside(realpathSync.native(root), target);
    byTarget.set(target, { path, absolutePath, leadsOut });
  }
  return [...byTarget.values()].sort((a, b) => compareNaturally(a.path, b.path));
}

function expand(root: string, pattern: string): string[] {
  const literal = resolve(root, pattern);
  const found = statOf(literal);
  if (found) return found.isDirectory() ? search(literal, '**/*.[xX][mM][lL]') : found.isFile() ? [literal] : [];

  // The root's own name may hold brackets, which are no pattern.
  const rootPrefix = `${forwardSlashes(root)}/`;
  const { base, glob } = picomatch.scan(pattern.startsWith(rootPrefix) ? pattern.slice(rootPrefix.length) : pattern);
  return glob ? search(resolve(root, base), glob) : [];
}

function search(base: string, glob: string): string[] {
  // The search skips a link that it cannot resolve. A link to a folder could lead it through the whole disk.
  const resolveFileLink = (link: string): string => {
    const target = realpathSync.native(link);
    if (statSync(target).isFile() && isInside(realpathSync.native(base), target)) return target;
    throw new Error(`${link} is not followed.`);
  };
  return globSync(glob, {
    cwd: base,
    dot: true,
    expandDirectories: false,
    ignore: searchedOnlyIfNamed.filter((name) => !glob.includes(`${name}/`)).map((name) => `**/${name}/**`),
    fs: { realpathSync: resolveFileLink as typeof realpathSync },
  }).map((path) => resolve(base, path));
}
