/* What audits learn of a change, in a form that the suite can join into its claims. None of it is in the JSON. */

export interface Place {
  path: string;
  line: number;
}

export interface TracedCriterion extends Place {
  id: string;
  key: string;
  wording: string;
  /** What the change does to it, if anything. */
  action?: 'added' | 'edited';
  /** Where tests refer to it. An outcome comes from a JUnit report. */
  references: (Place & { outcome?: 'passed' | 'failed' })[];
  likelyTest?: Place;
}

/** A test that the change adds or alters. */
export interface TracedTest extends Place {
  name: string;
  isNew: boolean;
  isSkipped: boolean;
  /** The first and last line of the test with its comments, and of the heading of each suite around it. */
  spans: [number, number][];
  /** Undefined where it was not run. */
  outcome?: 'red-then-green' | 'passed' | 'failed';
}

/** What was stored of a test file's run on the change's head. */
export interface RecordedResult {
  path: string;
  hasFailed: boolean;
  /** Every case that failed is quarantined. */
  isQuarantined: boolean;
  /** The names of the cases that passed only on a retry. */
  flaky: string[];
}

export interface ChangeFacts {
  idPrefixes?: readonly string[];
  criteria?: TracedCriterion[];
  tests?: TracedTest[];
  mutants?: { path: string; isKilled: boolean }[];
  results?: RecordedResult[];
}
