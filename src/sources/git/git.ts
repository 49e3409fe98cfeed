import { isUtf8 } from 'node:buffer';
import { spawn } from 'node:child_process';
import { memoize } from 'es-toolkit';
import { codeOf, HistoryUnavailable, messageOf, UsageError } from '../../core/errors.js';
import { decodeFileNames } from '../files/file-names.js';
import { withoutAttributes, type GitDirectories, type GitLaunch } from './attributes.js';
import { withoutRepositoryVariables } from './environment.js';
import { explainFailure } from './failure.js';

export class GitFailure extends UsageError {}

/** There is no history to read, or git could not read it. */
export function isHistoryFailure(error: unknown): error is HistoryUnavailable | GitFailure {
  return error instanceof HistoryUnavailable || error instanceof GitFailure;
}

export interface GitOptions {
  /** Written to the command's standard input. A list is written as lines. */
  input?: string | Buffer | readonly string[];
  /** Exit codes besides 0 that are an answer, such as the 1 of `git grep`. */
  allowedExitCodes?: number[];
}

/** All that a `Git` holds, as data that can be sent to another thread. */
export type GitFields = [directory: string, environment: NodeJS.ProcessEnv, directories: GitDirectories | undefined];

/** Overrides of the user's settings that would change the output we parse, or run a program. */
const predictableSettings = [
  'color.ui=false',
  'core.fsmonitor=false',
  'core.quotePath=false',
  'diff.algorithm=myers',
  'diff.dstPrefix=b/',
  'diff.interHunkContext=0',
  'diff.mnemonicPrefix=false',
  'diff.noprefix=false',
  'diff.relative=false',
  'diff.renameLimit=1000',
  'i18n.logOutputEncoding=UTF-8',
  'log.diffMerges=separate',
  'log.follow=false',
  'log.showRoot=true',
  'log.showSignature=false',
].flatMap((setting) => ['-c', setting]);

const predictableEnvironment = {
  LC_ALL: 'C',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  GIT_FLUSH: '0',
  GIT_DIFF_OPTS: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
};

/** These compare commits. A `-diff` in today's `.gitattributes` would hide the lines of every old version from them. */
const commitReaders = ['log', 'diff-tree', 'show'];

/** Runs git in one folder. A command that fails or is killed throws, however much it had printed. */
export class Git {
  readonly #version = memoize(async (): Promise<string> => {
    let version = '';
    await this.#spawn(['version'], {}, (chunk) => (version += chunk.toString()));
    return version;
  });

  constructor(
    readonly directory: string,
    private readonly environment: NodeJS.ProcessEnv = withoutRepositoryVariables(process.env),
    private readonly directories?: GitDirectories,
  ) {}

  get fields(): GitFields {
    return [this.directory, { ...this.environment }, this.directories];
  }

  /** The same repository, in a changed environment. */
  withEnvironment(change: (environment: NodeJS.ProcessEnv) => NodeJS.ProcessEnv): Git {
    return new Git(this.directory, change(this.environment), this.directories);
  }

  async bytes(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    const chunks: Buffer[] = [];
    await this.#run(args, options, (chunk) => chunks.push(chunk));
    return Buffer.concat(chunks);
  }

  async text(args: readonly string[], options: GitOptions = {}): Promise<string> {
    return (await this.bytes(args, options)).toString();
  }

  /** For a command that looks something up, and exits with 1 if there is none. */
  async lookUp(args: readonly string[]): Promise<string | undefined> {
    return (await this.text(args, { allowedExitCodes: [1] })).trim() || undefined;
  }

  /** Streams the output to `onRecord`, split at each `separator`, so that it is never held whole. */
  eachRecord(
    args: readonly string[],
    separator: '\0' | '\n',
    onRecord: (record: string) => void,
    options: GitOptions = {},
  ): Promise<void> {
    const onBlock = (block: Buffer): void => {
      for (const record of decodeRecords(block, separator)) onRecord(record);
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

  async #run(args: readonly string[], options: GitOptions, onOutput: (chunk: Buffer) => void): Promise<void> {
    const { exitCode, signal, stderr } = await this.#spawn(args, options, onOutput);
    if (exitCode !== null && [0, ...(options.allowedExitCodes ?? [])].includes(exitCode)) return;
    const version = await this.#version();
    const ending = signal ? `was killed by ${signal}` : `exited with ${exitCode ?? 0}`;
    const { problem, remedy } = explainFailure({
      command: commandOf(args),
      directory: this.directory,
      ending,
      stderr,
      version,
    });
    throw new GitFailure(problem, remedy);
  }

  /** Not through execa, which takes longer to load than most of these commands take to run. */
  #spawn(args: readonly string[], { input }: GitOptions, onOutput: (chunk: Buffer) => void): Promise<ProcessExit> {
    const { cwd, env, settings } = this.#placeFor(commandOf(args));
    return new Promise((resolve, reject) => {
      const child = spawn('git', ['--no-pager', '--literal-pathspecs', ...predictableSettings, ...settings, ...args], {
        cwd,
        env: { ...this.environment, ...predictableEnvironment, ...env },
        windowsHide: true,
      });
      let stderr = '';
      child.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-4000)));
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
        resolve({ exitCode, signal, stderr });
      });
      // A command that stops reading has failed, and its exit code says so better than EPIPE.
      child.stdin.on('error', () => undefined).end(isLines(input) ? `${input.join('\n')}\n` : input);
    });
  }

  #placeFor(command: string): GitLaunch {
    if (!this.directories || !commitReaders.includes(command)) return { cwd: this.directory, settings: [] };
    return withoutAttributes(this.directories);
  }
}

interface ProcessExit {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stderr: string;
}

function isLines(input: GitOptions['input']): input is readonly string[] {
  return Array.isArray(input);
}

function commandOf(args: readonly string[]): string {
  return args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c') ?? '';
}

/** File names keep every byte. They are in all output with `-z`, and in a patch's `--raw` lines. */
export function decodeRecords(block: Buffer, separator: '\0' | '\n'): string[] {
  if (separator === '\0' || isUtf8(block)) return decodeFileNames(block).split(separator);
  return block
    .toString('latin1')
    .split(separator)
    .map((line) => Buffer.from(line, 'latin1'))
    .map((line) => (line.indexOf(':') === 0 ? decodeFileNames(line) : line.toString()));
}

function gitMissing(): HistoryUnavailable {
  return new HistoryUnavailable('git could not be started.', 'Install git and put it on the PATH.');
}
