import { HistoryUnavailable } from '../../../core/errors.js';
import { createClassifier } from '../../../project/commits/classifier.js';
import { oftenLeavesCodeUntested } from '../../../project/commits/testing-habit.js';
import { declaresRefactoring } from '../../../project/commits/conventional.js';
import type { Change, Context } from '../../../project/context.js';
import {
  belongsToTests,
  isProductCode,
  isSourceFile,
  isTestFile,
  isVendored,
  testSubjectOf,
} from '../../../project/roles.js';
import { reaches, type Finding } from '../../../report/findings.js';
import { listPaths, readTexts } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { isMerge, isOwnCommit } from '../../../sources/history/commits.js';
import type { Commit } from '../../../sources/history/history.js';
import { withMutants } from '../mutants/findings.js';
import type { MutantResults } from '../mutants/try-mutants.js';
import type { GateSettings } from '../settings.js';
import { mayWeakenTests } from '../weakened/find-weakened.js';
import { findWeakenedTests } from '../weakened/report-weakened.js';
import { findChangedTests, type ChangedTest } from './changed-tests.js';
import { findPatterns, mayHoldPatterns } from './patterns.js';
import { proofFindings, type RedProof } from './red-verdicts.js';
import { findUntestedCode } from './test-order.js';
import type { Edit } from '../../../project/code/edit.js';
import { readCommitEdits, readEdits, type CommitEdits } from './versions.js';

export interface ChangeReview {
  /** Undefined without a test command. */
  proof: RedProof | undefined;
  /** Undefined without a test command, or with `mutants: 0`. */
  mutation: MutantResults | undefined;
  /** How many commits were read for their order. */
  commits: number;
  changedTests: ChangedTest[];
  findings: Finding[];
}

/** What any change is asked. `followsPipeline` says that the team has asked for tests first, by its documents. */
export async function reviewChange(
  context: Context,
  change: Change,
  settings: GateSettings,
  followsPipeline: boolean,
): Promise<ChangeReview> {
  const isIgnored = globMatcher(settings['ignore-files']);
  const [edits, commits] = await Promise.all([
    readEdits(
      context,
      change,
      (path) => (isTestFile(path) || mayHoldPatterns(path) || mayWeakenTests(path)) && !isIgnored(path),
    ),
    readCommits(context, change),
  ]);
  const weakened = await findWeakenedTests(context, change, edits, commits);
  const { pullRequest } = change;
  const isRefactoring = pullRequest
    ? declaresRefactoring(pullRequest.title) ||
      pullRequest.labels.some((label) => /^(type\W+)?refactor(ing)?:?$/i.test(label))
    : commits.some(({ message }) => declaresRefactoring(message)) &&
      commits.every(({ message }) => declaresRefactoring(message) || /^(tests?|docs|style|chore)\b/i.test(message));

  const changedTests = await findChangedTests(edits);
  const command = settings['test-command'];
  const request = { timeLimitSeconds: settings['time-limit'], isRefactoring, changedTests, edits };
  const deadline = performance.now() + 1000 * settings['time-limit'];
  const forMutants = { most: settings.mutants, edits, weakened: weakened.tests, isIgnored, deadline };
  const proof =
    command === undefined
      ? undefined
      : await (await import('./prove-red.js')).proveRed(context, change, { ...request, command });
  const mutation =
    command === undefined || settings.mutants === 0
      ? undefined
      : await (
          await import('../mutants/try-mutants.js')
        ).tryMutants(context, change, { ...forMutants, command, proof });
  const order = await checkOrder(context, change, commits, { edits, isIgnored, isRefactoring, followsPipeline });
  const findings = [
    ...proofFindings(proof?.tests ?? []),
    ...weakened.findings,
    ...order,
    ...(await findPatterns(edits)),
  ];
  return {
    proof,
    mutation,
    commits: commits.length,
    changedTests,
    findings: withMutants(findings, mutation),
  };
}

async function readCommits(context: Context, change: Change): Promise<Commit[]> {
  try {
    return (await change.commits()).filter((commit) => !isMerge(commit) && !isOwnCommit(commit));
  } catch (error) {
    if (!(error instanceof HistoryUnavailable)) throw error;
    context.caveats.leftOut(`The order of the commits was not checked. ${error.message}`);
    return [];
  }
}

function isView(path: string): boolean {
  return /\.(?:[jt]sx|vue|svelte)$/.test(path);
}

/** The project has tests and components, but no test of a component, and so no way to write one first. */
function leavesViewsUntested(paths: readonly string[]): boolean {
  const views = paths.filter((path) => isView(path) && isProductCode(path));
  const tests = views.length > 0 ? paths.filter(isTestFile) : [];
  // The test of a .tsx component is .tsx too. The others are known by their names.
  const subjects = new Set(views.filter((path) => !path.endsWith('.tsx')).map(testSubjectOf));
  return tests.length > 0 && !tests.some((path) => isView(path) || subjects.has(testSubjectOf(path)));
}

interface OrderRequest {
  edits: Edit[];
  isIgnored: (path: string) => boolean;
  isRefactoring: boolean;
  followsPipeline: boolean;
}

async function checkOrder(
  context: Context,
  change: Change,
  commits: readonly Commit[],
  { edits, isIgnored, isRefactoring, followsPipeline }: OrderRequest,
): Promise<Finding[]> {
  const topics = new Set(edits.filter(({ path }) => isProductCode(path)).map(({ path }) => testSubjectOf(path)));
  if (isRefactoring || commits.length === 0 || topics.size === 0) return [];
  const { history } = await context.history();
  // The edits lack the files that are ignored or generated, whose versions may be many and large.
  const written = new Set(edits.map(({ path }) => path));
  const unread = new Set((await change.changedFiles()).flatMap(({ path }) => (written.has(path) ? [] : path)));
  const standing = await listPaths(change.baseFiles);
  const sparesViews = leavesViewsUntested(standing);
  const wanted = (path: string): boolean =>
    isProductCode(path)
      ? !isIgnored(path) && !unread.has(path) && !(sparesViews && isView(path))
      : belongsToTests(path) && isSourceFile(path) && !isVendored(path);
  const steps = await readCommitEdits(history, commits, wanted);

  const namesakes = standing.filter((path) => isTestFile(path) && topics.has(testSubjectOf(path)));
  const untested = await findUntestedCode(
    steps,
    await readTexts(change.baseFiles, namesakes),
    createClassifier(context.commitRules),
  );
  const found = untested.flatMap((finding) => atHead(finding, steps, edits) ?? []);
  if (context.failsOnWarnings) return found.map((finding) => ({ ...finding, level: 'warning' }));
  if (followsPipeline) return found;
  const isUsual =
    reaches(found, 'warning') &&
    (await oftenLeavesCodeUntested(history, change.head, change.base, standing.some(belongsToTests)));
  return isUsual ? found.map((finding) => ({ ...finding, level: 'notice' })) : found;
}

/** Moves a finding from its commit's line to where that line is now. If the change undid the file, it is dropped. */
function atHead(finding: Finding, steps: readonly CommitEdits[], edits: readonly Edit[]): Finding | undefined {
  const linesIn = (among: readonly Edit[] = []): string[] =>
    among.find(({ path }) => path === finding.path)?.after.split('\n') ?? [];
  const then = linesIn(steps.find(({ commit }) => commit.sha === finding.commit)?.edits);
  const now = linesIn(edits);
  const index = (finding.line ?? 1) - 1;
  if (now.join('') === '') return undefined;
  return now[index] === then[index] ? finding : { ...finding, line: now.indexOf(then[index] ?? '') + 1 || undefined };
}
