/* The small faults that can be made in a file. Each leaves the syntax valid, but may not pass a type checker. */
import type { Node } from 'web-tree-sitter';
import { asCode, shorten } from '../../../core/wording.js';
import type { Range } from '../model.js';
import { withSyntax } from '../parse.js';
import { lineAt, sliceLines } from '../source-text.js';
import { rangeOf, type SyntaxTree } from '../syntax-tree.js';
import { dialectOf, type Dialect } from './dialects.js';
import { hasNoBoundary, isNotWorthTesting, isShortcut } from './not-worth-testing.js';
import {
  asConditional,
  codeOfNode,
  endsInError,
  isFunction,
  isStatement,
  operationsOf,
  partsOf,
  withoutParentheses,
  type Conditional,
  type Operation,
} from './shapes.js';

export interface Mutation extends Range {
  kind: 'boundary' | 'condition' | 'operator' | 'returned-value' | 'dropped-statement';
  line: number;
  original: string;
  replacement: string;
  /** Completes "No test notices if…". */
  description: string;
  /** It switches off the throwing or returning of an error. */
  isErrorPath: boolean;
  /** The code that no longer runs. */
  disables: Range | undefined;
  /** Where the function around it starts. */
  functionStart: number;
}

type NodeMutation = Pick<Mutation, 'kind' | 'replacement'> &
  Partial<Pick<Mutation, 'description' | 'isErrorPath' | 'disables'>> & { node: Node };

interface MutationSite {
  node: Node;
  functionStart: number | undefined;
  /** The conditional whose condition the node is part of. */
  decides: Conditional | undefined;
}

const bothWays = (pairs: string): Map<string, string> =>
  new Map(
    pairs.split(',').flatMap((pair): [string, string][] => {
      const [a = '', b = ''] = pair.split(':');
      return [
        [a, b],
        [b, a],
      ];
    }),
  );

const boundaries = bothWays('<:<=,>:>=');
const arithmetic = bothWays('+:-,*:/,+=:-=,*=:/=').set('%', '*').set('//', '*');
const logic = bothWays('==:!=,===:!==,&&:||,and:or,is:is not,in:not in');
const booleans = bothWays('true:false,True:False,TRUE:FALSE');
const isPresent = /^[\w$.]+ (?:is not|!==?) (?:None|null|nil|undefined)$/;
const bindings = ['let_condition', 'named_expression', 'assignment_expression', 'assignment'];

/** In order of position, outer ones first. Only code in functions is mutated, and none in a file without a grammar. */
export function findMutations(path: string, text: string): Promise<Mutation[]> {
  return withSyntax(path, text, ({ tree }) => (tree ? mutationsIn(tree) : []));
}

export function applyMutation(text: string, { start, end, replacement }: Range & { replacement: string }): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function mutationsIn(tree: SyntaxTree): Mutation[] {
  const dialect = dialectOf(tree.language.grammar);
  const mutations: Mutation[] = [];
  // Not recursive, since a long chain of operators makes a very deep tree.
  const waiting: MutationSite[] = [{ node: tree.root, functionStart: undefined, decides: undefined }];
  for (let place = waiting.pop(); place; place = waiting.pop()) {
    const { node, functionStart, decides } = place;
    if (node.isError || tree.is('strings', node) || isNotWorthTesting(tree, node)) continue;
    const conditional = asConditional(tree, node);
    if (functionStart !== undefined && !node.hasError) {
      const faults = [
        ...(conditional ? conditionFaults(tree, dialect, conditional) : []),
        ...operationsOf(tree, node).flatMap((operation) => operatorFaults(tree, operation, decides)),
        ...returnFaults(tree, dialect, node),
        ...(isStatement(tree, node) ? statementFaults(tree, dialect, node) : []),
      ];
      mutations.push(...faults.map((fault) => complete(tree, fault, functionStart)));
    }
    // What a `throw` holds is the wording of a message.
    if (/^(?:throw|raise)_/.test(node.type)) continue;
    const startsFunction = isFunction(tree, node);
    for (const child of partsOf(tree, node).reverse()) {
      if (controlsLoop(tree, node, child) || child.type.endsWith('parameters')) continue;
      const isCondition = conditional && withoutParentheses(tree, child).equals(conditional.condition);
      waiting.push({
        node: child,
        functionStart: startsFunction ? node.startIndex : functionStart,
        decides: isCondition ? conditional : startsFunction ? undefined : decides,
      });
    }
  }
  return mutations;
}

