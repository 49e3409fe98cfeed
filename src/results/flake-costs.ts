/* What each flaky case has cost, and whether it has become stable. */
import { clamp, memoize, sum, sumBy, uniqBy } from 'es-toolkit';
import { append, compareText, groupBy } from '../core/collections.js';
import { secondsPerDay } from '../core/time.js';
import { isoDay } from '../core/wording.js';
import { indexOfTest } from './attempts.js';
import type { Build, CaseFailure } from './build.js';
import { findFlakes, flakeLifetimeSeconds, type Flake } from './flakes.js';

export interface Stability {
  /** Its passes on the default branch since it last failed there, or flaked anywhere. */
  passes: number;
  passesNeeded: number;
  /** It failed in its last run on the default branch, and no flake explains that. */
  isFailing: boolean;
}

export interface FlakyCase extends Stability {
  test: string;
  name: string;
  unmapped: boolean;
  /** The runs that ran its file, and those of them in which it flaked. */
  runs: Build[];
  flakyRuns: Build[];
  flakes: Flake[];
  lostMs: number;
  /** In seconds since the epoch. */
  lastFlake: number;
  /** `dormant`: it has neither flaked within a flake's lifetime nor passed often enough to be `stable`. */
  status: 'flaky' | 'failing' | 'stable' | 'dormant';
}

export interface TrendPoint {
  /** The first day of the period. */
  from: string;
  runs: number;
  flakes: number;
}

const [fewestPasses, mostPasses] = [20, 100];
const mostPeriods = 14;

export class FlakeHistory {
  readonly #flakes: Map<string, Flake[]>;
  readonly #formerNames: Map<string, string[]>;
  readonly #newest: number;
  readonly #runsOf = memoize((test: string) =>
    this.builds.filter((build) => this.#namesOf(test).some((name) => indexOfTest(build, name) >= 0)),
  );
  /** By the name of the case. */
  readonly #redRunsOf = memoize((test: string) => {
    const runs = new Map<string, Build[]>();
    for (const build of this.#runsOf(test))
      for (const { name } of this.#failuresIn(build, test)) append(runs, name, build);
    return runs;
  });
  readonly #flakesOf = memoize((test: string) => groupBy(this.#flakes.get(test) ?? [], ({ name }) => name));

  /** `builds` is oldest first, and `files` are those of the project now. */
  constructor(
    private readonly builds: readonly Build[],
    private readonly files: ReadonlySet<string>,
    now: number,
  ) {
    const renames = builds.flatMap(({ renamed, onDefaultBranch }) => (onDefaultBranch ? renamed : []));
    const present = new Map<string, string>();
    for (const { from, to } of renames.toReversed()) if (!files.has(from)) present.set(from, present.get(to) ?? to);
    this.#formerNames = groupBy(present.keys(), (name) => present.get(name) ?? name);
    this.#flakes = groupBy(findFlakes(builds), ({ test }) => present.get(test) ?? test);
    this.#newest = builds.findLast(({ time }) => time <= now)?.time ?? now;
  }

