import type { Node } from 'web-tree-sitter';
import { countWhile } from '../../core/collections.js';
import type { ParsedFile } from './parse.js';
import type { SourceText, Span } from './source-text.js';
import type { SyntaxTree } from './syntax-tree.js';

export type StringRole = 'title' | 'tag' | 'message' | 'data';

/** The call that a string is passed to. */
interface Receiver {
  name: string;
  position: number;
  isAnnotation: boolean;
  isBeforeFunction: boolean;
}

const dataAnnotation =
  /parametrize|patch|skip|xfail|given|example|fixture|Source$|Data$|DataRow|TestCase$|TestWith|Disabled|[iI]gnore|\bcase\b|test_case/;
const taggingCall = /(?:^|\.)(?:tags?|labels?|req|requirements?|covers|verifies|traces?|tracesTo|story|tms)$/i;
const reportingCall =
  /^(?:[tb]\.(?:Error|Fatal|Log)f?|(?:pytest|self|[Aa]ssert)\.[Ff]ail|fail|XCTFail|AssertionError)$/;
const oneValueAssertion =
  /^(?:expect|assert|ok|require)$|(?:True|False|Nil|Null|None|\.ok|\.Error|NoError|Empty|Assert)f?$/;
/** Nodes through which a string is still the argument itself, or part of its text. */
const transparent =
  /argument$|^(?:concatenated_string|parenthesized|binary|additive|element_value_pair|assignment_expression|token_tree)/;

export function isDocstring({ tree }: ParsedFile, span: Span): boolean {
  return tree?.language.hasDocstrings === true && tree.nodeAt(span).parent?.type === 'expression_statement';
}

/** What a string literal is for. Only data can hold an id that is no reference. */
export function roleOfString({ path, source, tree }: ParsedFile, span: Span): StringRole {
  const lead = source.code.slice(Math.max(0, span.start - 200), span.start).trimEnd();
  if (path.endsWith('.go') && /\b(?:name|desc|description|scenario):$/.test(lead)) return 'title';
  if (/\btags?(?::| ?=)(?: ?\[[\s",]*)?$/.test(lead) || source.text[span.start + 1] === '@') return 'tag';

  const receiver = tree ? receiverInTree(tree, span) : receiverInText(source, span);
  if (!receiver) return 'data';
  const { name, position } = receiver;
  // A project's own wrapper around `it`.
  if (position === 0 && receiver.isBeforeFunction) return 'title';
  if (/\bid ?=$/.test(lead) && name.endsWith('param')) return 'title';
  if (receiver.isAnnotation || name.startsWith('pytest.mark.')) return dataAnnotation.test(name) ? 'data' : 'tag';
  if (taggingCall.test(name)) return 'tag';
  if (reportingCall.test(name) || (/\b(?:msg|message|because) ?[=:]$/.test(lead) && /assert/i.test(name)))
    return 'message';
  return position >= valuesCompared(path, name) ? 'message' : 'data';
}

/** How many arguments an assertion takes before its message. */
function valuesCompared(path: string, name: string): number {
  if (!/assert|expect|^require\./i.test(name) || /\.to[A-Z]|called|Raises|Match|Regex/.test(name)) return Infinity;
  const handle = path.endsWith('.go') ? 1 : 0;
  return handle + (oneValueAssertion.test(name) ? 1 : 2);
}

function receiverInTree(tree: SyntaxTree, span: Span): Receiver | undefined {
  let direct: Receiver | undefined;
  let isDirect = true;
  let node = tree.nodeAt(span).parent;
  for (let depth = 0; node && depth < 10 && !tree.is('blocks', node); node = node.parent, depth++) {
    // Whatever stands after the comma of an assert statement is its message.
    if (node.type === 'assert_statement') {
      const own = receiverAt(tree, node, span);
      return own.position > 0 ? own : direct;
    }
    if (isDirect && (tree.is('calls', node) || tree.is('annotations', node))) direct = receiverAt(tree, node, span);
    isDirect &&= !direct && (transparent.test(node.type) || tree.is('argumentLists', node));
  }
  return direct;
}

function receiverAt(tree: SyntaxTree, node: Node, span: Span): Receiver {
  const { name = '', args = [] } = tree.callAt(node).steps.findLast((step) => step.args.length > 0) ?? {};
  const position = countWhile(args, ({ start }) => start <= span.start) - 1;
  return {
    name,
    position,
    isAnnotation: tree.is('annotations', node) || tree.is('annotations', node.parent),
    // Ruby passes a block to calls of every kind.
    isBeforeFunction: args[position + 1]?.kind === 'function' && tree.source.code[args[position]?.end ?? 0] === ',',
  };
}

/** Without a tree, only a call with no other bracket before the string is seen. */
function receiverInText({ code }: SourceText, { start }: Span): Receiver | undefined {
  const before = code.slice(Math.max(0, start - 300), start).replace(/\([^()]*\)|\[[^[\]]*\]/g, '');
  const [, sign, name, args = ''] = /(@?)([\w.]{1,60})\(([^()[\]{}]*)$/.exec(before) ?? [];
  if (name === undefined) return undefined;
  return { name, position: args.split(',').length - 1, isAnnotation: sign === '@', isBeforeFunction: false };
}
