import { Argument, Command as Program, Option } from 'commander';
import type { Command } from '../../audits/audit.js';
import { fieldsOf, type Field, type TypedValues } from '../../config/settings.js';
import { UsageError } from '../../core/errors.js';
import { failureTextChoices } from '../../core/failure-text.js';
import { version } from '../../core/identity.js';
import { likelyMeant } from '../../core/wording.js';
import { failOnChoices, type FailOn } from '../../report/findings.js';
import type { ProjectOptions } from './open-project.js';
import { formats, type Format } from './output.js';

export type CommandSignature = Omit<Command, 'run'>;

interface SharedOptions extends ProjectOptions {
  failOn?: FailOn;
  json?: boolean;
  format?: Format;
  write?: boolean;
  details?: boolean;
}

export interface ParsedArguments<Chosen> {
  command: Chosen;
  options: SharedOptions;
  typed: TypedValues;
}

const groupDescriptions: Record<string, string> = {
  pool: 'Share patterns of regressions with other projects, or learn theirs.',
  optimize: 'Measure the test suite, and plan the safe changes that make it faster.',
};

/** The first word of the command, if the arguments name one. Throws as {@link parseArguments} does. */
export function commandNameIn(args: readonly string[]): string | undefined {
  return programWithSharedOptions().parseOptions([...args]).operands[0];
}

function programWithSharedOptions(): Program {
  return new Program('hindsight')
    .description('Tells a team what its own history says about its plans, specs and tests.')
    .version(version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .option('--repo <DIR>', "The project's folder (default: the current one)")
    .option('--config <FILE>', 'The config file (default: .github/hindsight.yml)')
    .option('--state <DIR>', 'Where state is kept (default: inside the git directory)')
    .addOption(
      new Option('--fail-on <LEVEL>', 'The lowest level of finding that gives exit code 1').choices(failOnChoices),
    )
    .addOption(
      new Option(
        '--failure-text <MODE>',
        "Whether Markdown, HTML, SARIF and the state keep a failure's values",
      ).choices(failureTextChoices),
    )
    .addOption(new Option('--format <FORMAT>', 'What to print').choices(formats))
    .addOption(new Option('--json', 'The same as --format json').conflicts('format'))
    .option('--details', 'Also print what a report folds away')
    .option('--write', 'Save the report at its usual path');
}

/** Commander throws where it has printed help, the version or a usage error. */
export function parseArguments<Chosen extends CommandSignature>(
  args: readonly string[],
  commands: readonly Chosen[],
): ParsedArguments<Chosen> | undefined {
  const program = programWithSharedOptions();
  let call: ParsedArguments<Chosen> | undefined;
  for (const command of commands) {
    const subcommand = addSubcommand(program, command.name).description(command.description);
    const flags = fieldsOf(command.settings, command.flags).map((field) => ({ field, option: optionFor(field) }));
    for (const { option } of flags) subcommand.addOption(option);
    if (command.judgesChanges)
      subcommand.option('--base <REF>', 'Judge only the change since this branch, tag or commit');
    const [positional] = fieldsOf(command.settings, command.argument === undefined ? [] : [command.argument]);
    if (positional) subcommand.addArgument(argumentFor(positional));

    subcommand.action(() => {
      const values = subcommand.opts<TypedValues>();
      const given = flags.filter(({ option }) => subcommand.getOptionValueSource(option.attributeName()) === 'cli');
      const typed = Object.fromEntries(given.map(({ field, option }) => [field.name, values[option.attributeName()]]));
      if (positional && subcommand.args.length > 0)
        typed[positional.name] = subcommand.processedArgs[0] as string | string[];
      call = { command, options: subcommand.optsWithGlobals<SharedOptions>(), typed };
    });
  }
  refuseUnknownCommand(program, args);
  program.parse(args, { from: 'user' });
  return call;
}

/** With a default command, Commander would take a misspelt name for a surplus argument. */
function refuseUnknownCommand(program: Program, args: readonly string[]): void {
  const first = commandNameIn(args);
  const names = program.commands.map((command) => command.name());
  if (first === undefined || first === 'help' || names.includes(first)) return;
  const meant = likelyMeant(first, names);
  throw new UsageError(
    `There is no command "${first}".`,
    meant === undefined ? 'See `hindsight --help`.' : `Did you mean "${meant}"?`,
  );
}

/** A name of two words, such as `optimize plan`, goes under a command for the first. */
function addSubcommand(program: Program, name: string): Program {
  const [first = '', second] = name.split(' ');
  if (second === undefined) return program.command(first, { isDefault: first === 'audit' });
  const group = program.commands.find((command) => command.name() === first) ?? program.command(first);
  return group.description(groupDescriptions[first] ?? '').command(second);
}

function optionFor(field: Field): Option {
  if (field.kind === 'switch') {
    return field.default === true
      ? new Option(`--no-${field.name}`, field.description.replace(/^Whether to/, 'Do not'))
      : new Option(`--${field.name}`, field.description);
  }
  const usual = ['string', 'number'].includes(typeof field.default) ? ` (default: ${String(field.default)})` : '';
  const option = new Option(
    `--${field.name} <${field.choices?.join('|') ?? field.placeholder}>`,
    field.description + usual,
  );
  return field.kind === 'list'
    ? option.argParser((value, earlier: string[] | undefined) => [...(earlier ?? []), value])
    : option;
}

function argumentFor({ placeholder, kind, required, description }: Field): Argument {
  const name = kind === 'list' ? `${placeholder}...` : placeholder;
  return new Argument(required ? `<${name}>` : `[${name}]`, description);
}
