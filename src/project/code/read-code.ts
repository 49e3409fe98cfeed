import { findDefinitions } from './definitions.js';
import { innermostOf, type Assertion, type Definition, type Range, type TestDeclaration } from './model.js';
import { withSyntax } from './parse.js';
import { lineAt, type SourceText } from './source-text.js';
import type { SyntaxTree } from './syntax-tree.js';
import { findTableRows, findTests } from './tests.js';

/** A whole source file as plain data. A reader that needs less, or needs the tree itself, calls `withSyntax`. */
export interface Code {
  path: string;
  /** With its comments and strings. */
  source: SourceText;
  /** Without a tree, tests and definitions are found by keywords, and no assertions or rows are. */
  syntax: 'parsed' | 'parsed with errors' | 'not parsed';
  /** With its suites. */
  tests: (TestDeclaration & { rows: Range[] })[];
  definitions: Definition[];
  assertions: Assertion[];
}

export function readCode(path: string, text: string): Promise<Code> {
  return withSyntax(path, text, (file): Code => {
    const { source, tree } = file;
    const tests = findTests(file).map((test) => ({ ...test, rows: tree ? findTableRows(tree, test) : [] }));
    const definitions = findDefinitions(file);
    const syntax = !tree ? 'not parsed' : tree.root.hasError ? 'parsed with errors' : 'parsed';
    return {
      path,
      source,
      syntax,
      tests,
      definitions,
      assertions: tree ? findAssertions(tree, tests, definitions) : [],
    };
  });
}

function findAssertions(tree: SyntaxTree, tests: TestDeclaration[], definitions: Definition[]): Assertion[] {
  const { source, language } = tree;
  const [testAt, definitionAt] = [innermostOf(tests), innermostOf(definitions)];
  const declaring = new Set(tests.map(({ call }) => call));
  return tree.callNodes().flatMap((node): Assertion | [] => {
    const call = tree.callAt(node);
    const { callee, steps, start } = call;
    if (declaring.has(call) || !language.assertion.test(callee)) return [];
    const given = language.takesMatcher?.test(callee) ? (steps.at(-1)?.args ?? []) : [];
    // `assertThat` and its kin take the value first.
    const passed = given.slice(/that$/i.test(callee) ? 1 : 0).findLast(({ kind }) => kind === 'other');
    const named = (passed && /^[\w.]+/.exec(source.code.slice(passed.start, passed.end))?.[0]) ?? callee;
    const matcher = named.slice(named.lastIndexOf('.') + 1);
    return { ...call, matcher, line: lineAt(source, start), test: testAt(start), definition: definitionAt(start) };
  });
}
