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
      // pytest writes a second case for an error in the teardown. That is another failure, and no attempt.
      if (earlier && testCase.failure.message.startsWith('failed on teardown')) return [...final, testCase];
      this.#failed.set(key, earlier ? { ...earlier, failedAgain: true } : testCase);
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

/** Free titles and the rows of a data provider may share a name, and then a pass must not excuse another's failure. */
function hasUniqueName({ name, classname, suite }: ParsedCase): boolean {
  if (suite.name === 'pytest') return true;
  // A JVM method is known to have no rows only where its empty parameter list is written.
  if (/^[^[(]+\(\)$/.test(name)) return /^(?:[a-z_]\w*\.)+[A-Z][\w$]*$/.test(classname);
  // Go numbers subtests that share a name. Its classname is an import path, whose last part is no class or file.
  const isGoPackage = /^(?:\S+\/)?[a-z][\w-]*(?:\.v\d+)?$/.test(classname) && suite.name.endsWith(classname);
  return /^Test\S*$/.test(name) && isGoPackage && classname !== 'test';
}
