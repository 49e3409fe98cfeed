import { memoize, uniq } from 'es-toolkit';
import { count, enumerateAsCode } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import type { ImportGraph, Route } from '../../../project/imports/import-graph.js';
import { languageOf, readImportGraph, type ReadingLimit } from '../../../project/imports/read-imports.js';
import { mebibyte } from '../../../sources/files/limits.js';
import { folderOf, upwardsFrom } from '../../../sources/files/paths.js';
import { findCoChanges, type CoChange } from './co-change.js';
import { nameMatcher, type NameMatch } from './naming.js';
import { readUsage } from './read-usage.js';
import { unreachedFiles } from './unreached.js';
import type { Usage } from './usage.js';

export interface StructuralSignal {
  /** 1 where the test imports a changed file itself. */
  importDistance: number | undefined;
  /** From 0 to 1: how much it uses the changed definitions and their users, beside the test that does so most. */
  usage: number;
  /** From 0 to 1. */
  naming: number;
  /** From 0 to 1. */
  coChange: number;
  /** Strongest first, with paths and names in backticks. */
  reasons: string[];
  /** The changed files that it is tied to. */
  reaches: string[];
}

export interface StructuralSignals {
  /** Only the tests that have some tie to the change. */
  byTest: Map<string, StructuralSignal>;
  /** Changed source files that no test imports, or is named after. */
  unreached: string[];
  /** Absent where nothing changed. */
  graph?: ImportGraph;
}

/** The least strength at which each kind of link becomes a reason. A test with no reason gets no signal. */
const notable = { usage: 0.1, name: 0.35, nameAlone: 0.2, commits: 2 };

/** What the code and its history say about which tests a change may break. It needs no stored results, and no git. */
export async function structuralSignals(
  context: Pick<Context, 'root' | 'files' | 'cache' | 'caveats' | 'change'>,
  changedPaths: readonly string[],
  testPaths: readonly string[],
): Promise<StructuralSignals> {
  if (changedPaths.length === 0) return { byTest: new Map(), unreached: [] };
  const { files, cache } = context;
  const tests = new Set(testPaths);
  const changed = new Set(changedPaths);
  const subjects = changedPaths.filter((path) => !tests.has(path));
  const matchName = memoize(nameMatcher(subjects));
  const likeness = (path: string): number => matchName(path)?.likeness ?? 0;
  const [together, graph] = await Promise.all([
    findCoChanges(context.root, subjects),
    readImportGraph(files, { cache, removed: changedPaths, limit: readingLimit(changedPaths, tests.size, likeness) }),
  ]);
  if (graph.unread > 0) {
    context.caveats.note(
      `The imports of ${count(graph.unread, 'file')}, those furthest from the change by name and folder, were left unread to save time.`,
    );
  }

  if (graph.brokenManifests.length > 0) {
    const named = enumerateAsCode(graph.brokenManifests, 3);
    context.caveats.note(
      `${named} could not be read as JSON, so imports through aliases or packages set there are not followed.`,
    );
  }

  // Of two changed files that are equally near, a reason names the first.
  const routes = graph.importersOf(uniq([...subjects, ...changedPaths]));
  const importers = [...routes]
    .filter(([, { distance }]) => distance > 0)
    .map(([path, { distance }]) => ({ path, priority: 1 / distance + likeness(path) }))
    .sort((a, b) => b.priority - a.priority)
    .map(({ path }) => path);
  const usages = await readUsage({
    cache: context.cache,
    files,
    baseFiles: context.change?.baseFiles,
    graph,
    changedPaths: subjects.filter(languageOf),
    tests,
    importers,
  });

  const byTest = new Map<string, StructuralSignal>();
  for (const test of testPaths) {
    const route = changed.has(test) ? undefined : routes.get(test);
    const signal = signalOf(route, usages.get(test), matchName(test), together.get(test));
    if (signal) byTest.set(test, signal);
  }
  const tested = new Set(testPaths.map((test) => routes.get(test)?.start));
  const named = new Set(testPaths.map(matchName).map((match) => match?.isNamesake && match.path));
  const candidates = subjects.filter((path) => !tested.has(path) && !named.has(path));
  return { byTest, graph, unreached: await unreachedFiles(files, graph, candidates, testPaths) };
}

function signalOf(route?: Route, usage?: Usage, name?: NameMatch, history?: CoChange): StructuralSignal | undefined {
  const ties: { weight: number; path: string; reason: string }[] = [];
  if (usage && usage.strength >= notable.usage) {
    const { path } = usage.changed;
    const what = usage.name === usage.changed.name ? 'from' : `which leads to \`${usage.changed.name}\` in`;
    ties.push({ weight: usage.strength, path, reason: `uses \`${usage.name}\`, ${what} \`${path}\`` });
  }
  if (route) {
    const way = route.distance === 1 ? '' : ` through \`${route.through}\``;
    const reason = `${route.implicit ? 'loads' : 'imports'} \`${route.start}\`${way}`;
    ties.push({ weight: 0.8 / route.distance, path: route.start, reason });
  }
  if (name && name.likeness >= (route ? notable.name : notable.nameAlone)) {
    const reason = `${name.isNamesake ? 'is named after' : 'has a path like'} \`${name.path}\``;
    ties.push({ weight: name.likeness * 0.9, path: name.path, reason });
  }
  if (history && history.together >= notable.commits) {
    const reason = `changed with \`${history.path}\` in ${history.together} of its last ${history.commits} commits`;
    ties.push({ weight: history.strength, path: history.path, reason });
  }
  if (ties.length === 0) return undefined;
  ties.sort((a, b) => b.weight - a.weight);
  return {
    importDistance: route?.distance,
    usage: usage?.strength ?? 0,
    naming: name?.likeness ?? 0,
    coChange: history?.strength ?? 0,
    reasons: ties.map(({ reason }) => reason),
    reaches: uniq(ties.map(({ path }) => path)),
  };
}

/** From 0 to 1: how closely a test is tied to a change by the code's structure alone. */
export function closeness({ usage, importDistance, naming, coChange }: StructuralSignal): number {
  const byImports = importDistance === undefined ? 0 : 1 / importDistance;
  return 0.45 * Math.sqrt(usage) + 0.2 * byImports + 0.2 * naming + 0.15 * Math.sqrt(coChange);
}

/**
 * Keeps a run without a cache to about a second. The changed files are read first, and then those that are named most
 * like them or lie deepest in their folders.
 */
export function readingLimit(
  changedPaths: readonly string[],
  testCount: number,
  likeness: (path: string) => number,
): ReadingLimit {
  const changed = new Set(changedPaths);
  const changedFolders = new Set(changedPaths.flatMap((path) => upwardsFrom(folderOf(path))));
  const sharedDepth = memoize(
    (folder: string) => upwardsFrom(folder).filter((above) => changedFolders.has(above)).length,
  );
  return {
    // The larger the suite, the more of that time goes to opening files and to ranking them.
    bytes: Math.max(16 * mebibyte, 64 * mebibyte - 2500 * testCount),
    priority: (path) => (changed.has(path) ? Number.MAX_VALUE : likeness(path) + 0.1 * sharedDepth(folderOf(path))),
  };
}
