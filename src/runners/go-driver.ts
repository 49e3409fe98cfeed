import { existsSync, readFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { escapeRegExp, uniq } from 'es-toolkit';
import { UsageError } from '../core/errors.js';
import { quoteArguments } from '../sources/commands/quoting.js';
import { runCommand } from '../sources/commands/run-command.js';
import { readTexts, type FileTree } from '../sources/files/file-tree.js';
import { forwardSlashes } from '../sources/files/paths.js';
import { declaredGoTests } from '../sources/junit/declarations.js';
import { longestArgument } from './arguments.js';
import {
  excludesTests,
  hasOption,
  nothingToRun,
  type Driver,
  type Invocation,
  type Launch,
  type Retry,
} from './driver.js';
import { listFlags, parseGoCommand, type GoCommand } from './go-command.js';
import { GoEvents } from './go-events.js';
import { resolvedRoot } from './injection.js';

export const goDriver: Driver = { usualCommand: () => 'go test ./...', prepare, canRetry: true };

const listTimeLimitMs = 300_000;

async function prepare(launch: Launch): Promise<Invocation> {
  const { command, folder, retry, project } = launch;
  const go = parseGoCommand(command.line);
  if (!go) throw new UsageError('A script hides the packages of `go test`.', 'Give that command as `test-command`.');
  const { packages, flags } = retry ? retryArguments(launch, retry) : await selectArguments(launch, go);
  const events = new GoEvents(hasOption(command, '-json') ? 'json' : hasOption(command, '-v') ? 'all' : 'failures');
  if (packages?.length === 0) return nothingToRun();

  const eventsFile = join(folder, 'events.json');
  const isGotestsum = go.program.at(-1) === '--';
  const words = [
    ...(isGotestsum ? go.program.toSpliced(-1, 0, quoteArguments([`--jsonfile=${eventsFile}`])) : go.program),
    ...go.flags,
    ...(packages ? [quoteArguments(packages)] : go.packages),
    ...go.laterFlags,
    quoteArguments(isGotestsum ? flags : ['-json', ...flags]),
    ...go.rest,
  ];
  return {
    line: go.before + words.join(' '),
    args: [],
    variables: {},
    display: isGotestsum ? undefined : (line) => events.take(line),
    async read() {
      if (existsSync(eventsFile)) for (const line of readFileSync(eventsFile, 'utf8').split('\n')) events.take(line);
      const results = await events.results(project);
      if (hasOption(command, '-failfast') && results?.cases.some(({ outcome }) => outcome === 'failed')) {
        results.problems.push('Go stopped at its first failure.');
      }
      return results;
    },
  };
}

interface Arguments {
  /** Undefined leaves the command's own. */
  packages: string[] | undefined;
  flags: string[];
}

function retryArguments({ command, folder }: Launch, { cases, alone, seed }: Retry): Arguments {
  const names = uniq(cases.map(({ titles: [name = ''] }) => escapeRegExp(name)));
  const flags = [
    // Go would cache a pass.
    !hasOption(command, '-count') && '-count=1',
    hasOption(command, '-coverprofile') && `-coverprofile=${join(folder, 'cover.out')}`,
    seed !== undefined && `-shuffle=${seed}`,
    alone && `-run=^(${names.join('|')})$`,
  ];
  return { packages: uniq(cases.map(({ unit }) => unit)), flags: flags.filter((flag) => flag !== false) };
}

/** Go says which packages the command's patterns mean. They are then ordered, and those left out are dropped. */
async function selectArguments(launch: Launch, go: GoCommand): Promise<Arguments> {
  const { selection, command, project } = launch;
  const asGiven = { packages: undefined, flags: [] };
  const listed = selection.tests.length > 0 || excludesTests(selection) ? await listPackages(launch, go) : undefined;
  if (!listed) return asGiven;

  const order = uniq(selection.tests.map((path) => posix.dirname(path)));
  const unwanted = new Set(selection.leftOut.map((path) => posix.dirname(path)));
  const ranked = order.flatMap((folder) => listed.get(folder) ?? []);
  const isUnranked = (folder: string): boolean => !order.includes(folder) && !unwanted.has(folder);
  const unranked = [...listed].flatMap(([folder, name]) => (selection.takesUnranked && isUnranked(folder) ? name : []));
  const packages = [...ranked, ...unranked];
  if (packages.join(' ').length > longestArgument / 2 && !excludesTests(selection)) return asGiven;
  const sharing = selection.leftOut.filter((path) => order.includes(posix.dirname(path)));
  const flags = hasOption(command, '-skip') ? [] : await skipFlags(selection.tests, sharing, project.workTree);
  return { packages, flags };
}

/** The output of `go list` on the command's packages. Undefined where it fails, and the run itself will then tell why. */
export async function goList(
  { project: { root }, environment, folder }: Launch,
  go: GoCommand,
  options: readonly string[],
): Promise<string | undefined> {
  const [first = ''] = go.program;
  const program = first.includes('gotestsum') ? 'go' : first;
  // Earlier commands of the line must not run twice, but its folder and variables matter.
  const steps = go.before.split('&&');
  const before = [...steps.slice(0, -1).filter((step) => /^\s*(?:cd|export) /.test(step)), steps.at(-1)].join('&&');
  const listing = join(folder, 'packages.txt');
  const words = [...listFlags(go), quoteArguments(['-e', ...options]), ...go.packages];
  const line = `${before.replace(/go (?:run|tool) +$/, '')}${program} list ${words.join(' ')}`;
  const { exitCode } = await runCommand(`${line} > ${quoteArguments([listing])}`, {
    folder: root,
    environment,
    timeLimitMs: listTimeLimitMs,
  });
  return exitCode === 0 ? readFileSync(listing, 'utf8') : undefined;
}

/** Import paths by folder. Undefined where Go cannot say. */
async function listPackages(launch: Launch, go: GoCommand): Promise<Map<string, string> | undefined> {
  const { root } = launch.project;
  const listing = (await goList(launch, go, ['-f', '{{.ImportPath}} {{.Dir}}'])) ?? '';
  const entries = [...listing.matchAll(/^(\S+) (.*?)\r?$/gm)];
  const isUsable = entries.every(([, name, path]) => path && name !== 'command-line-arguments');
  if (entries.length === 0 || !isUsable) return undefined;
  return new Map(
    entries.map(([, name = '', path = '']) => [
      forwardSlashes(relative(resolvedRoot(root), resolvedRoot(path))) || '.',
      name,
    ]),
  );
}

/** Go runs whole packages, so the tests of a package's unwanted files are skipped by name. */
export async function skipFlags(
  wanted: readonly string[],
  unwanted: readonly string[],
  files: FileTree,
): Promise<string[]> {
  if (unwanted.length === 0) return [];
  const namesIn = async (paths: readonly string[]): Promise<string[]> =>
    [...(await readTexts(files, paths)).values()].flatMap(declaredGoTests);
  // The pattern holds for every package, so a name that a wanted test shares must not be in it.
  const kept = new Set(await namesIn(wanted));
  const pattern = uniq(await namesIn(unwanted))
    .filter((name) => !kept.has(name))
    .join('|');
  return pattern === '' || pattern.length > longestArgument / 2 ? [] : [`-skip=^(${pattern})$`];
}