  /** The cases that have flaked and whose test still exists, costliest first. */
  cases(): FlakyCase[] {
    const cases = [...this.#flakes.keys()].flatMap((test) =>
      [...this.#flakesOf(test)].map(([name, flakes]) => this.#describe(test, name, flakes)),
    );
    return cases
      .filter(({ test, unmapped }) => unmapped || this.files.has(test))
      .sort(
        (a, b) =>
          b.lostMs - a.lostMs ||
          b.flakyRuns.length - a.flakyRuns.length ||
          compareText(a.test, b.test) ||
          compareText(a.name, b.name),
      );
  }

  /** Whether the test is a file of the project, or ran as a test that has none. */
  exists(test: string): boolean {
    return this.files.has(test) || this.#isUnmapped(test);
  }

  /** The names of the test's cases that have ever failed. */
  failedNames(test: string): string[] {
    return [...this.#redRunsOf(test).keys()];
  }

  stabilityOf(test: string, names: readonly string[]): Stability {
    const flaked = new Set(names.flatMap((name) => this.#flakesOf(test).get(name) ?? []).map(({ run }) => run.id));
    const redRuns = new Set(names.flatMap((name) => this.#redRunsOf(test).get(name) ?? []));
    const runs = this.#runsOf(test).filter(
      ({ id, onDefaultBranch, edited }) => flaked.has(id) || (onDefaultBranch && !edited),
    );
    const isRed = runs.map((build) => redRuns.has(build));
    const lastRed = isRed.lastIndexOf(true);
    const red = runs[lastRed];
    // Only failures are stored. With fewer cases, this one may have been skipped. A branch may have had more of its own.
    const reference = runs.slice(0, lastRed + 1).findLast(({ onDefaultBranch }) => onDefaultBranch);
    const casesThen = (reference && this.#caseCountIn(reference, test)) ?? 0;
    const passes = runs.slice(lastRed + 1).filter((build) => (this.#caseCountIn(build, test) ?? Infinity) >= casesThen);
    // The rule of three: at its old rate, it would have failed again within so many runs 19 times in 20.
    const runsPerFailure = (lastRed + 1) / Math.max(1, sumBy(isRed, Number));
    return {
      passes: passes.length,
      passesNeeded: clamp(Math.ceil(3 * runsPerFailure), fewestPasses, mostPasses),
      isFailing: red !== undefined && red === runs.at(-1) && !flaked.has(red.id),
    };
  }

  /** By day while that fits, and otherwise by week. Periods without a run are left out. */
  trendOf(runs: readonly Build[], flakyRuns: readonly Build[]): TrendPoint[] {
    const dayOf = (time: number): number => Math.floor(Math.min(time, this.#newest) / secondsPerDay);
    const today = dayOf(this.#newest);
    const length = today - dayOf(this.builds[0]?.time ?? this.#newest) < mostPeriods ? 1 : 7;
    // Weeks start on Monday, and the epoch was a Thursday.
    const periods = groupBy(runs, ({ time }) => dayOf(time) - ((dayOf(time) + 3) % length));
    const flaked = new Set(flakyRuns);
    return [...periods].slice(-mostPeriods).map(([day, own]) => ({
      from: isoDay(day * secondsPerDay),
      runs: own.length,
      flakes: own.filter((build) => flaked.has(build)).length,
    }));
  }

  #describe(test: string, name: string, flakes: Flake[]): FlakyCase {
    const runs = this.#runsOf(test);
    const flaked = new Set(flakes.map(({ run }) => run.id));
    const flakyRuns = runs.filter(({ id }) => flaked.has(id));
    const lastFlake = flakyRuns.at(-1)?.time ?? 0;
    const stability = this.stabilityOf(test, [name]);
    let status: FlakyCase['status'] = this.#newest - lastFlake > flakeLifetimeSeconds ? 'dormant' : 'flaky';
    if (stability.isFailing) status = 'failing';
    else if (isStable(stability)) status = 'stable';
    const unmapped = !this.files.has(test) && this.#isUnmapped(test);
    return { test, name, unmapped, runs, flakyRuns, flakes, lostMs: timeLost(flakes), lastFlake, status, ...stability };
  }

  #isUnmapped(test: string): boolean {
    return this.#runsOf(test).at(-1)?.unmapped.has(test) ?? false;
  }

  #namesOf(test: string): string[] {
    return [test, ...(this.#formerNames.get(test) ?? [])];
  }

  #failuresIn({ parts }: Build, test: string): CaseFailure[] {
    return this.#namesOf(test).flatMap((name) =>
      parts.flatMap(({ failed, flaky }) => [...(failed.get(name) ?? []), ...(flaky.get(name) ?? [])]),
    );
  }

  #caseCountIn({ parts }: Build, test: string): number | undefined {
    const counts = this.#namesOf(test).flatMap((name) =>
      parts.flatMap((part) => part.caseCounts?.[indexOfTest(part, name)] ?? []),
    );
    return counts.length > 0 ? Math.max(...counts) : undefined;
  }
}

export function isStable({ passes, passesNeeded }: Stability): boolean {
  return passes >= passesNeeded;
}

/** Cases that flake together share one retry, or one rerun of their job. */
export function timeLost(flakes: readonly Flake[]): number {
  const repeats = uniqBy(flakes, ({ attempt, proof, test }) => `${attempt} ${proof === 'retry' ? test : ''}`);
  return Math.round(sum(repeats.map(({ lostMs }) => lostMs)));
}
