import { readPackageScripts } from '../../sources/commands/package-scripts.js';
import { readTexts, type FileTree } from '../../sources/files/file-tree.js';

/** How a project's configuration says that it is tested and checked. */
export interface ConfiguredCommands {
  /** With the body of the script that it runs, if it is one of package.json. */
  test: { command: string; script?: string } | undefined;
  quality: string[];
  usesCommitlint: boolean;
}

const pytestConfigs = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'conftest.py', 'tests/conftest.py'];
const sharedConfigs = ['pyproject.toml', 'setup.cfg', 'tox.ini'];

export async function configuredCommands(tree: FileTree): Promise<ConfiguredCommands> {
  const texts = await readTexts(tree, sharedConfigs);
  const paths = (await tree.list()).map(({ path }) => path);
  const has = (...names: string[]): boolean => names.some((name) => paths.includes(name));
  const shared = sharedConfigs.map((path) => texts.get(path) ?? '').join('\n');
  const scripts = await readPackageScripts(tree);
  const prefix = has('uv.lock') ? 'uv run ' : has('poetry.lock') ? 'poetry run ' : '';
  const manager = has('pnpm-lock.yaml') ? 'pnpm' : has('yarn.lock') ? 'yarn' : 'npm';

  const pytest = { command: `${prefix}pytest` };
  const script = scripts.get('test');
  const test = [
    (has(...pytestConfigs) || /^\[(tool[.:])?pytest/m.test(shared)) && pytest,
    script !== undefined && !script.includes('no test specified') && { command: `${manager} test`, script },
    paths.some((path) => /(^|\/)test_[^/]*\.py$|_test\.py$/.test(path)) && pytest,
  ].find((found) => found !== false);

  const checkers: [configured: boolean, command: string][] = [
    [has('ruff.toml', '.ruff.toml') || /^\[tool\.ruff/m.test(shared), `${prefix}ruff check .`],
    [has('.flake8') || /^\[flake8\]/m.test(shared), `${prefix}flake8`],
    [
      has('mypy.ini', '.mypy.ini') || /^\[(tool\.)?mypy\]/m.test(shared),
      `${prefix}mypy${/^files *=/m.test(shared) ? '' : ' .'}`,
    ],
    [scripts.has('lint'), `${manager} run lint`],
    [scripts.has('typecheck'), `${manager} run typecheck`],
  ];
  return {
    test,
    quality: checkers.filter(([configured]) => configured).map(([, command]) => command),
    usesCommitlint: paths.some((path) => /^(\.commitlintrc|commitlint\.config\.)/.test(path)),
  };
}
