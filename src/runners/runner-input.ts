import { count, enumerate } from '../core/wording.js';
import { quoteForSh } from '../sources/commands/quoting.js';
import type { Project } from '../sources/junit/reports.js';
import type { Selection } from './driver.js';
import type { WriteFile } from './runner.js';
import { runnerNamed } from './runners.js';

export interface RunnerInput {
  /** One line of arguments, quoted for a POSIX shell and for xargs; for `list`, one id a line. Empty for none. */
  text: string;
  /** The path of the file that orders the tests which the runner finds by itself. Empty where there is none. */
  sequencer: string;
  notes: string[];
}

/** Puts a selection into the form in which the runner will follow it. */
export async function runnerInput(
  name: string,
  selection: Selection,
  project: Project,
  write: WriteFile,
): Promise<RunnerInput> {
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
  if (!runner?.select) return { text: own.tests.map((id) => `${id}\n`).join(''), sequencer: '', notes };

  const words = await runner.select(own, project, write);
  return {
    text: words.length === 0 ? '' : `${words.map(quoteForSh).join(' ')}\n`,
    sequencer: (await runner.sequencer?.(selection, project, write)) ?? '',
    notes,
  };
}
