import { count, enumerate } from '../core/wording.js';
import { quoteForSh } from '../sources/commands/quoting.js';
import type { FileTree } from '../sources/files/file-tree.js';
import type { Project } from '../sources/junit/reports.js';
import { goArguments, gradleArguments, longestArgument, mavenArguments, pathArguments } from './arguments.js';
import type { Selection } from './selection.js';
import { jestSequencer, pytestSequencer, vitestSequencer, type Sequencer } from './sequencers.js';

export const runnerNames = ['jest', 'vitest', 'pytest', 'go', 'maven', 'gradle', 'list'] as const;

export type RunnerName = (typeof runnerNames)[number];

export interface RunnerInput {
  /** One line of arguments, quoted for a POSIX shell and for xargs; for `list`, one id a line. Empty for no tests. */
  text: string;
  /** Orders the tests that the runner finds by itself. */
  sequencer: Sequencer | undefined;
  notes: string[];
}

interface Runner {
  /** The test files that it can be given. */
  takes: RegExp;
  argumentsFor(selection: Selection, files: FileTree): string[] | Promise<string[]>;
  sequencerFor?(selection: Selection, project: Project): Sequencer | Promise<Sequencer>;
  /** For a runner that ignores the order of its arguments: the option that takes the sequencer. */
  sequencerOption?: string;
}

const scripts = /\.(?:[cm]?[jt]sx?|vue|svelte|coffee)$/;
const jvmSources = /\.(?:java|kt|groovy|scala)$/;

export const runners: Record<Exclude<RunnerName, 'list'>, Runner> = {
  // Without the flag, Jest reads each path as a regular expression.
  jest: {
    takes: scripts,
    argumentsFor: (each) => ['--runTestsByPath', ...pathArguments(each)],
    sequencerFor: jestSequencer,
    sequencerOption: '--testSequencer',
  },
  vitest: { takes: scripts, argumentsFor: pathArguments, sequencerFor: vitestSequencer, sequencerOption: '--config' },
  // pytest reads a bracket or two colons as the start of a test's name, and has no way to escape them.
  pytest: { takes: /^(?!.*(?:\[|::)).*\.py$/, argumentsFor: pathArguments, sequencerFor: pytestSequencer },
  go: { takes: /_test\.go$/, argumentsFor: goArguments },
  maven: { takes: jvmSources, argumentsFor: mavenArguments },
  gradle: { takes: jvmSources, argumentsFor: gradleArguments },
};

/** Puts a selection into the form in which the runner will follow it. */
export async function runnerInput(name: RunnerName, selection: Selection, project: Project): Promise<RunnerInput> {
  const runner = name === 'list' ? undefined : runners[name];
  const isTaken = (id: string): boolean => !/\p{Cc}/u.test(id) && (runner?.takes.test(id) ?? true);
  const own = { ...selection, tests: selection.tests.filter(isTaken), leftOut: selection.leftOut.filter(isTaken) };
  const others = selection.tests.filter((id) => !isTaken(id));
  const notes =
    others.length === 0
      ? []
      : [
          `The input for ${name} lacks ${count(others.length, 'test')} that it cannot be given: ${enumerate(others, 3)}.`,
        ];
  if (!runner) return { text: own.tests.map((id) => `${id}\n`).join(''), sequencer: undefined, notes };

  const words = own.tests.length === 0 ? [] : await runner.argumentsFor(own, project.workTree);
  const isTooLong = words.some(({ length }) => length > longestArgument);
  if (isTooLong)
    notes.push(`The tests are too many for one command line, so ${name} gets none named and runs them all.`);
  return {
    text: words.length === 0 || isTooLong ? '' : `${words.map(quoteForSh).join(' ')}\n`,
    sequencer: await runner.sequencerFor?.(selection, project),
    notes,
  };
}

/** What goes before the runner's other arguments for them to keep their order. */
export function sequencerArgument(name: RunnerName, sequencerPath: string): string {
  const option = name === 'list' ? undefined : runners[name].sequencerOption;
  return option === undefined ? '' : `${quoteForSh(`${option}=${sequencerPath}`)} `;
}
