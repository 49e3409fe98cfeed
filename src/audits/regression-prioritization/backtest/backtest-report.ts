import { sum } from 'es-toolkit';
import { count, enumerateAsCode, percent } from '../../../core/wording.js';
import {
  code,
  commitLink,
  details,
  heading,
  numeric,
  paragraph,
  strong,
  table,
  type Block,
  type Document,
} from '../../../report/document.js';
import { baselineNames, baselineTitles, type BaselineName } from './baselines.js';
import { caughtWithin, measuresOf, type OrderMeasures } from './measures.js';
import type { BudgetOutcome, Replay, ScoredBuild } from './replay.js';

export interface BaselineComparison extends OrderMeasures {
  /** The builds that have both a failing and a passing test, after the warm-up. */
  scored: number;
  baselines: Record<BaselineName, OrderMeasures>;
}

/** With fewer failing builds than this, a figure is mostly luck. */
export const fewestScored = 10;

export function compareWithBaselines(builds: readonly ScoredBuild[]): BaselineComparison {
  const baselines = baselineNames.map((name) => [name, measuresOf(builds.map(({ baselines }) => baselines[name]))]);
  return {
    ...measuresOf(builds.map(({ model }) => model)),
    scored: builds.length,
    baselines: Object.fromEntries(baselines) as BaselineComparison['baselines'],
  };
}

/** How much shorter the wait for a first failure is than in a random order. */
export function timeSaved({ scored }: Replay): number | undefined {
  if (scored.length < fewestScored) return undefined;
  const ranked = sum(scored.map(({ model }) => model.firstFailureAt));
  return 1 - ranked / sum(scored.map(({ baselines }) => baselines.random.firstFailureAt));
}

export function savedShare({ deferredMs, totalMs }: BudgetOutcome): number {
  return totalMs === 0 ? 0 : deferredMs / totalMs;
}

export function backtestDocument(replayed: Replay, model: string): Document {
  const { scored, budgets, knowledge } = replayed;
  const title = 'Backtest of the test order';
  if (scored.length === 0) {
    return {
      title,
      verdict: `Nothing to score in ${count(knowledge.builds, 'build')}: after the first tenth, none has both a failing and a passing test.`,
      nextStep: 'Keep recording, and try again once some builds have failed.',
      blocks: [],
    };
  }
  const all = compareWithBaselines(scored);
  const firstTime = compareWithBaselines(scored.filter((build) => build.firstTime));
  return {
    title,
    verdict: [
      `The ${model} order caught `,
      strong(percent(all.caught[25])),
      ` of ${count(scored.length, 'failing build')} within a quarter of the test time; a random order caught ${percent(all.baselines.random.caught[25])}.`,
    ],
    nextStep:
      scored.length < fewestScored
        ? 'That is too few failing builds to trust. Keep recording before you set a budget.'
        : 'Before you set a budget, see below what it would have missed.',
    blocks: [
      comparisonTable(all, model),
      paragraph(
        `Each of ${count(knowledge.builds, 'build')} was ordered from earlier builds alone, and the first tenth is not scored. APFD says how early failures come by position, and APFDc by time: chance gives 0.5.`,
      ),
      caughtChart(scored, model),
      heading('First-time failures'),
      paragraph(
        `In ${count(firstTime.scored, 'build')}, no failing test had failed in its last ten runs. These are the hard ones.`,
      ),
      ...(firstTime.scored > 0 ? [comparisonTable(firstTime, model)] : []),
      heading('What a budget would have done'),
      budgetTable(budgets),
      ...budgets.map(missedBuilds),
    ],
  };
}

function comparisonTable(comparison: BaselineComparison, model: string): Block {
  const figures = ({ apfd, apfdc, caught }: OrderMeasures): string[] => [
    ...[apfd, apfdc].map((value) => value?.toFixed(3) ?? '–'),
    ...[caught[10], caught[25], caught[50]].map(percent),
  ];
  return table(
    ['Order', ...['APFD', 'APFDc', 'Caught by 10% of time', 'By 25%', 'By 50%'].map(numeric)],
    [
      [strong(`Hindsight, ${model}`), ...figures(comparison)],
      ...baselineNames.map((name) => [baselineTitles[name], ...figures(comparison.baselines[name])]),
    ],
  );
}

function caughtChart(scored: readonly ScoredBuild[], model: string): Block {
  const shares = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100];
  const lines = [
    scored.map((build) => build.model),
    scored.map(({ baselines }) => baselines.decayedRatePerDuration),
    scored.map(({ baselines }) => baselines.random),
  ];
  return {
    kind: 'chart',
    title: `Caught by share of time, for ${model} (blue), decayed rate (red) and random (yellow)`,
    labels: shares.map((share) => `${share}%`),
    axis: 'Failing builds caught, %',
    series: lines.map((scores, index) => ({
      style: 'line',
      name: [model, 'decayed rate', 'random'][index],
      values: shares.map((share) => 100 * (caughtWithin(scores, share) ?? 0)),
    })),
  };
}

export function budgetTable(budgets: readonly BudgetOutcome[]): Block {
  return table(
    ['Budget', numeric('Test time saved'), numeric('Failing builds that would have looked green')],
    budgets.map((outcome) => [
      outcome.budget,
      percent(savedShare(outcome)),
      `${outcome.missed.length} of ${outcome.failingBuilds}`,
    ]),
  );
}

function missedBuilds({ budget, missed }: BudgetOutcome): Block {
  const rows = missed
    .slice(-20)
    .reverse()
    .map(({ build, commit, tests }) => [
      commit === undefined ? code(build) : commitLink(commit),
      enumerateAsCode(tests, 3),
    ]);
  return details(`The latest builds missed by a budget of ${budget}`, [
    table(['Build', 'Failing tests that were deferred'], rows),
  ]);
}
