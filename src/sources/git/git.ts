import { spawn } from 'node:child_process';
import { codeOf, HistoryUnavailable, messageOf, UsageError } from '../../core/errors.js';
import { shorten } from '../../core/wording.js';

export interface GitOptions {
  /** Written to the command's standard input. */
  input?: string | Buffer;
  /** Exit codes besides 0 that are an answer, such as the 1 of `git grep`. */
  allowedExitCodes?: number[];
}

export class GitFailure extends UsageError {}

/** Overrides of the user's settings that would change the output we parse, or run a program. */
const predictableSettings = [
  'color.ui=false',
  'core.fsmonitor=false',
  'core.quotePath=false',
  'diff.mnemonicPrefix=false',
  'diff.noprefix=false',
  'diff.relative=false',
  'i18n.logOutputEncoding=UTF-8',
  'log.follow=false',
  'log.showRoot=true',
  'log.showSignature=false',
].flatMap((setting) => ['-c', setting]);

const predictableEnvironment = { LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', GIT_FLUSH: '0' };

/** Runs git in one folder. A command that fails or is killed throws, however much it had printed. */
export class Git {
  constructor(
    readonly directory: string,
    private readonly environment: NodeJS.ProcessEnv = process.env,
  ) {}

  async bytes(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    const chunks: Buffer[] = [];
    await this.#run(args, options, (chunk) => chunks.push(chunk));
    return Buffer.concat(chunks);
  }

  async text(args: readonly string[], options: GitOptions = {}): Promise<string> {
    return (await this.bytes(args, options)).toString();
  }

  /** Streams the output to `onRecord`, split at each `separator`, so that it is never held whole. */
  eachRecord(
    args: readonly string[],
    separator: '\0' | '\n',
    onRecord: (record: string) => void,
    options: GitOptions = {},
  ): Promise<void> {
    const onBlock = (block: Buffer): void => {
      for (const record of block.toString().split(separator)) onRecord(record);
    };
    return this.eachBlock(args, separator, onBlock, options);
  }

  /** The same as bytes: each block is one or more whole records, with separators only between them. */
  async eachBlock(
    args: readonly string[],
    separator: '\0' | '\n',
    onBlock: (block: Buffer) => void,
    options: GitOptions = {},
  ): Promise<void> {
    const unfinished: Buffer[] = [];
    await this.#run(args, options, (chunk) => {
      const end = chunk.lastIndexOf(separator);
      if (end !== -1) onBlock(Buffer.concat([...unfinished.splice(0), chunk.subarray(0, end)]));
      unfinished.push(chunk.subarray(end + 1));
    });
    const rest = Buffer.concat(unfinished);
    if (rest.length > 0) onBlock(rest);
  }

  async records(args: readonly string[], separator: '\0' | '\n', options: GitOptions = {}): Promise<string[]> {
    const records: string[] = [];
    await this.eachRecord(args, separator, (record) => records.push(record), options);
    return records;
  }

  #run(args: readonly string[], options: GitOptions, onOutput: (chunk: Buffer) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const child = spawn('git', ['--no-pager', '--literal-pathspecs', ...predictableSettings, ...args], {
        cwd: this.directory,
        env: { ...this.environment, ...predictableEnvironment },
        windowsHide: true,
      });
      let complaint = '';
      child.stderr.on('data', (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-4000)));
      child.stdout.on('data', (chunk: Buffer) => {
        try {
          onOutput(chunk);
        } catch (error) {
          child.kill();
          reject(error instanceof Error ? error : new Error(messageOf(error)));
        }
      });
      child.on('error', (error) => {
        reject(codeOf(error) === 'ENOENT' ? gitMissing() : error);
      });
      child.on('close', (exitCode, signal) => {
        if (exitCode !== null && [0, ...(options.allowedExitCodes ?? [])].includes(exitCode)) resolve();
        else
          reject(this.#failure(args, signal ? `was killed by ${signal}` : `exited with ${exitCode ?? 0}`, complaint));
      });
      // A command that stops reading has failed, and its exit code says so better than EPIPE.
      child.stdin.on('error', () => undefined).end(options.input);
    });
  }

  #failure([command = '']: readonly string[], ending: string, complaint: string): GitFailure {
    const said = shorten(complaint.trim().replace(/\s+/g, ' '), 400);
    return new GitFailure(
      `\`git ${command}\` ${ending} in ${this.directory}${said ? `: ${said.replace(/\.$/, '')}` : ''}.`,
      'Mend what git reports, check the clone with `git fsck`, or clone it again.',
    );
  }
}

function gitMissing(): HistoryUnavailable {
  return new HistoryUnavailable('git could not be started.', 'Install git and put it on the PATH.');
}
