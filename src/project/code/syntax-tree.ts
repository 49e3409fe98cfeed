import type { Node } from 'web-tree-sitter';
import type { Language } from './language.js';
import type { Argument, Call, Range } from './model.js';
import { sourceFromSpans, type SourceText, type Span } from './source-text.js';

/** The node types that all grammars name alike. */
const commonNodes = {
  comments: 'comment line_comment block_comment',
  argumentLists: 'arguments argument_list value_arguments annotation_argument_list attribute_argument_list token_tree',
  blocks: 'block statement_block statement_list compound_statement body_statement block_body function_body',
  handlers: 'catch_clause catch_block except_clause rescue',
  conditionals:
    'if_statement if_expression if unless if_modifier unless_modifier elif_clause elsif else_if_clause preproc_if while_statement',
  cases:
    'switch_case expression_case type_case communication_case default_case match_arm when_entry when case_clause switch_section switch_block_statement_group case_statement',
  exits: 'return_statement return_expression return next continue_statement continue_expression',
  lists:
    'array list tuple hash dictionary composite_literal array_expression array_creation_expression array_initializer initializer_expression collection_expression argument_list value_arguments token_tree yield_expression yield_statement',
  loops: 'for_statement for_in_statement enhanced_for_statement foreach_statement for_expression',
};
type NodeKind = keyof Language['nodes'] | keyof typeof commonNodes;

/** Nearly every reader needs these, and each walk of the tree is costly. */
const foundAtOnce: NodeKind[] = ['comments', 'strings', 'annotations', 'classes', 'functions'];
const longestName = 120;

export function rangeOf({ startIndex, endIndex }: Node): Range {
  return { start: startIndex, end: endIndex };
}

/** A file's tree, seen in terms that hold for every language. It is valid only inside `withSyntax`. */
export class SyntaxTree {
  readonly source: SourceText;
  readonly #types = new Map<NodeKind, string[]>();
  readonly #found = new Map<NodeKind, Node[]>();
  readonly #calls = new Map<number, Call>();

