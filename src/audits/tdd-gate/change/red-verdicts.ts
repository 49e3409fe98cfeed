/* What two runs, without and with a change, prove of each of its tests. */
import { groupBy } from '../../../core/collections.js';
import { count } from '../../../core/wording.js';
import type { Finding } from '../../../report/findings.js';
import { matchCases } from '../../../project/code/outcomes.js';
import type { DeclaredTest, TestSource } from '../test-source.js';
import type { ChangedTest } from './changed-tests.js';
import type { FileRun } from './run-tests.js';

export interface Proof {
  name: string;
  path: string;
  line: number;
  /** False for a test that the change only alters. */
  new: boolean;
  outcome: 'red-then-green' | 'red-on-import' | 'passes-without-change' | 'still-failing' | 'unproved';
  /** The failure that decided it, or why it is unproved. */
  detail: string;
}

interface Seen {
  state: 'passed' | 'failed' | 'unloaded' | 'unknown';
  detail: string;
}

const importFailure =
  /\b(?:ImportError|ModuleNotFoundError|ERR_MODULE_NOT_FOUND)\b|Cannot find (?:module|package)|does not provide an export named|Failed to (?:resolve import|load url)|\berror(?: TS\d+|\[E\d+\])|: undefined: |cannot find symbol/;

export function judgeProofs(
  tests: readonly ChangedTest[],
  base: Map<string, FileRun>,
  head: Map<string, FileRun>,
): Proof[] {
  return [...groupBy(tests, ({ file }) => file)].flatMap(([file, changed]) => {
    const reportsTests = head.get(file.path)?.cases !== undefined;
    const atBase = observer(file, base.get(file.path), reportsTests);
    const atHead = observer(file, head.get(file.path), reportsTests);
    return changed.map(({ test, isNew }): Proof => {
      const [outcome, detail] = outcomeOf(atBase(test), atHead(test));
      return { name: test.titles.join(' › '), path: file.path, line: test.line, new: isNew, outcome, detail };
    });
  });
}

function outcomeOf(base: Seen, head: Seen): [Proof['outcome'], string] {
  if (head.state === 'failed' || head.state === 'unloaded') return ['still-failing', head.detail];
  if (head.state === 'unknown') return ['unproved', head.detail];
  if (base.state === 'unknown') return ['unproved', `without the change, ${base.detail}`];
  if (base.state === 'passed') return ['passes-without-change', ''];
  return [base.state === 'unloaded' ? 'red-on-import' : 'red-then-green', base.detail];
}

function observer(file: TestSource, run: FileRun | undefined, reportsTests: boolean): (test: DeclaredTest) => Seen {
  const results = matchCases(new Map([[file.path, file.declarations]]), run?.cases ?? []);
  return (test) => {
    if (!run || run.ending === 'timed-out') return { state: 'unknown', detail: 'the time limit ended the run' };
    if (run.loadFailure !== undefined) return { state: 'unloaded', detail: run.loadFailure };
    if (test.skipped) return { state: 'unknown', detail: 'it is skipped' };
    if (!run.cases) return byExitCode(run, reportsTests);

    const cases = results.get(test) ?? [];
    const failed = cases.find(({ outcome }) => outcome === 'failed');
    const detail = failed?.failure?.message ?? '';
    if (failed) return { state: importFailure.test(detail) ? 'unloaded' : 'failed', detail };
    if (cases.some(({ outcome }) => outcome !== 'skipped')) return { state: 'passed', detail: '' };
    return { state: 'unknown', detail: cases.length > 0 ? 'it was skipped' : 'the command did not run it' };
  };
}

/** Where a command that can report its tests has reported none, its failure says nothing of them. */
function byExitCode({ ending, output }: FileRun, reportsTests: boolean): Seen {
  const unloaded = ending === 'failed' && output.split('\n').find((line) => importFailure.test(line));
  if (unloaded) return { state: 'unloaded', detail: unloaded.trim().slice(0, 200) };
  if (reportsTests || ending === 'not-started') return { state: 'unknown', detail: 'the command ran no test' };
  return ending === 'succeeded'
    ? { state: 'passed', detail: '' }
    : { state: 'failed', detail: 'the command as a whole failed' };
}

export function proofFindings(proofs: readonly Proof[]): Finding[] {
  const told = proofs.filter(
    ({ outcome, new: isNew }) => outcome !== 'red-then-green' && (isNew || outcome !== 'passes-without-change'),
  );
  // A fault stands at its own test. What only could not be shown is told once for each cause.
  const alike = groupBy(told, (proof) =>
    proof.outcome === 'red-on-import' || proof.outcome === 'unproved' ? `${proof.outcome} ${proof.detail}` : proof,
  );
  return [...alike.values()].flatMap((group) =>
    group.slice(0, 1).map((proof) => ({ ...describeProof(proof, group.length), path: proof.path, line: proof.line })),
  );
}

function describeProof({ name, outcome, detail }: Proof, alike: number): Pick<Finding, 'rule' | 'level' | 'message'> {
  const because = detail ? `: ${detail.replace(/\.$/, '')}.` : '.';
  const tests = count(alike, 'test');
  if (outcome === 'still-failing') {
    return { rule: outcome, level: 'error', message: `\`${name}\` still fails with the change${because}` };
  }
  if (outcome === 'passes-without-change') {
    const message = `\`${name}\` passes without the change, so it may test nothing new.`;
    return { rule: outcome, level: 'warning', message };
  }
  if (outcome === 'red-on-import') {
    const message = `Without the change, ${tests} failed only on import, so no assertion was tried${because}`;
    return { rule: outcome, level: 'notice', message };
  }
  const level = detail.includes('time limit') ? 'warning' : 'notice';
  return { rule: 'unproved-test', level, message: `${tests} could not be proved red${because}` };
}
