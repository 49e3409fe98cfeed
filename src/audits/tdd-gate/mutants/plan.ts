/* The mutants to try on a change, and the tests to try each with. */
import { memoize, uniq } from 'es-toolkit';
import { addTo, append, keepHighest } from '../../../core/collections.js';
import { HistoryUnavailable } from '../../../core/errors.js';
import { findMutations } from '../../../project/code/mutations/find-mutations.js';
import { createClassifier } from '../../../project/commits/classifier.js';
import type { Change, Context } from '../../../project/context.js';
import { languageOf, readImportGraph } from '../../../project/imports/read-imports.js';
import { isProductCode, isTestFile, testSubjectOf } from '../../../project/roles.js';
import { findAffected } from '../../../reach/affected.js';
import { runAllMatcher } from '../../../reach/run-all.js';
import { openReach } from '../../../reach/tests-reaching.js';
import { readPackageScripts, recogniseCommand } from '../../../runners/detect.js';
import { listPaths, readText } from '../../../sources/files/file-tree.js';
import type { Edit } from '../../../project/code/edit.js';
import type { WeakenedTest } from '../weakened/report-weakened.js';
import { changedLines } from '../../../project/code/changed-lines.js';
import { chooseMutants, type CandidateMutant } from '../../../project/code/mutations/choose.js';
import { findCoveredCode } from './weakened-code.js';

export interface MutantRequest {
  command: string;
  most: number;
  edits: readonly Edit[];
  weakened: readonly WeakenedTest[];
  isIgnored: (path: string) => boolean;
}

export interface PlannedMutant extends CandidateMutant {
  /** False for one that is there only to try a weakened test. */
  isChanged: boolean;
  /** The weakened tests that cover it. */
  weakened: WeakenedTest[];
}

export interface MutantPlan {
  mutants: PlannedMutant[];
  /** The changed lines that have a possible mutant and no planned one. */
  untriedLines: number;
  /** All that the command's runner can be given. */
  testFiles: string[];
}

const mostFixesRead = 100;

export async function planMutants(context: Context, change: Change, request: MutantRequest): Promise<MutantPlan> {
  const { edits, most, isIgnored } = request;
  const { runner } = recogniseCommand(request.command, await readPackageScripts(context.workTree));
  const paths = await listPaths(context.files);
  const testFiles = paths.filter((path) => isTestFile(path) && (runner?.takes.test(path) ?? true));
  const tested = new Set(testFiles.map(languageOf));
  const isTarget = (path: string): boolean =>
    isProductCode(path) && !isIgnored(path) && (!runner || tested.has(languageOf(path)));
  const candidatesIn = memoize(async (path: string): Promise<CandidateMutant[]> => {
    const text = (await readText(context.files, path)) ?? '';
    return (await findMutations(path, text)).map((mutation) => ({ ...mutation, path, text }));
  });

  const changed: CandidateMutant[] = [];
  for (const [path, lines] of changedLines(edits.filter(({ path }) => isTarget(path)))) {
    if (lines.size > 0) changed.push(...(await candidatesIn(path)).filter((one) => touches(one, lines)));
  }
  const coveredBy = new Map<CandidateMutant, WeakenedTest[]>();
  const closeness = new Map<CandidateMutant, number>();
  for (const code of await findCoveredCode(context, change, request.weakened, paths.filter(isTarget))) {
    for (const candidate of await candidatesIn(code.path)) {
      if (candidate.start < code.start || candidate.end > code.end) continue;
      append(coveredBy, candidate, code.test);
      keepHighest(closeness, candidate, code.closeness);
    }
  }

  const share = Math.max(Math.floor(most / 2), most - changed.length);
  // A loosened assertion misses a wrong value sooner than a wrong boundary.
  const forProof = chooseMutants([...coveredBy.keys()], share, (candidate) => {
    const changesValue = candidate.kind === 'operator' || candidate.kind === 'returned-value';
    return 3 * (closeness.get(candidate) ?? 0) + (changesValue ? 3 : 0);
  });
  const fixFrequency =
    changed.length > most ? await fixFrequencyOf(context, change, uniq(changed.map(({ path }) => path))) : undefined;
  const before = new Map(edits.map((edit) => [edit.path, edit.before]));
  const forChange = chooseMutants(
    changed.filter((candidate) => !forProof.includes(candidate)),
    most - forProof.length,
    ({ path, original }) => 2 * (fixFrequency?.get(path) ?? 0) + (before.get(path)?.includes(original) ? 0 : 0.5),
  );

  const mutants = [...forChange, ...forProof].map((candidate): PlannedMutant => ({
    ...candidate,
    isChanged: changed.includes(candidate),
    weakened: uniq(coveredBy.get(candidate) ?? []),
  }));
  const linesOf = (some: CandidateMutant[]): number => new Set(some.map(({ path, line }) => `${line} ${path}`)).size;
  const untriedLines = linesOf(changed) - linesOf(mutants.filter(({ isChanged }) => isChanged));
  return { mutants, untriedLines, testFiles };
}

/** The test files that are known to reach each mutant, likeliest first, and all that can reach any, if that is measured. */
export async function findTests(
  context: Context,
  { mutants, testFiles }: MutantPlan,
): Promise<{ likely: string[][]; possible: string[] | undefined }> {
  const reach = await openReach(context);
  const runnable = new Set(testFiles);
  const likely: string[][] = [];
  for (const { path, line } of mutants) {
    const { tests } = await reach.testsReaching(path, [line]);
    // Imports are not read in every language.
    const namesakes = testFiles.filter((test) => testSubjectOf(test) === testSubjectOf(path));
    likely.push(uniq([...tests.filter((test) => runnable.has(test)), ...namesakes]));
  }
  const paths = uniq(mutants.map(({ path }) => path));
  const { reasons, doubt } = await findAffected(context, {
    changed: { paths, named: paths },
    tests: testFiles,
    graph: await readImportGraph(context.files, { cache: context.cache }),
    affectsEverything: runAllMatcher([]),
  });
  return { likely, possible: doubt === undefined ? [...reasons.keys()] : undefined };
}

/** A condition is changed if any of its lines is. A long statement is not: it may hold whole functions. */
function touches({ kind, line, original }: CandidateMutant, lines: ReadonlySet<number>): boolean {
  return kind === 'condition' ? original.split('\n').some((_, index) => lines.has(line + index)) : lines.has(line);
}

/** How often each file was fixed of late, from 0 to 1 for the file that was fixed most. */
async function fixFrequencyOf(context: Context, { base }: Change, paths: string[]): Promise<Map<string, number>> {
  const fixes = new Map<string, number>();
  if (paths.length < 2) return fixes;
  try {
    const { history } = await context.history();
    const classify = createClassifier(context.commitRules);
    const commits = (await history.commitsTouching(base, paths)).filter(({ message }) => classify(message).corrective);
    const changes = await history.changedFiles(commits.slice(0, mostFixesRead).map(({ sha }) => sha));
    for (const { path } of [...changes.values()].flat()) if (paths.includes(path)) addTo(fixes, path);
  } catch (error) {
    if (!(error instanceof HistoryUnavailable)) throw error;
  }
  const highest = Math.max(...fixes.values());
  return new Map([...fixes].map(([path, amount]) => [path, amount / highest]));
}
