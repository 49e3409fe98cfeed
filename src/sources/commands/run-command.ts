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
  /** Given the output as it arrives. */
  onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
  /** Pass on a signal that would end this process, and let the command end by it. */
  forwardsSignals?: boolean;
}

export interface CommandResult {
  /** Undefined if a signal or the time limit ended it. */
  exitCode: number | undefined;
  timedOut: boolean;
  /** The signal that was passed on to it. */
  interruptedBy?: NodeJS.Signals;
  /** The end of its standard output and error, as they arrived. */
  output: string;
  wallMs: number;
}

const keptCharacters = 256 * 1024;
const longestTimerMs = 2 ** 31 - 1;
/** A daemon that the command started may hold its output open for ever. */
const outputGraceMs = 1000;
/** Actions kills a cancelled step ten seconds after its first signal. */
const signalGraceMs = 7000;
const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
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
      options.onOutput?.(text, stream === child.stdout ? 'stdout' : 'stderr');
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
  const finish = (): void => {
    endProcesses();
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const stream of streams) stream.destroy();
    }, outputGraceMs);
  };
  child.on('exit', () => {
    result.wallMs = performance.now() - startedAt;
    // The shell may end by a signal at once, while the runner is still cleaning up.
    if (!result.interruptedBy) finish();
  });
  const forward = (signal: NodeJS.Signals): void => {
    // Windows sends Ctrl+C to every process of the console.
    if (!onWindows && child.pid !== undefined) send(-child.pid, signal);
    if (result.interruptedBy) return;
    result.interruptedBy = signal;
    clearTimeout(timer);
    timer = setTimeout(finish, signalGraceMs);
  };
  const forwarded = options.forwardsSignals ? endingSignals : [];
  for (const signal of forwarded) process.on(signal, forward);

  const { exitCode, originalMessage = 'no reason was given' } = await child;
  for (const signal of forwarded) process.off(signal, forward);
  if (result.interruptedBy) endProcesses();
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
  for (const target of [...(stillRunning ? descendantsOf(root) : []), -root]) send(target, 'SIGKILL');
}

function send(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch {
    // It has ended already.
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