  constructor(
    readonly language: Language,
    readonly root: Node,
    text: string,
  ) {
    for (const [kind, types] of Object.entries({ ...commonNodes, ...language.nodes })) {
      this.#types.set(kind as NodeKind, types.split(' '));
    }
    this.#walk(language.titled ? [...foundAtOnce, 'calls'] : foundAtOnce);
    const spans = [
      ...this.find('comments').flatMap((node): Span | Span[] => {
        const { start, end } = rangeOf(node);
        if (!language.joinComments) return { kind: 'comment', start, end: text[end - 1] === '\n' ? end - 1 : end };
        return Array.from(text.slice(start, end).matchAll(/#[^\n]*/g), ({ 0: line, index }) => ({
          kind: 'comment',
          start: start + index,
          end: start + index + line.length,
        }));
      }),
      ...this.find('strings').map((node): Span => {
        const { start, end } = rangeOf(node);
        // A Ruby heredoc starts with the end of the line before it.
        return { kind: 'string', start: text[start] === '\n' ? start + 1 : start, end };
      }),
    ];
    this.source = sourceFromSpans(
      text,
      spans.sort((a, b) => a.start - b.start),
    );
  }

  is(kind: NodeKind, node: Node | null | undefined): boolean {
    return Boolean(node && this.#types.get(kind)?.includes(node.type) && node.isNamed);
  }

  /** In order, outer nodes first. */
  find(kind: NodeKind): Node[] {
    if (!this.#found.has(kind)) this.#walk([kind]);
    return this.#found.get(kind) ?? [];
  }

  nodeAt({ start, end }: Range): Node {
    return this.root.namedDescendantForIndex(start, end) ?? this.root;
  }

  /** The last call of each chain. */
  callNodes(): Node[] {
    return this.find('calls').filter((node, index, all) => all[index - 1]?.startIndex !== node.startIndex);
  }

  /** The chain that ends with a call, or the call that an annotation amounts to. */
  callAt(node: Node): Call {
    const known = this.#calls.get(node.id);
    if (known) return known;
    const held = this.is('annotations', node) ? node.lastNamedChild : null;
    const last = held && this.is('calls', held) ? held : node;
    const chain = [last];
    for (let inner = last.firstChild; inner; inner = inner.firstChild) if (this.is('calls', inner)) chain.push(inner);

    let from = last.startIndex;
    const steps = chain.reverse().map((link) => {
      const { nameEnd, args } = this.#argumentsOf(link);
      const name = this.#nameIn(from, nameEnd);
      from = link.endIndex;
      return { name, args };
    });
    // As in Chai's `expect(a).to.be.true`.
    const properties = /^(?:\s*\.\w+)+/.exec(this.source.code.slice(from, from + longestName))?.[0] ?? '';
    if (properties) steps.push({ name: this.#nameIn(from, from + properties.length), args: [] });
    const callee = steps.flatMap(({ name }) => name || []).join('.');
    const call = { start: node.startIndex, end: Math.max(node.endIndex, from + properties.length), callee, steps };
    this.#calls.set(node.id, call);
    return call;
  }

  /** The statements that stand directly in a function's body. */
  statementsOf(node: Node): Node[] {
    let body = node;
    for (;;) {
      const children = body.namedChildren.filter((child) => !this.is('comments', child));
      const last = children.at(-1);
      const isWrapper = body === node || children.length === 1;
      if (!last || !isWrapper || !(this.is('blocks', last) || this.is('lambdas', last))) return children;
      body = last;
    }
  }

  #walk(kinds: readonly NodeKind[]): void {
    const byType = new Map<string, Node[]>();
    for (const kind of kinds) {
      const nodes: Node[] = [];
      this.#found.set(kind, nodes);
      for (const type of this.#types.get(kind) ?? []) byType.set(type, nodes);
    }
    if (byType.size === 0) return;
    // A keyword may have the name of a node type, such as `string` or `class`.
    for (const node of this.root.descendantsOfType([...byType.keys()]))
      if (node.isNamed) byType.get(node.type)?.push(node);
  }

  #nameIn(start: number, end: number): string {
    const written = this.source.code.slice(Math.max(start, end - longestName), end);
    return (written.replace(/<.*>/s, '').match(/[\p{L}\w]+/gu) ?? []).join('.');
  }

  #argumentsOf(call: Node): { nameEnd: number; args: Argument[] } {
    const { type, namedChildren } = call;
    const parts =
      type === 'assert_statement' || type === 'infix_expression'
        ? namedChildren.filter((child) => !this.is('comments', child)).slice(type === 'assert_statement' ? 0 : 2)
        : namedChildren.slice(1).filter((child) => argumentKinds.some((kind) => this.is(kind, child)));
    const groups = parts.flatMap((part) => (this.is('argumentLists', part) ? this.#splitAtCommas(part) : [[part]]));
    const args = groups.flatMap((nodes): Argument | [] => {
      const [first, last] = [nodes[0], nodes.at(-1)];
      if (!first || !last) return [];
      const isFunction = this.is('lambdas', last.type.endsWith('argument') ? last.lastNamedChild : last);
      const kind = isFunction ? 'function' : this.source.code[first.startIndex] === '"' ? 'string' : 'other';
      return { kind, start: first.startIndex, end: last.endIndex };
    });
    return { nameEnd: parts[0]?.startIndex ?? call.endIndex, args };
  }

  /** One argument of a Rust macro is any number of tokens. */
  #splitAtCommas(list: Node): Node[][] {
    const groups: Node[][] = [[]];
    for (const child of list.children) {
      if (child.type === ',') groups.push([]);
      else if (!/^[()[\]{}]$/.test(child.type) && !this.is('comments', child)) groups.at(-1)?.push(child);
    }
    return groups;
  }
}

const argumentKinds: NodeKind[] = ['argumentLists', 'lambdas', 'strings'];
