import { round } from 'es-toolkit';
import { compareText } from '../../../core/collections.js';
import { evidenceForTests, type TestEvidence } from '../../../results/model/evidence.js';
import { featuresOf } from '../../../results/model/features.js';
import type { Knowledge, RankingInput } from '../../../results/model/knowledge.js';
import { probabilityOf } from '../../../results/model/logistic.js';
import { factorsOf, weightedScore, type Factors, type Weights } from '../../../results/model/weighted.js';

export const modelNames = ['learned', 'weighted'] as const;

export interface ModelChoice {
  model: (typeof modelNames)[number];
  weights: Weights;
}

const tiers = ['critical', 'high', 'medium', 'low'] as const;
type Tier = (typeof tiers)[number];

export interface RankedTest {
  evidence: TestEvidence;
  /** The learnt chance that it fails, under either model. */
  probability: number;
  /** Higher runs earlier. */
  priority: number;
  tier: Tier;
  /** Under the weighted model, whose priority is its score. */
  factors?: Factors;
}

/** The lowest score, or chance of failing, that is critical, high and medium. */
const scoreLimits = [8, 6, 4];
const chanceLimits = [0.2, 0.05, 0.015];
/** In a small or shaky suite every test passes those limits, so a test must also stand out from the safest. */
const leastRatioToSafest = [4, 2, 1.5];
/** In a suite that hardly ever fails every chance is small, yet the change's own tests are the ones to watch. */
const closeEnoughForHigh = 0.6;

/** Hot spots are not stored with a build, so their weight in the log-odds is fixed. */
const hotSpotWeight = 1;

/** The running order. `rank` and `backtest` both get it here. */
export function orderTests(knowledge: Knowledge, input: RankingInput, { model, weights }: ModelChoice): RankedTest[] {
  const tests = evidenceForTests(knowledge, input);
  const probabilities = tests.map((evidence) => {
    const offset = hotSpotWeight * evidence.hotSpot * evidence.closeness;
    return probabilityOf(knowledge.belief.weights, featuresOf(evidence, knowledge.builds), offset);
  });
  const safest = probabilities.reduce((lowest, probability) => Math.min(lowest, probability), 1);
  const limits = chanceLimits.map((limit, index) =>
    Math.max(limit, Math.min(0.5, safest * (leastRatioToSafest[index] ?? 1))),
  );
  const allFactors = model === 'weighted' ? factorsOf(knowledge, input, tests) : [];

  return tests
    .map((evidence, index): RankedTest => {
      const [probability = 0, factors] = [probabilities[index], allFactors[index]];
      if (factors) {
        const score = weightedScore(factors, weights);
        return { evidence, probability, priority: score, tier: tierOf(round(score, 2), scoreLimits), factors };
      }
      const chance = evidence.closeness >= closeEnoughForHigh ? Math.max(probability, limits[1] ?? 0) : probability;
      const tier = knowledge.failingOnDefault.has(evidence.id) ? 'critical' : tierOf(chance, limits);
      return { evidence, probability, priority: probability / evidence.meanMs, tier };
    })
    .sort((a, b) => b.priority - a.priority || compareText(a.evidence.id, b.evidence.id));
}

function tierOf(value: number, limits: readonly number[]): Tier {
  return tiers[limits.findIndex((limit) => value >= limit)] ?? 'low';
}
