/* What two runs, without and with a change, prove of each of its tests. */
import { parse } from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { count, enumerateAsCode } from '../../../core/wording.js';
import { causeOf, type Finding } from '../../../report/findings.js';
import { matchCases, namesFile } from '../../../project/code/outcomes.js';
import type { ScratchCopy } from '../../../sources/commands/scratch-copy.js';
import type { TestDeclaration } from '../../../project/code/model.js';
import type { Code } from '../../../project/code/read-code.js';
import type { ChangedTest } from './changed-tests.js';
import type { FileRun } from '../../../runners/scratch-run.js';

interface ProofExplanation {
  /** In our own words. */
  reason?: string;
  /** What the runner said. It may hold secrets. */
  failure?: string;
}

export interface TestProof extends ProofExplanation {
  name: string;
  path: string;
  line: number;
  /** False for a test that the change only alters. */
  new: boolean;
  outcome: 'red-then-green' | 'red-on-import' | 'passes-without-change' | 'still-failing' | 'unproved';
}

export interface RedProof {
  status: 'ran' | 'exempt' | 'refused' | 'no-new-tests';
  /** Why no test had to fail first. */
  reason?: string;
  /** For a refactoring, only those that did not pass. */
  tests: TestProof[];
  /** The end of the command's output with the change, where it failed or hung and named no test. */
  output?: string;
}

export function leavesUnproved(proof: RedProof | undefined): boolean {
  return (
    proof !== undefined && (proof.status === 'refused' || proof.tests.some(({ outcome }) => outcome === 'unproved'))
  );
}

export const refactoring = { status: 'exempt', reason: 'The change is declared a refactoring.' } as const;

export function isRefactoring(proof: RedProof | undefined): boolean {
  return proof?.reason === refactoring.reason;
}

/** The run without the change, and what its copy lacked. */
export interface BaseRun extends Pick<ScratchCopy, 'leftOut' | 'missingSubmodules'> {
  files: Map<string, FileRun>;
}

interface TestState extends ProofExplanation {
  /** `aborted`: the command crashed or hung before it reported the test. */
  state: 'passed' | 'failed' | 'unloaded' | 'aborted' | 'unknown';
}

const hung = 'the run did not end within the time limit';
export const crashed = 'the command failed before it reported a result';
const failedAsWhole = 'the command as a whole failed';
const missingFile = /Cannot find|ENOENT|No such file|No module named|Failed to (?:resolve|load)/i;
const importFailure =
  /\b(?:ImportError|ModuleNotFoundError|ERR_MODULE_NOT_FOUND)\b|Cannot find (?:module|package)|does not provide an export named|Failed to (?:resolve import|load url)|\berror(?: TS\d+|\[E\d+\])|: undefined: |cannot find symbol/;

/** Without `base`, the tests only have to pass, and those that do are left out. */
export function judgeProofs(
  tests: readonly ChangedTest[],
  base: BaseRun | undefined,
  head: Map<string, FileRun>,
): TestProof[] {
  const byBaseRun = groupBy(tests, ({ file }) => base?.files.get(file.path));
  return [...groupBy(tests, ({ file }) => file)].flatMap(([file, changed]) => {
    const [baseRun, headRun] = [base?.files.get(file.path), head.get(file.path)];
    const reportsTests = headRun?.cases !== undefined;
    const atBase = statesIn(file, baseRun, reportsTests);
    const crash: TestState = { state: 'aborted', reason: crashed, failure: headRun?.error };
    const atHead = headRun?.hasCrashed ? (): TestState => crash : statesIn(file, headRun, reportsTests);
    return changed.flatMap(({ test, isNew }): TestProof[] => {
      const verdict =
        unlessPassing(atHead(test)) ?? (base && verdictOn(atBase(test), base, byBaseRun.get(baseRun)?.length ?? 1));
      return verdict
        ? [{ name: test.titles.join(' › '), path: file.path, line: test.line, new: isNew, ...verdict }]
        : [];
    });
  });
}

type ProofVerdict = ProofExplanation & Pick<TestProof, 'outcome'>;

function unlessPassing({ state, ...why }: TestState): ProofVerdict | undefined {
  return state === 'passed' ? undefined : { outcome: state === 'unknown' ? 'unproved' : 'still-failing', ...why };
}

/** On a test that passes with the change. A failure for want of files that the copy lacked proves nothing. */
function verdictOn(
  { state, reason, failure = '' }: TestState,
  { leftOut, missingSubmodules }: BaseRun,
  testsInRun: number,
): ProofVerdict {
  if (state === 'passed') return { outcome: 'passes-without-change' };
  if (state === 'unknown' || state === 'aborted') {
    return { outcome: 'unproved', reason: `without the change, ${reason ?? ''}`, failure };
  }
  if (reason === failedAsWhole && testsInRun > 1) {
    return { outcome: 'unproved', reason: 'without the change the command failed, but it does not say for which test' };
  }
  if (missingSubmodules.length > 0) {
    const names = enumerateAsCode(missingSubmodules, 3);
    return { outcome: 'unproved', reason: `the checkout lacks the base's commit of the submodule ${names}` };
  }
  const isNamed = (path: string): boolean =>
    new RegExp(String.raw`['"/\\.]${escapeRegExp(parse(path).name)}['"/\\.]`).test(failure);
  const needed = missingFile.test(failure) ? leftOut.find(isNamed) : undefined;
  if (needed !== undefined) {
    return {
      outcome: 'unproved',
      reason: `it needs \`${needed}\`, which git ignores, so \`test-command\` must build it`,
    };
  }
  return { outcome: state === 'unloaded' ? 'red-on-import' : 'red-then-green', reason, failure };
}

