import { count } from '../../../core/wording.js';
import type { Benchmark, FollowUp } from '../files/formats.js';
import { describeHeuristic, uncatalogued } from '../heuristics.js';
import { inSeconds } from '../noise.js';
import { inSameOrder, type MeasuredBaseline } from './baseline.js';
import { estimate, interleave, type TimingComparison, type Samples } from './comparison.js';
import type { Experiment } from './experiment.js';
import { runInRandomOrders, unstableCollection, type GateFailure, type Shuffled } from './gates.js';
import { differenceFrom, failureOf, nameTests, unstablyCollected } from './outcomes.js';
import { OutOfTime, type Suite, type SuiteRun } from './suite.js';

export interface Trial {
  /** With the heuristic and the risk that the trial showed. */
  experiment: Experiment;
  files: string[];
  validated: boolean;
  reason: string;
  gates: NonNullable<Benchmark['gates']>;
  comparison?: TimingComparison;
  fix?: FollowUp;
}

export function savingOf({ comparison }: Trial): number {
  return comparison?.saving ?? 0;
}

/** The unchanged suite, which a change is compared with. */
export interface Control {
  suite: Suite;
  baseline: MeasuredBaseline;
  canShuffle: boolean;
  /** The unchanged suite in random orders, one test at a time. It runs once, however often it is asked for. */
  shuffled(): Promise<Shuffled>;
}

/** The unchanged suite failed, so the trial says nothing of the change. */
export class FlakyControl extends Error {}

/** The time ran out during a trial. The message says what its runs had shown. */
export class UnfinishedTrial extends OutOfTime {}

class Rejection extends Error {
  constructor(
    reason: string,
    readonly gates: Trial['gates'] = {},
    readonly fix?: FollowUp,
  ) {
    super(reason);
  }
}

/** `changed` is the suite with the experiment applied. */
export async function runTrial(
  experiment: Experiment,
  changed: Suite,
  control: Control,
): Promise<Omit<Trial, 'files'>> {
  const trial: Omit<Trial, 'files'> = { experiment, validated: false, reason: '', gates: {} };
  const { baseline } = control;
  const { leaveOut } = experiment;
  const checked = (run: SuiteRun): SuiteRun => requireSameTests(run, baseline, leaveOut);
  const samples: Samples = { without: [], with: [] };
  try {
    const warmUp = checked(await changed('warm-up', { serial: true, profile: true, leaveOut }));
    trial.gates.green = true;
    const effect = effectOf(experiment, warmUp, baseline);
    if (effect.heuristic !== undefined && !leaveOut) {
      if (experiment.heuristic === uncatalogued) trial.experiment = { ...experiment, heuristic: effect.heuristic };
      const runs = (await passGates(effect, changed, control)).map(checked);
      Object.assign(trial.gates, { order_indep: true, collection_det: true });
      trial.experiment = withRiskOfSharing(trial.experiment, effect.fixtures, runs);
    } else if (!warmUp.profile && !leaveOut && control.canShuffle) await requireNoNewDependence(changed, control);
    trial.comparison = await interleave(
      async (side, pair) => {
        if (side === 'with') return checked(await changed(`pair ${pair}, with it`, { leaveOut })).seconds;
        const run = await control.suite(`pair ${pair}, without the change`);
        const failure = failureOf(run);
        if (failure !== undefined) throw new FlakyControl(failure);
        return run.seconds;
      },
      baseline.mad,
      samples,
    );
    return { ...trial, ...judge(trial.comparison, experiment, baseline) };
  } catch (error) {
    if (error instanceof OutOfTime) throw new UnfinishedTrial(describeSoFar(samples, baseline.mad));
    if (!(error instanceof Rejection)) throw error;
    return { ...trial, reason: error.message, gates: { ...trial.gates, ...error.gates }, fix: error.fix };
  }
}

function describeSoFar(samples: Samples, baselineMad: number): string {
  const pairs = Math.min(samples.with.length, samples.without.length);
  if (pairs === 0) return 'No pair of runs was timed.';
  const whole = { with: samples.with.slice(0, pairs), without: samples.without.slice(0, pairs) };
  const { saving, threshold } = estimate(whole, baselineMad);
  const seen = saving > 0 ? `seemed to save ${inSeconds(saving)}` : 'saved nothing';
  return `In ${count(pairs, 'pair')} of runs it ${seen}, against noise of ${inSeconds(threshold)}. That is too few runs to decide.`;
}

function requireSameTests(run: SuiteRun, baseline: MeasuredBaseline, leaveOut: readonly string[] = []): SuiteRun {
  const failure = failureOf(run);
  if (failure !== undefined) throw new Rejection(`With it, ${failure}.`, { green: false });
  const expected = baseline.tests?.filter(({ id }) => !leaveOut.includes(id));
  const difference = expected && differenceFrom(expected, run.tests ?? [], baseline.hasChangingIds);
  if (difference !== undefined) throw new Rejection(`With it, ${difference}.`);
  return run;
}

interface Effect {
  /** Set if it changes the parallelism, a scope or the order, and so must pass the gates. */
  heuristic: string | undefined;
  /** The fixtures whose scope it changes, if that is all that it changes. */
  fixtures: string[];
}

