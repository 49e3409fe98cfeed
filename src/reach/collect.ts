import { memoize, uniq } from 'es-toolkit';
import { compareText, getOrAdd, groupBy } from '../core/collections.js';
import { languageOf } from '../project/imports/read-imports.js';
import { isVendored } from '../project/roles.js';
import type { ReachRecord } from '../runners/reach-records.js';
import type { TreeFile } from '../sources/files/file-tree.js';
import { asFolder, folderOf, upwardsFrom } from '../sources/files/paths.js';
import { functionKey, restrict, setTable, TestSet, type MeasuredFolder, type Measurement } from './measurement.js';
import { runAllMatcher } from './run-all.js';

export interface MeasuredRun extends Pick<Measurement, 'commit' | 'measuredAt' | 'source' | 'isShard'> {
  /** The test files that ran to their end. One that failed may have stopped short of what it would reach. */
  passed: readonly string[];
  files: readonly TreeFile[];
  /** The project's path for a probe's. It starts with `../` for a file elsewhere in the repository. */
  pathOf: (absolute: string) => string | undefined;
}

interface FileReach {
  loaded: TestSet;
  read: TestSet;
  /** Loaded by a test's runner, which is all that is known unless the test is also in `loaded`. */
  opened: TestSet;
  functions: Map<string, TestSet>;
}

/** Joins the records of a run. A test file with no record is left out, and so counts as never measured. */
export function collect(records: Iterable<ReachRecord>, { passed, files, pathOf, ...run }: MeasuredRun): Measurement {
  const tests = uniq(passed).sort(compareText);
  const places = new Map(tests.map((test, place) => [test, [place]]));
  const packages = groupBy(tests.keys(), (place) => folderOf(tests[place] ?? ''));
  const blobs = new Map(files.map(({ path, blob }) => [path, blob]));
  const folders = new Set(uniq(files.map(({ path }) => folderOf(path))).flatMap(upwardsFrom));
  const projectPath = memoize(pathOf);

  const newSet = (): TestSet => new TestSet(tests.length);
  const [reached, listed, built] = [
    new Map<string, FileReach>(),
    new Map<string, TestSet>(),
    new Map<string, TestSet>(),
  ];
  const checked = new Map<string, TestSet>();
  // A missing path is stored up to its first missing part, so that temporary files take no room.
  const checkedPath = memoize((path: string): string => {
    const missing = upwardsFrom(folderOf(path)).findLast((folder) => !folders.has(folder));
    return missing === undefined || path.startsWith('../') ? path : missing.slice(0, -1);
  });
  const [opaque, recorded] = [newSet(), new Set<number>()];
  const reachOf = (absolute: string, by: readonly number[], isCode: boolean): [string, FileReach] | [] => {
    const path = projectPath(absolute);
    if (path === undefined) return [];
    if (blobs.has(path) || path.startsWith('../')) {
      const empty = (): FileReach => ({ loaded: newSet(), read: newSet(), opened: newSet(), functions: new Map() });
      return [path, getOrAdd(reached, path, empty)];
    }
    if (isCode && languageOf(path) && !isVendored(path))
      getOrAdd(built, upwardsFrom(folderOf(path)).find((folder) => folders.has(folder)) ?? '', newSet).add(by);
    return [];
  };

  for (const record of records) {
    const owner = projectPath(record.package ?? record.test ?? '') ?? '';
    const own = record.package === undefined ? places.get(owner) : packages.get(asFolder(owner));
    const by = record.test === '' ? [...tests.keys()] : (own ?? []);
    if (record.test !== '') for (const place of by) recorded.add(place);
    if (record.opaque) opaque.add(by);
    for (const [ran, functions] of [[by, record.executed] as const, [[], record.idle] as const]) {
      for (const [absolute, names] of Object.entries(functions)) {
        const [path = '', file] = reachOf(absolute, ran, true);
        if (!file) continue;
        file.loaded.add(ran);
        for (const name of names) getOrAdd(file.functions, functionKey(path, name), newSet).add(ran);
      }
    }
    for (const absolute of record.loaded) reachOf(absolute, by, true)[1]?.opened.add(by);
    for (const absolute of record.read) reachOf(absolute, by, false)[1]?.read.add(by);
    for (const folder of record.listed.flatMap((absolute) => projectPath(absolute) ?? []).map(asFolder))
      if (folders.has(folder)) getOrAdd(listed, folder, newSet).add(by);
    const inProject = (paths: readonly string[]): string[] => paths.flatMap((absolute) => projectPath(absolute) ?? []);
    const notFound = inProject([...record.read, ...record.listed]).filter(
      (path) => !blobs.has(path) && !folders.has(asFolder(path)),
    );
    for (const path of [...inProject(record.checked), ...notFound])
      getOrAdd(checked, checkedPath(path), newSet).add(by);
  }

  const { idOf, sets } = setTable();
  const byKey = <Value>(entries: Map<string, Value>): [string, Value][] =>
    [...entries].sort(([a], [b]) => compareText(a, b));
  const numbered = (entries: Map<string, TestSet>): MeasuredFolder[] =>
    byKey(entries).map(([key, set]) => [key, idOf(set)]);
  const measuredFiles = byKey(reached).map(([path, { loaded, read, opened, functions }]) => {
    // Of a module that was loaded and has no coverage, such as JSON, any part may matter.
    read.bits.set(read.bits.map((byte, at) => byte | ((opened.bits[at] ?? 0) & ~(loaded.bits[at] ?? 0))));
    functions.delete('');
    return { path, blob: blobs.get(path), loaded: idOf(loaded), read: idOf(read), functions: numbered(functions) };
  });
  const isSetting = runAllMatcher([]);
  const measurement = {
    ...run,
    tests,
    files: measuredFiles,
    listed: numbered(listed),
    checked: numbered(checked),
    built: numbered(built),
    opaque: idOf(opaque),
    settings: files.filter(({ path, blob }) => blob !== undefined && isSetting(path)),
    sets: sets(),
  };
  return restrict(measurement, (test) => recorded.has(places.get(test)?.[0] ?? -1));
}
