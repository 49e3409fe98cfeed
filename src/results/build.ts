/** How many failing cases of one test are kept. */
export const mostCasesKept = 50;

/** One test case that went wrong. */
export interface Failure {
  name: string;
  /** The message and the top of the stack, with secrets masked. Empty past the first failures of a mass failure. */
  message: string;
}

export interface Rename {
  from: string;
  to: string;
}

/** What a run tested. All of its jobs, legs and attempts share this. */
export interface BuildHeader {
  /** The CI run's id. */
  id: string;
  /** When it was first recorded, in seconds since the epoch. */
  time: number;
  ref: string | undefined;
  commit: string | undefined;
  /** The code had uncommitted edits, so `commit` does not say all that was tested. */
  edited: boolean;
  onDefaultBranch: boolean;
  /** Undefined where that is not known. */
  changed: string[] | undefined;
  renamed: Rename[];
  /** How close the code's structure puts a test to the change, from 0 to 1. Tests at 0 are absent. */
  closeness: Map<string, number>;
}

/** A test is a test file, named by its path. Where a report names no file, it is a class or suite. */
export interface Results {
  /** The tests that ran. One that is absent has not passed: it may have been left for later. */
  tests: string[];
  /** Milliseconds, in the order of `tests`. */
  durations: number[];
  /** The test files that were reported with every case skipped. They are not among `tests`. */
  skipped: Set<string>;
  /** The tests whose id is no path. */
  unmapped: Set<string>;
  /** The tests that failed in the end, with their failing cases. */
  failed: Map<string, Failure[]>;
  /** The cases that both failed and passed, through a retry or another attempt. Their test may be in `failed` too. */
  flaky: Map<string, Failure[]>;
}

/** What one attempt of one job, or of one leg of its matrix, reported. */
export interface Part extends Results {
  job: string;
  leg: string;
  attempt: number;
}

/** A build as it is stored. */
export interface RecordedRun extends BuildHeader {
  parts: Part[];
}

/** One run's results, over all its jobs and legs. */
export interface Build extends BuildHeader, Results {
  /** Equal for builds that ran the same jobs on the same code. Undefined where the code is not known. */
  revision: string | undefined;
}
