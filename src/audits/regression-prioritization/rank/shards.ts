import { compareText } from '../../../core/collections.js';
import type { RankedTest } from '../model/order.js';

/** Gives each test, longest first, to the shard with the least work. Each shard keeps the running order. */
export function splitIntoShards(tests: readonly RankedTest[], count: number): RankedTest[][] {
  if (count === 1) return [[...tests]];
  const shards = Array.from({ length: count }, () => ({ loadMs: 0, tests: [] as RankedTest[] }));
  const shardOf = new Map<RankedTest, RankedTest[]>();
  const longestFirst = tests.toSorted(
    (a, b) => b.evidence.durationMs - a.evidence.durationMs || compareText(a.evidence.id, b.evidence.id),
  );
  for (const test of longestFirst) {
    const lightest = shards.reduce((best, shard) => (shard.loadMs < best.loadMs ? shard : best));
    lightest.loadMs += test.evidence.durationMs;
    shardOf.set(test, lightest.tests);
  }
  for (const test of tests) shardOf.get(test)?.push(test);
  return shards.map((shard) => shard.tests);
}
