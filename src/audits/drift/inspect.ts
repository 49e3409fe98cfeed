/* Reads the project, and the base of a change, and analyses each. */
import { NothingToAnalyse } from '../../core/errors.js';
import { count, enumerate, enumerateAsCode } from '../../core/wording.js';
import type { Context } from '../../project/context.js';
import { FileHistory, type FileHistoryOptions } from '../../project/history/file-history.js';
import { readFolderHistory, type FolderHistory } from '../../project/history/read-history.js';
import { touchedPaths } from '../../project/history/touched-paths.js';
import { isDocumentation } from '../../project/roles.js';
import { usualSpecPatterns } from '../../project/specs/find-specs.js';
import type { FileTree } from '../../sources/files/file-tree.js';
import { isHistoryFailure } from '../../sources/git/git.js';
import { pathsTouchedBy } from '../../sources/history/project-paths.js';
import { compareTrees } from '../../sources/history/revisions.js';
import { readReports } from '../../sources/junit/reports.js';
import type { TestCase } from '../../sources/junit/test-case.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import { analyserOf, type Analyser, type Analysis } from './analysis.js';
import type { StoredLink } from './attribution/reuse.js';
import type { ChangedTogether } from './candidates/spec-ties.js';
import { OldVersions } from './past/old-versions.js';
import { SnapshotReader, type Snapshot, type SpecSurvey } from './reading/snapshot.js';
import { analyseAffected } from './scope/affected.js';
import { snapshotIfUntouched } from './scope/untouched.js';
import { settingsFor, type DriftSettings } from './settings.js';
import { isFinished, TaskReader, type Plans } from './tasks.js';

/** The project at one moment. */
export interface ProjectVersion {
  analysis: Analysis;
  plans: Plans;
}

export interface Inspection {
  settings: DriftSettings;
  head: ProjectVersion;
  /** Undefined without a change, and where its base has no criteria. */
  base: ProjectVersion | undefined;
  /** Otherwise the sides hold only the criteria of the features that the change can affect. */
  isWhole: boolean;
  /** The paths of the change. */
  changed: ReadonlySet<string> | undefined;
  /** The files of each commit. A change counts as one more. */
  commits: ChangedTogether[];
}

const noHistory = { readBlobs: () => Promise.resolve(new Map<string, Buffer>()) };

export async function inspect(context: Context, given: DriftSettings): Promise<Inspection> {
  const { change } = context;
  const settings = await settingsFor(context, given);
  const reader = new SnapshotReader(settings, context.cache);
  context.log.progress('Reading specs and tests');
  // A saved report is about the whole project, and every failing criterion is reported.
  const needsWhole = context.write === true || Boolean(settings.junit?.length);
  // The list of files is memoized, so git can make it now, while the change is read.
  const [touched] = await Promise.all([
    change && !needsWhole ? touchedPaths(context, change) : undefined,
    context.files.list(),
  ]);
  const changedPaths = change && pathsTouchedBy(await change.changedFiles());
  const changed = changedPaths && new Set(changedPaths);

  const hasClaims = context.claimedTasks?.some(({ source }) => reader.grammar.find(source).length > 0);
  const trees = change && { base: change.baseFiles, head: context.files };
  const snapshot = trees && touched && !hasClaims && (await snapshotIfUntouched(reader, trees, touched));
  const found = snapshot ? unaffected(snapshot) : await readSides(context, settings, reader, changedPaths, touched);
  reader.save();
  const own = changed ? [{ files: [...changed].map((path) => ({ path })) }] : [];
  return { ...found, settings, changed, commits: [...own, ...found.commits] };
}

type InspectionResult = Omit<Inspection, 'settings' | 'changed'>;

function unaffected(snapshot: Snapshot): InspectionResult {
  const coverage = { criteria: [], unmatched: [], suppressions: [], orphans: [], exemptions: [], foreign: [] };
  const side = { analysis: { snapshot, features: [], links: [], ...coverage }, plans: new Map() };
  return { head: side, base: side, isWhole: false, commits: [] };
}

