/* How to make a user's test command run certain files, and report each test. */
import { posix } from 'node:path';
import { withArguments } from '../../../sources/commands/quoting.js';

export interface Invocation {
  command: string;
  args: string[];
  variables: NodeJS.ProcessEnv;
  /** What it writes to the report file, if it writes anything there. */
  format: 'jest-json' | 'junit';
  /** It runs only the files that it is given. */
  selects: boolean;
}

interface Runner {
  name: RegExp;
  /** The test files that it can take. */
  files: RegExp;
  format: Invocation['format'];
  options(report: string): string[];
}

const script = /\.[cm]?[jt]sx?$/;
const pytestOptions = (report: string): string[] => [
  `--junitxml=${report}`,
  '--override-ini=junit_family=xunit1',
  '--continue-on-collection-errors',
  '--maxfail=0',
];

const runners: Runner[] = [
  {
    name: /\bvitest\b/,
    files: script,
    format: 'jest-json',
    options: (report) => ['--run', '--reporter=json', `--outputFile=${report}`],
  },
  {
    name: /\bjest\b|\breact-scripts test\b/,
    files: script,
    format: 'jest-json',
    options: (report) => [
      '--json',
      `--outputFile=${report}`,
      '--testLocationInResults',
      '--watchAll=false',
      '--runTestsByPath',
    ],
  },
  { name: /\bpy\.?test\b/, files: /\.py$/, format: 'junit', options: pytestOptions },
  {
    name: /\b_?mocha\b/,
    files: script,
    format: 'junit',
    options: (report) => ['--reporter=xunit', `--reporter-option=output=${report}`],
  },
  {
    name: / --test$/,
    files: script,
    format: 'junit',
    options: (report) => ['--test-reporter=junit', `--test-reporter-destination=${report}`],
  },
];

/** `scripts` are those of the project's package.json, and `report` is an absolute path. */
export function invocationOf(
  command: string,
  scripts: ReadonlyMap<string, string>,
  files: readonly string[],
  report: string,
): Invocation {
  // A .pyc is trusted on its size and whole seconds, and belongs to no run but its own.
  const variables = { PYTHONDONTWRITEBYTECODE: '1', CI: 'true' };
  // The command's own options must not swallow a file, nor a file pass for an option.
  const asArgument = (path: string): string => (path.startsWith('-') ? `./${path}` : posix.normalize(path));
  if (/\{(files|junit)\}/.test(command)) {
    const filled = command.replace(/\{(files|junit)\}/g, (_, name) =>
      withArguments('', name === 'files' ? files.map(asArgument) : [report]).trim(),
    );
    return { command: filled, args: [], variables, format: 'junit', selects: command.includes('{files}') };
  }

  const last = lastCommandOf(command);
  const [, manager, scriptName = ''] =
    /^(npm|pnpm|yarn|bun) (?:-\S+ )*(?:run(?:-script)? )?(?:-\S+ )*([\w:.-]+)/.exec(last) ?? [];
  const body = scripts.get(scriptName === 't' ? 'test' : scriptName);
  const runner = runners.find(({ name }) => name.test(body === undefined ? last : lastCommandOf(body)));
  const own = files.filter((path) => runner?.files.test(path));
  if (!runner || own.length === 0) {
    // pytest takes its options from here too, behind make, tox or a script.
    const addopts = pytestOptions(JSON.stringify(report)).join(' ');
    return { command, args: [], variables: { ...variables, PYTEST_ADDOPTS: addopts }, format: 'junit', selects: false };
  }
  const separator = manager === 'npm' && body !== undefined && !/ --( |$)/.test(last) ? ['--'] : [];
  return {
    command,
    args: [...separator, ...runner.options(report), ...own.map(asArgument)],
    variables,
    format: runner.format,
    selects: true,
  };
}

/** Added arguments reach only the last command of a chain. */
function lastCommandOf(line: string): string {
  return (
    line
      .trim()
      .split(/&&|[|;\n]/)
      .at(-1)
      ?.trim() ?? ''
  );
}
