/* Code in which a mutant that survives would be no reason to write a test. */
import type { Node } from 'web-tree-sitter';
import { lineAt, sliceLines } from '../source-text.js';
import type { SyntaxTree } from '../syntax-tree.js';
import { asConditional, codeOfNode, partsOf, type Conditional, type Operation } from './shapes.js';

/** Tried on a callee's words, joined by dots. */
const incidentalCalls = [
  /(?:^|\.)_?(?:console|[sgk]?log|logg(?:er|ing)|\w*[a-z_]Log(?:ger)?|\w+_log(?:ger)?|logrus|zap|tracing|timber)\./i,
  /^(?:(?:this|self)\.)?_?(?:log(?:[A-Z_]\w*|f)?|debug\w*|trace|info|warn\w*|deprecat\w+|dbg|error_log|var_dump)$/,
  /^(?:warnings|Debug|Trace|traceback)\.|\.(?:Log(?:Trace|Debug|Information|Warning|Error|Critical)|printStackTrace)$/,
  /(?:^|\.)_?(?:metrics?|statsd|telemetry|analytics|tracer|sentry)\.|(?:^|\.)(?:sleep|gc|reserve|ensureCapacity|Grow)$/i,
  /^(?:debug_)?assert\w*$|^(?:unreachable|unimplemented|todo|TODO|invariant)$|\.captureStackTrace$/,
];

/** Conditions on where or how the program runs. One run of the tests sees only one side of them. */
const environmentCheck =
  /\b(?:TYPE_CHECKING|__name__ *==|__(?:DEV|TEST)__|NODE_ENV|require\.main|import\.meta\.(?:main|vitest|hot)|sys\.(?:platform|version_info)|os\.name|process\.(?:platform|versions?)|runtime\.GOOS|RUBY_(?:VERSION|PLATFORM|ENGINE)|PHP_(?:VERSION|OS)\w*|OperatingSystem\.Is|IsOSPlatform|SDK_INT|WIN(?:DOWS)?\b|[iI]s_?(?:[wW]indows|[mM]ac(?:OS|os)?|[lL]inux|[bB]rowser)\b|typeof (?:window|document|navigator|process|globalThis|Deno|Bun)\b|cfg!|is(?:Debug|Trace|Info)Enabled)/;
const excludedFromCoverage =
  /pragma: no (?:cover|mutate)|(?:istanbul|[cv]8|node:coverage) ignore|Stryker disable|:nocov:|@codeCoverageIgnore|@infection-ignore|ExcludeFromCodeCoverage|mutants::skip/;
/** The program does the same without such a branch, only more slowly. */
const shortcut = /\b(?:fast[ _-]?(?:paths?|track)|short[ -]?cut|optimi[sz]ation|for (?:speed|performance))\b/i;
const debuggingAid = /^(?:__repr__|__hash__|inspect|hashCode|GetHashCode|__debugInfo)$/;
const cannotHappen = /^(?:throw|raise) (?:new )?(?:NotImplemented|Assertion|Unreachable)\w*/;
/** Go has one after nearly every call. */
const passesErrorOn = /^\{\s*return\b[^\n]*\berr\)?\s*\}$/;

/** True also stands for everything inside the node. */
export function isNotWorthTesting(tree: SyntaxTree, node: Node): boolean {
  if (tree.is('functions', node) || tree.is('classes', node)) {
    const name = node.childForFieldName('name')?.text ?? '';
    return (
      debuggingAid.test(name) ||
      environmentCheck.test(name) ||
      isExcluded(tree, node) ||
      isConditionallyCompiled(tree, node)
    );
  }
  // As in `const isWindows = () => …`.
  if (tree.is('variables', node) && environmentCheck.test(node.firstNamedChild?.text ?? '')) return true;
  const conditional = asConditional(tree, node);
  if (conditional) return isExcluded(tree, node) || isIncidentalConditional(tree, node, conditional);
  return isIncidental(tree, node) || (/_(?:statement|clause)$/.test(node.type) && isExcluded(tree, node));
}

