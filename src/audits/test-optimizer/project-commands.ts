import type { Context } from '../../project/context.js';
import { readPackageScripts, scriptCommands } from '../../runners/detect.js';
import { pytest } from '../../runners/pytest.js';
import { listPaths, readTexts, type FileTree } from '../../sources/files/file-tree.js';

/** How a project's configuration says that it is tested and checked. */
export interface ConfiguredCommands {
  test: string | undefined;
  quality: string[];
  usesCommitlint: boolean;
}

const sharedConfigs = ['pyproject.toml', 'setup.cfg', 'tox.ini'];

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

  // A conftest.py deep in the tree may belong to a tool, in a project whose own tests are not in Python.
  const configuresPytest =
    paths.some((path) => /^(tests\/)?[^/]+$/.test(path) && pytest.detect.configFile.test(path)) ||
    /^\[(tool[.:])?pytest/m.test(shared);
  const test = [
    configuresPytest && `${prefix}pytest`,
    scripts.get('test')?.includes('no test specified') === false && commandFor('test'),
    paths.some((path) => /(^|\/)test_[^/]*\.py$|_test\.py$/.test(path)) && `${prefix}pytest`,
  ].find((found) => found !== false);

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
  return {
    test,
    quality: checkers.filter(([configured]) => configured).map(([, command]) => command),
    usesCommitlint: paths.some((path) => /^(\.commitlintrc|commitlint\.config\.)/.test(path)),
  };
}
