import type { Language } from '../language.js';

/** JUnit 3 to 5, TestNG and jqwik, with AssertJ, Truth, Hamcrest and Mockito. */
export const java: Language = {
  grammar: 'java',
  files: /\.java$/,
  nodes: {
    strings: 'string_literal character_literal',
    calls: 'method_invocation assert_statement',
    lambdas: 'lambda_expression',
    annotations: 'annotation marker_annotation',
    classes: 'class_declaration interface_declaration enum_declaration record_declaration',
    functions: 'method_declaration constructor_declaration',
  },
  isTest: ({ name }, { annotated }) =>
    annotated(/Test$|^(?:TestFactory|TestTemplate|Theory|Property)$/) || /^test(?![a-z])/.test(name),
  marks: {
    skipped: /^@(?:\w+\.)*(?:Disabled|Ignore)\(|^@Test\(.*\benabled=false/,
    conditional: /^@(?:\w+\.)*(?:Disabled|Enabled)[A-Z]/,
    expectedFailure: /^@ExpectedToFail\(/,
  },
  skipStatement: /^(?:\w+\.)?(?:assumeTrue\(false\b|assumeFalse\(true\b|abort\()|^throw (?:new )?SkipException\(/,
  assertion: /(?:^|\.)(?:assert\w*|verify\w*|fail|andExpect\w*|expectThrows)(?:\.|$)|^then\./,
  takesMatcher: /\bassertThat$/,
  table: { list: /\b(?:Value|Csv)Source$/ },
};
