import type { Language } from '../language.js';
import type { SourceText } from '../source-text.js';

/** pytest and unittest, with mock, NumPy's assertions and parameterized. */
export const python: Language = {
  grammar: 'python',
  files: /\.py$/,
  nodes: {
    strings: 'string',
    calls: 'call assert_statement',
    lambdas: 'lambda',
    annotations: 'decorator',
    classes: 'class_definition',
    functions: 'function_definition',
    variables: 'assignment',
  },
  isTest: ({ name }, { annotated }) => name.startsWith('test') && !annotated(/^fixture$/),
  marks: {
    skipped: /^@(?:\w+\.)*(?:skip\(|skip[iI]f\(True\b|skipUnless\(False\b)/,
    conditional: /^@(?:\w+\.)*skip/,
    expectedFailure: /^@(?:\w+\.)*(?:xfail|expectedFailure)\(/,
  },
  skipStatement: /^(?:pytest\.skip|self\.skipTest)\(|^raise (?:unittest\.)?SkipTest\b/,
  isFileSkipped: ({ code }) => /^pytestmark ?=.{0,200}\bmark\.skip\b/m.test(code),
  assertion:
    /(?:^|\.)_?assert\w*$|^assert_that\.|^(?:pytest\.)?(?:raises|warns|deprecated_call)$|^(?:pytest|self)\.fail$/,
  takesMatcher: /^assert_that$/,
  table: { list: /\b(?:parametrize|parameterized(?:\.expand)?)$/, row: /\bexample$/ },
  hasDocstrings: true,
  abridge,
};

/** A function or method, up to its first statement and from there to the end of its last. */
const functionWithBody =
  /^(( {0,4})(?:async )?def .*(?:\n\2[ )].*){0,50}?(?<=: {0,200})\n(?: *\n)*\2 +)(\S.*(?:\n(?: *\n)*\2 +\S.*)*)/gm;

function abridge({ text, code }: SourceText, matters: (body: string) => boolean): string {
  let [result, position] = ['', 0];
  for (const { 1: head = '', 3: body = '', index } of code.matchAll(functionWithBody)) {
    const start = index + head.length;
    // Brackets may continue a statement on a line that is indented less, and then the match ends too early.
    const isWhole = body.split(/[([{]/).length === body.split(/[)\]}]/).length && !body.endsWith('\\');
    if (body.length < 2 || !isWhole || /skip/i.test(body) || matters(text.slice(start, start + body.length))) continue;
    result += `${text.slice(position, start)}(${' '.repeat(body.length - 2)})`;
    position = start + body.length;
  }
  return result + text.slice(position);
}