/** A fault in a loop's header mostly hangs, or adds an iteration in which nothing happens. */
function controlsLoop(tree: SyntaxTree, node: Node, child: Node): boolean {
  const isLoop = tree.is('loops', node) || /^(?:while|until|do)(?:_statement|_expression)?$/.test(node.type);
  const body = isLoop && node.type !== 'do' && (node.childForFieldName('body') ?? node.lastNamedChild);
  return body ? !body.equals(child) : false;
}

function complete({ source }: SyntaxTree, { node, ...fault }: NodeMutation, functionStart: number): Mutation {
  const { start, end } = rangeOf(node);
  const original = source.text.slice(start, end);
  return {
    start,
    end,
    line: lineAt(source, start),
    original,
    description: `${asCodeSpan(original)} becomes ${asCodeSpan(fault.replacement)}`,
    isErrorPath: false,
    disables: undefined,
    functionStart,
    ...fault,
  };
}

function asCodeSpan(code: string): string {
  return asCode(shorten(code.replace(/\s+/g, ' '), 60));
}

function conditionFaults(
  tree: SyntaxTree,
  dialect: Dialect,
  { condition, branch, entersOn }: Conditional,
): NodeMutation[] {
  // It declares or assigns what the branch uses, or is constant already.
  if (condition.descendantsOfType(bindings).length > 0 || booleans.has(condition.text)) return [];
  const fixed = (node: Node, value: boolean): NodeMutation => ({
    node,
    kind: 'condition',
    replacement: dialect.fixed(value, node.text),
    description: `${asCodeSpan(node.text)} is ${value ? 'always' : 'never'} true`,
    isErrorPath: value !== entersOn && endsInError(tree, branch),
  });
  const alternatives = operandsOf(tree, condition, /^(?:\|\||or)$/);
  // The first terms of a conjunction are often there only to make the last one safe.
  const lastTerm = operandsOf(tree, condition, /^(?:&&|and)$/).at(-1) ?? condition;
  const [never, always] = [fixed(condition, false), fixed(condition, true)];
  (entersOn ? never : always).disables = rangeOf(branch);
  return [
    ...(entersOn && isShortcut(tree, branch) ? [] : [never]),
    ...(alternatives.length > 1 ? alternatives.map((alternative) => fixed(alternative, false)) : []),
    // A check for null is often there only for the type checker.
    ...(entersOn ? (isPresent.test(codeOfNode(tree, lastTerm)) ? [] : [fixed(lastTerm, true)]) : [always]),
  ];
}

function operandsOf(tree: SyntaxTree, node: Node, joinedBy: RegExp): Node[] {
  const [operation] = operationsOf(tree, withoutParentheses(tree, node));
  if (!operation || !joinedBy.test(operation.operator.type)) return [node];
  return [operation.left, operation.right].flatMap((operand) => operandsOf(tree, operand, joinedBy));
}

