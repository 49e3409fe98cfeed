import type { Context } from '../../project/context.js';
import { readPackageScripts, recogniseCommand, scriptCommands } from '../../runners/detect.js';
import { detectTestCommand } from '../../runners/test-command.js';
import { listPaths, readTexts, type FileTree } from '../../sources/files/file-tree.js';

/** How a project's configuration says that it is tested and checked. */
export interface ConfiguredCommands {
  test: string | undefined;
  quality: string[];
  usesCommitlint: boolean;
}

const sharedConfigs = ['pyproject.toml', 'setup.cfg', 'tox.ini'];

/** The command that `hindsight test` would run, unless its runner cannot say which tests ran. */
export async function measurableCommand(
  project: Pick<Context, 'root' | 'prefix' | 'workTree'>,
): Promise<string | undefined> {
  const command = await detectTestCommand(project);
  const { runner } = recogniseCommand(command ?? '', new Map());
  return runner && !runner.report ? undefined : command;
}

export async function configuredCommands(
  project: Pick<Context, 'root' | 'prefix'>,
  tree: FileTree,
): Promise<ConfiguredCommands> {
  const texts = await readTexts(tree, sharedConfigs);
  const paths = await listPaths(tree);
  const has = (...names: string[]): boolean => names.some((name) => paths.includes(name));
  const shared = sharedConfigs.map((path) => texts.get(path) ?? '').join('\n');
  const scripts = await readPackageScripts(tree);
  const prefix = has('uv.lock') ? 'uv run ' : has('poetry.lock') ? 'poetry run ' : '';
  const commandFor = await scriptCommands(project.root, project.prefix);

  const checkers: [configured: boolean, command: string][] = [
    [has('ruff.toml', '.ruff.toml') || /^\[tool\.ruff/m.test(shared), `${prefix}ruff check .`],
    [has('.flake8') || /^\[flake8\]/m.test(shared), `${prefix}flake8`],
    [
      has('mypy.ini', '.mypy.ini') || /^\[(tool\.)?mypy\]/m.test(shared),
      `${prefix}mypy${/^files *=/m.test(shared) ? '' : ' .'}`,
    ],
    [scripts.has('lint'), commandFor('lint')],
    [scripts.has('typecheck'), commandFor('typecheck')],
  ];
  // The plan's hash covers the command, so it must not name this machine's Python.
  const test = (await measurableCommand({ ...project, workTree: tree }))?.replace(/^\S*python\S* -m /, '');
  return {
    test,
    quality: checkers.filter(([configured]) => configured).map(([, command]) => command),
    usesCommitlint: paths.some((path) => /^(\.commitlintrc|commitlint\.config\.)/.test(path)),
  };
}
