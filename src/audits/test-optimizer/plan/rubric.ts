import { round, sum } from 'es-toolkit';
import { compareText } from '../../../core/collections.js';
import { interpolate } from '../../../core/statistics.js';
import { count } from '../../../core/wording.js';
import { dimensions, type Dimension, type PlanEntry } from '../files/formats.js';
import { changesOrder, describeHeuristic, type Effort, type Risk } from '../heuristics.js';
import { inSeconds } from '../noise.js';
import type { CandidateStep } from './candidates.js';

export const weights: Record<Dimension, number> = {
  safety: 0.35,
  impact: 0.3,
  effort: 0.15,
  confidence: 0.12,
  reversibility: 0.08,
};

export interface ScoredStep extends CandidateStep {
  score: PlanEntry['score'];
  /** Where each part of the score comes from. */
  derivation: Record<Dimension, string>;
  /** The speed-up that it enables, whose impact it is given. */
  enables: string | undefined;
}

type Rating = [value: number, derivation: string];

const safetyByRisk: Record<Risk, number> = { low: 0.9, medium: 0.5, high: 0.1 };
const effortScores: Record<Effort, number> = { trivial: 1, small: 0.6, medium: 0.3, large: 0 };
/** Shares of the suite's time, and their impact. Between them it is linear. */
const impactAnchors = [
  [0, 0.1],
  [0.05, 0.5],
  [0.15, 0.5],
  [0.22, 0.7],
  [0.4, 1],
] as const;
const configFile =
  /(^|\/)(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|package\.json|[\w.]+\.config\.\w+)$/;

/** `enabled` is the best speed-up that needs this candidate. */
export function scoreCandidate(candidate: CandidateStep, enabled?: ScoredStep): ScoredStep {
  const given = candidate.benchmark.score ?? {};
  const borrowed = given.impact === undefined && candidate.saving === undefined ? enabled : undefined;
  const derived: Record<Dimension, Rating> = {
    safety: safetyOf(candidate),
    impact: borrowed ? [borrowed.score.impact, `that of ${borrowed.id}, which it enables`] : impactOf(candidate),
    effort: effortOf(candidate),
    confidence: confidenceOf(candidate),
    reversibility: reversibilityOf(candidate),
  };
  const parts = byDimension((name) => given[name] ?? round(derived[name][0], 2));
  return {
    ...candidate,
    score: { ...parts, total: round(sum(dimensions.map((name) => weights[name] * parts[name])), 4) },
    derivation: byDimension((name) => (given[name] === undefined ? derived[name][1] : 'given in benchmarks.json')),
    enables: borrowed?.id,
  };
}

export function bestFirst(items: readonly ScoredStep[]): ScoredStep[] {
  return items.toSorted((a, b) => b.score.total - a.score.total || compareText(a.id, b.id));
}

export function shareSaved({ saving = 0, suiteSeconds }: CandidateStep): number {
  return saving === 0 ? 0 : Math.min(1, saving / suiteSeconds);
}

function byDimension<Value>(valueOf: (name: Dimension) => Value): Record<Dimension, Value> {
  return Object.fromEntries(dimensions.map((name) => [name, valueOf(name)])) as Record<Dimension, Value>;
}

function safetyOf({ benchmark: { gates, observed_risk }, hypothesis, trial, heuristic, role }: CandidateStep): Rating {
  if (gates?.green === false) return [0, 'tests failed with it'];
  const mustPassGates = changesOrder(role) || role === 'scope';
  if (mustPassGates && gates?.order_indep === false) return [safetyByRisk.high, 'it failed in a random order'];
  if (mustPassGates && gates?.collection_det === false) return [safetyByRisk.high, 'collection was not stable'];
  // Hindsight's own rating is partly observed, and partly the usual one for that kind of change.
  if (observed_risk) return [safetyByRisk[observed_risk], `${trial ? 'its' : 'observed'} risk is ${observed_risk}`];
  if (hypothesis?.est_risk) return [safetyByRisk[hypothesis.est_risk], `estimated risk is ${hypothesis.est_risk}`];
  const { risk } = describeHeuristic(heuristic);
  return [safetyByRisk[risk], `the usual risk of ${heuristic} is ${risk}`];
}

function impactOf(candidate: CandidateStep): Rating {
  const { saving, suiteSeconds, threshold } = candidate;
  if (candidate.benchmark.median_delta === undefined) return [0, 'its entry has no `median_delta`'];
  if (saving === undefined) return [0, `it saves nothing beyond the noise of ${inSeconds(threshold)}`];
  const share = shareSaved(candidate);
  return [
    interpolate(impactAnchors, share),
    `it saves ${inSeconds(saving)} of ${inSeconds(suiteSeconds)} (${Math.round(share * 100)}%)`,
  ];
}

function effortOf({ hypothesis, heuristic }: CandidateStep): Rating {
  if (hypothesis?.est_effort) return [effortScores[hypothesis.est_effort], `estimated as ${hypothesis.est_effort}`];
  const { effort } = describeHeuristic(heuristic);
  return [effortScores[effort], `the usual effort of ${heuristic} is ${effort}`];
}

function confidenceOf({ benchmark: { confidence, runs }, saving, threshold }: CandidateStep): Rating {
  if (confidence !== undefined) return [confidence, "the benchmark's own confidence"];
  if (saving === undefined) return [0.5, 'there is no saving to judge it by'];
  const margin = saving / threshold;
  const repeats = runs === undefined ? 'an unknown number of runs' : count(runs, 'run');
  return [
    Math.min(1, 0.25 + margin / 4) * Math.min(1, (runs ?? 3) / 5),
    `${margin > 100 ? 'over 100' : margin.toFixed(1)} times the noise, in ${repeats}`,
  ];
}

function reversibilityOf({ files, trial }: CandidateStep): Rating {
  if (files.length === 0) return trial?.flags ? [1, 'only flags change'] : [0.5, 'its files are not known'];
  if (files.length === 1 && configFile.test(files.join())) return [1, 'one config file changes'];
  return [Math.max(0.1, 1 - files.length / 10), `it changes ${count(files.length, 'file')}`];
}
