import { isEqual, uniq, uniqWith } from 'es-toolkit';
import type { Change, Context } from '../../../project/context.js';
import { withScratchCopy } from '../../../sources/commands/scratch-copy.js';
import type { RedProof } from '../change/red-verdicts.js';
import { takesFiles, type FileSelection } from '../../../runners/scratch-run.js';
import { tryOldTests, type OldTests } from './old-tests.js';
import { findTests, planMutants, type MutantRequest, type PlannedMutant } from './plan.js';
import { isNoticed, type MutantOutcome } from '../../../runners/mutant-outcome.js';
import { MutantTrials } from '../../../runners/mutant-trials.js';

export type Mutant = PlannedMutant & MutantOutcome;

export interface MutantResults extends OldTests<Mutant> {
  /** The most telling first. */
  mutants: Mutant[];
  untriedLines: number;
}

const likeliestFiles = 2;

/** `deadline` is on the clock of `performance.now`. */
export async function tryMutants(
  context: Context,
  change: Change,
  request: MutantRequest & { deadline: number; proof: RedProof | undefined },
): Promise<MutantResults> {
  const { command, deadline } = request;
  const plan = await planMutants(context, change, request);
  const { untriedLines, testFiles } = plan;
  const reason = whyNotRun(context, request.proof);
  const mutants = plan.mutants.map((mutant): Mutant => ({ ...mutant, status: 'not-run', reason }));
  if (mutants.length === 0 || reason !== undefined) return { mutants, untriedLines, proofs: new Map(), broken: [] };

  const originals = await context.workTree.read(uniq(mutants.map(({ path }) => path)));
  const { likely, possible = [] } = await findTests(context, plan);
  const canSelect = await takesFiles(context.workTree, command, testFiles);
  const whole: FileSelection = { files: testFiles, isWhole: true };
  const select = (wanted: readonly string[]): FileSelection => {
    const files = uniq(wanted).sort();
    return canSelect && files.length > 0 && !isEqual(files, testFiles) ? { files } : whole;
  };
  // Tests may reach code in ways that no import shows. So unless that was measured, only the whole command will do.
  const finalStage = select(possible);
  const stagesOf = ({ weakened }: Mutant, tests: readonly string[]): FileSelection[] => {
    const own = weakened.map(({ path }) => path).filter((path) => testFiles.includes(path));
    const first = select(own.length > 0 ? own : tests.slice(0, likeliestFiles));
    const savesTime = first !== whole && 2 * tests.length < finalStage.files.length;
    return uniqWith([first, savesTime ? select([...first.files, ...tests]) : first, finalStage], isEqual);
  };

  return withScratchCopy({ root: context.root, environment: context.commandEnvironment }, async (copy) => {
    const trials = new MutantTrials(copy, command, originals, deadline);
    const stages = mutants.map((mutant, index) => stagesOf(mutant, likely[index] ?? []));
    const judgeAt = async (stage: number): Promise<void> => {
      for (const [index, mutant] of mutants.entries()) {
        const tests = stages[index]?.[stage];
        if (!tests || isNoticed(mutant)) continue;
        context.log.progress(`Trying mutant ${index + 1} of ${mutants.length}`);
        let outcome = await trials.judge(tests, trials.overlayOf(mutant));
        const isFinal = outcome.status === 'survived' && tests === stages[index]?.at(-1);
        const isLoaded = mutants.some((other) => other.path === mutant.path && isNoticed(other));
        if (isFinal && !isLoaded) outcome = (await trials.doubtThatTheyLoad(tests, mutant.path)) ?? outcome;
        Object.assign(mutant, { reason: undefined, failure: undefined }, outcome);
      }
    };

    // All get their quick run before any gets a long one.
    await judgeAt(0);
    const missed = mutants.filter(({ status }) => status === 'survived');
    const oldTests = await tryOldTests(trials, request, missed, (path) => (canSelect ? { files: [path] } : whole));
    await judgeAt(1);
    await judgeAt(2);
    return { mutants, untriedLines, ...oldTests };
  });
}

function whyNotRun({ commandsRefused }: Context, proof: RedProof | undefined): string | undefined {
  if (commandsRefused !== undefined) return 'no command may run on this event';
  return proof?.tests.some(({ outcome }) => outcome === 'still-failing') ? "the change's tests do not pass" : undefined;
}
