import { compareText } from '../../../core/collections.js';
import { fingerprint } from '../../../core/plain-data.js';
import { median } from '../../../core/statistics.js';
import type { Build } from '../../../results/build.js';

interface TestStats {
  /** The failure average at a rate of 0.1. */
  rate: number;
  durationMs: number;
  /** Infinite for a test that never failed. */
  runsSinceFailure: number;
}

const scores = {
  fastestFirst: ({ durationMs }) => -durationMs,
  mostRecentlyFailed: ({ runsSinceFailure }) => 1 / (1 + runsSinceFailure),
  decayedRatePerDuration: ({ rate, durationMs }) => (rate + 0.001) / durationMs,
  random: () => 0,
} satisfies Record<string, (past: TestStats) => number>;

export type BaselineName = keyof typeof scores;

export const baselineTitles: Record<BaselineName, string> = {
  decayedRatePerDuration: 'Decayed rate / duration',
  mostRecentlyFailed: 'Most recently failed',
  fastestFirst: 'Fastest first',
  random: 'Random',
};

export const baselineNames = Object.keys(baselineTitles) as BaselineName[];

/** The simple orders that a model has to beat. They keep their own counts, so that no change to the model moves them. */
export class Baselines {
  readonly #past = new Map<string, TestStats>();
  #builds = 0;

  order(name: BaselineName, tests: readonly string[]): string[] {
    const typicalMs = median(tests.flatMap((id) => this.#past.get(id)?.durationMs ?? [])) ?? 1;
    const unknown: TestStats = { rate: 0, durationMs: typicalMs, runsSinceFailure: Infinity };
    const draw = randomNumbers(parseInt(fingerprint(this.#builds).slice(0, 7), 16));
    return tests
      .map((id) => ({ id, score: scores[name](this.#past.get(id) ?? unknown), tieBreaker: draw() }))
      .sort((a, b) => b.score - a.score || a.tieBreaker - b.tieBreaker || compareText(a.id, b.id))
      .map(({ id }) => id);
  }

  learn({ tests, durations, failed }: Build): void {
    this.#builds++;
    tests.forEach((id, index) => {
      const durationMs = Math.max(1, durations[index] ?? 0);
      const past = this.#past.get(id);
      this.#past.set(id, {
        rate: 0.9 * (past?.rate ?? 0) + 0.1 * Number(failed.has(id)),
        durationMs: past ? 0.7 * past.durationMs + 0.3 * durationMs : durationMs,
        runsSinceFailure: failed.has(id) ? 0 : (past?.runsSinceFailure ?? Infinity) + 1,
      });
    });
  }
}

/** The Park-Miller generator: ties break at random, yet the same way on every run. */
function randomNumbers(seed: number): () => number {
  let state = seed + 1;
  return () => (state = (state * 48_271) % 0x7fff_ffff);
}
