import { isBuiltin } from 'node:module';
import { memoize, uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { asFolder, folderOf, resolvePath, nameOf, upwardsFrom } from '../../sources/files/paths.js';
import { isInFixtures } from '../roles.js';
import { targetsFor, readAliases, readPackages, type Package } from './javascript-manifests.js';
import { filesMatching, linkTo, type ImportLink, type ScannedProject, type Resolver } from './language.js';

export const scriptExtensions = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs', '.vue', '.svelte'];

const omittedEndings = [...scriptExtensions, '.json', '.d.ts'];
const compiledEnding = /(\.d)?\.[cm]?[jt]sx?$/;
const outputFolder = /(?<=^|\/)(?:dist|build|out|lib|esm?|cjs)\/(?:(?:esm?|es\d+|cjs|commonjs|node|types|src)\/)?/g;
/** What Vite, Nuxt, SvelteKit and Jest are usually told in config files that are code, and so cannot be read. */
const customaryAlias = /^(?:[@~]\/|(?=src\/)|\$(?=lib\b))/;

/** Specifiers with a scheme, and test runners, which a package often leaves to the workspace around it to declare. */
const alwaysExternal = /^[a-z]+:|^(@jest|vitest|mocha|chai|ava)(\/|$)/;

export async function javascriptResolver(project: ScannedProject): Promise<Resolver> {
  const { paths } = project;
  const packages = await readPackages(project);
  const aliasesByFolder = await readAliases(project, packages);
  const packageByFolder = new Map(packages.map((found) => [found.folder, found]));
  const workspaces = groupBy(
    packages.filter(({ folder }) => !isInFixtures(folder)),
    ({ name }) => name,
  );
  const dependencies = new Set(packages.flatMap((found) => found.dependencies));

  function fileAt(place: string): string | undefined {
    const withEnding = (stem: string): string | undefined => {
      const ending = omittedEndings.find((candidate) => paths.has(stem + candidate));
      return ending && stem + ending;
    };
    if (paths.has(place) && !/\.d\.[cm]?ts$/.test(place)) return place;
    return withEnding(place.replace(compiledEnding, '')) ?? withEnding(`${asFolder(place)}index`);
  }

  /** A place in build output stands for the source that it is built from. */
  function sourceAt(place: string): string | undefined {
    const found = fileAt(place);
    if (found !== undefined && !/(^|\/)dist\/|\.d\.[cm]?ts$/.test(found)) return found;
    const output = [...asFolder(place).matchAll(outputFolder)].at(-1);
    if (!output) return found;
    const [before, after] = [place.slice(0, output.index), place.slice(output.index + output[0].length)];
    return firstFound([resolvePath(before, `src/${after}`), resolvePath(before, `source/${after}`)], fileAt) ?? found;
  }

  function inPackage({ folder, exports }: Package, subpath: string): string | undefined {
    const usual = [resolvePath(folder, subpath), resolvePath(folder, `src/${subpath}`)];
    return firstFound([...targetsFor(exports, `.${subpath}`), ...usual], sourceAt);
  }

  const atPlace = memoize((place: string) => {
    const owner = packageByFolder.get(asFolder(place));
    return owner ? inPackage(owner, '') : sourceAt(place);
  });

  /** Resolves what is not relative, for the files under one package.json or tsconfig. */
  const scopeResolver = memoize((scope: string) => {
    const above = upwardsFrom(scope);
    const owner = firstFound(above, (folder) => packageByFolder.get(folder));
    const aliases = above.flatMap((folder) => aliasesByFolder.get(folder) ?? []);
    return memoize((specifier: string): string | undefined => {
      const mapped = [owner?.imports ?? [], ...aliases.map((found) => found.paths)];
      const aliased = firstFound(
        mapped.flatMap((map) => targetsFor(map, specifier)),
        atPlace,
      );
      if (aliased !== undefined || isBuiltin(specifier)) return aliased;
      const name = packageNameIn(specifier);
      const named = owner?.name === name ? owner : workspaces.get(name)?.[0];
      const bases = aliases.flatMap(({ baseFolder }) => baseFolder ?? []);
      const customary = customaryAlias.test(specifier) ? ['src/', ''] : [];
      return (
        firstFound(bases, (base) => sourceAt(resolvePath(base, specifier))) ??
        (named && inPackage(named, specifier.slice(name.length))) ??
        firstFound(customary, (base) =>
          fileAt(resolvePath(owner?.folder ?? '', base + specifier.replace(customaryAlias, ''))),
        )
      );
    });
  });
  const scopeOf = memoize(
    (folder: string) => upwardsFrom(folder).find((at) => packageByFolder.has(at) || aliasesByFolder.has(at)) ?? '',
  );

  function isExternal(specifier: string): boolean {
    const name = packageNameIn(specifier);
    return isBuiltin(specifier) || alwaysExternal.test(specifier) || (dependencies.has(name) && !workspaces.has(name));
  }

  /** Vite takes a leading slash from the package's folder, and a leading `**` from anywhere in it. */
  function filesOfPattern(folder: string, pattern: string): string[] {
    if (pattern.startsWith('.')) return filesMatching(paths, folder, pattern);
    const above = upwardsFrom(folder);
    const root = above.find((at) => packageByFolder.has(at)) ?? '';
    const aliased = above
      .flatMap((at) => aliasesByFolder.get(at) ?? [])
      .flatMap((found) => targetsFor(found.paths, pattern));
    return [
      ...aliased.flatMap((target) => filesMatching(paths, '', target)),
      ...filesMatching(paths, root, pattern.replace(/^\//, '').replace(/^[@~]\//, 'src/')),
    ];
  }

  const mockFolders = uniq([...paths].flatMap((path) => /^(?:.*\/)?__mocks__\//.exec(path)?.[0] ?? []));
  /** Jest puts these in a package's place without being asked. */
  const packageMocks = memoize((specifier: string) =>
    mockFolders.flatMap((folder) => fileAt(folder + specifier.replace(/^node:/, '')) ?? []),
  );

  return (path, scan) => {
    const folder = folderOf(path);
    const links: ImportLink[] = [];
    let { opaque } = scan;
    for (const statement of scan.statements) {
      if (statement.kind === 'pattern') {
        const files = filesOfPattern(folder, statement.specifier);
        links.push({ files, names: [], implicit: false });
        opaque ||= files.length === 0;
        continue;
      }
      const [specifier = ''] = statement.specifier.split('?', 1);
      const file = specifier.startsWith('.')
        ? atPlace(resolvePath(folder, specifier))
        : scopeResolver(scopeOf(folder))(specifier);
      if (file === undefined) opaque ||= statement.kind !== 'asset' && !isExternal(specifier);
      else links.push(linkTo(file, statement.names));
      if (!specifier.startsWith('.')) links.push(...packageMocks(specifier).map((mock) => linkTo(mock, [], true)));
      const mock = file && statement.kind === 'mock' && fileAt(`${folderOf(file)}__mocks__/${nameOf(file)}`);
      if (mock) links.push(linkTo(mock, statement.names));
    }
    const snapshot = `${folder}__snapshots__/${nameOf(path)}.snap`;
    if (paths.has(snapshot)) links.push(linkTo(snapshot, [], true));
    return { links, opaque };
  };
}

function packageNameIn(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

function firstFound<Value>(places: string[], find: (place: string) => Value | undefined): Value | undefined {
  for (const place of places) {
    const found = find(place);
    if (found !== undefined) return found;
  }
  return undefined;
}
