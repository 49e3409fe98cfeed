import { memoize } from 'es-toolkit';
import { append } from '../../core/collections.js';
import type { ImportLink, ResolvedFile } from './language.js';
import type { RunnerConfig } from './runner-configs.js';

export interface Route {
  /** The number of imports on the way: 0 for a starting file, 1 for its direct neighbour. */
  distance: number;
  /** The starting file that is nearest. */
  start: string;
  /** The neighbour on the way there. */
  through: string;
  /** Whether a step of the way is a {@link ImportLink} that no import names. */
  implicit: boolean;
}

/** Which of a project's files load which. Files of other languages, and data files, are only ever imported. */
export class ImportGraph {
  readonly #files: ReadonlyMap<string, ResolvedFile>;

  /** Each file's direct importers, in groups. All the files of a package share that package's group. */
  readonly #importers = memoize(() => {
    const groups = new Map<string, Edge[]>();
    const steps = { named: new Map<unknown, string[]>(), implicit: new Map<unknown, string[]>() };
    for (const [path, { links }] of this.#files) {
      for (const { files, implicit } of links) {
        const known = implicit ? steps.implicit : steps.named;
        const key = files.length === 1 ? files[0] : files;
        const isNew = !known.has(key);
        append(known, key, path);
        if (isNew) for (const file of files) append(groups, file, { files: known.get(key) ?? [], implicit });
      }
    }
    return groups;
  });

  constructor(
    files: ReadonlyMap<string, ResolvedFile>,
    /** How many files were not read, for the limits given. */
    readonly unread: number,
    /** The files, such as a tsconfig.json, that say how to resolve imports and could not be parsed. */
    readonly brokenManifests: readonly string[],
    readonly runnerConfigs: readonly RunnerConfig[],
  ) {
    this.#files = files;
  }

  /** Whether the file's imports were read. */
  has(path: string): boolean {
    return this.#files.has(path);
  }

  linksOf(path: string): readonly ImportLink[] {
    return this.#files.get(path)?.links ?? [];
  }

  /** Whether the file may run project code that its links do not show. */
  isOpaque(path: string): boolean {
    return this.#files.get(path)?.opaque ?? false;
  }

  directImportersOf(path: string): Set<string> {
    return new Set(
      this.#importers()
        .get(path)
        ?.flatMap(({ files }) => files),
    );
  }

  /** These files and all that they load, nearest first. */
  importedBy(paths: readonly string[]): Map<string, Route> {
    return walk(paths, (path) => this.linksOf(path));
  }

  /** These files and all that load them, nearest first. */
  importersOf(paths: readonly string[]): Map<string, Route> {
    return walk(paths, (path) => this.#importers().get(path) ?? []);
  }
}

type Edge = Pick<ImportLink, 'files' | 'implicit'>;

function walk(starts: readonly string[], stepsFrom: (path: string) => readonly Edge[]): Map<string, Route> {
  const routes = new Map(starts.map((start) => [start, { distance: 0, start, through: start, implicit: false }]));
  const taken = new Set<readonly string[]>();
  // A Map's iterator also visits what is added on the way, so it is the queue.
  for (const [through, route] of routes) {
    for (const step of stepsFrom(through)) {
      if (taken.has(step.files)) continue;
      taken.add(step.files);
      const implicit = route.implicit || step.implicit;
      const next = { distance: route.distance + 1, start: route.start, through, implicit };
      for (const file of step.files) {
        const known = routes.get(file);
        if (!known || (known.implicit && !implicit && known.distance === next.distance)) routes.set(file, next);
      }
    }
  }
  return routes;
}
