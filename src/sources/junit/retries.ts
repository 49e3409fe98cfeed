import type { ParsedCase } from './report-parser.js';

const mostHeld = 1000;

/**
 * Joins the attempts of one test, where the reporter writes a case for each: Gradle, gotestsum and pytest do. Failed
 * cases are held back until their suite ends, in case a pass follows.
 */
export class Retries {
  readonly #failed = new Map<string, ParsedCase>();
  #suite: ParsedCase['suite'] | undefined;

  /** Returns the cases that are now final. */
  add(testCase: ParsedCase): ParsedCase[] {
    const final = testCase.suite !== this.#suite || this.#failed.size >= mostHeld ? this.flush() : [];
    this.#suite = testCase.suite;
    if (!testCase.failure && this.#failed.size === 0) return [...final, testCase];
    if (testCase.skipped !== undefined || !hasUniqueName(testCase)) return [...final, testCase];

    const key = `${testCase.classname}\0${testCase.name}`;
    const earlier = this.#failed.get(key);
    if (testCase.failure) {
      this.#failed.set(key, earlier ?? testCase);
      return final;
    }
    this.#failed.delete(key);
    return [...final, earlier ? { ...testCase, earlierFailure: earlier.failure } : testCase];
  }

  flush(): ParsedCase[] {
    const failed = [...this.#failed.values()];
    this.#failed.clear();
    return failed;
  }
}

/** Two tests may share a free title, and then a pass must not excuse the other's failure. Functions cannot. */
function hasUniqueName({ name, classname, suite }: ParsedCase): boolean {
  if (suite.name === 'pytest') return true;
  if (/^Test\S*$/.test(name)) return /^\S+$/.test(classname) && classname !== name && classname !== 'test';
  const isClass = /^(?:[a-z_]\w*\.)+[A-Z][\w$]*$/.test(classname);
  // JUnit 5 numbers the invocations of each parameterised method from [1].
  return isClass && !/^\[\d|^repetition \d/.test(name);
}
