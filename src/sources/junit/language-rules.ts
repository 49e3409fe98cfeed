import { posix } from 'node:path';
import { chunk, memoize, uniq } from 'es-toolkit';
import { append, groupBy } from '../../core/collections.js';
import { belongsToTests } from '../../project/roles.js';
import { readTexts, type FileTree } from '../files/file-tree.js';
import { oneEndsWithOther } from '../files/paths.js';
import { declaredClasses, declaredGoTests } from './declarations.js';
import type { PathIndex } from './path-index.js';

const classExtensions = ['java', 'kt', 'groovy', 'scala', 'php', 'cs'];

/** Finds the files that can hold a test which a report names in its language's terms, not by path. */
export class LanguageRules {
  readonly #goTestsIn = memoize((folder: string) => this.#readGoTests(folder));

  constructor(
    private readonly index: PathIndex,
    private readonly files: FileTree,
  ) {}

  /** For `tests.unit.test_cart.TestTotal`. What follows the module is classes. */
  python(dotted: string): string[] {
    const parts = dotted.split('.');
    for (let end = parts.length; end > 0; end--) {
      const path = `${parts.slice(0, end).join('/')}.py`;
      const dropsOnlyClasses = parts.slice(end).every((part) => /^_*[A-Z]/.test(part));
      const matches = this.index.matches(path);
      if (matches.length > 0 && (dropsOnlyClasses || /(?:^|\/)test_[^/]*$|_test\.py$/.test(path))) return matches;
    }
    return [];
  }

  /** For `com.shop.CartTest$Empty(H2)`, in the JVM's languages, PHP and C#. */
  async qualifiedClass(classname: string): Promise<string[]> {
    const parts = classname
      .replace(/[$+([].*/s, '')
      .trim()
      .split(/[.\\]/);
    const outermost = parts.findIndex((part) => /^[A-Z]/.test(part));
    if (outermost === -1) return [];
    for (let end = parts.length; end > outermost; end--) {
      const name = parts.slice(0, end);
      const byPath = classExtensions.flatMap((extension) => this.index.endingIn(`${name.join('/')}.${extension}`));
      const matches = byPath.length > 0 ? byPath : ((await this.#declaredClasses()).get(name.join('.')) ?? []);
      // One word can as well be the title of a describe block.
      const plausible = name.length > 1 ? matches : matches.filter(belongsToTests);
      if (plausible.length > 0) return plausible;
    }
    return [];
  }

  async go(importPath: string, test: string): Promise<string[]> {
    const matches: string[] = [];
    for (const folder of await this.#goFoldersOf(importPath)) {
      matches.push(...((await this.#goTestsIn(folder)).get(test) ?? []));
    }
    return matches;
  }

  /** For the binary `shop::cart`, or for the unit tests of the module `cart::tests` in the crate `shop`. */
  async rust(binary: string, module: string): Promise<string[]> {
    const [crate = '', target] = binary.split('::');
    const folder = (await this.#crates()).get(crate);
    if (folder === undefined) return [];
    const modules = module.split('::').filter(Boolean);
    const places =
      target === undefined
        ? modules
            .map((_, dropped) => `src/${modules.slice(0, modules.length - dropped).join('/')}`)
            .flatMap((path) => [`${path}.rs`, `${path}/mod.rs`])
            .concat('src/lib.rs')
        : [`tests/${target}.rs`, `tests/${target}/main.rs`];
    return places
      .map((place) => posix.join(folder, place))
      .filter((path) => this.index.has(path))
      .slice(0, 1);
  }

  async #goFoldersOf(importPath: string): Promise<string[]> {
    const folders = this.#goFolders();
    const byModule = [...(await this.#goModules())]
      .filter(([module]) => `${importPath}/`.startsWith(`${module}/`))
      .map(([module, folder]) => posix.join(folder, importPath.slice(module.length)))
      .filter((folder) => folders.has(folder));
    if (byModule.length > 0) return uniq(byModule);
    // Without a go.mod in the project, or with shortened package names.
    const byEnding = [...folders.keys()].filter((folder) => oneEndsWithOther(importPath, folder));
    return byEnding.length === 0 && folders.has('.') ? ['.'] : byEnding;
  }

  async #readGoTests(folder: string): Promise<Map<string, string[]>> {
    const tests = new Map<string, string[]>();
    for (const [path, text] of await readTexts(this.files, this.#goFolders().get(folder) ?? [])) {
      for (const name of declaredGoTests(text)) append(tests, name, path);
    }
    return tests;
  }

  readonly #goFolders = memoize(() =>
    groupBy(
      this.index.paths.filter((path) => path.endsWith('_test.go')),
      (path) => posix.dirname(path),
    ),
  );

  readonly #goModules = memoize(() => this.#foldersByName('go.mod', /^module[ \t]+"?([^\s"]+)/m));

  readonly #crates = memoize(() => this.#foldersByName('Cargo.toml', /^name[ \t]*=[ \t]*["']([\w-]+)/m));

  async #foldersByName(manifest: string, declaration: RegExp): Promise<Map<string, string>> {
    const folders = new Map<string, string>();
    for (const [path, text] of await readTexts(this.files, this.index.endingIn(manifest))) {
      const name = declaration.exec(text)?.[1];
      if (name !== undefined) folders.set(name, posix.dirname(path));
    }
    return folders;
  }

  /** Outside Java, a class need not be in a file or folder of its name. */
  readonly #declaredClasses = memoize(async () => {
    const classes = new Map<string, string[]>();
    const sources = this.index.paths.filter(
      (path) => classExtensions.includes(posix.extname(path).slice(1)) && /test|spec/i.test(path),
    );
    for (const batch of chunk(sources, 500)) {
      for (const [path, text] of await readTexts(this.files, batch)) {
        for (const name of declaredClasses(path, text)) append(classes, name, path);
      }
    }
    return classes;
  });
}
