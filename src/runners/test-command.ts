/* The command that runs a project's tests, given or detected, and the driver that fits it. */
import { UsageError } from '../core/errors.js';
import { isTestFile } from '../project/roles.js';
import { listPaths } from '../sources/files/file-tree.js';
import type { Project } from '../sources/junit/reports.js';
import { detectRunner, readPackageScripts, recogniseCommand, scriptCommands } from './detect.js';
import type { CommandLine, Driver } from './driver.js';
import { anyCommand } from './junit-driver.js';
import { nodeTest } from './node-test.js';
import { pytest } from './pytest.js';
import type { Runner } from './runner.js';

export interface TestCommand extends CommandLine {
  /** As given or detected. */
  text: string;
  /** Undefined for a command that is driven through `{junit}` and `{files}`. */
  runner: Runner | undefined;
  driver: Driver;
  canExclude: boolean;
  /** It may have further work, which a failing test keeps from being done. Only a clean exit shows that to be well. */
  mayDoMore: boolean;
}

/** `reports` says where a command of an unknown runner writes its JUnit reports. */
export async function findTestCommand(
  project: Project & { prefix: string },
  given: string | undefined,
  reports: readonly string[] = [],
): Promise<TestCommand> {
  const text = given?.trim() ?? (await detectTestCommand(project));
  if (text === undefined) throw new UsageError('No test command was detected.', 'Give one with `test-command`.');
  const scripts = await readPackageScripts(project.workTree);
  const isToldWhere = reports.length > 0 || /\{(?:junit|files)\}/.test(text);
  const { line, words, runner } = recogniseTestCommand(text, scripts);
  const hasPostScript = words.some((word) => scripts.has(`post${word}`));
  if (runner && !isToldWhere) {
    const mayDoMore = hasPostScript || !runner.driver.canRetry;
    return { text, line, words, runner, driver: runner.driver, canExclude: true, mayDoMore };
  }

  const reportsItself = reports.length > 0 || text.includes('{junit}');
  if (!reportsItself && (await projectRunner(project)) !== pytest) {
    throw new UsageError(
      `\`${text}\` does not end in a test runner that Hindsight knows, so there would be no results.`,
      "Give the runner's own command as `test-command`, or in a monorepo run Hindsight in each package. For any other, put `{junit}` where it takes the path of its JUnit report, or name its reports with `junit`.",
    );
  }
  return {
    text,
    line: text,
    words,
    runner: undefined,
    driver: anyCommand(text, reports),
    canExclude: text.includes('{files}'),
    mayDoMore: hasPostScript || !text.includes('{junit}') || /&&|;|\n/.test(text),
  };
}

const runsWorkspaces = /\b(?:p?npm|yarn)\b(?: (?:run|test))? (?:-[rFw]|-ws|--recursive|--filter|(?:--)?workspaces?)\b/;

/** Unlike arguments, the options for `node --test` reach it whatever follows. */
export function recogniseTestCommand(
  text: string,
  scripts: ReadonlyMap<string, string>,
): CommandLine & { runner: Runner | undefined } {
  const command = recogniseCommand(text, scripts);
  // It would run other scripts than the one that was read, and stop at the first package that fails.
  if (runsWorkspaces.test(text)) return { ...command, runner: undefined };
  const startsNode = command.words.includes('--test') && command.words.some((word) => /\b(?:node|tsx)\b/.test(word));
  return command.runner || !startsNode ? command : { ...command, runner: nodeTest };
}

/** The test script where there is one for the project's runner, since it has the project's own flags. */
export async function detectTestCommand(project: Project & { prefix: string }): Promise<string | undefined> {
  const runner = await projectRunner(project);
  const script = (await readPackageScripts(project.workTree)).get('test');
  const hasScript = script !== undefined && !script.includes('no test specified');
  if (hasScript && (runner?.takes.test('a.js') ?? true))
    return (await scriptCommands(project.root, project.prefix))('test');
  return runner?.driver.usualCommand(project.root);
}

async function projectRunner({ workTree }: Project): Promise<Runner | undefined> {
  const tests = (await listPaths(workTree)).filter(isTestFile);
  // pytest needs no configuration, and also runs the tests of unittest.
  const isPython = tests.length > 0 && tests.every((path) => pytest.takes.test(path));
  return (await detectRunner(workTree, tests)) ?? (isPython ? pytest : undefined);
}