function statesIn(file: Code, run: FileRun | undefined, reportsTests: boolean): (test: TestDeclaration) => TestState {
  const results = matchCases(new Map([[file.path, file.tests]]), run?.cases ?? []);
  const failures = run?.cases?.filter(({ outcome }) => outcome === 'failed') ?? [];
  const fileFailure = failures.find((testCase) => namesFile(testCase, file.path));
  // A run in which tests passed may fail for its coverage, which says nothing against a test that it left out.
  const hasResults = run?.cases?.some(({ outcome }) => outcome !== 'skipped');
  return (test) => {
    const cases = results.get(test) ?? [];
    const hasPassed = cases.some(({ outcome }) => outcome === 'passed' || outcome === 'flaky');
    if (fileFailure) return { state: hasPassed ? 'failed' : 'unloaded', failure: fileFailure.failure?.message };
    if (test.skipped) return { state: 'unknown', reason: 'it is skipped' };
    if (!run || run.ending === 'timed-out') return { state: 'aborted', reason: hung };

    const failed = cases.find(({ outcome }) => outcome === 'failed');
    const failure = failed?.failure?.message ?? '';
    if (failed) return { state: importFailure.test(failure) ? 'unloaded' : 'failed', failure };
    if (hasPassed) return { state: 'passed' };
    if (run.ending !== 'succeeded' && !hasResults) return failureOfCommand(run, reportsTests);
    if (!run.cases && !reportsTests) return { state: 'passed' };
    return { state: 'unknown', reason: cases.length > 0 ? 'it was skipped' : 'the command did not run it' };
  };
}

/** Only the exit code of a command that never reports single tests stands for them. */
function failureOfCommand({ ending, output, error }: FileRun, reportsTests: boolean): TestState {
  const unloaded = ending === 'failed' && output.split('\n').find((line) => importFailure.test(line));
  if (unloaded) return { state: 'unloaded', failure: unloaded.trim().slice(0, 200) };
  return reportsTests || ending === 'not-started'
    ? { state: 'aborted', reason: crashed, failure: error }
    : { state: 'failed', reason: failedAsWhole, failure: error };
}

/** Beside such a test, a new one that passes without the change is usually a deliberate guard. */
export function isProvedRed({ outcome, new: isNew }: TestProof): boolean {
  return isNew && (outcome === 'red-then-green' || outcome === 'red-on-import');
}

export function proofFindings(proofs: readonly TestProof[]): Finding[] {
  const reported = proofs.filter(
    ({ outcome, new: isNew }) => outcome !== 'red-then-green' && (isNew || outcome !== 'passes-without-change'),
  );
  const hasRedTest = proofs.some(isProvedRed);
  // A test's own fault is reported at that test. A cause that many tests share is reported once.
  const alike = groupBy(reported, (proof) =>
    proof.outcome === 'red-on-import' || proof.outcome === 'unproved' || isAboutCommand(proof)
      ? [proof.outcome, proof.reason, proof.failure].join()
      : proof,
  );
  return [...alike.values()].flatMap((group) =>
    group.slice(0, 1).map((proof) => ({
      ...describeProof(proof, group.length, hasRedTest),
      failure: proof.failure || undefined,
      path: proof.path,
      line: proof.line,
      subject: proof.name,
      causes: proof.outcome === 'still-failing' ? [causeOf('failing-test', proof.path)] : undefined,
    })),
  );
}

function isAboutCommand({ reason }: TestProof): boolean {
  return reason === hung || reason === crashed || reason === failedAsWhole;
}

function describeProof(
  proof: TestProof,
  alike: number,
  hasRedTest: boolean,
): Pick<Finding, 'rule' | 'level' | 'message'> {
  const { name, outcome, reason } = proof;
  const because = reason ? `: ${reason}.` : '.';
  const tests = count(alike, 'test');
  if (reason === crashed) {
    const message = `The test runner could not run ${tests}. Fix what its message names, or install what is missing before this step.`;
    return { rule: 'test-run-failed', level: 'error', message };
  }
  if (outcome === 'still-failing') {
    const which = alike > 1 ? `\`${name}\` and ${count(alike - 1, 'other test')}` : `\`${name}\``;
    const advice = reason === hung ? ' If the tests are only slow, raise `time-limit`.' : '';
    const message = `${which} ${isAboutCommand(proof) ? 'did not pass' : 'still fails'} with the change${because}${advice}`;
    return { rule: outcome, level: 'error', message };
  }
  if (outcome === 'passes-without-change') {
    const meaning = hasRedTest ? 'probably guards what worked already' : 'may test nothing new';
    const message = `\`${name}\` passes without the change, so it ${meaning}.`;
    return { rule: outcome, level: hasRedTest ? 'notice' : 'warning', message };
  }
  if (outcome === 'red-on-import') {
    const message = `Without the change, ${tests} failed only on import, so no assertion was tried${because}`;
    return { rule: outcome, level: 'notice', message };
  }
  const level = reason?.endsWith(hung) ? 'warning' : 'notice';
  return { rule: 'unproved-test', level, message: `${tests} could not be proved red${because}` };
}
