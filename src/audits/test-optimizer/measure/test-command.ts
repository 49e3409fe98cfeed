import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { NothingToAnalyse } from '../../../core/errors.js';
import type { Context } from '../../../project/context.js';
import { configuredCommands } from '../project-commands.js';
import type { MeasureSettings } from '../settings.js';
import type { TestCommand } from './suite.js';

const shuffleFlags = {
  jest: '--randomize --seed={seed}',
  vitest: '--sequence.shuffle --sequence.seed={seed}',
  other: undefined,
};

/** `typed` is the command as a person would run it; its `line` also takes added flags. */
export async function findTestCommand(
  context: Context,
  settings: MeasureSettings,
): Promise<TestCommand & { typed: string }> {
  const { test } = await configuredCommands(context.workTree);
  const typed =
    settings['test-command']?.trim() ?? (test?.command === 'pytest' ? pytestIn(context.root) : test?.command);
  if (typed === undefined) {
    throw new NothingToAnalyse(
      'No test suite was found to measure.',
      'Give the command that runs it as `test-command`.',
    );
  }
  const runs = /^(npm|pnpm|yarn)( run)? test( |$)/.test(typed) ? (test?.script ?? '') : typed;
  const runner = runnerIn(runs);
  return {
    typed,
    line: /^npm (run|test)\b/.test(typed) && !/ --( |$)/.test(typed) ? `${typed} --` : typed,
    runner,
    junit: settings.junit,
    shuffleFlags: settings['shuffle-flags'] ?? shuffleFlags[runner],
  };
}

/** Added flags reach only the last command of several. The `&` of `2>&1` ends none. */
export function runnerIn(line: string): 'jest' | 'vitest' | 'other' {
  const last = line.split(/(?<![<>])&(?!>)|[|;]/).at(-1) ?? '';
  return /\bvitest\b/.test(last) ? 'vitest' : /\bjest\b/.test(last) ? 'jest' : 'other';
}

function pytestIn(root: string): string {
  const onWindows = process.platform === 'win32';
  const own = ['.venv', 'venv']
    .map((folder) => join(folder, onWindows ? 'Scripts/python.exe' : 'bin/python'))
    .find((python) => existsSync(join(root, python)));
  return `${own ?? (onWindows ? 'python' : 'python3')} -m pytest`;
}
