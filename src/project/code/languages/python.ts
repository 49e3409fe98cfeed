import type { Language } from '../language.js';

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
};
