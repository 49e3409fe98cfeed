import { isFields, type Fields } from '../../core/plain-data.js';
import { readTexts } from '../../sources/files/file-tree.js';
import { parseLenientJson } from '../../sources/files/lenient-json.js';
import { maxDocumentSize } from '../../sources/files/limits.js';
import { asFolder, folderOf, resolvePath } from '../../sources/files/paths.js';
import type { ScannedProject } from './language.js';

/** Patterns with at most one `*`, each with its targets as project paths, in order of preference. */
export type PathMap = [pattern: string, targets: string[]][];

export interface Package {
  folder: string;
  name: string | undefined;
  /** By subpath, such as `.` or `./cart`. */
  exports: PathMap;
  /** The `#private` specifiers. */
  imports: PathMap;
  dependencies: string[];
}

export interface Aliases {
  paths: PathMap;
  baseFolder: string | undefined;
}

const deepestNesting = 8;
const dependencyFields = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

export async function readPackages({ tree, paths, onBrokenManifest }: ScannedProject): Promise<Package[]> {
  const manifests = [...paths].filter((path) => path === 'package.json' || path.endsWith('/package.json'));
  return [...(await readTexts(tree, manifests))].map(([path, text]) => {
    const folder = folderOf(path);
    const fields = parseFields(path, text, onBrokenManifest);
    const mapOf = (entries: [string, unknown][]): PathMap =>
      entries.map(([pattern, value]) => [pattern, stringsIn(value).map((target) => resolvePath(folder, target))]);
    const subpaths = Object.entries(fieldsOf(fields.exports)).filter(([key]) => key.startsWith('.'));
    const main = subpaths.length > 0 ? fieldsOf(fields.exports)['.'] : fields.exports;
    return {
      folder,
      name: typeof fields.name === 'string' ? fields.name : undefined,
      exports: mapOf([['.', [fields.source, main, fields.main, fields.module]], ...subpaths]),
      imports: mapOf(Object.entries(fieldsOf(fields.imports))),
      dependencies: dependencyFields.flatMap((field) => Object.keys(fieldsOf(fields[field]))),
    };
  });
}

/** The aliases of each folder's tsconfig and jsconfig files, with what they extend. */
export async function readAliases(
  { tree, paths, onBrokenManifest }: ScannedProject,
  packages: Package[],
): Promise<Map<string, Aliases[]>> {
  const configs = new Map<string, Fields>();
  const parentsOf = (path: string): string[] =>
    stringsIn(configs.get(path)?.extends).flatMap((name) => {
      const owner = packages.find((candidate) => candidate.name && `${name}/`.startsWith(`${candidate.name}/`));
      const place = owner
        ? resolvePath(owner.folder, name.slice(owner.name?.length))
        : resolvePath(folderOf(path), name);
      return [place, `${place}.json`, `${asFolder(place)}tsconfig.json`].find((file) => paths.has(file)) ?? [];
    });

  const named = [...paths].filter((path) => path.endsWith('.json') && /(^|\/)[jt]sconfig[^/]*$/.test(path));
  for (let unread = named; unread.length > 0; unread = unread.flatMap(parentsOf).filter((path) => !configs.has(path))) {
    const texts = await readTexts(tree, unread);
    for (const path of unread) configs.set(path, parseFields(path, texts.get(path) ?? '', onBrokenManifest));
  }

  /** An option's value, and the folder of the file that sets it. The last of several parents wins. */
  function option(path: string, key: string, seen = new Set<string>()): { value: unknown; folder: string } | undefined {
    if (seen.has(path)) return undefined;
    seen.add(path);
    const value = fieldsOf(configs.get(path)?.compilerOptions)[key];
    if (value !== undefined) return { value, folder: folderOf(path) };
    return parentsOf(path)
      .reverse()
      .map((parent) => option(parent, key, seen))
      .find(Boolean);
  }

  const byFolder = new Map<string, Aliases[]>();
  for (const path of named) {
    const folder = folderOf(path);
    const place = (from: string, way: string): string =>
      way.startsWith('${configDir}') ? resolvePath(folder, way.slice('${configDir}'.length)) : resolvePath(from, way);
    const [base, map] = [option(path, 'baseUrl'), option(path, 'paths')];
    const baseFolder = typeof base?.value === 'string' ? asFolder(place(base.folder, base.value)) : undefined;
    const aliases: Aliases = {
      baseFolder,
      paths: Object.entries(fieldsOf(map?.value)).map(([pattern, targets]) => [
        pattern,
        stringsIn(targets).map((target) => place(baseFolder ?? map?.folder ?? '', target)),
      ]),
    };
    const others = byFolder.get(folder) ?? [];
    byFolder.set(
      folder,
      path.endsWith('/tsconfig.json') || path === 'tsconfig.json' ? [aliases, ...others] : [...others, aliases],
    );
  }
  return byFolder;
}

/** The targets for a specifier: those of an exact pattern first, then those with the longest text before the `*`. */
export function targetsFor(map: PathMap, specifier: string): string[] {
  return map
    .flatMap(([pattern, targets]) => {
      const [start = '', end] = pattern.split('*');
      if (end === undefined) return pattern === specifier ? { rank: specifier.length + 1, targets } : [];
      const rest = specifier.slice(start.length);
      if (!specifier.startsWith(start) || !rest.endsWith(end)) return [];
      const middle = rest.slice(0, rest.length - end.length);
      return { rank: start.length, targets: targets.map((target) => target.split('*').join(middle)) };
    })
    .sort((a, b) => b.rank - a.rank)
    .flatMap(({ targets }) => targets);
}

function parseFields(path: string, text: string, onBroken: ScannedProject['onBrokenManifest']): Fields {
  // TypeScript accepts an empty config.
  if (text.trim() === '') return {};
  try {
    if (text.length <= maxDocumentSize) return fieldsOf(parseLenientJson(text));
  } catch {
    // Reported below, as one that is too large is.
  }
  onBroken(path);
  return {};
}

function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

/** Every target under every condition, since a test runner may use any of them. */
function stringsIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth > deepestNesting) return [];
  return Object.values(value).flatMap((inner) => stringsIn(inner, depth + 1));
}
