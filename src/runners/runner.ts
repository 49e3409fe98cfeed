import type { FileTree } from '../sources/files/file-tree.js';
import type { Project } from '../sources/junit/reports.js';

/** All that Hindsight knows of one test runner. A part is absent where Hindsight cannot do that with it. */
export interface Runner {
  name: string;
  /** The test files that it can be given. */
  takes: RegExp;
  detect: {
    /** Matches where one simple shell command starts it. */
    command: RegExp;
    /** Matches the path of a file that sets it up. */
    configFile?: RegExp;
    /** Matches the text of a manifest that depends on it. */
    dependency?: RegExp;
  };
  /** The arguments that run a ranked selection. A runner that has this is a value of the `runner` setting. */
  select?(selection: Selection, files: FileTree): string[] | Promise<string[]>;
  order?: {
    sequencer(selection: Selection, project: Project): Sequencer | Promise<Sequencer>;
    /** For a runner that ignores the order of its arguments: the option that takes the sequencer. */
    option?: string;
  };
  /** The arguments that run only these cases. */
  retry?(cases: readonly NamedCase[]): string[];
  report?: Reporter;
  measure?: {
    /** The flags for a random order, with `{seed}` in them. */
    shuffleFlags: string;
  };
  /** What `init` suggests. */
  recipe?: Recipe;
}

/** What one job is to run. */
export interface Selection {
  /** In running order. */
  tests: string[];
  /** Deferred, or in another shard. */
  leftOut: string[];
  /** Whether this job also runs the test files that the runner finds and the ranking did not know of. */
  takesUnranked: boolean;
}

/** One file that holds the order and imports no package, so that it works from any folder with nothing installed. */
export interface Sequencer {
  fileName: string;
  source: string;
}

export interface NamedCase {
  file: string;
  /** The titles of its suites, and then its own. */
  titles: string[];
}

/** How to make a runner report each case, with nothing installed. */
export interface Reporter {
  format: 'jest-json' | 'junit';
  /** The options that make it run once, to the end, and write the report to this absolute path. */
  options(path: string): string[];
  /** The arguments that run only these files. They come last. */
  files(paths: readonly string[]): string[];
  /** The exit code by which it says that it found no test, unless that is 0. */
  noTestsExitCode?: number;
}

/** A workflow step that runs the tests in the ranked order, as in docs/test-runners.md. */
export interface Recipe {
  /** The output of `mode: rank` that carries the order. */
  output: 'sequencer' | 'tests-file';
  /** Runs the tests, with that output in $ORDER. */
  run: string;
  env?: Record<string, string>;
  junit: string;
  /** What must be installed besides the runner. */
  needs?: string;
  /** For tdd-gate, where it can drive the runner. */
  testCommand?: string;
}
