import { readTexts } from '../sources/files/file-tree.js';
import type { Project } from '../sources/junit/reports.js';
import { filesOf, namePattern, pathArguments, program, scriptFiles } from './arguments.js';
import type { Runner, Selection, Sequencer } from './runner.js';
import { injectedSource, resolvedRoot, withSelection } from './sequencer.js';

export const vitest: Runner = {
  name: 'vitest',
  takes: scriptFiles,
  detect: {
    command: program('vitest'),
    configFile: /^vitest\.(?:config|workspace|projects)\.\w+$/,
    dependency: /"vitest"/,
  },
  select: ({ tests }) => pathArguments(tests),
  order: { option: '--config', sequencer },
  retry: (cases) => [`--testNamePattern=${namePattern(cases)}`, ...filesOf(cases)],
  report: {
    format: 'jest-json',
    // Only the default reporter prints an error that belongs to no test.
    options: (path) => ['--run', '--passWithNoTests', '--reporter=default', '--reporter=json', `--outputFile=${path}`],
    files: pathArguments,
  },
  measure: { shuffleFlags: '--sequence.shuffle --sequence.seed={seed}' },
  recipe: {
    output: 'sequencer',
    run: 'npx vitest run --config "$ORDER" --reporter=default --reporter=junit --outputFile.junit=junit.xml',
    junit: 'junit.xml',
    testCommand: 'npx vitest run',
  },
};

const extensions = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'];
const configs = ['vitest', 'vite'].flatMap((tool) => extensions.map((end) => `${tool}.config.${end}`));
const workspaces = ['workspace', 'projects'].flatMap((kind) =>
  [...extensions, 'json'].map((end) => `vitest.${kind}.${end}`),
);

/** Vitest takes a sequencer only from a config, so this is a config that extends the project's own. */
async function sequencer(selection: Selection, { root, workTree }: Project): Promise<Sequencer> {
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
  return { fileName, source: parts.join('\n') };
}
