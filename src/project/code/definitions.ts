import type { Node } from 'web-tree-sitter';
import { countWhile } from '../../core/collections.js';
import { byPosition, innermostOf, parentsOf, type Call, type Definition } from './model.js';
import type { ParsedFile } from './parse.js';
import { lineAt } from './source-text.js';
import { rangeOf, type SyntaxTree } from './syntax-tree.js';
import { scanDefinitions } from './without-grammar.js';

/** A file's classes, named functions and top-level variables, in order. */
export function findDefinitions({ source, tree }: ParsedFile): Definition[] {
  return nest(tree ? [...classesAndFunctions(tree), ...variables(tree)] : scanDefinitions(source));
}

/** Without the variables, and the functions that are their values. It saves a walk of the tree. */
export function findClassesAndFunctions(tree: SyntaxTree): Definition[] {
  return nest(classesAndFunctions(tree));
}

function nest(definitions: Definition[]): Definition[] {
  const parents = parentsOf(definitions.sort(byPosition));
  return definitions.map((definition, index) => {
    const parent = parents[index];
    const isInClass = definition.kind === 'function' && definitions[parent ?? -1]?.kind === 'class';
    return { ...definition, parent, isMember: definition.isMember || isInClass };
  });
}

function classesAndFunctions(tree: SyntaxTree): Definition[] {
  return [
    ...tree.find('classes').flatMap((node) => define(tree, node, 'class')),
    ...tree.find('functions').flatMap((node) => define(tree, node, 'function')),
  ];
}

function variables(tree: SyntaxTree): Definition[] {
  const blockAround = innermostOf(tree.find('blocks').map(rangeOf));
  return tree.find('variables').flatMap((node) => {
    if (tree.is('lambdas', node.lastNamedChild)) return define(tree, node, 'function');
    const isTopLevel = blockAround(node.startIndex) === undefined && !/^pair$|field_definition$/.test(node.type);
    return isTopLevel ? define(tree, node, 'variable') : [];
  });
}

function define(tree: SyntaxTree, node: Node, kind: Definition['kind']): Definition[] {
  const { source } = tree;
  const named =
    node.childForFieldName('name') ??
    (kind === 'class' ? node.childForFieldName('type') : null) ??
    node.namedChildren.find((child) => child.type !== 'modifiers');
  if (!named) return [];
  const { start: offset, end: nameEnd } = rangeOf(named);
  const written = source.text.slice(offset, Math.min(nameEnd, offset + 300));
  const [, quoted, holder = '', name = quoted] =
    /^`([^`]+)`$|^((?:[\w$]+(?:\.|::))*)#?([\p{L}\w$]+[?!]?)(?:$|<|: )/u.exec(written) ?? [];
  if (name === undefined || name === 'exports') return [];

  const annotations = annotationsOf(tree, node, offset);
  const end = node.endIndex;
  return [
    {
      kind,
      name,
      offset,
      start: Math.min(node.startIndex, annotations[0]?.start ?? Infinity),
      end,
      line: lineAt(source, offset),
      lastLine: lineAt(source, end - 1),
      parent: undefined,
      annotations,
      isMember: /^(?:method|pair)/.test(node.type) || !/^(?:(?:module\.)?exports\.)?$/.test(holder),
    },
  ];
}

/** Some grammars put them inside the definition's node, and some before it. */
function annotationsOf(tree: SyntaxTree, definition: Node, nameStart: number): Call[] {
  const all = tree.find('annotations');
  const own: Call[] = [];
  let start = definition.startIndex;
  for (let index = countWhile(all, ({ startIndex }) => startIndex < nameStart) - 1; index >= 0; index--) {
    const node = all[index] as Node;
    if (/\S/.test(tree.source.code.slice(node.endIndex, start))) break;
    own.push(tree.callAt(node));
    start = Math.min(start, node.startIndex);
  }
  return own.reverse();
}
