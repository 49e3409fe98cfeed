import { sum } from 'es-toolkit';
import type { Build } from '../../../results/build.js';
import type { Knowledge, RankingInput } from '../../../results/model/knowledge.js';
import { copyToRenamedPaths, learn, noKnowledge } from '../../../results/model/learn.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { mustRun, selectWithin } from '../rank/budget.js';
import { runAllMatcher } from '../../../reach/run-all.js';
import { orderTests, type RankedTest } from '../rank/order.js';
import type { OrderingSettings } from '../settings.js';
import { baselineNames, Baselines, type BaselineName } from './baselines.js';
import { scorerFor, type BuildScore } from './measures.js';

export interface ReplayOptions extends OrderingSettings {
  budgets: readonly string[];
  /** Whether to keep every build's order. */
  orders?: boolean;
  onProgress?: (builds: number) => void;
}

export interface ScoredBuild {
  model: BuildScore;
  baselines: Record<BaselineName, BuildScore>;
  /** None of its failing tests had failed in its last ten runs. */
  firstTime: boolean;
}

/** What a budget would have done to the builds after the warm-up. */
export interface BudgetOutcome {
  budget: string;
  totalMs: number;
  deferredMs: number;
  failingBuilds: number;
  /** The failing builds that would have looked green. */
  missed: { build: string; commit: string | undefined; tests: string[] }[];
}

export interface Replay {
  scored: ScoredBuild[];
  budgets: BudgetOutcome[];
  orders: string[][];
  knowledge: Knowledge;
}

export const usualBudgets = ['10%', '25%', '50%'];

/** The first builds train the model, and are not scored. */
const warmUpShare = 0.1;
const mostResultsReplayed = 1_000_000;

/** Orders each build from the builds before it, and only then looks at its results. */
export function replay(builds: readonly Build[], options: ReplayOptions): Replay {
  const knowledge = noKnowledge();
  const baselines = new Baselines();
  const alwaysRun = globMatcher(options['always-run']);
  const runsAll = runAllMatcher(options['run-all-on']);
  const scored: ScoredBuild[] = [];
  const orders: string[][] = [];
  const budgets = options.budgets.map((budget): BudgetOutcome => ({
    budget,
    totalMs: 0,
    deferredMs: 0,
    failingBuilds: 0,
    missed: [],
  }));

  builds.forEach((build, index) => {
    options.onProgress?.(index);
    const { tests, unmapped, changed, closeness, failed } = build;
    const input: RankingInput = { tests, unmapped, changed, closeness };
    copyToRenamedPaths(knowledge, build.renamed);
    const ranked = orderTests(knowledge, input, options);
    const order = ranked.map(({ evidence }) => evidence.id);
    if (options.orders) orders.push(order);

    if (index >= builds.length * warmUpShare) {
      const kept = new Set(
        changed?.some(runsAll) ? ranked : ranked.filter((test) => mustRun(test, knowledge, build.ref, alwaysRun)),
      );
      for (const outcome of budgets) {
        addOutcome(outcome, build, selectWithin(outcome.budget, ranked, (test) => kept.has(test)).deferred);
      }
      if (failed.size > 0 && failed.size < tests.length) scored.push(scoreBuild(build, order, knowledge, baselines));
    }
    learn(knowledge, build);
    baselines.learn(build);
  });
  return { scored, budgets, orders, knowledge };
}

/** Replays only the newest builds, so that a report on a large suite stays quick. */
export function replayLatest(builds: readonly Build[], settings: OrderingSettings): Replay {
  let results = 0;
  const lastLeftOut = builds.findLastIndex(({ tests }) => (results += tests.length) > mostResultsReplayed);
  return replay(builds.slice(lastLeftOut + 1), { ...settings, budgets: usualBudgets });
}

function scoreBuild(build: Build, order: string[], knowledge: Knowledge, baselines: Baselines): ScoredBuild {
  const score = scorerFor(build);
  const entries = baselineNames.map((name) => [name, score(baselines.order(name, build.tests))]);
  return {
    model: score(order),
    baselines: Object.fromEntries(entries) as ScoredBuild['baselines'],
    firstTime: [...build.failed.keys()].every((id) => !knowledge.tests.get(id)?.lastTen),
  };
}

function addOutcome(outcome: BudgetOutcome, build: Build, deferredTests: readonly RankedTest[]): void {
  const deferred = new Set(deferredTests.map(({ evidence }) => evidence.id));
  outcome.totalMs += sum(build.durations);
  outcome.deferredMs += sum(build.durations.filter((_, index) => deferred.has(build.tests[index] ?? '')));
  const failing = [...build.failed.keys()];
  if (failing.length === 0) return;
  outcome.failingBuilds++;
  if (failing.every((id) => deferred.has(id)))
    outcome.missed.push({ build: build.id, commit: build.commit, tests: failing });
}
