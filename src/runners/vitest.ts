import { readTexts } from '../sources/files/file-tree.js';
import type { Project } from '../sources/junit/reports.js';
import { filesOf, namePattern, nodeSetup, pathArguments, program, retryPattern, scriptFiles } from './arguments.js';
import { excludesTests, hasOption, type Invocation, type Launch, type Selection } from './driver.js';
import { readInjectedResults } from './injected-results.js';
import { inject, injectedSource, resolvedRoot, withSelection } from './injection.js';
import { nodeProbe } from './reach-probes.js';
import type { Runner, WriteFile } from './runner.js';

export const vitest: Runner = {
  name: 'vitest',
  takes: scriptFiles,
  detect: {
    command: program('vitest'),
    configFile: /^vitest\.(?:config|workspace|projects)\.\w+$/,
    dependency: /"vitest"/,
  },
  select: async (selection, project, write) => [
    `--config=${await sequencer(selection, project, write)}`,
    ...(excludesTests(selection) ? ['--passWithNoTests'] : []),
  ],
  sequencer,
  driver: {
    usualCommand: () => 'npx vitest run',
    prepare,
    canRetry: true,
    skipsCases: (command) => !hasOption(command, '-t', '--testNamePattern'),
  },
  probe: nodeProbe,
  report: {
    format: 'jest-json',
    // Only the default reporter prints an error that belongs to no test.
    options: (path) => ['--run', '--passWithNoTests', '--reporter=default', '--reporter=json', `--outputFile=${path}`],
    files: pathArguments,
    cases: (cases) => [`--testNamePattern=${namePattern(cases)}`, ...filesOf(cases)],
    shuffleFlags: '--sequence.shuffle --sequence.seed={seed}',
  },
  recipe: { setup: nodeSetup, testCommand: 'npx vitest run' },
};

function prepare(launch: Launch): Invocation {
  const { command, selection, retry, environment } = launch;
  const namesReporters = hasOption(command, '--reporter');
  const restoresReporters = !namesReporters && (!retry || retry.skipped !== undefined);
  const pattern = retryPattern(retry);
  const args = [
    '--run',
    // First, so that it can replace the next two before they start.
    `--reporter=${inject(launch, 'vitest-reporter.mjs', { restoresReporters })}`,
    !namesReporters && '--reporter=default',
    !namesReporters && !retry && environment.GITHUB_ACTIONS === 'true' && '--reporter=github-actions',
    excludesTests(selection) && '--passWithNoTests',
    retry !== undefined && '--coverage.enabled=false',
    retry?.seed !== undefined && `--sequence.seed=${retry.seed}`,
    pattern !== undefined && `--testNamePattern=${pattern}`,
  ].filter((arg) => arg !== false);
  // Vitest refuses most options if they are given twice.
  const isNew = (arg: string): boolean => arg.startsWith('--reporter') || !hasOption(command, arg.replace(/=.*/s, ''));
  return {
    line: command.line,
    args: args.filter(isNew),
    variables: {},
    read: () => readInjectedResults(launch, ' > '),
  };
}

const extensions = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'];
const configs = ['vitest', 'vite'].flatMap((tool) => extensions.map((end) => `${tool}.config.${end}`));
const workspaces = ['workspace', 'projects'].flatMap((kind) =>
  [...extensions, 'json'].map((end) => `vitest.${kind}.${end}`),
);

/** Vitest takes a sequencer only from a config, so this is a config that extends the project's own. */
async function sequencer(selection: Selection, { root, workTree }: Project, write: WriteFile): Promise<string> {
  const texts = await readTexts(workTree, [...configs, ...workspaces]);
  const [config, workspace] = [configs, workspaces].map((names) => names.find((name) => texts.has(name)));
  const literalOf = (name: string): string => JSON.stringify(resolvedRoot(root) + name);
  // Vite compiles a config only if it is imported by a literal path.
  const load = (name: string): string =>
    /^module\.exports\b/m.test(texts.get(name) ?? '') && name.endsWith('js')
      ? `import { createRequire } from 'node:module';\nconst own = createRequire(${literalOf(name)})(${literalOf(name)});`
      : `import own from ${literalOf(name)};`;
  const fileName = 'vitest-sequencer.config.mjs';
  const parts = [
    withSelection('order.js', selection, root),
    config === undefined ? 'const own = {};' : load(config),
    // Vitest would look for the workspace file beside this config.
    `const workspace = ${workspace === undefined ? 'undefined' : literalOf(workspace)};`,
    injectedSource(fileName),
  ];
  return write(fileName, parts.join('\n'));
}
