import { memoize } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { readTexts, type FileTree } from '../../sources/files/file-tree.js';
import { asFolder, folderOf, resolvePath, nameOf } from '../../sources/files/paths.js';
import { splitSource } from '../code/source-text.js';
import {
  filesMatching,
  type ImportLanguage,
  type ImportLink,
  type ScannedProject,
  type Resolver,
  type Scan,
  type Statement,
} from './language.js';

export const go: ImportLanguage = { extensions: ['.go'], scan, resolver };

function scan(whole: string): Scan {
  // Go allows imports only before the first declaration, and nothing but imports there can hold a string.
  const header = whole.slice(0, /^(?:func|type|var|const)\b/m.exec(afterPackage(whole))?.index);
  const { text, spans } = splitSource('.go', header);
  const statements = spans
    .filter(({ kind }) => kind === 'string')
    .map(({ start, end }) => ({ specifier: text.slice(start + 1, end - 1), names: [] }));
  return {
    statements: [...statements, ...embeddedIn(whole)],
    opaque: statements.some(({ specifier }) => specifier === 'os/exec' || specifier === 'plugin'),
  };
}

function embeddedIn(text: string): Statement[] {
  return [...text.matchAll(/^[ \t]*\/\/go:embed[ \t](.*)/gm)]
    .flatMap(([, patterns = '']) => patterns.match(/"[^"]*"|`[^`]*`|\S+/g) ?? [])
    .map((written) => ({ specifier: written.replace(/^["`]?(?:all:)?|["`]$/g, ''), names: [], kind: 'pattern' }));
}

/** The text at the same offsets, without the opening comment, whose examples may look like declarations. */
function afterPackage(text: string): string {
  const start = Math.max(0, text.search(/^package \w+/m));
  return ' '.repeat(start) + text.slice(start);
}

/** The modules that the go.mod files among `paths` declare. Longer names come first, so the first match is the closest. */
export async function readGoModules(
  tree: FileTree,
  paths: readonly string[],
): Promise<{ name: string; folder: string }[]> {
  const manifests = paths.filter((path) => nameOf(path) === 'go.mod');
  return [...(await readTexts(tree, manifests))]
    .flatMap(([path, text]) => {
      const name = /^module[ \t]+"?([^\s"]+)/m.exec(text)?.[1];
      return name === undefined ? [] : { name, folder: folderOf(path) };
    })
    .sort((a, b) => b.name.length - a.name.length);
}

async function resolver({ tree, paths }: ScannedProject): Promise<Resolver> {
  const modules = await readGoModules(tree, [...paths]);

  const files = [...paths].filter((path) => path.endsWith('.go'));
  const packages = groupBy(
    files.filter((path) => !path.endsWith('_test.go')),
    folderOf,
  );
  const tests = groupBy(
    files.filter((path) => path.endsWith('_test.go')),
    folderOf,
  );
  const imported = memoize((specifier: string) => {
    const owner = modules.find(({ name }) => `${specifier}/`.startsWith(`${name}/`));
    return owner && packages.get(asFolder(resolvePath(owner.folder, specifier.slice(owner.name.length))));
  });

  // A pattern that matches a folder embeds all that is in it.
  const embedded = (folder: string, pattern: string): string[] =>
    [pattern, `${pattern}/**`].flatMap((glob) => filesMatching(paths, folder, glob));
  const testData = groupBy(
    [...paths].filter((path) => /(^|\/)testdata\//.test(path)),
    (path) => path.slice(0, path.search(/(?<=^|\/)testdata\//)),
  );

  return (path, { statements, opaque }) => {
    const folder = folderOf(path);
    const link = (group: string[] | undefined, implicit: boolean): ImportLink[] =>
      group ? [{ files: group, names: [], implicit }] : [];
    return {
      links: [
        ...link(packages.get(folder), true),
        ...(path.endsWith('_test.go') ? [tests, testData].flatMap((groups) => link(groups.get(folder), true)) : []),
        ...statements.flatMap(({ specifier, kind }) =>
          link(kind === 'pattern' ? embedded(folder, specifier) : imported(specifier), false),
        ),
      ],
      opaque: opaque || modules.length === 0,
    };
  };
}
