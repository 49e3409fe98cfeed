import { addTo } from '../../core/collections.js';
import type { ParsedSuite } from './report-parser.js';

/** Adds up the time that suites spend outside their cases. For Jest, loading a file often takes longer than its tests. */
export class SetupTimes {
  readonly #byTest = new Map<string, number>();
  #open: { suite: ParsedSuite; test: string | undefined; casesMs: number } | undefined;

  add(suite: ParsedSuite, test: string, durationMs = 0): void {
    if (this.#open?.suite !== suite) this.#close();
    this.#open ??= { suite, test, casesMs: 0 };
    this.#open.casesMs += durationMs;
    // Nothing says how a suite's time is shared among several files.
    if (this.#open.test !== test) this.#open.test = undefined;
  }

  result(): Map<string, number> {
    this.#close();
    return this.#byTest;
  }

  #close(): void {
    const { suite, test, casesMs = 0 } = this.#open ?? {};
    this.#open = undefined;
    const setupMs = Math.round((suite?.durationMs ?? 0) - casesMs);
    if (test !== undefined && setupMs > 0) addTo(this.#byTest, test, setupMs);
  }
}
