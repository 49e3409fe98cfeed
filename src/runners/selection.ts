/** What one job is to run. */
export interface Selection {
  /** In running order. */
  tests: string[];
  /** Deferred, or in another shard. */
  leftOut: string[];
  /** Whether this job also runs the test files that the runner finds and the ranking did not know of. */
  takesUnranked: boolean;
}
