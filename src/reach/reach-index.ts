import { memoize } from 'es-toolkit';
import type { ImportGraph, Route } from '../project/imports/import-graph.js';
import { languageOf } from '../project/imports/read-imports.js';
import { belongsToTests } from '../project/roles.js';
import type { Scope } from './functions.js';
import { testsIn, type MeasuredFile, type Measurement } from './measurement.js';

export interface ScopedEdit {
  path: string;
  /** Where its code differs. One empty scope stands for all of it. */
  scopes: Scope[];
  /** It was added or removed, so its folder lists differently. */
  changesListing: boolean;
  /** The folders that come or go with it. */
  folders?: string[];
}

/** Why a test can reach an edit. */
export interface ReachReason {
  kind: 'runs' | 'reads' | 'lists' | 'checks' | 'loads' | 'imports';
  path: string;
  /** The function that it ran. */
  name?: string;
}

/** Answers from one measurement, joined with the imports as they are now. */
export class ReachIndex {
  readonly #files: Map<string, MeasuredFile>;
  readonly #tests: Set<string>;
  readonly #checked: Map<string, number>;
  readonly importersOf = memoize((path: string) => this.graph.importersOf([path]));

  constructor(
    readonly measurement: Measurement,
    private readonly graph: ImportGraph,
  ) {
    this.#files = new Map(measurement.files.map((file) => [file.path, file]));
    this.#checked = new Map(measurement.checked);
    this.#tests = new Set(measurement.tests);
  }

  file(path: string): MeasuredFile | undefined {
    return this.#files.get(path);
  }

  /** The tests that may reach anything. Go's probe misses a process that `TestMain` starts, so the imports tell too. */
  opaqueTests(): string[] {
    const { measurement, graph } = this;
    const goTests = measurement.tests.filter((test) => test.endsWith('.go'));
    const starters = [...graph.importedBy(goTests).keys()].filter(
      (path) => belongsToTests(path) && graph.isOpaque(path),
    );
    return [...testsIn(measurement, measurement.opaque), ...this.#among(graph.importersOf(starters))];
  }

  /** The tests that can reach an edit, each with its strongest tie. */
  tiesTo({ path, scopes, changesListing, folders = [] }: ScopedEdit): Map<string, ReachReason> {
    const { measurement } = this;
    const file = this.file(path);
    const ties = new Map<string, ReachReason>();
    const tie = (tests: readonly string[], kind: ReachReason['kind'], name?: string): void => {
      for (const test of tests) if (!ties.has(test)) ties.set(test, { kind, path, ...(name && { name }) });
    };

    let isWhole = !file;
    for (const scope of scopes) {
      const known = scope.find(({ keys }) => file?.functions.some(([key]) => keys.includes(key)));
      isWhole ||= !known;
      for (const [key, set] of file?.functions ?? [])
        if (known?.keys.includes(key)) tie(testsIn(measurement, set), 'runs', known.name);
    }
    tie(testsIn(measurement, file?.read), 'reads');
    for (const [folder, set] of measurement.listed)
      if (changesListing && path.startsWith(folder)) tie(testsIn(measurement, set), 'lists');
    for (const [folder, set] of measurement.built) {
      const isBuiltFromIt = [...this.importersOf(path).keys()].some((importer) => importer.startsWith(folder));
      if (isBuiltFromIt) tie(testsIn(measurement, set), 'loads');
    }
    if (isWhole) {
      tie(this.#among(this.importersOf(path)), 'imports');
      tie(this.#loadersOf(path), 'loads');
    }
    // A test may ask for the size of data. Of source code, tools ask for it all the time.
    if (changesListing || !languageOf(path)) tie(testsIn(measurement, this.#checked.get(path)), 'checks');
    for (const folder of folders) tie(testsIn(measurement, this.#checked.get(folder.slice(0, -1))), 'checks');
    return ties;
  }

  /** Any edit can break the build, which one test that loads the file will show. The nearest come first. */
  testsThatLoad(path: string): string[] {
    const loaders = new Set(testsIn(this.measurement, this.file(path)?.loaded));
    const importers = this.#among(this.importersOf(path));
    return path.endsWith('.go') ? importers : [...importers.filter((test) => loaders.has(test)), ...loaders];
  }

  /**
   * Python loads a module once, for the first test that asks. So whoever ran code that imports it counts too, and
   * where a test got at it without any import, so may every other.
   */
  #loadersOf(path: string): string[] {
    const { measurement } = this;
    const loaders = (of: string): string[] => testsIn(measurement, this.file(of)?.loaded);
    if (!path.endsWith('.py')) return loaders(path);
    const importers = this.importersOf(path);
    const all = [...importers.keys()].flatMap(loaders);
    return all.every((test) => importers.has(test)) ? all : measurement.tests;
  }

  #among(routes: ReadonlyMap<string, Route>): string[] {
    return [...routes.keys()].filter((path) => this.#tests.has(path));
  }
}

export function describeReason({ kind, path, name }: ReachReason): string {
  if (kind === 'runs') return `runs \`${name ?? ''}\` in \`${path}\``;
  if (kind === 'checks') return `looks for \`${path}\``;
  return kind === 'lists' ? `lists the folder of \`${path}\`` : `${kind} \`${path}\``;
}