function isIncidental(tree: SyntaxTree, node: Node): boolean {
  if (tree.is('annotations', node) || /^(?:type|type_annotation|assert_statement|defer_statement)$/.test(node.type))
    return true;
  if (/^(?:throw|raise)_/.test(node.type)) return cannotHappen.test(codeOfNode(tree, node));
  if (tree.is('calls', node)) {
    const { callee } = tree.callAt(node);
    // Rust's log crate has `error!`, whereas Kotlin's `error` throws.
    const isLogMacro = node.type === 'macro_invocation' && callee === 'error';
    return isLogMacro || incidentalCalls.some((pattern) => pattern.test(callee));
  }
  const holdsStatements = tree.is('blocks', node) || /^(?:expression_statement|then|await\w*)$/.test(node.type);
  return holdsStatements && partsOf(tree, node).every((part) => isIncidental(tree, part));
}

function isIncidentalConditional(tree: SyntaxTree, node: Node, { condition, branch }: Conditional): boolean {
  const code = codeOfNode(tree, condition);
  if (environmentCheck.test(code) || shortcut.test(headOf(tree, node))) return true;
  const hasOneBranch = branch.endIndex === partsOf(tree, node).at(-1)?.endIndex || node.type.endsWith('_modifier');
  if (!hasOneBranch) return false;
  // As in `if (!options.eol) options.eol = isWindows ? …`.
  if (partsOf(tree, branch).length === 1 && environmentCheck.test(codeOfNode(tree, branch).slice(0, 150))) return true;
  return isIncidental(tree, branch) || (code === 'err != nil' && passesErrorOn.test(codeOfNode(tree, branch)));
}

function isExcluded(tree: SyntaxTree, node: Node): boolean {
  return excludedFromCoverage.test(headOf(tree, node));
}

/** A node's first line, with the comment or attribute on the line above. */
function headOf({ source }: SyntaxTree, node: Node): string {
  const line = lineAt(source, node.startIndex);
  const isCommentAbove = line > 1 && /^\s*(?:#\[.*\s*)?$/.test(sliceLines(source, 'code', line - 1));
  return sliceLines(source, 'text', isCommentAbove ? line - 1 : line, line).slice(0, 500);
}

/** Rust keeps its tests, and the code for other platforms, in the same file. */
function isConditionallyCompiled(tree: SyntaxTree, node: Node): boolean {
  for (let above = node.previousNamedSibling; above?.type === 'attribute_item'; above = above.previousNamedSibling) {
    if (/\bcfg\(|test\b/.test(codeOfNode(tree, above))) return true;
  }
  return false;
}

/**
 * In `if (a > max) a = max`, and in `a > b ? a : b`, it makes no difference which side equal values take. And
 * `size > 0` only asks whether something is empty, which the faults of its condition try.
 */
export function hasNoBoundary(tree: SyntaxTree, { left, right }: Operation, { branch }: Conditional): boolean {
  const bareCode = (node: Node): string => codeOfNode(tree, node).replace(/\b(?:return|then)\b|[\s{};]/g, '');
  const [a, b] = [bareCode(left), bareCode(right)];
  if (b === '0' && /\b(?:len|length|size|count)\b/i.test(a)) return true;
  return [a, b, `-${a}`, `${a}=${b}`, `${b}=${a}`, `${a}=-${a}`].includes(bareCode(branch));
}

/** The other arm does all that this one does, and more. So this one only spares work where there is none. */
export function isShortcut(tree: SyntaxTree, branch: Node): boolean {
  const other = branch.parent?.childForFieldName('alternative');
  if (!other || !tree.is('blocks', branch) || other.endIndex - other.startIndex > 5000) return false;
  const linesOf = ({ text }: Node): string[] =>
    text.split('\n').flatMap((line) => (/\w/.test(line) ? line.trim() : []));
  const isPlainElse = /^(?:else\b(?!\s*if\b)|\{)/.test(other.text);
  const asksIfEmpty = /^(?:not |!)[\w.]+$|\b(?:length|size|len\(.*\)) ===? 0$|\.is_?[eE]mpty\(\)$/.test(
    asConditional(tree, branch.parent as Node)?.condition.text ?? '',
  );
  const others = new Set(linesOf(other));
  return isPlainElse && asksIfEmpty && linesOf(branch).every((line) => others.has(line));
}
