/* What stands between the start of a test and one of its statements: conditions, early exits and handlers. */
import type { Node } from 'web-tree-sitter';
import { countWhile } from '../../../core/collections.js';
import { matchesIn } from '../language.js';
import { byPosition, innermostOf, parentsOf, type Range } from '../model.js';
import { rangeOf, type SyntaxTree } from '../syntax-tree.js';
import { readExpression, textOf, unwrap } from './expression.js';

/** One arm of a conditional. */
export interface Branch extends Range {
  statement: Range;
  condition: Range;
  /** It runs where the condition does not hold. */
  negated: boolean;
  hasOtherArm: boolean;
  /** Whether it runs, where the condition is a constant. */
  runs: boolean | undefined;
}

/** The code after a `return`, `continue` or the like, which it keeps from running. */
export interface Exit extends Range {
  statement: Range;
  /** The condition or handler that it stands in. */
  guard: Range | undefined;
}

/** Finds the innermost of some nested ranges that holds an offset. */
export function finderOf<Item extends Range>(items: Item[]): (offset: number) => Item | undefined {
  const sorted = items.toSorted(byPosition);
  const indexAt = innermostOf(sorted);
  return (offset) => sorted[indexAt(offset) ?? -1];
}

/** Whether one of some offsets, in order, lies in a range. */
export function holdsAny({ start, end }: Range, offsets: readonly number[]): boolean {
  return (offsets[countWhile(offsets, (offset) => offset < start)] ?? Infinity) < end;
}

/** Gives the arms around an offset that start at or after `from`, innermost first. */
export function findBranches(tree: SyntaxTree): (offset: number, from?: number) => Branch[] {
  const branches = [
    ...tree.find('conditionals').flatMap((node) => armsOf(tree, node)),
    ...tree.find('loops').flatMap((node) => emptyLoop(tree, node)),
  ].sort(byPosition);
  const [indexAt, parents] = [innermostOf(branches), parentsOf(branches)];
  return (offset, from = 0) => {
    const around: Branch[] = [];
    for (let index = indexAt(offset); around.length < 20; index = parents[index ?? -1]) {
      const branch = branches[index ?? -1];
      if (!branch || branch.statement.start < from) break;
      around.push(branch);
    }
    return around;
  };
}

function emptyLoop({ source }: SyntaxTree, loop: Node): Branch[] {
  const body = loop.childForFieldName('body');
  const condition = { start: loop.startIndex, end: body?.startIndex ?? loop.startIndex };
  const head = source.code.slice(Math.max(condition.start, condition.end - 60), condition.end);
  if (!body || !/(?:\b(?:in|of) (?:\[\]|\(\)|range\(0\))|\[:0\]|= 0; \w+ < 0; \S+)\)?:?$/.test(head.trimEnd()))
    return [];
  return [{ ...rangeOf(body), statement: rangeOf(loop), condition, negated: false, hasOtherArm: false, runs: false }];
}

function armsOf(tree: SyntaxTree, node: Node): Branch[] {
  const test = node.childForFieldName('condition') ?? node.firstNamedChild;
  if (!test) return [];
  const [statement, condition] = [rangeOf(node), rangeOf(test)];
  const other = node.children.find(({ type }) => /^(?:preproc_)?el(?:se|s?if)/.test(type));
  const written = condition.end - condition.start < 40 ? textOf(unwrap(readExpression(tree.source, condition))) : '';
  const value = /^(?:true|1|!false|not false|(\d+)===?\1)$|^true(?:\|\|| or )|(?:\|\|| or )true$/i.test(written)
    ? true
    : /^(?:false|0|nil|none|null|!true|not true|1===?[02]|0===?1|cfg\(any\(\)\))$|^false(?:&&| and )|(?:&&| and )false$/i.test(
          written,
        )
      ? false
      : undefined;
  const arm = (start: number, end: number, negated: boolean): Branch => {
    const runs = value === undefined ? undefined : value !== negated;
    return { start, end, statement, condition, negated, hasOtherArm: other !== undefined, runs };
  };
  const isUnless = node.type.startsWith('unless');
  if (node.type.endsWith('modifier')) return [arm(statement.start, condition.start, isUnless)];
  const first = arm(condition.end, other?.startIndex ?? statement.end, isUnless);
  return other ? [first, arm(other.startIndex, statement.end, !isUnless)] : [first];
}

