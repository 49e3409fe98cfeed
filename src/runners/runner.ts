import type { Project } from '../sources/junit/reports.js';
import type { Driver, Selection } from './driver.js';
import type { ReachProbe } from './reach-probes.js';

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
  /**
   * The arguments that order a selection and exclude the rest. They name no test that the runner would not find by
   * itself. A runner that has this is a value of the `runner` setting.
   */
  select?(selection: Selection, project: Project, write: WriteFile): string[] | Promise<string[]>;
  /** Writes one file that holds the order and imports no package, so that it works from any folder. Gives its path. */
  sequencer?(selection: Selection, project: Project, write: WriteFile): string | Promise<string>;
  /** For `hindsight test`, which orders the run from inside the runner and keeps the project's own reporters. */
  driver: Driver;
  /** Measures what each test file reaches. */
  probe?: ReachProbe;
  /** For the gate and the optimizer, which run named files in a scratch copy and add no code to the runner. */
  report?: Reporter;
  /** What `init` writes. */
  recipe: {
    /** The workflow step that installs its language. */
    setup: { uses: string; with: Record<string, string | number> };
    /** For tdd-gate, where it can drive the runner. */
    testCommand?: string;
  };
}

/** Writes a file outside the work tree, and gives its path. */
export type WriteFile = (name: string, content: string) => string;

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
  /** The option that ends the run at its first failure, if the report is still written then. */
  bail?: string;
  /** The arguments that run only these files. They come last. */
  files(paths: readonly string[]): string[];
  /** The arguments that run only these cases. */
  cases?(cases: readonly NamedCase[]): string[];
  /** The flags for a random order, with `{seed}` in them. */
  shuffleFlags?: string;
  /** The exit code by which it says that it found no test, unless that is 0. */
  noTestsExitCode?: number;
}
