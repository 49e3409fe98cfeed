/* The cases of table-driven tests, also where the table is in a variable, a provider or the head of a loop. */
import type { Node } from 'web-tree-sitter';
import { append, countWhile, getOrAdd } from '../../../core/collections.js';
import { byPosition, type Definition, type Range, type TestDeclaration } from '../model.js';
import type { SourceText } from '../source-text.js';
import { rangeOf, type SyntaxTree } from '../syntax-tree.js';
import { finderOf, holdsAny } from './flow.js';

/** The rows of each test. A table that several tests share counts for the first. */
export function findRows(
  tree: SyntaxTree,
  tests: readonly TestDeclaration[],
  definitions: Definition[],
  assertionStarts: readonly number[],
): Map<TestDeclaration, Range[]> {
  const { source, language } = tree;
  const cases = tests.filter(({ kind }) => kind === 'test');
  const [testAt, functionAt] = [finderOf(cases), finderOf(definitions.filter(({ kind }) => kind === 'function'))];
  const ownerOf = ({ start }: Range): TestDeclaration | undefined =>
    testAt(start) ?? cases[countWhile(cases, (test) => test.start < start)];
  const rows = new Map<TestDeclaration, Map<number, Range>>();
  const add = (test: TestDeclaration | undefined, found: readonly Range[]): void => {
    if (!test) return;
    const known = getOrAdd(rows, test, () => new Map<number, Range>());
    for (const row of found) known.set(row.start, row);
  };

  // Where a table is written or named: the head of a loop that asserts, or what declares a parametrised test.
  const heads = tree.find('loops').flatMap((loop): Range | [] => {
    const body = loop.childForFieldName('body') ?? loop.lastNamedChild;
    return body && holdsAny(rangeOf(body), assertionStarts) ? { start: loop.startIndex, end: body.startIndex } : [];
  });
  for (const node of tree.callNodes()) {
    const { callee, steps, start } = tree.callAt(node);
    const body = /(?:^|\.)(?:each\w*|for_?[eE]ach|forAll|withData)$/.test(callee)
      ? steps.at(-1)?.args.at(-1)
      : undefined;
    if (body && holdsAny(body, assertionStarts)) heads.push({ start, end: body.start });
  }
  const declared = tests.flatMap((test) => {
    const own = findTableRows(tree, test);
    if (!language.table?.inBody) add(ownerOf(test), own);
    const lists = test.call?.steps.flatMap(({ name, args }) => (language.table?.list?.test(name) ? args : []));
    return own.length > 0
      ? []
      : (lists ?? [{ start: test.commentsStart, end: test.offset }]).map((head) => ({ head, test }));
  });
  const users = new Map<string, TestDeclaration[]>();
  for (const { head, test } of [...declared, ...heads.map((head) => ({ head, test: head }))]) {
    const words = source.text.slice(head.start, Math.min(head.end, head.start + 300)).match(/\w+/g) ?? [];
    const owner = ownerOf(test);
    if (owner) for (const word of words) for (const key of [word, `${word} ${owner.start}`]) append(users, key, owner);
  }
  for (const owners of users.values()) owners.sort(byPosition);
  // Each suite may have a table of its own under the same name.
  const userOf = (name: string, offset: number): TestDeclaration | undefined => {
    const owners = users.get(name) ?? [];
    return owners[countWhile(owners, ({ start }) => start < offset)] ?? owners[0];
  };

  const headAt = finderOf(heads);
  let end = 0;
  for (const list of tree.find('lists')) {
    const elements = list.startIndex < end ? undefined : elementsOf(tree, list);
    if (!elements) continue;
    end = list.endIndex;
    const before = source.code.slice(Math.max(0, list.startIndex - 200), list.startIndex);
    const variable = /(\w+)(?:: [^=\n]+| \{ get; \})? *(?::?=>?)[^=\n;]*\s*$/.exec(
      before.slice(before.trimEnd().lastIndexOf('\n') + 1),
    )?.[1];
    const test = testAt(list.startIndex);
    const name = test ? `${variable} ${test.start}` : (variable ?? functionAt(list.startIndex)?.name);
    if (headAt(list.startIndex)) add(ownerOf(rangeOf(list)), elements);
    else add(userOf(name ?? '', variable ? list.startIndex : 0), elements);
  }
  return new Map([...rows].map(([test, found]) => [test, [...found.values()]]));
}

/** Undefined for a node that only may be a list, such as a call, and is none. */
function elementsOf(tree: SyntaxTree, list: Node): Range[] | undefined {
  const { code } = tree.source;
  if (list.type.startsWith('yield')) return [rangeOf(list)];
  let holder: Node | null = list;
  if (list.type === 'composite_literal') {
    holder = /^(?:\[|map\[)/.test(code.slice(list.startIndex, list.startIndex + 4)) ? list.lastNamedChild : null;
  } else if (tree.is('argumentLists', list)) {
    const opening = code.slice(Math.max(0, list.startIndex - 20), list.startIndex);
    if (!/(?:(?:Stream|List|Set)\.of|asList|(?:list|set|map|array)Of|vec!|withData|forAll)$/.test(opening))
      return undefined;
    if (list.type === 'token_tree') return splitAtCommas(list);
  }
  return holder?.namedChildren.filter((row) => !tree.is('comments', row)).map(rangeOf);
}

function splitAtCommas(list: Node): Range[] {
  const ends = list.children.filter(({ type }, index, all) => type === ',' || index === all.length - 1);
  return ends.map(({ startIndex }, index) => ({
    start: ends[index - 1]?.endIndex ?? list.startIndex + 1,
    end: startIndex,
  }));
}

const listTypes = [
  'array',
  'list',
  'tuple',
  'element_value_array_initializer',
  'collection_literal',
  'array_creation_expression',
];

/** The cases of a parametrised test or suite, where they are written out with it. */
export function findTableRows(tree: SyntaxTree, test: TestDeclaration): Range[] {
  const { table } = tree.language;
  const rows = [...(test.call ? [test.call] : []), ...test.annotations].flatMap(({ steps, start, end }) =>
    steps.flatMap(({ name, args }): Range[] => {
      if (table?.row?.test(name)) return [{ start, end }];
      if (!table?.list?.test(name)) return [];
      const list = args
        .flatMap((argument) => tree.nodeAt(argument).descendantsOfType(listTypes).slice(0, 1))
        .findLast((node, index) => index === 0 || tree.source.code[node.startIndex - 1] !== '=');
      if (list) return list.namedChildren.filter((row) => !tree.is('comments', row)).map(rangeOf);
      return args.flatMap((argument) => templateRows(tree.source, argument));
    }),
  );
  return test.call ? rows : [...rows, ...(table?.inBody?.(tree.nodeAt(test)).map(rangeOf) ?? [])];
}

/** The lines of a table in a text block or, after its heading, in a tagged template. */
function templateRows({ text }: SourceText, { start, end }: Range): Range[] {
  const opening = /^`|^\w+ *= *"""/.exec(text.slice(start, start + 40))?.[0];
  if (opening === undefined) return [];
  const [from, isTemplate] = [start + opening.length, opening === '`'];
  const lines = [...text.slice(from, end - (isTemplate ? 1 : 3)).matchAll(/\S.*/g)].slice(isTemplate ? 1 : 0);
  return lines.map(({ 0: line, index }) => ({ start: from + index, end: from + index + line.length }));
}
