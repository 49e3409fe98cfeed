/* Reads the project, and the base of a change, and analyses each. */
import { isDeepStrictEqual } from 'node:util';
import { partition } from 'es-toolkit';
import { HistoryUnavailable, NothingToAnalyse } from '../../core/errors.js';
import { count, enumerate } from '../../core/wording.js';
import type { Context } from '../../project/context.js';
import { FileHistory, type FileHistoryOptions } from '../../project/history/file-history.js';
import { readFolderHistory, type FolderHistory } from '../../project/history/read-history.js';
import { isDocumentation } from '../../project/roles.js';
import { usualSpecPatterns } from '../../project/specs/find-specs.js';
import { GitFailure } from '../../sources/git/git.js';
import { compareTrees } from '../../sources/history/revisions.js';
import { readReports } from '../../sources/junit/reports.js';
import type { TestCase } from '../../sources/junit/test-case.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import { analyse, type Analysis, type Sources } from './analysis.js';
import type { StoredLink } from './attribution/reuse.js';
import type { ChangedTogether } from './candidates/spec-ties.js';
import { OldVersions } from './past/old-versions.js';
import { SnapshotReader, type Snapshot, type Survey } from './reading/snapshot.js';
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
  // Both listings are kept, and git makes them side by side.
  const [changedFiles] = await Promise.all([change?.changedFiles(), context.files.list(), change?.baseFiles.list()]);
  const changedPaths = changedFiles?.flatMap(({ path, previousPath }) => [path, previousPath ?? path]);
  const survey = await reader.survey(context.files, changedPaths);
  if (!survey) throw noCriteria(settings);
  const baseSurvey = change && (await reader.survey(change.baseFiles, changedPaths));
  const cases = await readCases(context, settings);
  const [snapshot, recorded] = await Promise.all([
    reader.read(survey),
    readHistory(context, baseSurvey ? [survey, baseSurvey] : [survey]),
  ]);
  const baseSnapshot = baseSurvey && (await reader.read(baseSurvey));

  context.log.progress('Reading their history');
  const oldVersions = new OldVersions(recorded?.history ?? noHistory, reader, context.cache);
  const knownLinks = new KeyedCache<StoredLink[]>(context.cache, 'drift-links', settings.prefixes.join());
  const planReader = new PlanReader(reader.grammar, context.cache);
  const judge = async (
    judged: Snapshot,
    plans: Plans,
    sources: Omit<Sources, 'oldVersions' | 'knownLinks'>,
  ): Promise<Side> => {
    const analysis = await analyse(judged, { ...sources, oldVersions, knownLinks }, settings.staleness);
    // Few go back to change a spec's status once it is built.
    for (const feature of analysis.features)
      if (feature.lifecycle === 'draft' && isFinished(feature.root, plans)) feature.lifecycle = 'active';
    return { analysis, plans };
  };

  const plans = await planReader.read(context.files, snapshot);
  const head = await judge(snapshot, plans, { fileHistory: historyAtHead(snapshot, recorded), cases });
  let base: Side | undefined;
  if (change && baseSnapshot) {
    const basePlans = await planReader.read(change.baseFiles, baseSnapshot);
    const own = new Set(recorded && (await change.commits()).map(({ sha }) => sha));
    const [ownRevisions, earlier] = partition(recorded?.revisions ?? [], ({ sha }) => own.has(sha));
    const options = specsAndTests(baseSnapshot);
    const isUnaffected =
      cases.length === 0 &&
      !ownRevisions.some(({ files }) => files.some(({ path }) => options.includes(path))) &&
      isDeepStrictEqual(contentOf(baseSnapshot, basePlans), contentOf(snapshot, plans));
    base = isUnaffected
      ? head
      : await judge(baseSnapshot, basePlans, {
          fileHistory: new FileHistory(earlier, options),
          cases: casesAtBase(cases, snapshot, baseSnapshot),
          head: head.analysis,
        });
  }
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

async function readHistory(context: Context, surveys: readonly Survey[]): Promise<FolderHistory | undefined> {
  try {
    return await readFolderHistory(
      context,
      surveys.flatMap(({ specs, testFiles }) => [...specs.keys(), ...testFiles.map(({ path }) => path)]),
    );
  } catch (error) {
    if (!(error instanceof HistoryUnavailable || error instanceof GitFailure)) throw error;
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

/** All that an analysis reads of the files. What two sides share is the same objects, so comparing them is quick. */
function contentOf({ specs, tests, listedFiles, featureFiles }: Snapshot, plans: Plans): unknown {
  return [specs, tests, listedFiles, featureFiles, plans];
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
