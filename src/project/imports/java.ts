import { memoize } from 'es-toolkit';
import { append } from '../../core/collections.js';
import { belongsToTests } from '../roles.js';
import { folderOf, nameOf } from '../../sources/files/paths.js';
import { splitSource } from '../code/source-text.js';
import {
  linkTo,
  throughLast,
  type ImportLanguage,
  type ImportLink,
  type ScannedProject,
  type Resolver,
  type Scan,
} from './language.js';

const declaration = /\b(package|import)[ \t]+(?:static[ \t]+)?([\w.$]+)/g;
/** Containers and reflection make objects of classes that nothing imports. */
const runsCodeElsewhere =
  /^(org\.springframework|io\.(quarkus|micronaut|cucumber)|com\.google\.inject|(javax|jakarta)\.(inject|enterprise)|java\.util\.ServiceLoader|java\.lang\.reflect|org\.openqa)\b/;

export const java: ImportLanguage = {
  extensions: ['.java', '.kt'],
  scan,
  resolver: (project) => Promise.resolve(resolver(project)),
};

function scan(text: string): Scan {
  const declared = [...splitSource('.java', throughLast(declaration, text)).code.matchAll(declaration)];
  const named = (keyword: string): string[] =>
    declared.flatMap(([, found, name = '']) => (found === keyword ? name.replace(/\.$/, '') : []));
  const imports = named('import');
  return {
    statements: imports.map((specifier) => ({ specifier, names: [specifier.slice(specifier.lastIndexOf('.') + 1)] })),
    packageName: named('package')[0] ?? '',
    opaque: text.includes('Class.forName(') || imports.some((specifier) => runsCodeElsewhere.test(specifier)),
  };
}

function resolver({ paths, scans }: ScannedProject): Resolver {
  const packageByFolder = new Map([...scans].map(([path, { packageName }]) => [folderOf(path), packageName]));
  const classes = new Map<string, string[]>();
  const mainFiles = new Map<string, string[]>();
  const testFiles = new Map<string, string[]>();
  for (const path of paths) {
    if (!/\.(java|kt)$/.test(path)) continue;
    // A file that was removed, or not read, belongs where its neighbours do.
    const packageName = scans.get(path)?.packageName ?? packageByFolder.get(folderOf(path));
    if (packageName === undefined) continue;
    append(classes, `${packageName}.${nameOf(path).replace(/\.\w+$/, '')}`, path);
    append(belongsToTests(path) ? testFiles : mainFiles, packageName, path);
  }

  function wholePackage(name: string, fromTests: boolean, names: readonly string[], implicit: boolean): ImportLink[] {
    return [mainFiles.get(name), fromTests ? testFiles.get(name) : undefined].flatMap((files) =>
      files ? { files, names, implicit } : [],
    );
  }

  /** The class that a name is, or is a member of. */
  const classFiles = memoize((specifier: string): string[] | undefined => {
    const parts = specifier.split('.', 32);
    return parts.map((_, index) => classes.get(parts.slice(0, index + 1).join('.'))).findLast(Boolean);
  });

  return (path, { statements, packageName = '', opaque }) => {
    const fromTests = belongsToTests(path);
    const imported = statements.flatMap(({ specifier, names }) => {
      const files = classFiles(specifier);
      if (files) return files.map((file) => linkTo(file, names));
      // Either `import a.b.*`, or one of Kotlin's declarations, which may be in a file of any name.
      const isPackage = mainFiles.has(specifier) || testFiles.has(specifier);
      const name = isPackage ? specifier : specifier.replace(/\.[^.]*$/, '');
      return wholePackage(name, fromTests, isPackage ? [] : names, false);
    });
    return { links: [...wholePackage(packageName, fromTests, [], true), ...imported], opaque };
  };
}
