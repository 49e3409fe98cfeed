import { uniq } from 'es-toolkit';
import { secondsPerDay } from '../core/time.js';
import { enumerateAsCode, shortSha } from '../core/wording.js';
import type { Context } from '../project/context.js';
import type { ImportGraph } from '../project/imports/import-graph.js';
import { isCodeOrSettings, isInFixtures, isSourceFile, isTestFile, roleOf } from '../project/roles.js';
import { readTexts } from '../sources/files/file-tree.js';
import { editReader, type ChangedFiles } from './edits.js';
import type { Measurement } from './measurement.js';
import { testsNaming } from './named-files.js';
import { describeReason, ReachIndex, type ScopedEdit } from './reach-index.js';
import { daysUntilStale, readMeasurements } from './stored-reach.js';

export interface AffectedRequest {
  changed: ChangedFiles;
  tests: readonly string[];
  /** Read in full, with the removed files. */
  graph: ImportGraph;
  /** Matches lockfiles, and build and test configuration. */
  affectsEverything: (path: string) => boolean;
}

export interface Affected {
  /** Why each test must run. The others cannot reach the change. */
  reasons: Map<string, string>;
  /** Those that were seen to run changed code, or to read a changed file. */
  direct: Set<string>;
  /** The changed files that some test is known to reach. */
  reached: Set<string>;
  /** Why all of them must run after all. */
  doubt?: string;
}

type AffectedContext = Pick<Context, 'workTree' | 'files' | 'change' | 'history' | 'state' | 'caveats' | 'run'>;

/** Which tests can reach a change, by measured reach and by imports. */
export async function findAffected(context: AffectedContext, request: AffectedRequest): Promise<Affected> {
  const { changed, tests, graph } = request;
  const blobs = new Map((await context.workTree.list()).map(({ path, blob }) => [path, blob]));
  const stored = await readMeasurements(context);
  const staleness = (measurement: Measurement): string | undefined => {
    const at = `reach was measured at ${shortSha(measurement.commit)}`;
    if (context.run.startedAt - measurement.measuredAt > daysUntilStale * secondsPerDay)
      return `${at}, over ${daysUntilStale} days ago`;
    // A setting with no blob is uncommitted: either part of the change, or rewritten by the build.
    const setting = measurement.settings.find(
      ({ path, blob }) => request.affectsEverything(path) && (!blobs.has(path) || (blobs.get(path) ?? blob) !== blob),
    );
    return setting && `${at}, where \`${setting.path}\` was different`;
  };
  const fresh = stored.filter((measurement) => !staleness(measurement));
  if (fresh.length === 0) {
    const newest = stored.at(-1);
    const doubt = (newest && staleness(newest)) ?? 'reach was never measured. `test` measures it on the default branch';
    return { reasons: new Map(), direct: new Set(), reached: new Set(), doubt };
  }

  const editsSince = await editReader(context, changed, fresh);
  const parts: [ReachIndex, ScopedEdit[]][] = [];
  for (const measurement of fresh) parts.push([new ReachIndex(measurement, graph), await editsSince(measurement)]);
  const affected = joinReach(parts, changed.paths, tests, graph, (path) => blobs.has(path));
  for (const [index, edits] of affected.doubt === undefined ? parts : []) {
    const data = edits.map(({ path }) => path).filter((path) => !isSourceFile(path) || isInFixtures(path));
    if (data.length === 0) continue;
    const reached = uniq([...index.measurement.files.map(({ path }) => path), ...graph.importedBy(tests).keys()]);
    const texts = await readTexts(
      context.workTree,
      reached.filter((path) => isSourceFile(path) || isCodeOrSettings(path)),
    );
    for (const [test, path] of await testsNaming(data, index, texts))
      if (!affected.reasons.has(test))
        affected.reasons.set(test, `may name \`${path}\` to code that cannot be followed`);
  }
  return affected;
}

function joinReach(
  parts: readonly [ReachIndex, ScopedEdit[]][],
  changedPaths: readonly string[],
  tests: readonly string[],
  graph: ImportGraph,
  exists: (path: string) => boolean,
): Affected {
  const [changed, candidates] = [new Set(changedPaths), new Set(tests)];
  const [reasons, direct, reached] = [new Map<string, string>(), new Set<string>(), new Set<string>()];
  const select = (test: string, reason: string): void => {
    if (!reasons.has(test)) reasons.set(test, reason);
  };
  const everyEdit = parts.flatMap(([index, edits]) => edits.map((edit) => ({ index, edit })));
  const inChange = everyEdit.filter(({ edit }) => changed.has(edit.path));

  for (const { index, edit } of inChange) {
    for (const [test, tie] of index.tiesTo(edit)) {
      if (!candidates.has(test)) continue;
      select(test, describeReason(tie));
      // Whoever uses its content may still be unknown.
      if (tie.kind !== 'checks') reached.add(edit.path);
      if (tie.kind === 'runs' || tie.kind === 'reads') direct.add(test);
    }
  }
  for (const { index, edit } of inChange) {
    const loader = reached.has(edit.path) ? undefined : index.testsThatLoad(edit.path).find((id) => candidates.has(id));
    if (loader === undefined) continue;
    select(loader, `loads \`${edit.path}\`, whose changed code no test runs`);
    reached.add(edit.path);
  }
  for (const { index, edit } of everyEdit.filter((each) => !changed.has(each.edit.path))) {
    for (const [test, tie] of index.tiesTo(edit))
      select(test, `${describeReason(tie)}, edited since reach was measured`);
  }

  const measured = new Set(parts.flatMap(([index]) => index.measurement.tests));
  const unmeasured = tests.filter((test) => !measured.has(test));
  for (const test of unmeasured) select(test, 'its reach is not measured');
  for (const path of graph.importedBy(unmeasured).keys()) reached.add(path);
  for (const [index] of changed.size > 0 ? parts : [])
    for (const test of index.opaqueTests()) select(test, 'uses another process, so it may reach anything');

  const isHarmless = (path: string): boolean =>
    candidates.has(path) || roleOf(path) === 'documentation' || (!exists(path) && isTestFile(path));
  const unknown = changedPaths.filter((path) => !reached.has(path) && !isHarmless(path));
  if (unknown.length === 0) return { reasons, direct, reached };
  return { reasons, direct, reached, doubt: `no test is known to reach ${enumerateAsCode(unknown, 3)}` };
}
