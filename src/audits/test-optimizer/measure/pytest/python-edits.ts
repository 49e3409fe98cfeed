/* Small edits to Python files. Each gives undefined where the code is not as it expects. */
import type { Node } from 'web-tree-sitter';
import { withSyntax } from '../../../../project/code/parse.js';

async function withModule<Result>(source: string, read: (root: Node) => Result): Promise<Result | undefined> {
  return withSyntax('test.py', source, ({ tree }) => tree && read(tree.root));
}

function replaced(
  source: string,
  { startIndex, endIndex }: Pick<Node, 'startIndex' | 'endIndex'>,
  text: string,
): string {
  return source.slice(0, startIndex) + text + source.slice(endIndex);
}

/** `line` is that of the fixture's first decorator. */
export function withFixtureScope(source: string, line: number, scope: string): Promise<string | undefined> {
  return withModule(source, (root) => {
    const definition = root
      .descendantsOfType('decorated_definition')
      .find((node) => node.startPosition.row === line - 1);
    const decorator = definition?.namedChildren.find(({ text }) => /^@(?:\w+\.)?fixture\b/.test(text))?.firstNamedChild;
    if (!decorator) return undefined;
    const keyword = `scope="${scope}"`;
    const list = decorator.childForFieldName('arguments');
    if (!list) return replaced(source, decorator, `${decorator.text}(${keyword})`);

    const given = list.namedChildren.find((argument) => argument.childForFieldName('name')?.text === 'scope');
    if (given) return /["']function["']$/.test(given.text) ? replaced(source, given, keyword) : undefined;
    if (list.namedChildCount === 0) return replaced(source, list, `(${keyword})`);
    const space = /^\((\s*)/.exec(list.text)?.[1] ?? '';
    return replaced(source, list, `(${space}${keyword},${space || ' '}${list.text.slice(1 + space.length)}`);
  });
}

/** The statements that only sleep and have their lines to themselves, by their first line. */
function sleepStatements(root: Node, source: string): Map<number, Node> {
  const sleeps = root.descendantsOfType('expression_statement').filter((statement) => {
    const call = isAwaited(statement) ? statement.firstNamedChild?.firstNamedChild : statement.firstNamedChild;
    const { startIndex, endIndex } = linesOf(statement, source);
    const beside = source.slice(startIndex, statement.startIndex) + source.slice(statement.endIndex, endIndex);
    const isSleep = /^(?:\w+\.)?\w*sleep$/.test(call?.childForFieldName('function')?.text ?? '');
    return isSleep && statement.parent?.type === 'block' && /^\s*(?:#.*\n?)?$/.test(beside);
  });
  return new Map(sleeps.map((statement) => [statement.startPosition.row + 1, statement]));
}

function isAwaited(statement: Node): boolean {
  return statement.firstNamedChild?.type === 'await';
}

/** With the indentation before the node, and the line end after it. */
function linesOf(node: Node, source: string): Pick<Node, 'startIndex' | 'endIndex'> {
  return {
    startIndex: node.startIndex - node.startPosition.column,
    endIndex: source.indexOf('\n', node.endIndex) + 1 || source.length,
  };
}

/** The lines that {@link withoutSleeps} can edit. */
export async function findSleepLines(source: string): Promise<number[]> {
  return (await withModule(source, (root) => [...sleepStatements(root, source).keys()])) ?? [];
}

export function withoutSleeps(source: string, lines: readonly number[]): Promise<string | undefined> {
  return withModule(source, (root) => {
    const sleeps = [...sleepStatements(root, source)].flatMap(([line, node]) => (lines.includes(line) ? node : []));
    const isRemoved = (node: Node): boolean => !isAwaited(node) && sleeps.some(({ id }) => id === node.id);
    const edited = sleeps.reduceRight((text, sleep) => {
      // Other tasks must still get their turn.
      if (isAwaited(sleep)) return replaced(text, sleep, sleep.text.replace(/\(.*/s, '(0)'));
      const block = sleep.parent?.namedChildren.filter(({ type }) => type !== 'comment') ?? [];
      const needsPass = block[0]?.id === sleep.id && block.every(isRemoved);
      const indent = source.slice(linesOf(sleep, source).startIndex, sleep.startIndex);
      return replaced(text, linesOf(sleep, source), needsPass ? `${indent}pass\n` : '');
    }, source);
    return withoutUnusedImport(edited);
  });
}

/** The project's linter would refuse the commit otherwise. */
function withoutUnusedImport(source: string): string {
  const [statement, name] = /^(?:import (time)|from time import sleep)\n/m.exec(source) ?? [];
  const rest = source.replace(statement ?? '', '');
  return new RegExp(`\\b${name ?? 'sleep'}\\b`).test(rest) ? source : rest.replace(/^\n+/, '');
}

export function withSleepsPatched(source: string, targets: readonly string[]): Promise<string | undefined> {
  return withModule(source, ({ namedChildren }) => {
    const imports = namedChildren.filter(({ type }) => type === 'import_statement' || type === 'import_from_statement');
    const hasPytest = imports.some(
      ({ type, namedChildren: names }) => type === 'import_statement' && names.some(({ text }) => text === 'pytest'),
    );
    const before = imports[0] ?? namedChildren.find(({ type }) => type.endsWith('definition'));
    const imported = hasPytest || !before ? source : replaced(source, before, `import pytest\n${before.text}`);
    const patches = targets.map((target) => `    monkeypatch.setattr("${target}", lambda seconds: None)\n`);
    return `${imported.trimEnd()}\n\n\n@pytest.fixture(autouse=True)\ndef no_real_sleep(monkeypatch):\n${patches.join('')}`;
  });
}
