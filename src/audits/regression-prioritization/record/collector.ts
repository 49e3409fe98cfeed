import { addTo } from '../../../core/collections.js';
import { shorten } from '../../../core/wording.js';
import { testIdOf, titleOf, type TestCase } from '../../../sources/junit/test-case.js';
import { mostCasesKept, type Failure, type Results } from '../../../results/build.js';
import { columnsOf } from '../../../results/merge.js';

export interface Trouble extends Failure {
  test: string;
  /** The message in one line. */
  headline: string;
  /** It passed on a retry. */
  recovered: boolean;
  path: string | undefined;
  line: number | undefined;
}

/** The state is fetched with every clone, and the first messages of a mass failure say what the rest would. */
const mostMessagesKept = 30;
const longestMessage = 1000;
const mostTroublesShown = 5000;

/** Folds test cases into their test files, in memory that grows with the files and not with the cases. */
export class Collector {
  readonly troubles: Trouble[] = [];
  readonly #durations = new Map<string, number>();
  readonly #skipped = new Set<string>();
  readonly #unmapped = new Set<string>();
  readonly #failed = new Map<string, Failure[]>();
  readonly #flaky = new Map<string, Failure[]>();

  add(testCase: TestCase): void {
    const test = testIdOf(testCase);
    if (testCase.outcome === 'skipped') {
      if (test === testCase.file) this.#skipped.add(test);
      return;
    }
    addTo(this.#durations, test, testCase.durationMs ?? 0);
    if (test !== testCase.file) this.#unmapped.add(test);
    if (testCase.outcome !== 'passed') this.#addTrouble(test, testCase);
  }

  /** `setupMsOf` gives the time that a test took outside its cases. */
  results(setupMsOf: (test: string) => number): Results {
    const durations = new Map(Array.from(this.#durations, ([test, casesMs]) => [test, casesMs + setupMsOf(test)]));
    const skipped = new Set([...this.#skipped].filter((test) => !durations.has(test)));
    return { ...columnsOf(durations), skipped, unmapped: this.#unmapped, failed: this.#failed, flaky: this.#flaky };
  }

  has(test: string): boolean {
    return this.#durations.has(test);
  }

  #addTrouble(test: string, testCase: TestCase): void {
    const { failure, file, line, outcome } = testCase;
    const name = shorten(titleOf(testCase), 200);
    const casesByTest = outcome === 'flaky' ? this.#flaky : this.#failed;
    const cases = casesByTest.get(test) ?? [];
    if (cases.length >= mostCasesKept || cases.some((known) => known.name === name)) return;

    const { message: headline = '', details = '', location } = failure ?? {};
    const text = details.includes(headline) ? details : `${headline}\n${details}`;
    const message = this.troubles.length < mostMessagesKept ? shorten(text.trim(), longestMessage) : '';
    casesByTest.set(test, [...cases, { name, message }]);
    if (this.troubles.length >= mostTroublesShown && cases.length > 0) return;
    const place = location ?? { path: file, line };
    this.troubles.push({
      test,
      name,
      message,
      headline: shorten(headline, 300),
      recovered: outcome === 'flaky',
      ...place,
    });
  }
}
