/* A weakened test's old file is put back, to show what the test noticed before. */
import { matchCases, namesFile } from '../../../project/code/outcomes.js';
import { readCode } from '../../../project/code/read-code.js';
import type { FileRun, FileSelection } from '../../../runners/scratch-run.js';
import type { WeakenedTest } from '../weakened/report-weakened.js';
import type { MutantRequest, PlannedMutant } from './plan.js';
import type { MutantTrials } from '../../../runners/mutant-trials.js';
import { testsToTry } from './weakened-code.js';

export interface OldTests<Mutant> {
  /** For each test, a mutant that its old version kills and that its file now misses. */
  proofs: Map<WeakenedTest, Mutant>;
  /** Those whose old version fails on the change's code with no fault at all. */
  broken: WeakenedTest[];
}

export async function tryOldTests<Mutant extends PlannedMutant>(
  trials: MutantTrials,
  { weakened, edits }: MutantRequest,
  missed: readonly Mutant[],
  select: (path: string) => FileSelection,
): Promise<OldTests<Mutant>> {
  const result: OldTests<Mutant> = { proofs: new Map(), broken: [] };
  for (const test of testsToTry(weakened)) {
    const { path } = test;
    const before = edits.find((edit) => edit.path === path)?.before;
    const control = before && (await trials.control(select(path), new Map([[path, before]])));
    // An old file that does not load shows nothing about one of its tests.
    if (!control || control.cases?.some((testCase) => namesFile(testCase, path))) continue;
    const { tests } = await readCode(path, before);
    const declared = tests.find(({ start, end }) => before.slice(start, end) === test.before);
    const isAlone = weakened.every((other) => other.path !== path || other.before === test.before);
    const resultIn = ({ cases, ending, hasBuildError }: FileRun): 'passed' | 'failed' | undefined => {
      if (!declared || hasBuildError || ending === 'timed-out') return undefined;
      if (!cases) return isAlone ? (ending === 'succeeded' ? 'passed' : 'failed') : undefined;
      const own = matchCases(new Map([[path, tests]]), cases).get(declared) ?? [];
      return (['failed', 'passed'] as const).find((wanted) => own.some(({ outcome }) => outcome === wanted));
    };

    const unmutated = resultIn(control);
    if (unmutated === 'failed' && control.cases) result.broken.push(test);
    for (const mutant of unmutated === 'passed' ? missed : []) {
      const fault = mutant.weakened.includes(test) && trials.overlayOf(mutant);
      const run = fault && (await trials.withFault(select(path), new Map([...fault, [path, before]]), control));
      if (!run || resultIn(run) !== 'failed') continue;
      result.proofs.set(test, mutant);
      break;
    }
  }
  return result;
}
