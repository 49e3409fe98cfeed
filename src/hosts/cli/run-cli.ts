import { CommanderError } from 'commander';
import type { Audit } from '../../audits/audit.js';
import { catalog, loadAudits } from '../../audits/catalog.js';
import type { Context } from '../../project/context.js';
import { codeOf, describeFailure } from '../../core/errors.js';
import { analysisScope, exitCodeFor, exitCodes, runAudit, type AuditOutcome, type Request } from '../run-audit.js';
import { openProject } from './open-project.js';
import { render } from './output.js';
import { commandNameIn, parseArguments, type ParsedArguments, type CommandSignature } from './program.js';
import { terminalLog, type TerminalLog } from './terminal-log.js';

interface CliCommand extends CommandSignature {
  execute(context: Context, request: Request): Promise<AuditOutcome>;
}

export async function runCli(args: readonly string[]): Promise<void> {
  const log = terminalLog(process.stderr);
  // A reader such as `head` may close the pipe early, and that is no failure.
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
  try {
    const name = commandNameIn(args) ?? '';
    const owner = catalog.find(({ commands }) => commands.includes(name));
    const audits = await loadAudits(owner ? [owner] : catalog);
    const commands = [...(owner ? [] : await generalCommands(audits)), ...commandsOf(audits)];
    const call = parseArguments(args, commands);
    if (call) process.exitCode = await runCall(call, audits, log);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? exitCodes.done : exitCodes.badInput;
      return;
    }
    log.info(`error: ${describeFailure(error)}`);
    process.exitCode = exitCodeFor(error);
  }
}

/** Those that belong to no one audit. */
async function generalCommands(audits: readonly Audit[]): Promise<(CliCommand | CommandSignature)[]> {
  const { initCommand } = await import('./init/init.js');
  const { runSuite, suiteSettings } = await import('../suite.js');
  const suite: CliCommand = {
    name: 'audit',
    description: 'Run every audit that applies. This is the default.',
    settings: suiteSettings,
    flags: ['audits'],
    judgesChanges: true,
    execute: (context, request) => runSuite(audits, context, request),
  };
  return [suite, initCommand];
}

function commandsOf(audits: readonly Audit[]): CliCommand[] {
  return audits.flatMap((audit) =>
    audit.commands.map((command): CliCommand => ({
      ...command,
      execute: (context, request) => runAudit(audit, command, context, request),
    })),
  );
}

async function runCall(
  { command, options, typed }: ParsedArguments<CliCommand | CommandSignature>,
  audits: readonly Audit[],
  log: TerminalLog,
): Promise<number> {
  const format = options.json ? 'json' : (options.format ?? 'terminal');
  if (!('execute' in command)) {
    const { initialise } = await import('./init/init.js');
    process.stdout.write(await render(await initialise(options, typed), format, true, { prefix: '' }));
    return exitCodes.done;
  }
  const invocation = await openProject(options, audits, {
    ...log,
    relay(text, stream) {
      log.clear();
      // A program reads the other formats.
      process[format === 'terminal' ? stream : 'stderr'].write(text);
    },
  });
  const { report, exitCode } = await command.execute(invocation.context, {
    config: invocation.config,
    typed,
    nameOf: (setting) =>
      setting === command.argument ? 'The argument' : command.flags.includes(setting) ? `--${setting}` : setting,
    failOn: options.failOn,
    reportPath: undefined,
  });
  log.clear();
  const { context } = invocation;
  const own = [command.name === report.audit ? '' : command.name, context.prefix.slice(0, -1)].filter(Boolean);
  const scope = [...own, ...analysisScope(context, typed)];
  const unfold = options.details ?? false;
  process.stdout.write(await render({ ...report, scope }, format, unfold, invocation.links, context.run.commit));
  if (format === 'terminal' && report.plainOutput !== undefined)
    for (const note of report.notes) log.info(`note: ${note}`);
  if (options.write && !command.editsFiles) (await import('./save-reports.js')).saveReports(report, invocation, log);
  return exitCode;
}
