/* Reads the project, and the base of a change, and analyses each. */
import { HistoryUnavailable, NothingToAnalyse } from '../../core/errors.js';
import { count, enumerate } from '../../core/wording.js';
import type { Change, Context } from '../../project/context.js';
import { FileHistory, type FileHistoryOptions } from '../../project/history/file-history.js';
import { readFolderHistory, type FolderHistory } from '../../project/history/read-history.js';
import { isDocumentation } from '../../project/roles.js';
import { usualSpecPatterns } from '../../project/specs/find-specs.js';
import type { FileTree } from '../../sources/files/file-tree.js';
import { GitFailure } from '../../sources/git/git.js';
import { compareTrees } from '../../sources/history/revisions.js';
import { readReports } from '../../sources/junit/reports.js';
import type { TestCase } from '../../sources/junit/test-case.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import { analyse, type Analysis, type Sources } from './analysis.js';
import type { StoredLink } from './attribution/reuse.js';
import type { ChangedTogether } from './candidates/spec-ties.js';
import { OldVersions } from './past/old-versions.js';
import { SnapshotReader, type Snapshot } from './reading/snapshot.js';
import { settingsFor, type DriftSettings } from './settings.js';
import { isFinished, PlanReader, type Plans } from './tasks.js';

/** The project at one moment. */
export interface Side {
  analysis: Analysis;
  plans: Plans;
}

export interface Inspection {
  settings: DriftSettings;
  head: Side;
  /** Undefined without a change, and where its base has no criteria. */
  base: Side | undefined;
  /** The paths of the change. */
  changed: ReadonlySet<string> | undefined;
  /** The files of each commit. A change counts as one more. */
  commits: ChangedTogether[];
}

const noHistory = { readBlobs: () => Promise.resolve(new Map<string, Buffer>()) };

export async function inspect(context: Context, given: DriftSettings): Promise<Inspection> {
  const { change, caveats } = context;
  const settings = await settingsFor(context, given);
  const reader = new SnapshotReader(settings, context.cache);
  context.log.progress('Reading specs and tests');
  const changedPaths = (await change?.changedFiles())?.flatMap(({ path, previousPath }) => [
    path,
    previousPath ?? path,
  ]);
  const snapshot = await reader.read(context.files, changedPaths);
  if (!snapshot) throw noCriteria(settings);
  const baseSnapshot = change && (await reader.read(change.baseFiles, changedPaths));
  const cases = await readCases(context, settings);

  context.log.progress('Reading their history');
  const recorded = await readHistory(context, baseSnapshot ? [snapshot, baseSnapshot] : [snapshot]);
  const oldVersions = new OldVersions(recorded?.history ?? noHistory, reader, context.cache);
  const knownLinks = new KeyedCache<StoredLink[]>(context.cache, 'drift-links', settings.prefixes.join());
  const planReader = new PlanReader(reader.grammar, context.cache);
  const judge = async (
    judged: Snapshot,
    tree: FileTree,
    sources: Omit<Sources, 'oldVersions' | 'knownLinks'>,
  ): Promise<Side> => {
    const analysis = await analyse(judged, { ...sources, oldVersions, knownLinks }, settings.staleness);
    const plans = await planReader.read(tree, judged);
    // Few go back to change a spec's status once it is built.
    for (const feature of analysis.features)
      if (feature.lifecycle === 'draft' && isFinished(feature.root, plans)) feature.lifecycle = 'active';
    return { analysis, plans };
  };

  const head = await judge(snapshot, context.files, { fileHistory: historyAtHead(snapshot, recorded), cases });
  const base =
    change &&
    baseSnapshot &&
    (await judge(baseSnapshot, change.baseFiles, {
      fileHistory: await historyAtBase(change, baseSnapshot, recorded),
      cases: casesAtBase(cases, snapshot, baseSnapshot),
      head: head.analysis,
    }));
  for (const memo of [reader, planReader, oldVersions, knownLinks]) memo.save();

  if (oldVersions.missing.size > 0) {
    caveats.note(
      `The clone lacks ${count(oldVersions.missing.size, 'old version')} of specs and tests, so some staleness is unknown.`,
    );
  }
  const changed = changedPaths && new Set(changedPaths);
  const own = changed ? [{ files: [...changed].map((path) => ({ path })) }] : [];
  return { settings, head, base, changed, commits: [...own, ...(recorded?.revisions ?? [])] };
}

function noCriteria({ specs, prefixes }: DriftSettings): NothingToAnalyse {
  const patterns = specs ?? Object.values(usualSpecPatterns).flat();
  return new NothingToAnalyse(
    'No criteria were found.',
    `Looked for ${enumerate(prefixes)} ids, Kiro requirements and OpenSpec titles in ${enumerate(patterns.map((pattern) => `\`${pattern}\``))}, and for Gherkin scenarios. ` +
      'Name the spec files with `--specs` (`specs` in the config or the action), or set `drift.prefixes` in the config.',
  );
}

async function readCases(context: Context, { junit }: DriftSettings): Promise<TestCase[]> {
  if (!junit?.length) return [];
  const { cases, problems } = await readReports(context, junit);
  for (const { message } of problems) context.caveats.leftOut(message);
  return cases;
}

async function readHistory(context: Context, snapshots: readonly Snapshot[]): Promise<FolderHistory | undefined> {
  try {
    return await readFolderHistory(
      context,
      snapshots.flatMap(({ specs, tests }) => [...specs.keys(), ...tests.keys()]),
    );
  } catch (error) {
    if (!(error instanceof HistoryUnavailable || error instanceof GitFailure)) throw error;
    context.caveats.note(`Staleness is unknown, and so is when a criterion was removed. ${error.message}`);
    return undefined;
  }
}

function specsAndTests({ files, specs, isSpec, isTest }: Snapshot): FileHistoryOptions {
  const includes = (path: string): boolean => specs.has(path) || isSpec(path) || isTest(path);
  return { includes, present: new Set(files.map(({ path }) => path)) };
}

function historyAtHead(snapshot: Snapshot, recorded: FolderHistory | undefined): FileHistory {
  const uncommitted = recorded && compareTrees(recorded.committed, snapshot.files);
  return new FileHistory(recorded?.revisions ?? [], { ...specsAndTests(snapshot), uncommitted });
}

async function historyAtBase(
  change: Change,
  base: Snapshot,
  recorded: FolderHistory | undefined,
): Promise<FileHistory> {
  const own = new Set(recorded && (await change.commits()).map(({ sha }) => sha));
  return new FileHistory(recorded?.revisions.filter(({ sha }) => !own.has(sha)) ?? [], specsAndTests(base));
}

/**
 * There are no results for the base. A change to documents alone is taken to alter none, and a skip in a file that the
 * change left alone to be older than it.
 */
function casesAtBase(cases: readonly TestCase[], head: Snapshot, base: Snapshot): TestCase[] {
  if (cases.length === 0) return [];
  const changed = new Set(compareTrees(base.files, head.files).map(({ path }) => path));
  if ([...changed].every(isDocumentation)) return [...cases];
  const hasChangedTest = [...head.tests.keys()].some((path) => changed.has(path));
  return cases
    .filter(({ file }) => (file === undefined ? !hasChangedTest : !changed.has(file)))
    .map((testCase) => (testCase.outcome === 'failed' ? { ...testCase, outcome: 'passed' } : testCase));
}
