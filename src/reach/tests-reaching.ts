import { memoize, uniq } from 'es-toolkit';
import { compareText } from '../core/collections.js';
import { ignoring, UsageError } from '../core/errors.js';
import type { Context } from '../project/context.js';
import { readImportGraph } from '../project/imports/read-imports.js';
import { isTestFile, testSubjectOf } from '../project/roles.js';
import { listPaths, readText } from '../sources/files/file-tree.js';
import { scopesOfLines, type Scope } from './functions.js';
import { ReachIndex } from './reach-index.js';
import { readMeasurements } from './stored-reach.js';

interface ReachingTests {
  /** Test files, likeliest first. */
  tests: string[];
  /** False where only the imports tell, so that an empty list proves nothing. */
  measured: boolean;
}

export interface Reach {
  /** The tests that reach these lines of a file in the context's `files`, or with no lines any part of it. */
  testsReaching(path: string, lines?: readonly number[]): Promise<ReachingTests>;
}

type ReachContext = Pick<Context, 'files' | 'change' | 'cache' | 'state' | 'caveats'>;

/** Measured reach where there is some. Imports stand in for it, and for the tests that are new or that the change edits. */
export async function openReach(context: ReachContext): Promise<Reach> {
  const { files, cache, change } = context;
  const [graph, measurements = []] = await Promise.all([
    readImportGraph(files, { cache }),
    // A folder that is no repository has no state.
    readMeasurements(context).catch(ignoring(UsageError)),
  ]);
  const indexes = measurements.map((measurement) => new ReachIndex(measurement, graph));
  const changed = new Set((await change?.changedFiles())?.map(({ path }) => path));
  const measured = new Set(measurements.flatMap(({ tests }) => tests));
  const existing = new Set(await listPaths(files));
  const importersOf = memoize((path: string) => graph.importersOf([path]));

  return {
    async testsReaching(path, lines) {
      const isMeasured = indexes.some((index) => index.file(path));
      const text = lines && isMeasured ? await readText(files, path) : undefined;
      const scopes: Scope[] = lines && text !== undefined ? await scopesOfLines(path, text, lines) : [[]];
      const ties = indexes.flatMap((index) => [...index.tiesTo({ path, scopes, changesListing: false })]);
      const running = new Set(ties.filter(([, { kind }]) => kind === 'runs').map(([test]) => test));
      const routes = importersOf(path);
      const byImports = [...routes.keys()].filter((test) =>
        measured.has(test) ? changed.has(test) : isTestFile(test),
      );
      const opaque = indexes.flatMap((index) => index.opaqueTests());

      const likelihood = memoize((test: string) => {
        const isNamesake = testSubjectOf(test) === testSubjectOf(path);
        const nearness = 1 / (1 + (routes.get(test)?.distance ?? Infinity));
        return (
          2 * Number(running.has(test)) +
          2 * Number(changed.has(test)) +
          Number(isNamesake) +
          nearness +
          sharedDepth(test, path) / 100
        );
      });
      const tests = uniq([...ties.map(([test]) => test), ...byImports, ...opaque])
        .filter((test) => existing.has(test))
        .sort((a, b) => likelihood(b) - likelihood(a) || compareText(a, b));
      return { tests, measured: isMeasured };
    },
  };
}

function sharedDepth(a: string, b: string): number {
  const folders = b.split('/');
  return a.split('/').findIndex((folder, depth) => folder !== folders[depth]);
}
