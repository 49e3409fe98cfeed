/* How `hindsight test` starts a runner through the project's own command, and what it learns from the run. */
import type { Project } from '../sources/junit/reports.js';
import type { TestCase } from '../sources/junit/test-case.js';

/** What one job is to run. */
export interface Selection {
  /** In running order. */
  tests: string[];
  /** Deferred, or in another shard. */
  leftOut: string[];
  /** Whether this job also runs the test files that the runner finds and the ranking did not know of. */
  takesUnranked: boolean;
  /** Leave the files in the runner's own order, where they share a process. */
  keepsOrder?: boolean;
}

export interface CommandLine {
  /** The command, ending in `--` where a package manager needs that to pass arguments on. */
  line: string;
  /** The words that the runner is given already. Some runners refuse an option that is given twice. */
  words: string[];
}

export interface Driver {
  /** For a project that gives no command and has no test script. */
  usualCommand(root: string): string;
  prepare(launch: Launch): Invocation | Promise<Invocation>;
  /** Whether it follows `Launch.retry`. */
  canRetry: boolean;
  /** Whether it follows `Retry.skipped`. Otherwise a case is left out with its whole unit. */
  skipsCases?(command: CommandLine): boolean;
}

/** One start of the command. */
export interface Launch {
  command: CommandLine;
  project: Project;
  environment: NodeJS.ProcessEnv;
  /** Empty, outside the work tree, and removed after the run. */
  folder: string;
  /** In a retry of some cases, exactly their units. */
  selection: Selection;
  /** Absent in the first run. A retry measures no coverage, and leaves the project's own reports alone where it can. */
  retry?: Retry;
}

export interface Retry {
  /** In the order of the first run. */
  cases: RunCase[];
  /** Run only these cases. Otherwise the rest of their units may run too. */
  alone: boolean;
  seed: string | undefined;
  /** Given for a run of the whole selection but these cases, with the project's own reporters. */
  skipped?: RunCase[];
}

export interface Invocation {
  line: string;
  /** Quoted, and added to the end of `line`. */
  args: string[];
  variables: NodeJS.ProcessEnv;
  /** Takes each line of standard output, and gives the text to show in its place. */
  display?: ((line: string) => string) | undefined;
  /** Undefined if the runner reported nothing. */
  read(succeeded: boolean): Promise<RunResults | undefined>;
}

export interface RunResults {
  /** In the order in which they ran. */
  cases: RunCase[];
  /** By test id: the time outside its cases, for loading and hooks. */
  setupMs: Map<string, number>;
  /** Sentences on what went wrong outside the cases. No retry or quarantine excuses these. */
  problems: string[];
  /** Of the runner's random order, so that a retry keeps that order. */
  seed?: string | undefined;
  /** Something may fail the run after the last case of the run, or of each unit. A failing case hides that. */
  finalCheck?: 'run' | 'unit' | undefined;
  /** Advice on the report itself. */
  advice?: string | undefined;
}

export interface RunCase extends TestCase {
  /** What the runner loads as one: a file, or a Go package. */
  unit: string;
  /** The titles of its suites, and then its own. Empty for a failure of the whole unit, which is never retried. */
  titles: string[];
  /** Tells it from a namesake: pytest's node id, or the project that a file ran in. */
  id: string;
  /** Equal for cases whose units share memory. Undefined where each unit has a process or sandbox of its own. */
  process: string | undefined;
}

export function excludesTests({ leftOut, takesUnranked }: Selection): boolean {
  return leftOut.length > 0 || !takesUnranked;
}

/** Whether the command gives one of these options already. */
export function hasOption({ words }: CommandLine, ...names: string[]): boolean {
  return words.some((word) => names.includes(word.split('=', 1).join('')));
}

export function noResults(): RunResults {
  return { cases: [], setupMs: new Map(), problems: [] };
}

/** For a selection that leaves the runner nothing to do. */
export function nothingToRun(): Invocation {
  return { line: 'exit 0', args: [], variables: {}, read: () => Promise.resolve(noResults()) };
}
