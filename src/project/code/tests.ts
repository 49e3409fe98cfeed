import { countWhile } from '../../core/collections.js';
import { findClassesAndFunctions } from './definitions.js';
import type { Language } from './language.js';
import {
  byPosition,
  parentsOf,
  type Argument,
  type Call,
  type FoundTest,
  type Mark,
  type Range,
  type TestDeclaration,
} from './model.js';
import type { ParsedFile } from './parse.js';
import { lineAt, stringValue, type SourceText } from './source-text.js';
import { rangeOf, type SyntaxTree } from './syntax-tree.js';
import { scanTests } from './without-grammar.js';

const longestArgument = 200;

/** The tests and suites of a file, in order. */
export function findTests({ path, source, tree }: ParsedFile): TestDeclaration[] {
  const titled = tree ? titledTests(tree) : scanTests(path, source);
  const found = [...titled, ...(tree ? namedTests(tree, titled.length > 0) : [])].sort(byPosition);
  const parents = parentsOf(found);
  const isFileSkipped = tree?.language.isFileSkipped?.(source) ?? false;

  const tests: TestDeclaration[] = [];
  for (const [index, test] of found.entries()) {
    const parent = parents[index];
    const around = tests[parent ?? -1];
    const isFirstOnLine = tests.at(-1)?.line !== test.line;
    const commentsStart = isFirstOnLine ? startOfCommentsAbove(source, test.start) : test.start;
    tests.push({
      ...test,
      parent,
      titles: [...(around?.titles.slice(-50) ?? []), test.name],
      commentsStart,
      firstLine: lineAt(source, commentsStart),
      lastLine: lineAt(source, test.end - 1),
      skipped: (around?.skipped ?? isFileSkipped) || test.marks.some(({ kind }) => kind === 'skipped'),
    });
  }
  return tests;
}

function titledTests(tree: SyntaxTree): FoundTest[] {
  const { source, language } = tree;
  const { titled, table } = language;
  if (!titled) return [];
  const kindOf = (callee: string): FoundTest['kind'] | undefined =>
    titled.suite.test(callee) ? 'suite' : titled.test.test(callee) ? 'test' : undefined;

  return tree.callNodes().flatMap((node): FoundTest | [] => {
    // Most calls are ruled out by how they start, which is much cheaper than reading them.
    const head = /^"|^[\w.]+/.exec(source.code.slice(node.startIndex, node.startIndex + 60))?.[0];
    if (head === undefined || !kindOf(head.replace('"', ''))) return [];
    const call = tree.callAt(node);
    const kind = kindOf(call.callee);
    const steps = call.steps.filter(({ name }) => !table?.list?.test(name));
    const args = steps.flatMap((step) => step.args);
    const inObject = titleInObject(source, args[0]);
    const body = args.find((argument) => argument.kind === 'function') ?? (inObject && args[0]);
    const title =
      head === '"' ? { kind: 'string', start: call.start, end: call.start } : (inObject ?? titleAmong(steps));
    if (!kind || !title) return [];

    const isLiteral = title.kind === 'string';
    const mayLackBody = isLiteral && head !== '"' && (kind === 'test' || args.length > 1);
    // In Go, the subtest for each row of a table is part of the test around it.
    const mayLackLiteral = title === body ? titled.untitled?.test(call.callee) : kind === 'suite' || !table?.inBody;
    if (!(body ?? mayLackBody) || !(isLiteral || mayLackLiteral)) return [];

    const written = source.text.slice(title.start, Math.min(title.end, title.start + 100)).replace(/\s+/g, ' ');
    const computed = kind === 'suite' || title === body ? written : `\${${written}}`;
    const name = isLiteral ? stringValue(source, title.start) : computed;
    return {
      kind,
      name,
      isTitle: true,
      offset: title.start,
      start: call.start,
      end: call.end,
      line: lineAt(source, call.start),
      call,
      annotations: [],
      marks: [
        ...marksOf(tree, { ...call, steps }, ''),
        ...markFrom(language.titleMarks, name, call),
        ...(body ? skipsIn(tree, body) : []),
      ],
    };
  });
}

/** The title opens the first call of the chain, or the one that follows it at once: `it.skipIf(a)('title', …)`. */
function titleAmong([first, second]: Call['steps']): Argument | undefined {
  const curried = second?.name === '' ? second.args[0] : undefined;
  return curried && curried.kind !== 'function' ? curried : first?.args[0];
}