/** pytest shows what a change does, whatever it claims. Other runners show only a change of order. */
function effectOf(experiment: Experiment, { profile, tests }: SuiteRun, baseline: MeasuredBaseline): Effect {
  const { role } = describeHeuristic(experiment.heuristic);
  if (role === 'parallel' || profile?.distribution !== baseline.profile?.distribution) {
    return { heuristic: 'H19', fixtures: [] };
  }
  if (role === 'reorder' || (baseline.hasFixedOrder && !inSameOrder(baseline.tests, tests))) {
    return { heuristic: 'H23', fixtures: [] };
  }
  const before = new Set(baseline.profile?.fixtures.map(({ name, scope }) => `${name} ${scope}`));
  const fixtures = (profile?.fixtures ?? [])
    .filter(({ name, scope }) => scope !== 'function' && !before.has(`${name} ${scope}`))
    .map(({ name }) => name);
  return { heuristic: role === 'scope' || fixtures.length > 0 ? 'H10' : undefined, fixtures };
}

async function passGates({ heuristic, fixtures }: Effect, changed: Suite, control: Control): Promise<SuiteRun[]> {
  const refuse = ({ gate, reason, fix }: GateFailure): never => {
    throw new Rejection(reason, { [gate]: false }, fix);
  };
  if (control.baseline.unstableTest !== undefined) refuse(unstableCollection(control.baseline.unstableTest));
  if (!control.canShuffle) {
    throw new Rejection('It must pass in random orders. Set `shuffle-flags` to say how this runner shuffles.');
  }
  // In parallel, two tests that clash may land on different workers and pass by luck.
  const isParallel = heuristic === 'H19';
  const serial = isParallel ? await control.shuffled() : undefined;
  if (serial?.failure) refuse(serial.failure);

  const { runs, failure } = await runInRandomOrders(changed, {
    serial: !isParallel,
    ...(fixtures.length > 0 && { fixtures }),
  });
  if (failure && isParallel) refuse(asParallelFailure(failure));
  if (failure) refuse(failure);
  const unstable = unstablyCollected(runs);
  return unstable === undefined ? runs : refuse(unstableCollection(unstable));
}

/** A change may make tests share state without saying so. Only a suite that passed in any order before can show that. */
async function requireNoNewDependence(changed: Suite, control: Control): Promise<void> {
  const { failure } = await runInRandomOrders(changed, { serial: true });
  if (failure && !(await control.shuffled()).failure)
    throw new Rejection(
      `${failure.reason} The same orders pass without the change.`,
      { order_indep: false },
      failure.fix,
    );
}

function asParallelFailure({ gate, reason, fix }: GateFailure): GateFailure {
  return {
    gate,
    reason: `${reason} The same orders pass without the change.`,
    fix: {
      ...fix,
      id: fix.id.replace('H17', 'H16'),
      text: 'Make the tests pass in parallel workers. If they clash over something shared, give each worker its own files, ports and databases. Tests that need the main thread, as signals do, may have to run apart.',
    },
  };
}

/** A fixture of wider scope is of high risk if tests change its value, and of low risk if they only read it. */
function withRiskOfSharing(experiment: Experiment, fixtures: readonly string[], runs: readonly SuiteRun[]): Experiment {
  const seen = (name: string, use: string): boolean => runs.some(({ sharing }) => sharing?.[name] === use);
  const changed = fixtures.filter((name) => seen(name, 'changed'));
  if (changed.length > 0) {
    const prerequisite = `Tests change the value of ${nameTests(changed)}. Build it once, and give each test a copy or reset it.`;
    return { ...experiment, risk: 'high', prerequisite };
  }
  const isOnlyRead = fixtures.length > 0 && fixtures.every((name) => seen(name, 'read'));
  return isOnlyRead ? { ...experiment, risk: 'low', prerequisite: undefined } : experiment;
}

function judge(
  { verdict, saving, threshold, with: runs }: TimingComparison,
  { leaveOut }: Experiment,
  baseline: MeasuredBaseline,
): Pick<Trial, 'validated' | 'reason'> {
  const rejected = (reason: string): Pick<Trial, 'validated' | 'reason'> => ({ validated: false, reason });
  const [saves, noise] = [`It saves ${inSeconds(saving)}`, `the noise of ${inSeconds(threshold)}`];
  if (saving <= 0) return rejected(saving < -threshold ? `It is ${inSeconds(-saving)} slower.` : 'It saves nothing.');
  if (verdict === 'noise' && saving <= threshold) return rejected(`Its ${inSeconds(saving)} is within ${noise}.`);
  if (verdict !== 'faster') return rejected(`It seems to save ${inSeconds(saving)}, but the runs disagree.`);
  if (leaveOut) return rejected(`${saves}, but only by leaving out ${count(leaveOut.length, 'test')}.`);
  if (!baseline.tests) {
    return rejected(
      `${saves}, but nothing shows that the same tests ran. Name the command's JUnit report as \`junit\`.`,
    );
  }
  return { validated: true, reason: `${saves}, beyond ${noise}, in ${count(runs.length, 'pair')} of runs.` };
}
