import { count, enumerate } from '../core/wording.js';
import { quoteForSh } from '../sources/commands/quoting.js';
import type { Project } from '../sources/junit/reports.js';
import { longestArgument } from './arguments.js';
import type { Selection, Sequencer } from './runner.js';
import { runnerNamed } from './runners.js';

export interface RunnerInput {
  /** One line of arguments, quoted for a POSIX shell and for xargs; for `list`, one id a line. Empty for no tests. */
  text: string;
  /** Orders the tests that the runner finds by itself. */
  sequencer: Sequencer | undefined;
  notes: string[];
}

/** Puts a selection into the form in which the runner will follow it. */
export async function runnerInput(name: string, selection: Selection, project: Project): Promise<RunnerInput> {
  const runner = runnerNamed(name);
  const isTaken = (id: string): boolean => !/\p{Cc}/u.test(id) && (runner?.takes.test(id) ?? true);
  const own = { ...selection, tests: selection.tests.filter(isTaken), leftOut: selection.leftOut.filter(isTaken) };
  const others = selection.tests.filter((id) => !isTaken(id));
  const notes =
    others.length === 0
      ? []
      : [
          `The input for ${name} lacks ${count(others.length, 'test')} that it cannot be given: ${enumerate(others, 3)}.`,
        ];
  if (!runner?.select) return { text: own.tests.map((id) => `${id}\n`).join(''), sequencer: undefined, notes };

  const words = own.tests.length === 0 ? [] : await runner.select(own, project.workTree);
  const isTooLong = words.some(({ length }) => length > longestArgument);
  if (isTooLong)
    notes.push(`The tests are too many for one command line, so ${name} gets none named and runs them all.`);
  return {
    text: words.length === 0 || isTooLong ? '' : `${words.map(quoteForSh).join(' ')}\n`,
    sequencer: await runner.order?.sequencer(selection, project),
    notes,
  };
}

/** What goes before the runner's other arguments for them to keep their order. */
export function sequencerArgument(name: string, sequencerPath: string): string {
  const option = runnerNamed(name)?.order?.option;
  return option === undefined ? '' : `${quoteForSh(`${option}=${sequencerPath}`)} `;
}