/** As in `Deno.test({ name: 'title', fn() {} })`. */
function titleInObject({ code }: SourceText, object: Argument | undefined): Argument | undefined {
  const opening = object && /^\{[^{}]*?\bname: *(?=")/.exec(code.slice(object.start, object.start + longestArgument));
  return opening ? { kind: 'string', start: object.start + opening[0].length, end: object.end } : undefined;
}

function namedTests(tree: SyntaxTree, fileHasTitledTests: boolean): FoundTest[] {
  const { source, language } = tree;
  const definitions = findClassesAndFunctions(tree);
  const tests = new Set(
    definitions.filter(
      (definition) =>
        definition.kind === 'function' &&
        definitions[definition.parent ?? -1]?.kind !== 'function' &&
        language.isTest(definition, {
          annotated: (name) => definition.annotations.some(({ callee }) => name.test(callee.replace(/.*\./, ''))),
          comments: source.text.slice(startOfCommentsAbove(source, definition.start), definition.start),
          firstLine: /.*/.exec(source.code.slice(definition.start, definition.start + longestArgument))?.[0] ?? '',
          fileHasTitledTests,
        }),
    ),
  );
  const holders = new Set([...tests].map(({ parent }) => parent));

  return definitions.flatMap((definition, index): FoundTest | [] => {
    const { name, offset, start, end, line, annotations } = definition;
    const isSuite =
      definition.kind === 'class' && (holders.has(index) || /^Test(?![a-z])|(?:Tests?|Spec)$|^tests?$/.test(name));
    if (!isSuite && !tests.has(definition)) return [];
    const marks = annotations.flatMap((annotation) => marksOf(tree, annotation, '@'));
    if (!isSuite) marks.push(...skipsIn(tree, { start: offset, end }));
    const isTitle = source.text[offset] === '`';
    return {
      kind: isSuite ? 'suite' : 'test',
      name,
      isTitle,
      offset,
      start,
      end,
      line,
      call: undefined,
      annotations,
      marks,
    };
  });
}

function marksOf({ source, language }: SyntaxTree, { callee, steps, start, end }: Call, prefix: string): Mark[] {
  const args = steps
    .flatMap((step) => step.args)
    .map(({ kind, start, end }) =>
      kind === 'function' ? 'fn' : source.code.slice(start, Math.min(end, start + longestArgument)),
    );
  const written = `${prefix}${callee}(${args.slice(0, 20).join().replace(/\s/g, '')})`;
  return markFrom(language.marks, written, { start, end });
}

function markFrom(patterns: Language['marks'] | undefined, written: string, { start, end }: Range): Mark[] {
  const kind = Object.entries(patterns ?? {}).find(([, pattern]) => pattern.test(written))?.[0];
  return kind ? [{ kind: kind as Mark['kind'], start, end }] : [];
}

/** The statements of a function that skip it. One under a condition does not stand directly in the body. */
function skipsIn(tree: SyntaxTree, holder: Range): Mark[] {
  const { skipStatement } = tree.language;
  const { code } = tree.source;
  if (
    !skipStatement ||
    !/skip|pending|omit|fixme|assume|abort|ignore|incon|incomplete/i.test(code.slice(holder.start, holder.end))
  )
    return [];
  const node = tree.nodeAt(holder);
  return tree
    .statementsOf(node.type.endsWith('argument') ? (node.lastNamedChild ?? node) : node)
    .map(rangeOf)
    .filter(({ start, end }) => skipStatement.test(code.slice(start, Math.min(end, start + longestArgument))))
    .map((range) => ({ kind: 'skipped', ...range }));
}

/** Where the run of comments starts that have lines of their own and touch the line of `offset`. */
function startOfCommentsAbove(source: SourceText, offset: number): number {
  const { spans, code, lineStarts } = source;
  let start = offset;
  for (let index = countWhile(spans, ({ end }) => end <= offset) - 1; index >= 0; index--) {
    const span = spans[index];
    if (span?.kind !== 'comment' || lineAt(source, span.end - 1) < lineAt(source, start) - 1) break;
    const isBesideCode = /\S/.test(code.slice(lineStarts[lineAt(source, span.start) - 1], span.start));
    if (isBesideCode || !/^[\s#[]*(?:\w+ +){0,3}$/.test(code.slice(span.end, Math.min(start, span.end + 400)))) break;
    start = span.start;
  }
  return start;
}
