import { expect, test } from '@jest/globals';
import { styleInInstructions, styleOfSubjects } from '../../../src/audits/test-optimizer/plan/commit-style.js';
import { documentedCommands } from '../../../src/audits/test-optimizer/plan/documented-commands.js';
import { configuredCommands } from '../../../src/audits/test-optimizer/project-commands.js';
import { workTree } from '../../../src/sources/files/work-tree.js';
import { scratchFolder } from '../../support/scratch.js';

test.each([
  ['Commit as `type(scope): summary`.', 'colon'],
  ['## Commits\n```\n<type>(<scope>): <subject>\n```', 'colon'],
  ['Commit messages: `type(scope) summary`, such as `fix(db) close the pool`.', 'no-colon'],
  ['## Commit format\n```\nScope(type[detail]) concise description\n```', 'no-colon'],
  ['We use Conventional Commits.', 'colon'],
  ["Please don't use Conventional Commits here.", 'plain'],
  ['Before you commit:\n- test: `npm test`\n- call `test("adds", () => {})`', undefined],
])('the style in %j is %s', (text, form) => {
  expect(styleInInstructions('AGENTS.md', text)?.form).toBe(form);
});

test('the style of recent commits is that of most', () => {
  expect(styleOfSubjects(['fix(a): x', 'tests: y', 'Bump'])).toMatchObject({ form: 'colon', type: 'tests' });
  expect(styleOfSubjects(Array(5).fill('Add a thing'))).toMatchObject({ form: 'plain', capitalised: true });
  expect(styleOfSubjects(['Fix(a): Mend it'])).toMatchObject({ type: 'Test', capitalised: true });
  expect(styleOfSubjects(['Initial commit'])).toBeUndefined();
});

test('a scope may come before the type, and a prefix need not have one of the usual types', () => {
  const template = '## Commits\n```\nScope(type[detail]): description\n```\nSuch as `tests(fix[pane]): mend`.';
  expect(styleInInstructions('AGENTS.md', template)).toMatchObject({ form: 'colon', scopeFirst: true });
  expect(styleOfSubjects(['Pane(feat): Add', 'fix(tests): Mend'])).toMatchObject({ scopeFirst: true });
  expect(styleOfSubjects(['py(deps[dev]) Bump', 'ai(rules) Unify', 'ci(deps): bump'])).toMatchObject({
    form: 'no-colon',
    scopeFirst: false,
    capitalised: true,
  });
});

test('of several documented suites, the measured one verifies', () => {
  const markdown = 'Run `go test ./cmd`, `uv run pytest` and `make test`.';
  expect(documentedCommands(markdown, 'python3 -m pytest').test).toBe('uv run pytest');
  expect(documentedCommands(markdown, 'npx jest').test).toBe('make test');
  expect(documentedCommands(markdown, 'react-scripts test').test).toBe('make test');
  expect(documentedCommands(markdown, 'tox -e py312').test).toBe('uv run pytest');
  expect(documentedCommands(markdown, 'cd api && pytest | tee log').test).toBe('uv run pytest');
});

test('documented commands cover the whole suite, and rewrite nothing', () => {
  const markdown = `We use \`pytest\` and \`black\`.
\`\`\`sh
$ uv run pytest tests/test_one.py
$ uv run pytest -k slow
$ uv run pytest  # everything
uv run ruff check . --fix && uv run ruff format .
\`\`\`
- Types: \`uv run mypy\`
- Release: \`uv publish\``;
  expect(documentedCommands(markdown)).toEqual({
    test: 'uv run pytest',
    quality: ['uv run ruff check .', 'uv run ruff format . --check', 'uv run mypy'],
  });
});

test('without instructions, the config tells the commands', async () => {
  const commandsOf = (files: Record<string, string>) => {
    const root = scratchFolder(files);
    return configuredCommands({ root, prefix: '' }, workTree(root));
  };
  expect(
    await commandsOf({ 'uv.lock': '', 'test_a.py': '', 'pyproject.toml': '[tool.pytest.ini_options]\n[tool.ruff]\n' }),
  ).toMatchObject({
    test: 'uv run pytest',
    quality: ['uv run ruff check .'],
  });
  expect(await commandsOf({ 'package.json': '{"scripts": {"test": "jest", "lint": "eslint ."}}' })).toMatchObject({
    test: 'npm test',
    quality: ['npm run lint'],
  });
  expect((await commandsOf({ 'package.json': '{' })).test).toBeUndefined();
});

test.each([
  [{ 'test_a.py': '', '.venv/bin/python': '' }, 'pytest'],
  [{ 'package.json': '{"devDependencies": {"vitest": "3"}}', 'a.test.js': '' }, 'npx vitest run'],
  [{ 'package.json': '{"scripts": {"test": "jest"}}', 'conftest.py': '', 'a.test.js': '' }, 'npm test'],
  [{ 'go.mod': '', 'a_test.go': '' }, undefined],
])('the test command of %j is the one that `hindsight test` finds, if it can be measured', async (files, expected) => {
  const root = scratchFolder(files);
  expect((await configuredCommands({ root, prefix: '' }, workTree(root))).test).toBe(expected);
});
