import { append, addTo } from '../../../core/collections.js';
import { storableFailure, type FailureTextMode } from '../../../core/failure-text.js';
import { shorten } from '../../../core/wording.js';
import { isLoadFailure } from '../../../project/code/outcomes.js';
import { longestCaseName, type CaseFailure, type Part, type Results } from '../../../results/build.js';
import { errorKindOf } from '../../../results/error-kind.js';
import { columnsOf } from '../../../results/merge.js';
import type { JudgedCase } from '../../../results/triage.js';
import { testIdOf, titleOf, type TestCase } from '../../../sources/junit/test-case.js';

export interface LocatedFailure extends JudgedCase {
  path: string | undefined;
  line: number | undefined;
  /** It stands for a file or package that did not load, and for none of its cases. */
  isLoadFailure: boolean;
}

/** The state is fetched with every clone, and the first messages of a mass failure say what the rest would. */
const mostMessagesKept = 30;
const longestMessage = 1000;

/** Folds test cases into their test files, in memory that grows with the files and the failures, not with the passes. */
export class Collector {
  readonly failures: LocatedFailure[] = [];
  readonly #durations = new Map<string, number>();
  readonly #caseCounts = new Map<string, number>();
  readonly #skipped = new Set<string>();
  readonly #unmapped = new Set<string>();
  readonly #failed = new Map<string, CaseFailure[]>();
  readonly #flaky = new Map<string, CaseFailure[]>();
  /** How often each name has come up in the test that is being read. */
  #rows = { test: '', report: '', seen: new Map<string, number>() };

  constructor(private readonly failureText: FailureTextMode) {}

  add(testCase: TestCase): void {
    const test = testIdOf(testCase);
    const name = shorten(titleOf(testCase), longestCaseName);
    const row = this.#nextRow(test, testCase.report, name);
    if (testCase.outcome === 'skipped') {
      if (test === testCase.file) this.#skipped.add(test);
      return;
    }
    addTo(this.#durations, test, testCase.durationMs ?? 0);
    addTo(this.#caseCounts, test);
    if (test !== testCase.file) this.#unmapped.add(test);
    if (testCase.outcome !== 'passed') this.#addFailure(test, { name, ...(row > 0 && { row }) }, testCase);
  }

  /** `setupMsOf` gives the time that a test took outside its cases. */
  results(setupMsOf: (test: string) => number): Results & Pick<Part, 'caseCounts'> {
    const columns = columnsOf(new Map(Array.from(this.#durations, ([test, ms]) => [test, ms + setupMsOf(test)])));
    return {
      ...columns,
      caseCounts: columns.tests.map((test) => this.#caseCounts.get(test) ?? 0),
      skipped: new Set([...this.#skipped].filter((test) => !this.has(test))),
      unmapped: this.#unmapped,
      failed: this.#failed,
      flaky: this.#flaky,
    };
  }

  has(test: string): boolean {
    return this.#durations.has(test);
  }

  #nextRow(test: string, report: string, name: string): number {
    if (this.#rows.test !== test || this.#rows.report !== report) this.#rows = { test, report, seen: new Map() };
    const row = this.#rows.seen.get(name) ?? 0;
    this.#rows.seen.set(name, row + 1);
    return row;
  }

  #addFailure(test: string, id: Pick<CaseFailure, 'name' | 'row'>, testCase: TestCase): void {
    const { failure, file, line, outcome, failedAgain, orderDependent } = testCase;
    const { message: headline = '', type = '', details = '', location } = failure ?? {};
    const output = (details.includes(headline) ? details : `${headline}\n${details}`).trim();
    const kind = testCase.errorKind ?? errorKindOf({ type, message: headline, details });
    const keepsMessage = this.failures.length < mostMessagesKept;
    append(outcome === 'flaky' ? this.#flaky : this.#failed, test, {
      ...id,
      kind,
      message: keepsMessage ? shorten(storableFailure(output, this.failureText), longestMessage) : '',
      ...(failedAgain && { repeated: true }),
      ...(orderDependent && { orderDependent }),
    });
    this.failures.push({
      test,
      ...id,
      kind,
      headline,
      output,
      recovered: outcome === 'flaky',
      isLoadFailure: isLoadFailure(testCase),
      ...(location ?? { path: file, line }),
    });
  }
}