export function findExits(tree: SyntaxTree, branchesAt: ReturnType<typeof findBranches>): Exit[] {
  const functions = [...tree.find('functions'), ...tree.find('lambdas')].map(rangeOf);
  const functionAt = finderOf(functions);
  const loopAt = finderOf([...functions, ...tree.find('loops').map(rangeOf)]);
  const handlerAt = finderOf([...tree.find('handlers').filter(isCatch), ...tree.find('cases')].map(rangeOf));
  return tree.find('exits').flatMap((node): Exit | [] => {
    const statement = rangeOf(node);
    const scope = (node.type.startsWith('continue') ? loopAt : functionAt)(statement.start);
    const around = scope ?? { start: 0, end: tree.source.text.length };
    const branches = branchesAt(statement.start, around.start);
    if (branches.some(({ runs }) => runs === false)) return [];
    const handler = handlerAt(statement.start);
    const guard =
      branches.find(({ runs }) => !runs)?.statement ?? (handler && handler.start > around.start ? handler : undefined);
    return { start: statement.end, end: around.end, statement: branches[0]?.statement ?? statement, guard };
  });
}

/** Go lists `if` among its handlers, since that is where it deals with errors. */
function isCatch({ type }: Node): boolean {
  return type !== 'if_statement';
}

/** The code whose failures are caught and dropped, with the handler that drops them. */
export function findSwallowed(tree: SyntaxTree, assertionStarts: readonly number[]): (Range & { cause: Range })[] {
  const { source, language } = tree;
  const caught = tree.find('handlers').flatMap((handler) => {
    const cause = rangeOf(handler);
    const code = source.code.slice(cause.start, Math.min(cause.end, cause.start + 2000));
    const header = /^[^{\n]*/.exec(code)?.[0] ?? '';
    if (!isCatch(handler) || !language.catchesFailure?.test(header.trim())) return [];
    const passesOn = /\b(?:throw|raise|reject|done|fail\w*|push|append|add\w*|exit|retry)\b|[^=!<>]=[^=>]/i;
    if (holdsAny(cause, assertionStarts) || passesOn.test(code.slice(header.length))) return [];
    return { start: handler.parent?.startIndex ?? cause.start, end: cause.start, cause };
  });
  const wrapped = matchesIn(source.code, language.swallows).map(({ 0: found, index }) => {
    const cause = { start: index, end: index + found.length };
    let node = tree.nodeAt(cause);
    while (node.parent && !/statement$|declaration$/.test(node.type) && !tree.is('blocks', node.parent))
      node = node.parent;
    return { ...rangeOf(node), cause };
  });
  return [...caught, ...wrapped];
}

/** A local variable that is given a function, up to where the function starts. */
const binding = /(?<=^\s*)(?<declares>\w\S* (?:mut )?)?(?<name>\$?\w+) (?<short>:)?= $/;

/** The local functions with assertions whose names are never used, so that nothing can call them. */
export function findUncalled(tree: SyntaxTree, assertionStarts: readonly number[]): Range[] {
  const { text, code } = tree.source;
  const nodes = [...tree.find('functions'), ...tree.find('lambdas')];
  const functions = nodes.map(rangeOf);
  const functionAt = finderOf(functions);
  return nodes.flatMap((node) => {
    const range = rangeOf(node);
    const outer = holdsAny(range, assertionStarts) ? functionAt(range.start - 1) : undefined;
    if (!outer) return [];
    const head = code.slice(Math.max(0, range.start - 80), range.start).replace(/^[^]*[\n;{]/, '');
    // A member of an object that is being made is called by whoever gets the object.
    if (/initializer_expression|argument/.test(`${node.parent?.type} ${node.parent?.parent?.type}`)) return [];
    const { declares, name: variable, short } = binding.exec(head)?.groups ?? {};
    const isDeclaration = !/method/.test(node.type) && head.trim() === '' && isInFunctionBody(tree, node);
    const name = variable ?? (isDeclaration ? node.childForFieldName('name')?.text : undefined);
    // A test of types is never meant to run.
    if (!name || /TypeOf|(?:assert|expect)Type|@ts-/.test(text.slice(range.start, range.end))) return [];
    // A variable that is only assigned here may belong to the whole file.
    const scope = variable && !declares && !short ? text : text.slice(outer.start, outer.end);
    const uses =
      scope.replace(/\b_ = \w+$/gm, '').split(new RegExp(String.raw`\b${name.replace('$', '')}\b`)).length - 1;
    return name === '_' || uses === 1 ? { start: range.start - head.trimStart().length, end: range.end } : [];
  });
}

/** A method or a decorated function is called without being named. */
function isInFunctionBody(tree: SyntaxTree, { parent }: Node): boolean {
  return !!parent?.parent && (tree.is('functions', parent.parent) || tree.is('lambdas', parent.parent));
}

/** The calls that give a promise which nothing waits for. */
export function findUnawaited(tree: SyntaxTree): Range[] {
  const { source, language } = tree;
  const pattern = language.asynchronous?.(source);
  if (!pattern) return [];
  return tree.callNodes().flatMap((node) => {
    const { callee, start, end } = tree.callAt(node);
    if (!pattern.test(callee) || node.parent?.type !== 'expression_statement') return [];
    return /\b(?:done|notify|resolve)\b/.test(source.code.slice(start, end)) ? [] : { start, end };
  });
}
