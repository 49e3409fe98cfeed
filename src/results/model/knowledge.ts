import type { Posterior } from './logistic.js';
import type { TestHistory } from './test-history.js';

/** What happened in the builds that changed a file. */
interface FileFailures {
  builds: number;
  failingBuilds: number;
  failuresByTest: Map<string, number>;
}

/** All that ranking takes from past builds. Its size follows the number of tests, not of builds. */
export interface Knowledge {
  builds: number;
  failingBuilds: number;
  tests: Map<string, TestHistory>;
  files: Map<string, FileFailures>;
  belief: Posterior;
  /** The failing cases of each test whose last run on the default branch failed. */
  failingOnDefault: Map<string, string[]>;
  /** The same for its last run anywhere else. */
  failingElsewhere: Map<string, string[]>;
  /** For each ref but the default branch, the tests whose last run there failed. */
  failingByRef: Map<string, Set<string>>;
  /** The test files that were wholly skipped when they were last reported. */
  skipped: Set<string>;
  /** For each test, when each of its cases was last seen to be flaky. */
  flakyCases: Map<string, Map<string, number>>;
  /** The time of the newest build. */
  time: number;
  newestOnDefault: { time: number; commit?: string } | undefined;
}

/** All that may be known of a build before it runs. It holds no outcome and no duration. */
export interface RankingInput {
  tests: readonly string[];
  unmapped: ReadonlySet<string>;
  changed: readonly string[] | undefined;
  closeness: ReadonlyMap<string, number>;
  /** For each test, the score from 0 to 1 of the hottest changed file that it reaches. */
  hotSpots?: ReadonlyMap<string, number>;
}
