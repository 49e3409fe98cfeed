import type { Language } from '../language.js';
import { methodStubs } from './stubs.js';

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
    skipped: /^@(?:\w+\.)*(?:Disabled|Ignore)\(|^@Test\(.*\b(?:enabled=false|invocationCount=0)/,
    conditional: /^@(?:\w+\.)*(?:Disabled|Enabled)[A-Z]/,
    expectedFailure: /^@ExpectedToFail\(/,
  },
  skipStatement: /^(?:\w+\.)?(?:assumeTrue\(false\b|assumeFalse\(true\b|abort\()|^throw (?:new )?SkipException\(/,
  assertion:
    /(?:^|\.)(?:assert(?!All$|Softly$)\w*|verify\w*|fail|andExpect\w*|expectThrows)(?:\.|$)|^(?:\w+\.)?then(?:Thrown\w+)?\.|^expect\.\w+\.|\.checkThat$|^[a-z]\w*\.assertAll$|^(?:thrown|exception|expected\w*)\.expect\w*$/,
  table: { list: /\b(?:Value|Csv)Source$/ },
  skips:
    /\b(?:Assumptions\.)?abort\((?<!\.abort\()|\bAssumptions\.abort\(|\bthrow (?:new )?(?:Skip|TestAborted|AssumptionViolated)Exception\(|\b(?<assumes>assum(?:e|ing)(?:True|False|That|NotNull|NoException)\w*)\(/g,
  fileConditions: /^@file:(?:Ignore|Disabled)\b.*/gm,
  tags: /(?:@Tags?\(|@Category\(|\bgroups *=|\btags *= *setOf\()([^)\n]+)\)/g,
  isCollected({ kind, start, offset, annotations }, parent, { code }) {
    const head = code.slice(start, offset);
    const isJupiter = code.lastIndexOf('junit.jupiter', 5000) >= 0;
    if (kind === 'suite') return !parent || !isJupiter || /@(?:\w+\.)*Nested|\b(?:static|abstract)\b/.test(head);
    if (/\b(?:private|static)\b/.test(head)) return false;
    // Only JUnit 3 finds a test by its name, and TestNG takes the annotation from the class.
    const isAnnotated = annotations.some(({ callee }) => /Test|Theory|Property/.test(callee));
    const suite = parent ? code.slice(parent.start, parent.offset + 200) : '';
    return (
      isAnnotated ||
      /@Test\b[^{]*\bclass\b/.test(suite) ||
      (!isJupiter && /^[^{]*(?:\bextends\b|:)/.test(suite.slice((parent?.offset ?? 0) - (parent?.start ?? 0))))
    );
  },
  expectsError: /^@Test\(.*\bexpected\w*=/,
  catchesFailure: /\b(?:Throwable|Error|Assertion\w*Error|ComparisonFailure)\b/,
  lenientMatchers: [
    ['assertThrowsExactly', 'assertThrows'],
    ['allMatch', 'anyMatch'],
    ['allSatisfy', 'anySatisfy'],
  ],
  stubs: methodStubs(
    /\b(?:then|will|do)(?:Return|Answer)\b/,
    /^(?:\w+\.)?(?:when|whenever|given)\((\w+)\.(\w+)\(/,
    /\.when\((\w+)\)\.(\w+)\(/,
  ),
};
