import { memoize, uniq } from 'es-toolkit';
import { append } from '../../core/collections.js';
import { isTestFile } from '../roles.js';
import { asFolder, folderOf, resolvePath, nameOf, parentOf, upwardsFrom } from '../../sources/files/paths.js';
import { splitSource } from '../code/source-text.js';
import {
  linkTo,
  throughLast,
  type ImportLanguage,
  type ImportLink,
  type ScannedProject,
  type Resolver,
  type Scan,
  type Statement,
} from './language.js';

const importSite =
  /\bimport\b[ \t]*(?:\([^()]*)?|\b(?:patch|setattr|import_module|importorskip|__import__)\(|\bpytest_plugins\b/g;
const importStatement =
  /(?:^|[;:])[ \t]*(?:from[ \t]+([\p{L}\w.]+)[ \t]+)?import\b[ \t]*(\([^()]*|(?:[^\n;\\]|\\\n){0,4000})/gmu;
/** Calls that take a module's name, or a name inside one, as text. */
const namedInText =
  /\b(?:(import_module|__import__)|patch|setattr|importorskip)\(\s{0,200}|\bpytest_plugins\s?=\s?[[(]?[\s",]{0,4000}/g;
const dottedText = /['"]([\w.]{1,300})['"](?!\s?[+%.])/g;
const runsCodeElsewhere = /^(subprocess|runpy|pkgutil|pexpect|django|selenium|playwright|importlib\.(util|metadata))\b/;

export const python: ImportLanguage = {
  extensions: ['.py'],
  scan,
  resolver: (project) => Promise.resolve(resolver(project)),
};

function scan(whole: string): Scan {
  const { text, code } = splitSource('.py', throughLast(importSite, whole));
  const statements: Statement[] = [];
  let opaque = false;
  for (const [, from, list = ''] of code.matchAll(importStatement)) {
    const items = list.split(',').flatMap((item) => /[\p{L}\w.]+/u.exec(item)?.[0] ?? []);
    if (from !== undefined) statements.push({ specifier: from, names: items });
    else for (const specifier of items) statements.push({ specifier, names: [] });
  }
  for (const { 0: call, 1: loader, index } of code.matchAll(namedInText)) {
    const end = index + call.length;
    const written = call.endsWith('(') || !call.includes('"') ? textAt(text, end) : text.slice(index, end);
    const named = [...written.matchAll(dottedText)].map(([, specifier = '']) => ({ specifier, names: [] }));
    statements.push(...named);
    opaque ||= loader !== undefined && named.length === 0;
  }
  return { statements, opaque: opaque || statements.some(({ specifier }) => runsCodeElsewhere.test(specifier)) };
}

/** The string that starts at an offset, and the two characters after it. */
function textAt(text: string, offset: number): string {
  return /^['"][\w.]*['"].{0,2}/.exec(text.slice(offset, offset + 300))?.[0] ?? '';
}

function partsOf(specifier: string): string[] {
  return specifier.split('.').filter(Boolean);
}

function resolver({ paths }: ScannedProject): Resolver {
  const files = [...paths].filter((path) => path.endsWith('.py'));
  const folders = new Set(uniq(files.map(folderOf)).flatMap(upwardsFrom));
  const isPackage = (folder: string): boolean => paths.has(`${folder}__init__.py`);
  const moduleAt = (place: string): string | undefined =>
    [`${asFolder(place)}__init__.py`, `${place}.py`].find((file) => paths.has(file));

  // Any top-level package may be installed, and so may whatever is in a src folder.
  const installedRoots = new Map<string, string[]>();
  for (const place of [...folders, ...files]) {
    const parent = parentOf(place);
    if (nameOf(parent.slice(0, -1)) === 'src' || (place !== '' && isPackage(place) && !isPackage(parent)))
      append(installedRoots, place.slice(parent.length).replace(/\/$|\.py$/, ''), parent);
  }

  /** What importing `parts` from one root loads, outermost first. The parts may go on into a module's own names. */
  function modulesAlong(root: string, parts: string[]): string[] {
    const modules: string[] = [];
    let folder = root;
    for (const part of parts) {
      const found = moduleAt(folder + part);
      if (found !== undefined) modules.push(found);
      folder += `${part}/`;
      if (!folders.has(folder)) break;
    }
    return modules;
  }

  // Most folders share their roots, and most of what they import.
  const loaderAt = memoize((root: string) => memoize((specifier: string) => modulesAlong(root, partsOf(specifier))));

  const absoluteImporter = memoize(
    (nearRoots: readonly string[]) =>
      memoize((specifier: string): string[] =>
        // A folder of tests often mirrors the package's name, so the root that explains the most parts wins.
        [...nearRoots, ...(installedRoots.get(specifier.split('.', 1).join('')) ?? [])]
          .map((root) => loaderAt(root)(specifier))
          .reduce((best, modules) => (modules.length > best.length ? modules : best), []),
      ),
    { getCacheKey: (nearRoots) => nearRoots.join('\0') },
  );

  const importerIn = memoize((folder: string) => {
    const importAbsolute = absoluteImporter(
      upwardsFrom(folder).flatMap((above) => [
        ...(isPackage(above) && above !== '' ? [] : [above]),
        ...[`${above}src/`, `${above}lib/`].filter((root) => folders.has(root) && !isPackage(root)),
      ]),
    );
    return (specifier: string): string[] => {
      if (!specifier.startsWith('.')) return importAbsolute(specifier);
      const dots = /^\.*/.exec(specifier)?.[0].length ?? 1;
      const base = asFolder(resolvePath(folder, '../'.repeat(dots - 1)));
      return [...(isPackage(base) ? [`${base}__init__.py`] : []), ...loaderAt(base)(specifier)];
    };
  });

  const loadedWith = memoize((folder: string) => {
    const present = (name: string): ImportLink[] =>
      upwardsFrom(folder).flatMap((above) => (paths.has(above + name) ? linkTo(above + name, [], true) : []));
    return { packages: present('__init__.py'), fixtures: present('conftest.py') };
  });

  return (path, { statements, opaque }) => {
    const folder = folderOf(path);
    const load = importerIn(folder);
    const { packages, fixtures } = loadedWith(folder);
    const links = [...packages, ...(fixtures.length > 0 && isTestFile(path) ? fixtures : [])];
    for (const { specifier, names } of statements) {
      // In `from a import b`, b is a submodule or else a name in a. Outer packages are linked from the inner module.
      const targets =
        names.length === 0
          ? [specifier]
          : names.map((name) => `${specifier}${specifier.endsWith('.') ? '' : '.'}${name}`);
      for (const file of uniq(targets.flatMap((target) => load(target).at(-1) ?? []))) links.push(linkTo(file, names));
    }
    return { links, opaque };
  };
}