/** Without `touched`, it analyses the whole project. */
async function readSides(
  context: Context,
  settings: DriftSettings,
  reader: SnapshotReader,
  changedPaths: readonly string[] | undefined,
  touched: ReadonlySet<string> | undefined,
): Promise<InspectionResult> {
  const { change, files } = context;
  const found = await reader.survey(files, changedPaths);
  const baseSurvey = change && (await reader.survey(change.baseFiles, changedPaths));
  // A change that deletes the last spec must not escape for want of one.
  const survey = found ?? (baseSurvey && (await reader.surveyWithoutSpecs(files, baseSurvey.isSpec)));
  if (!survey) throw noCriteria(settings);
  const cases = await readCases(context, settings);
  const [recorded, snapshot] = await Promise.all([
    readHistory(context, baseSurvey ? [survey, baseSurvey] : [survey]),
    reader.read(survey),
  ]);

  context.log.progress('Reading their history');
  const oldVersions = new OldVersions(recorded?.history ?? noHistory, reader, context.cache);
  const knownLinks = new KeyedCache<StoredLink[]>(context.cache, 'drift-links', settings.prefixes.join());
  const open = (tree: FileTree, side: Snapshot, fileHistory: FileHistory, results: TestCase[]): Promise<Analyser> =>
    analyserOf(side, {
      fileHistory,
      oldVersions,
      knownLinks,
      cases: results,
      staleness: settings.staleness,
      readTests: (wanted) => reader.digests(tree, wanted),
    });
  const head = await open(files, snapshot, historyAtHead(snapshot, recorded), cases);
  let base: Analyser | undefined;
  if (change && baseSurvey) {
    const baseSnapshot = await reader.read(baseSurvey);
    const own = new Set(recorded && (await change.commits()).map(({ sha }) => sha));
    const earlier = recorded?.revisions.filter(({ sha }) => !own.has(sha)) ?? [];
    const fileHistory = new FileHistory(earlier, specsAndTests(baseSnapshot));
    base = await open(change.baseFiles, baseSnapshot, fileHistory, casesAtBase(cases, snapshot, baseSnapshot));
  }
  const affected = base && touched && (await analyseAffected({ base, head }, touched, context, reader));
  const after = affected?.head ?? (await head.analyse());
  const before = affected?.base ?? (await base?.analyse(undefined, undefined, after));

  const planReader = new TaskReader(reader.grammar, context.cache);
  const withPlans = async (tree: FileTree, analysis: Analysis): Promise<ProjectVersion> => {
    const plans = await planReader.read(tree, analysis.snapshot, affected?.roots);
    // Teams seldom update a spec's status, so a draft whose tasks are all done counts as active.
    for (const feature of analysis.features)
      if (feature.lifecycle === 'draft' && isFinished(feature.root, plans)) feature.lifecycle = 'active';
    return { analysis, plans };
  };
  const sides = {
    head: await withPlans(files, after),
    base: change && before && (await withPlans(change.baseFiles, before)),
  };
  for (const memo of [planReader, oldVersions, knownLinks]) memo.save();

  if (oldVersions.missing.size > 0) {
    context.caveats.note(
      `The clone lacks ${count(oldVersions.missing.size, 'old version')} of specs and tests, so some staleness is unknown.`,
    );
  }
  return { ...sides, isWhole: !affected, commits: recorded?.revisions ?? [] };
}

function noCriteria({ specs, prefixes }: DriftSettings): NothingToAnalyse {
  const patterns = specs ?? Object.values(usualSpecPatterns).flat();
  return new NothingToAnalyse(
    'No criteria were found.',
    `Looked for ${enumerate(prefixes)} ids, Kiro requirements and OpenSpec titles in ${enumerateAsCode(patterns)}, and for Gherkin scenarios. ` +
      'Name the spec files with `--specs` (`specs` in the config or the action), or set `drift.prefixes` in the config.',
  );
}

async function readCases(context: Context, { junit }: DriftSettings): Promise<TestCase[]> {
  if (!junit?.length) return [];
  const { cases, problems } = await readReports(context, junit);
  for (const { message } of problems) context.caveats.leftOut(message);
  return cases;
}

async function readHistory(context: Context, surveys: readonly SpecSurvey[]): Promise<FolderHistory | undefined> {
  try {
    return await readFolderHistory(
      context,
      surveys.flatMap(({ specs, testFiles }) => [...specs.keys(), ...testFiles.map(({ path }) => path)]),
    );
  } catch (error) {
    if (!isHistoryFailure(error)) throw error;
    context.caveats.note(`Staleness is unknown, and so is when a criterion was removed. ${error.message}`);
    return undefined;
  }
}

function specsAndTests({
  files,
  specs,
  isSpec,
  isTest,
}: Snapshot): Required<Pick<FileHistoryOptions, 'includes' | 'present'>> {
  const includes = (path: string): boolean => specs.has(path) || isSpec(path) || isTest(path);
  return { includes, present: new Set(files.map(({ path }) => path)) };
}

function historyAtHead(snapshot: Snapshot, recorded: FolderHistory | undefined): FileHistory {
  const uncommitted = recorded && compareTrees(recorded.committed, snapshot.files);
  return new FileHistory(recorded?.revisions ?? [], { ...specsAndTests(snapshot), uncommitted });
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