function operatorFaults(tree: SyntaxTree, operation: Operation, decides: Conditional | undefined): NodeMutation[] {
  const { left, operator: node, right } = operation;
  const becoming = (kind: NodeMutation['kind'], replacement: string | undefined): NodeMutation[] => {
    if (replacement === undefined) return [];
    const line = sliceLines(tree.source, 'code', lineAt(tree.source, node.startIndex)).slice(0, 500);
    const isAmbiguous = line.split(` ${node.type} `).length > 2;
    const whole = (operator: string): string =>
      asCodeSpan(`${shorten(left.text, 25)} ${operator} ${shorten(right.text, 25)}`);
    return [
      {
        node,
        kind,
        replacement,
        ...(isAmbiguous && { description: `${whole(node.type)} becomes ${whole(replacement)}` }),
      },
    ];
  };
  if (boundaries.has(node.type)) {
    const isEquivalent = decides && hasNoBoundary(tree, operation, decides);
    return isEquivalent ? [] : becoming('boundary', boundaries.get(node.type));
  }
  if (arithmetic.has(node.type)) {
    const joinsText = [left, right].some((operand) => /^["[]|"\s*$/.test(codeOfNode(tree, operand)));
    return joinsText ? [] : becoming('operator', arithmetic.get(node.type));
  }
  // A condition has faults of its own, and only Python can negate `in` with a word.
  const isTaken = decides !== undefined || (node.type === 'in' && node.parent?.type !== 'comparison_operator');
  return isTaken ? [] : becoming('operator', logic.get(node.type));
}

function returnFaults(tree: SyntaxTree, dialect: Dialect, node: Node): NodeMutation[] {
  const isReturn = /^return(?:_statement|_expression)?$/.test(node.type);
  const isBodyExpression = /^(?:function_body|arrow_expression_clause)$/.test(node.type);
  const endsInValue = dialect.returnsLast && tree.is('blocks', node) && tree.is('functions', node.parent);
  const given = isReturn || isBodyExpression || endsInValue ? partsOf(tree, node).at(-1) : undefined;
  const value = given && /^(?:expression|argument)_list$/.test(given.type) ? partsOf(tree, given)[0] : given;
  if (!value || value.type === 'label') return [];
  const code = codeOfNode(tree, value);
  // The values that are returned beside an error are not looked at.
  if (endsInError(tree, node) || /^(?:null|nil|None|undefined|default|void 0|NotImplemented)$/i.test(code)) return [];
  const replacement =
    booleans.get(code) ??
    (/^\d{1,9}$/.test(code) ? String(Number(code) + 1) : undefined) ??
    (/^".+"$/s.test(value.text) && /^"\s*$/.test(code) ? '""' : undefined) ??
    (isReturn ? dialect.nothing : undefined);
  if (replacement === undefined) return [];
  const description = `${asCodeSpan(replacement.replace(' as never', ''))} is returned in place of ${asCodeSpan(value.text)}`;
  return [{ node: value, kind: 'returned-value', replacement, description }];
}

/** Drops calls, throws and changes of state. A variable's first assignment stays, as any test would notice its loss. */
function statementFaults(tree: SyntaxTree, dialect: Dialect, node: Node): NodeMutation[] {
  const inner = node.type === 'expression_statement' ? (partsOf(tree, node)[0] ?? node) : node;
  const code = codeOfNode(tree, node);
  const isErrorPath = endsInError(tree, node) && !code.startsWith('return');
  const isCall = tree.is('calls', inner) || /^(?:await|try_expression)/.test(inner.type);
  const assignment = inner.type.includes('assignment') ? operationsOf(tree, inner)[0] : undefined;
  const changesState = assignment
    ? /^.+=$/.test(assignment.operator.type) || /[.[@]|->/.test(codeOfNode(tree, assignment.left))
    : /^(?:inc|dec|update|postfix_unary)_/.test(inner.type);
  // In Rust an expression without a semicolon is its block's value.
  const isValue = tree.language.grammar === 'rust' && !code.endsWith(';');
  const copiesArgument = /^(?:this\.|self\.|@|\$this->)_?(\w+) ?= ?\$?\1;?$/.test(code);
  if (!(isErrorPath || isCall || changesState) || isValue || copiesArgument || /^super\(|<<[~-]?["']?[A-Z]/.test(code))
    return [];
  const description = `${asCodeSpan(node.text.replace(/;$/, ''))} is left out`;
  const replacement = dialect.without(node.text);
  return [{ node, kind: 'dropped-statement', replacement, description, isErrorPath, disables: rangeOf(node) }];
}
