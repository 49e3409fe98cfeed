import { belongsToTests } from '../../project/roles.js';
import type { FileTree } from '../files/file-tree.js';
import { forwardSlashes } from '../files/paths.js';
import { keptName } from './kept-text.js';
import { LanguageRules } from './language-rules.js';
import { nearestTo, type PathIndex } from './path-index.js';
import type { ParsedCase } from './report-parser.js';

/** Why a case has no file: the report gives none, gives one that the project lacks, or fits several. */
export type Miss = 'unnamed' | 'missing' | 'ambiguous';

export type Placement = { group: string } & ({ file: string } | { file: undefined; miss: Miss });

const sourcePath = /^[^<>|\n]{1,500}\.(?:[cm]?[jt]sx?|py|rb|phpt?|go|rs|exs|dart|feature|vue|svelte|bats|lua|swift)$/;
const dottedName = /^[\p{L}\d_-]+(?:\.[\p{L}\d_-]+)*$/u;
const className = /^[\p{L}\d_]+(?:[.\\][\p{L}\d_]+)*(?:$|[$+([])/u;
const goTest = /^(?:Test|Example|Fuzz|Benchmark)[\p{L}\d_]*(?=$|\/)/u;
/** Few enough to die in V8's young generation. Remembering more costs a hundred megabytes of heap. */
const mostRemembered = 200;

/** Places the cases of a report in the project's test files. It never chooses between equal matches. */
export class TestFiles {
  readonly #rules: LanguageRules;
  #placed = new Map<string, Placement>();

  constructor(
    private readonly index: PathIndex,
    files: FileTree,
  ) {
    this.#rules = new LanguageRules(index, files);
  }

  async place(testCase: ParsedCase, report: string): Promise<Placement> {
    const clues = cluesOf(testCase);
    const key = [report, ...Object.values(clues)].join('\0');
    const placement = this.#placed.get(key) ?? (await this.#place(clues, report));
    // Not clear(): V8 keeps a map that has once grown old in the old generation, and all that passes through it too.
    if (this.#placed.size >= mostRemembered) this.#placed = new Map();
    this.#placed.set(key, placement);
    return placement;
  }

  async #place(clues: Clues, report: string): Promise<Placement> {
    const stated = clues.file || [clues.classname, clues.suite].find((name) => isTestPath(name, clues));
    const path = stated && this.index.tidy(stated);
    const byPath = stated ? nearestTo(report, this.index.matches(stated), path) : [];
    // pytest states the file of the base class for an inherited test, and of the wrapper for a decorated one.
    const needsRule = byPath.length === 0 || path?.endsWith('.py');
    const byRule = needsRule ? nearestTo(report, await this.#matchByLanguage(clues)) : [];

    const matches = byRule.length === 1 || byPath.length === 0 ? byRule : byPath;
    const isSymbol = clues.classname !== '' && !/\s/.test(clues.classname) && clues.isFunction;
    const group = keptName(path ?? ((isSymbol ? clues.classname : clues.suite) || clues.classname || report));
    if (matches.length === 1 && matches[0] !== undefined) return { file: matches[0], group };
    return { file: undefined, group, miss: matches.length > 1 ? 'ambiguous' : stated ? 'missing' : 'unnamed' };
  }

  async #matchByLanguage({ classname, suite, goFunction, rustModule, isFunction }: Clues): Promise<string[]> {
    // The suite has the whole import path even where the classname is shortened.
    const go = goFunction ? await this.#rules.go(suite || classname, goFunction) : [];
    if (go.length > 0) return go;
    const isModule = suite === 'pytest' || (isFunction && dottedName.test(classname));
    const python = isModule ? this.#rules.python(classname) : [];
    if (python.length > 0) return python;
    const rust = isFunction && classname === suite ? await this.#rules.rust(classname, rustModule) : [];
    if (rust.length > 0) return rust;
    // Gradle may put a display name in the classname, and the class in the suite's name.
    for (const name of [classname, suite.includes('.') ? suite : ''].filter((each) => className.test(each))) {
      const classes = await this.#rules.qualifiedClass(name);
      if (classes.length > 0) return classes;
      if (name.includes('.')) break;
    }
    return [];
  }
}

/** All that decides a case's file. Neighbouring cases share it, so that each file is looked for once. */
type Clues = Readonly<{
  file: string;
  classname: string;
  suite: string;
  goFunction: string;
  rustModule: string;
  /** Whether the case is named after a function or method, rather than by a free title. */
  isFunction: boolean;
}>;

function cluesOf({ name, classname, file, suite }: ParsedCase): Clues {
  // pytest names the module that it could not import in the name.
  const isCollectionError = classname === '' && suite.name === 'pytest';
  // jest-junit repeats the title in the classname, and node:test writes "test".
  const isFiller = (classname === name && !sourcePath.test(name)) || (classname === 'test' && suite.name !== 'pytest');
  return {
    file: file ?? suite.file ?? '',
    classname: isCollectionError ? name : isFiller ? '' : classname,
    suite: suite.name,
    goFunction: goTest.exec(name)?.[0] ?? '',
    rustModule: /^[\w:]+$/.test(name) ? name.slice(0, Math.max(0, name.lastIndexOf('::'))) : '',
    isFunction: /^[\p{L}\d_:.]+(?:$|[[(/])/u.test(name) || (classname.includes('.') && className.test(classname)),
  };
}

/** A describe block is often named after the source file that it tests. Vitest and Playwright name the path twice. */
function isTestPath(name: string, { classname, suite, goFunction }: Clues): boolean {
  if (goFunction && name.endsWith('.go')) return false;
  return sourcePath.test(name) && (belongsToTests(forwardSlashes(name)) || (classname === suite && /[/\\]/.test(name)));
}
