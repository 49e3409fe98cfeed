import type { FileTree } from '../../sources/files/file-tree.js';
import { globMatcher } from '../../sources/files/globs.js';
import { asFolder, folderOf, resolvePath } from '../../sources/files/paths.js';

/** An import as it is written. */
export interface Statement {
  specifier: string;
  /** The names that it takes from the module, where it lists them. */
  names: string[];
  /** A `pattern` is a glob. A `mock` also loads the module's manual mock. An `asset` is a path that may lead nowhere. */
  kind?: 'pattern' | 'mock' | 'asset';
}

/** What a file's text says, whatever the file's place. It is cached by blob. */
export interface Scan {
  statements: Statement[];
  /** The package that the file declares, in Java and Kotlin. */
  packageName?: string;
  /** The file may also run project code that no import names: by a computed name, in a child process, in a browser. */
  opaque: boolean;
}

export interface ImportLink {
  /** One file, or all those of a package. Links to one package share the array, which keeps the graph linear. */
  files: readonly string[];
  names: readonly string[];
  /** Loaded without being named: the file's own package, a parent `__init__.py`, a `conftest.py`. */
  implicit: boolean;
}

export interface ResolvedFile {
  links: ImportLink[];
  /** As in {@link Scan}, or one of its imports is neither in the project nor a known dependency. */
  opaque: boolean;
}

export interface ScannedProject {
  tree: FileTree;
  /** Every file that an import may lead to. */
  paths: ReadonlySet<string>;
  /** The scanned files of this language. */
  scans: ReadonlyMap<string, Scan>;
  onBrokenManifest: (path: string) => void;
}

export type Resolver = (path: string, scan: Scan) => ResolvedFile;

export interface ImportLanguage {
  extensions: readonly string[];
  scan(text: string): Scan;
  resolver(project: ScannedProject): Promise<Resolver>;
}

export function linkTo(path: string, names: readonly string[] = [], implicit = false): ImportLink {
  return { files: [path], names, implicit };
}

/** The files that a glob matches from a folder, whose own name is no pattern. */
export function filesMatching(paths: ReadonlySet<string>, folder: string, pattern: string): string[] {
  const fixed = folderOf(pattern.replace(/[*?[{(].*/s, ''));
  const base = asFolder(resolvePath(folder, fixed));
  const matches = globMatcher([pattern.slice(fixed.length)]);
  return [...paths].filter((path) => path.startsWith(base) && matches(path.slice(base.length)));
}

/** The text up to a little past the last match. Imports come first in most files, so the rest needs no lexing. */
export function throughLast(pattern: RegExp, text: string): string {
  let end = 0;
  while (pattern.test(text)) end = pattern.lastIndex + 500;
  return text.slice(0, end);
}
