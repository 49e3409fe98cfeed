import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { addTo, compareText } from '../../../core/collections.js';
import type { RankedTest } from './order.js';

/** Gives each test, longest first, to the shard with the least work. Each shard keeps the running order. */
export function splitIntoShards(tests: readonly RankedTest[], count: number): RankedTest[][] {
  if (count === 1) return [[...tests]];
  const durations = new Map<string, number>();
  for (const { evidence } of tests) addTo(durations, unitOf(evidence.id), evidence.durationMs);
  const shards = Array.from({ length: count }, () => ({ loadMs: 0, tests: [] as RankedTest[] }));
  const shardOf = new Map<string, RankedTest[]>();
  for (const [unit, durationMs] of [...durations].sort(([a, aMs], [b, bMs]) => bMs - aMs || compareText(a, b))) {
    const lightest = shards.reduce((best, shard) => (shard.loadMs < best.loadMs ? shard : best));
    lightest.loadMs += durationMs;
    shardOf.set(unit, lightest.tests);
  }
  for (const test of tests) shardOf.get(unitOf(test.evidence.id))?.push(test);
  return shards.map((shard) => shard.tests);
}

/** Deals the paths out in turn, and gives each test's shard, counted from 1. Any other test is in the first. */
export function shardsByPath(paths: readonly string[], count: number): (test: string) => number {
  const units = uniq(paths.map(unitOf)).sort();
  const shards = new Map(units.map((unit, place) => [unit, (place % count) + 1]));
  return (test) => shards.get(unitOf(test)) ?? 1;
}

/** Go runs a package as a whole, so its files stay together. */
function unitOf(test: string): string {
  return test.endsWith('_test.go') ? `${posix.dirname(test)}/` : test;
}
