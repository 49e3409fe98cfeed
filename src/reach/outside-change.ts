import { isFields } from '../core/plain-data.js';
import { isDependencyFile, roleOf } from '../project/roles.js';
import { listPaths, readTexts, type FileTree } from '../sources/files/file-tree.js';
import { parseLenientJson } from '../sources/files/lenient-json.js';
import { folderOf, resolvePath, nameOf, upwardsFrom } from '../sources/files/paths.js';

/** What a change outside the project's folder means for its tests. */
export interface OutsideChange {
  /** A file in a package that the project depends on, directly or not. */
  dependency: string | undefined;
  /** A file that is no document and belongs to no other package, so that the project may be using it. */
  unowned: string | undefined;
}

const manifestName =
  /^(?:package\.json|go\.mod|pyproject\.toml|setup\.(?:py|cfg)|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?)$/;
const pointsElsewhere = /^(?:[jt]sconfig[^/]*\.json|(?:jest|vitest|vite)\.config\.\w+)$/;

/**
 * `repository` holds all its files, and the paths are from its top. One package depends on another if its manifests
 * or its config name that package or point into its folder.
 */
export async function classifyOutsideChange(
  repository: FileTree,
  prefix: string,
  changed: readonly string[],
): Promise<OutsideChange> {
  const paths = await listPaths(repository);
  const texts = await readTexts(
    repository,
    paths.filter((path) => (isDependencyFile(path) ? roleOf(path) !== 'derived' : pointsElsewhere.test(nameOf(path)))),
  );
  const packages = new Map<string, string>();
  for (const [path, text] of texts) {
    const folder = folderOf(path);
    if (manifestName.test(nameOf(path)) && !prefix.startsWith(folder))
      packages.set(folder, declaredName(path, text) ?? packages.get(folder) ?? nameOf(folder.slice(0, -1)));
  }
  const ownerOf = (path: string): string | undefined => upwardsFrom(folderOf(path)).find((at) => packages.has(at));

  const used = new Set([prefix]);
  for (const user of used) {
    for (const [path, text] of texts) {
      if (!path.startsWith(user)) continue;
      const words = new Set(text.match(/[\w@./-]+/g)?.map(normalise));
      for (const [folder, name] of packages) if (words.has(normalise(name))) used.add(folder);
      for (const way of text.match(/\.\.\/[\w@./-]+/g) ?? [])
        used.add(ownerOf(`${resolvePath(folderOf(path), way)}/`) ?? prefix);
    }
  }
  const files = changed.filter((path) => roleOf(path) !== 'documentation');
  return {
    dependency: files.find((path) => roleOf(path) !== 'test' && [...used].some((folder) => path.startsWith(folder))),
    unowned: files.find((path) => ownerOf(path) === undefined),
  };
}

function declaredName(path: string, text: string): string | undefined {
  if (!path.endsWith('.json')) return /^(?:module\s+|name\s*=\s*)["']?([^\s"']+)/m.exec(text)?.[1];
  try {
    const fields = parseLenientJson(text);
    return isFields(fields) && typeof fields.name === 'string' ? fields.name : undefined;
  } catch {
    return undefined;
  }
}

/** Python takes `shop_core` and `Shop-Core` for one package. */
function normalise(name: string): string {
  return name.toLowerCase().replaceAll('_', '-');
}
