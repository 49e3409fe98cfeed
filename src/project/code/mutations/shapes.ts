/* The parts of conditionals, operations and statements, whatever a grammar calls them. */
import type { Node } from 'web-tree-sitter';
import type { SyntaxTree } from '../syntax-tree.js';

export interface Conditional {
  condition: Node;
  /** What runs only if the condition has the value `entersOn`. */
  branch: Node;
  entersOn: boolean;
}

export interface Operation {
  left: Node;
  operator: Node;
  right: Node;
}

const conditionals =
  /^(?:(?:if|unless)(?:_statement|_expression|_modifier)?|elsif|elif_clause|else_if_clause|ternary_expression|conditional(?:_expression)?)$/;
const operations =
  /^(?:binary(?:_expression|_operator)?|(?:boolean|comparison)_operator|(?:augmented_|operator_)?assignment(?:_expression|_statement)?|compound_assignment_expr)$/;
const bodiesWithoutFunction =
  /^(?:accessor_declaration|arrow_expression_clause|getter|setter|anonymous_initializer|secondary_constructor)$/;
const throwing =
  /^(?:throw|raise|fail|panic|bail|ensure|require|check|abort)\b(?![.?])|^return\b.*\b(?:Err\(|errors\.New\(|Errorf\(|Err[A-Z])|^Err\(/s;

export function partsOf(tree: SyntaxTree, node: Node): Node[] {
  return node.namedChildren.filter((child) => !tree.is('comments', child));
}

/** With comments blanked, and each string reduced to a `"`. */
export function codeOfNode({ source }: SyntaxTree, { startIndex, endIndex }: Node): string {
  return source.code.slice(startIndex, endIndex);
}

export function withoutParentheses(tree: SyntaxTree, node: Node): Node {
  const [only, second] = node.type.startsWith('parenthesized_') ? partsOf(tree, node) : [];
  return only && !second ? withoutParentheses(tree, only) : node;
}

export function asConditional(tree: SyntaxTree, node: Node): Conditional | undefined {
  if (!conditionals.test(node.type)) return undefined;
  const parts = partsOf(tree, node);
  const named = node.childForFieldName('condition');
  // Python's `a if condition else b` names no part, and Kotlin names no branch.
  const condition = named ?? parts[1];
  const branch =
    node.childForFieldName('consequence') ?? node.childForFieldName('body') ?? (named ? parts[1] : parts[0]);
  if (!condition || !branch) return undefined;
  return { condition: withoutParentheses(tree, condition), branch, entersOn: !node.type.startsWith('unless') };
}

/** A node has several in Python's `0 < a <= 9`. */
export function operationsOf(tree: SyntaxTree, node: Node): Operation[] {
  if (!operations.test(node.type)) return [];
  const children = node.children.filter((child) => !tree.is('comments', child) && child.type !== 'line_continuation');
  return children.flatMap((operator, index) => {
    const [left, right] = [children[index - 1], children[index + 1]];
    return !operator.isNamed && left?.isNamed && right?.isNamed ? { left, operator, right } : [];
  });
}

export function isFunction(tree: SyntaxTree, node: Node): boolean {
  return tree.is('functions', node) || tree.is('lambdas', node) || bodiesWithoutFunction.test(node.type);
}

/** Ruby and Kotlin have no node for an expression that is a statement. */
export function isStatement(tree: SyntaxTree, node: Node): boolean {
  if (/^(?:expression|throw|raise|assignment|inc|dec)_statement$/.test(node.type)) return true;
  const { parent } = node;
  const isInBody = tree.is('blocks', parent) || /^(?:then|else|lambda_literal)$/.test(parent?.type ?? '');
  const isModified = parent?.type.endsWith('_modifier') && parent.startIndex === node.startIndex;
  const isEffect = /^(?:call|call_expression|throw_expression|(?:operator_)?assignment)$/.test(node.type);
  return isEffect && Boolean(isInBody || isModified) && parent?.type !== 'function_body';
}

/** Whether a statement, or the last one of a branch, throws or returns an error. */
export function endsInError(tree: SyntaxTree, node: Node): boolean {
  const last = tree.is('blocks', node) || node.type === 'then' ? partsOf(tree, node).at(-1) : undefined;
  return last ? endsInError(tree, last) : throwing.test(codeOfNode(tree, node).slice(0, 300));
}
