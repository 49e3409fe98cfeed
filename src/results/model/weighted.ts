import { sum } from 'es-toolkit';
import { z } from 'zod';
import { highestOf } from '../../core/collections.js';
import type { TestEvidence } from './evidence.js';
import type { Knowledge, RankingInput } from './knowledge.js';
import { failuresInLastTen } from './test-history.js';

const weight = (value: number, description: string): z.ZodDefault<z.ZodNumber> =>
  z.number().min(0).default(value).describe(description);

export const weightsSchema = z
  .strictObject({
    'change-correlation': weight(0.3, 'How closely the test is tied to the changed files.'),
    'regression-detection': weight(0.25, 'The share of failing builds in which it failed.'),
    'hot-spot-coverage': weight(0.2, 'How fault-prone the changed files that it reaches are.'),
    'failure-trend': weight(0.15, 'Its failures in its last ten runs.'),
    efficiency: weight(0.1, 'How fast it is beside the slowest test.'),
  })
  .refine((weights) => sum(Object.values(weights)) > 0, 'At least one weight must be above 0');

export type Weights = z.output<typeof weightsSchema>;

/** The five factors, each from 0 to 1. */
export type Factors = Record<keyof Weights, number>;

export function factorsOf(knowledge: Knowledge, input: RankingInput, tests: readonly TestEvidence[]): Factors[] {
  const longestMs = highestOf(tests, ({ durationMs }) => durationMs, 1);
  const linked = linksToChange(knowledge, input.changed ?? []);
  return tests.map(({ id, history, changed, closeness, hotSpot, durationMs }) => ({
    'change-correlation': Math.max(Number(changed), closeness, linked.get(id)?.failureRate ?? 0),
    'regression-detection': history?.failures ? history.failures / knowledge.failingBuilds : 0,
    'hot-spot-coverage': Math.max(hotSpot, linked.get(id)?.fileRisk ?? 0),
    'failure-trend': history ? failuresInLastTen(history) / 10 : 0,
    efficiency: 1 - durationMs / longestMs,
  }));
}

/** From 0 to 10, whatever the weights add up to. */
export function weightedScore(factors: Factors, weights: Weights): number {
  const names = Object.keys(weights) as (keyof Weights)[];
  return (10 * sum(names.map((name) => weights[name] * factors[name]))) / sum(Object.values(weights));
}

interface FailureLink {
  failureRate: number;
  /** The failing builds that changed the file, as a share of the most that any file has. */
  fileRisk: number;
}

function linksToChange({ files }: Knowledge, changed: readonly string[]): Map<string, FailureLink> {
  const links = new Map<string, FailureLink>();
  if (changed.length === 0) return links;
  const mostFailing = highestOf(files.values(), ({ failingBuilds }) => failingBuilds, 1);
  for (const file of changed.flatMap((path) => files.get(path) ?? [])) {
    for (const [id, failures] of file.failuresByTest) {
      const link = links.get(id);
      links.set(id, {
        failureRate: Math.max(link?.failureRate ?? 0, failures / file.builds),
        fileRisk: Math.max(link?.fileRisk ?? 0, file.failingBuilds / mostFailing),
      });
    }
  }
  return links;
}
