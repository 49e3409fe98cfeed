import { CommanderError } from 'commander';
import type { Audit } from '../../audits/audit.js';
import type { Context } from '../../project/context.js';
import { codeOf, describeFailure } from '../../core/errors.js';
import { version } from '../../core/identity.js';
import { exitCodeFor, exitCodes } from '../exit-codes.js';
import { runAudit, type Outcome, type Request } from '../run-audit.js';
import { runSuite, suiteSettings } from '../suite.js';
import { initCommand, initialise } from './init/init.js';
import { openProject } from './open-project.js';
import { render, saveReports } from './output.js';
import { parseArguments, type Call, type CommandLine } from './program.js';
import { terminalLog, type TerminalLog } from './terminal-log.js';

interface CliCommand extends CommandLine {
  execute(context: Context, request: Request): Promise<Outcome>;
}

export async function runCli(audits: readonly Audit[], args: readonly string[]): Promise<void> {
  const log = terminalLog(process.stderr);
  // A reader such as `head` may close the pipe early, and that is no failure.
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
  try {
    const call = parseArguments(args, commandsOf(audits), version);
    if (call) process.exitCode = await answer(call, audits, log);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? exitCodes.done : exitCodes.badInput;
      return;
    }
    log.info(`error: ${describeFailure(error)}`);
    process.exitCode = exitCodeFor(error);
  }
}

function commandsOf(audits: readonly Audit[]): (CliCommand | CommandLine)[] {
  const suite: CliCommand = {
    name: 'audit',
    description: 'Run every audit that applies. This is the default.',
    settings: suiteSettings,
    flags: ['audits'],
    judgesChanges: true,
    execute: (context, request) => runSuite(audits, context, request),
  };
  const own = audits.flatMap((audit) =>
    audit.commands.map((command): CliCommand => ({
      ...command,
      execute: (context, request) => runAudit(audit, command, context, request),
    })),
  );
  return [suite, initCommand, ...own];
}

async function answer(
  { command, options, typed }: Call<CliCommand | CommandLine>,
  audits: readonly Audit[],
  log: TerminalLog,
): Promise<number> {
  const format = options.json ? 'json' : (options.format ?? 'terminal');
  if (!('execute' in command)) {
    process.stdout.write(render(await initialise(options, typed), format, true, { prefix: '' }));
    return exitCodes.done;
  }
  const invocation = await openProject(options, audits, log);
  const { report, exitCode } = await command.execute(invocation.context, {
    config: invocation.config,
    typed,
    nameOf: (setting) =>
      setting === command.argument ? 'The argument' : command.flags.includes(setting) ? `--${setting}` : setting,
    failOn: options.failOn,
    reportPath: undefined,
  });
  log.clear();
  process.stdout.write(render(report, format, options.details ?? false, invocation.links));
  if (format === 'terminal' && report.plainOutput !== undefined)
    report.notes.forEach((note) => {
      log.info(`note: ${note}`);
    });
  if (options.write) saveReports(report, invocation, log);
  return exitCode;
}
