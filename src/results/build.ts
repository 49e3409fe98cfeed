export const longestCaseName = 200;

/** One test case that failed. */
export interface CaseFailure {
  name: string;
  /** Its place among the cases of its file that share its name. Absent for the first. */
  row?: number;
  /** See `errorKindOf`. Absent in results of format version 1. */
  kind?: string;
  /** The message and the top of the stack, without its values. Empty past the first failures of a mass failure. */
  message: string;
  /** The runner retried it, and it failed again. */
  repeated?: boolean;
  /** It failed after other tests each time, and passed without them. */
  orderDependent?: boolean;
}

export interface Rename {
  from: string;
  to: string;
}

/** What a run tested. All of its jobs, legs and attempts share this. */
export interface BuildHeader {
  /** The CI run's id. */
  id: string;
  /** When it was first recorded, in seconds since the epoch, by a clock that may be wrong. */
  time: number;
  ref: string | undefined;
  /** For a pull request, its head. */
  commit: string | undefined;
  /** The code had uncommitted edits, so `commit` does not say all that was tested. */
  edited: boolean;
  onDefaultBranch: boolean;
  /** A run of a newer commit of the default branch was recorded before this one. */
  late?: boolean;
  /** An earlier commit of the default branch from which `commit` differs only in documents. */
  sameCodeAs?: string;
  /** Undefined where that is not known. */
  changed: string[] | undefined;
  renamed: Rename[];
  /** How close the code's structure puts a test to the change, from 0 to 1. Tests at 0 are absent. */
  closeness: Map<string, number>;
}

/** A test is a test file, named by its path. Where a report names no file, it is a class or suite. */
export interface Results {
  /** The tests that ran, sorted. One that is absent has not passed: it may have been left for later. */
  tests: string[];
  /** Milliseconds, in the order of `tests`. */
  durations: number[];
  /** The test files that were reported with every case skipped. They are not among `tests`. */
  skipped: Set<string>;
  /** The tests whose id is no path. */
  unmapped: Set<string>;
  /** The tests that failed in the end, with all their failing cases. */
  failed: Map<string, CaseFailure[]>;
  /** The cases that both failed and passed. Their test may be in `failed` too. */
  flaky: Map<string, CaseFailure[]>;
}

/** Where tests ran. Results are comparable only within one slot, since another may be another system. */
export interface Slot {
  /** Empty outside Actions, and in results of format version 1. */
  workflow: string;
  job: string;
  leg: string;
}

/** What one step recorded. Parts are never merged in the state, so that later ones can correct what earlier ones suggest. */
export interface Part extends Slot, Results {
  attempt: number;
  /** Other legs may have the same slot, so a result of another attempt need not be from this leg. */
  unnamed?: boolean | undefined;
  /** The commit that was checked out. Undefined where that is unknown, or was edited. */
  testedCommit: string | undefined;
  /** How many cases ran, in the order of `tests`. Absent in results of format version 1. */
  caseCounts?: number[];
}

/** A build as it is stored. */
export interface RecordedRun extends BuildHeader {
  parts: Part[];
}

/** A run with its results over all its jobs, legs and attempts. */
export interface Build extends RecordedRun, Results {
  /** Equal for builds that ran the same jobs on the same code. Undefined where the code is not known. */
  revision: string | undefined;
}

export const importPrefix = 'import-';

/** An imported run has the date of its reports, and no commit. */
export function isImported({ id }: Pick<BuildHeader, 'id'>): boolean {
  return id.startsWith(importPrefix);
}
