/* One run of the project's test command, in its work tree. */
import { stripVTControlCharacters } from 'node:util';
import type { Log } from '../core/log.js';
import { temporaryFolder } from '../sources/commands/on-exit.js';
import { runCommand, type CommandResult } from '../sources/commands/run-command.js';
import type { Driver, Invocation, Launch, RunResults } from './driver.js';

export interface TestRun extends Pick<CommandResult, 'exitCode' | 'interruptedBy'> {
  /** Undefined if the runner reported nothing. */
  results: RunResults | undefined;
  /** It printed that a coverage threshold is not met, which its exit code cannot tell from a failing test. */
  lacksCoverage: boolean;
}

/** As Jest, Vitest, nyc, c8, pytest-cov and node:test word it. */
const unmetThreshold =
  /^(?:Jest: .*(?:threshold|Coverage data for)|ERROR: (?:Coverage (?:for|failure)|Uncovered )|FAIL Required test coverage|.{0,2}Error: [\d.]+% \w+ coverage does not meet)/m;
/** It runs after the reporters, and may object to what a file that is not retried left behind. */
const failedTeardown = /^\w*Error: Jest: Got error running globalTeardown/m;

export async function runTests(driver: Driver, launch: Omit<Launch, 'folder'>, log: Log): Promise<TestRun> {
  const { folder, remove } = temporaryFolder('test');
  try {
    const invocation = await driver.prepare({ ...launch, folder });
    const { exitCode, interruptedBy, output } = await runCommand(invocation.line, {
      folder: launch.project.root,
      environment: { ...launch.environment, ...invocation.variables },
      args: invocation.args,
      timeLimitMs: Infinity,
      forwardsSignals: true,
      onOutput: relayTo(log, invocation),
    });
    const complaints = exitCode === 0 ? '' : stripVTControlCharacters(output);
    const results = await invocation.read(exitCode === 0);
    if (failedTeardown.test(complaints)) results?.problems.push('The global teardown failed.');
    return { exitCode, interruptedBy, lacksCoverage: unmetThreshold.test(complaints), results };
  } finally {
    remove();
  }
}

function relayTo(log: Log, invocation: Invocation): (text: string, stream: 'stdout' | 'stderr') => void {
  let unfinished = '';
  return (text, stream) => {
    if (stream === 'stderr' || !invocation.display) {
      log.relay?.(text, stream);
      return;
    }
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop() ?? '';
    // Not an argument of `relay?.()`, which would skip it where nothing is relayed.
    const shown = lines.map((line) => invocation.display?.(line)).join('');
    log.relay?.(shown, stream);
  };
}
