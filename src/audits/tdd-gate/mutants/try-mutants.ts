import { isEqual, uniq, uniqWith } from 'es-toolkit';
import { count } from '../../../core/wording.js';
import { matchCases, namesFile } from '../../../project/code/outcomes.js';
import { readCode } from '../../../project/code/read-code.js';
import type { Change, Context } from '../../../project/context.js';
import { isTestFile } from '../../../project/roles.js';
import { withScratchCopy } from '../../../sources/commands/scratch-copy.js';
import type { RedProof } from '../change/prove-red.js';
import { takesFiles, type FileRun, type Selection } from '../change/run-tests.js';
import type { Edit } from '../change/versions.js';
import { planMutants, type MutantRequest, type PlannedMutant } from './plan.js';
import { Trials, type Outcome, type Overlay } from './trials.js';
import type { WeakenedTest } from './weakened-code.js';

export interface Mutant extends PlannedMutant, Outcome {
  /** The weakened tests that noticed it before the change, and whose files no longer do. */
  proves: WeakenedTest[];
}

export interface MutantResults {
  /** The most telling first. */
  mutants: Mutant[];
  untriedLines: number;
  /** The weakened tests that, as they were, fail on the change's code with no fault at all. */
  broken: WeakenedTest[];
}

const likeliestFiles = 2;

/** `deadline` is on the clock of `performance.now`. */
export async function tryMutants(
  context: Context,
  change: Change,
  request: MutantRequest & { deadline: number; proof: RedProof | undefined },
): Promise<MutantResults> {
  const { command, deadline, proof } = request;
  const isRed = proof?.tests.some(({ outcome }) => outcome === 'still-failing');
  const obstacle = context.commandsRefused ? 'no command may run on this event' : isRed ? "the change's tests fail" : undefined;
  const { mutants: planned, untriedLines, testFiles } = await planMutants(context, change, request);
  const mutants = planned.map((mutant): Mutant => ({ ...mutant, status: 'not-run', reason: obstacle, proves: [] }));
  if (mutants.length === 0 || obstacle !== undefined) return { mutants, untriedLines, broken: [] };

  const originals = await context.workTree.read(uniq(mutants.map(({ path }) => path)));
  const whole: Selection = { files: testFiles, isWhole: true };
  const canSelect = await takesFiles(context.workTree, command, testFiles);
  const select = (wanted: readonly string[]): Selection => {
    const files = uniq(wanted).sort();
    return canSelect && files.length > 0 && !isEqual(files, testFiles) ? { files } : whole;
  };
  const stagesOf = ({ tests, weakened }: Mutant): Selection[] => {
    const own = weakened.map(({ path }) => path).filter((path) => testFiles.includes(path));
    const first = select(own.length > 0 ? own : tests.slice(0, likeliestFiles));
    // Only the whole command can show a survivor: a test may reach code in ways that nothing here sees.
    return uniqWith([first, ...(2 * tests.length < testFiles.length && first !== whole ? [select([...own, ...tests])] : []), whole], isEqual);
  };

  return withScratchCopy({ root: context.root, environment: context.commandEnvironment }, async (copy) => {
    const trials = new Trials(copy, command, originals, deadline);
    const open = mutants.flatMap((mutant) => {
      const fault = trials.overlayOf(mutant);
      if (!fault) mutant.reason = 'the checkout has other code on that line';
      return fault ? { mutant, fault, stages: stagesOf(mutant) } : [];
    });
    const judge = async (mutant: Mutant, tests: Selection, fault: Overlay): Promise<void> => {
      context.log.progress(`Trying mutant ${mutants.indexOf(mutant) + 1} of ${count(mutants.length, 'mutant')}`);
      Object.assign(mutant, { reason: undefined, failure: undefined }, await trials.judge(tests, fault));
    };

    // All get their quick run before any gets a long one.
    for (const { mutant, fault, stages } of open) await judge(mutant, stages[0] ?? whole, fault);
    const missed = open.filter(({ mutant }) => mutant.status === 'survived');
    const broken = await tryOldTests(trials, request, missed, (path) => (canSelect ? { files: [path] } : whole));
    for (const { mutant, fault, stages } of open) {
      for (const tests of stages.slice(1)) {
        if (mutant.status === 'survived' || mutant.status === 'not-run') await judge(mutant, tests, fault);
      }
      if (mutant.status === 'survived') await confirmLoaded(trials, whole, mutant, mutants);
    }
    return { mutants, untriedLines, broken };
  });
}

/** Tests that use a built or installed copy of a file miss every fault in it, however good they are. */
async function confirmLoaded(trials: Trials, whole: Selection, survivor: Mutant, all: Mutant[]): Promise<void> {
  const { path } = survivor;
  const isNoticed = ({ status }: Outcome): boolean => status !== 'survived' && status !== 'not-run';
  const ofFile = all.filter((mutant) => mutant.path === path);
  if (ofFile.some((mutant) => isNoticed(mutant) || mutant.proves.length > 0)) return;
  const outcome = await trials.withBrokenFile(whole, path);
  if (isNoticed(outcome)) return;
  const reason = `no test loads \`${path}\`. If the tests use a built copy of it, \`test-command\` must build it`;
  Object.assign(survivor, outcome.status === 'survived' ? { status: 'not-run', reason } : outcome);
}

/** Puts each weakened test's old file back, and sets `proves` on the first of the missed mutants that it kills. */
async function tryOldTests(
  trials: Trials,
  { weakened, edits }: { weakened: readonly WeakenedTest[]; edits: readonly Edit[] },
  missed: readonly { mutant: Mutant; fault: Overlay }[],
  select: (path: string) => Selection,
): Promise<WeakenedTest[]> {
  const broken: WeakenedTest[] = [];
  for (const test of weakened) {
    const { path, titles } = test;
    const own = missed.filter(({ mutant }) => mutant.weakened.includes(test));
    const before = edits.find((edit) => edit.path === path)?.before;
    const control = before && isTestFile(path) && (await trials.control(select(path), new Map([[path, before]])));
    if (!control) continue;
    const { tests } = await readCode(path, before);
    const isAlone = weakened.every((other) => other.path !== path || isEqual(other.titles, titles));
    const resultIn = ({ cases, ending, hasBuildError }: FileRun): 'passed' | 'failed' | undefined => {
      if (hasBuildError || ending === 'timed-out') return undefined;
      if (!cases) return isAlone ? (ending === 'succeeded' ? 'passed' : 'failed') : undefined;
      const outcomes = [...matchCases(new Map([[path, tests]]), cases)]
        .filter(([declared]) => tests.some((one) => one === declared && isEqual(one.titles.slice(0, titles.length), titles)))
        .flatMap(([, ran]) => ran.map(({ outcome }) => outcome));
      return (['failed', 'passed'] as const).find((outcome) => outcomes.includes(outcome));
    };

    // An old file that does not load shows nothing about one test.
    const loads = control.cases?.every((testCase) => !namesFile(testCase, path));
    if (loads && resultIn(control) === 'failed') broken.push(test);
    if (resultIn(control) !== 'passed') continue;
    for (const { mutant, fault } of own) {
      const run = await trials.withFault(select(path), new Map([...fault, [path, before]]), control);
      if (!run || resultIn(run) !== 'failed') continue;
      mutant.proves.push(test);
      break;
    }
  }
  return broken;
}
