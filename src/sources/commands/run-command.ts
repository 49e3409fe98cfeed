import { spawnSync } from 'node:child_process';
import { groupBy } from '../../core/collections.js';
import { UsageError } from '../../core/errors.js';
import { cleanUpOnExit } from './on-exit.js';
import { withArguments } from './quoting.js';

export interface CommandOptions {
  folder: string;
  environment: NodeJS.ProcessEnv;
  timeLimitMs: number;
  /** Quoted, and added to the end of the command. */
  args?: readonly string[];
}

export interface CommandResult {
  /** Undefined if a signal or the time limit ended it. */
  exitCode: number | undefined;
  timedOut: boolean;
  /** The end of its standard output and error, as they arrived. */
  output: string;
  wallMs: number;
}

const keptCharacters = 256 * 1024;
const longestTimerMs = 2 ** 31 - 1;
/** A daemon that the command started may hold its output open for ever. */
const outputGraceMs = 1000;
const onWindows = process.platform === 'win32';

/** Runs a user's command in the system's shell, with no input. What it leaves running is ended with it. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  const { execa } = await import('execa');
  const child = execa(withArguments(command, options.args ?? []), {
    cwd: options.folder,
    env: options.environment,
    extendEnv: false,
    shell: true,
    detached: !onWindows,
    stdin: 'ignore',
    buffer: false,
    reject: false,
  });
  const startedAt = performance.now();
  const result: CommandResult = { exitCode: undefined, timedOut: false, output: '', wallMs: 0 };
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      result.output += text;
      if (result.output.length > 2 * keptCharacters) result.output = result.output.slice(-keptCharacters);
    });
  }

  // execa's own `timeout` and `cleanup` end only the shell, and would leave the runner's workers running.
  const endProcesses = cleanUpOnExit(() => {
    if (child.pid !== undefined) endTree(child.pid, child.exitCode === null && child.signalCode === null);
  });
  let timer = setTimeout(
    () => {
      result.timedOut = true;
      endProcesses();
    },
    Math.min(options.timeLimitMs, longestTimerMs),
  );
  child.on('exit', () => {
    result.wallMs = performance.now() - startedAt;
    endProcesses();
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const stream of streams) stream.destroy();
    }, outputGraceMs);
  });

  const { exitCode, originalMessage = 'no reason was given' } = await child;
  clearTimeout(timer);
  if (child.pid === undefined) {
    endProcesses();
    throw new UsageError(`\`${command}\` could not be started: ${originalMessage}.`, 'Check the command.');
  }
  return { ...result, exitCode: result.timedOut ? undefined : exitCode, output: result.output.slice(-keptCharacters) };
}

function endTree(root: number, stillRunning: boolean): void {
  if (onWindows) {
    if (stillRunning) spawnSync('taskkill', ['/pid', String(root), '/t', '/f'], { windowsHide: true });
    return;
  }
  // The process group holds all but those that started a session of their own.
  for (const target of [...(stillRunning ? descendantsOf(root) : []), -root]) {
    try {
      process.kill(target, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
}

function descendantsOf(root: number): number[] {
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' });
  if (listing.error) return [];
  const children = groupBy(listing.stdout.matchAll(/^ *(\d+) +(\d+)/gm), ([, , parent]) => Number(parent));
  const family = new Set([root]);
  for (const member of family) for (const [, child] of children.get(member) ?? []) family.add(Number(child));
  return [...family].slice(1);
}
