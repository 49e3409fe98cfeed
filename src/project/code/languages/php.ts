import type { Language } from '../language.js';
import { methodStubs } from './stubs.js';

/** PHPUnit and Pest, with Mockery. */
export const php: Language = {
  grammar: 'php',
  files: /\.php$/,
  nodes: {
    strings: 'string encapsed_string heredoc nowdoc',
    calls: 'function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression',
    lambdas: 'anonymous_function arrow_function',
    annotations: 'attribute',
    classes: 'class_declaration interface_declaration trait_declaration enum_declaration',
    functions: 'function_definition method_declaration',
  },
  titled: { suite: /^describe\b/, test: /^(?:it|test|todo)\b/ },
  isTest: ({ name }, { annotated, comments }) =>
    name.startsWith('test') || annotated(/^Test$/) || /@test\b/.test(comments),
  marks: {
    skipped: /^todo|^[\w.]*\.todo\b|^[\w.]*\.skip\b.*fn(?:,true)?(?:,")?\)$|^\w+\("\)/,
    conditional: /^[\w.]*\.skip|^@Requires/,
    focused: /^[\w.]*\.only\b/,
    expectedFailure: /^[\w.]*\.fails\b/,
  },
  skipStatement: /^(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(/,
  assertion:
    /(?:^|\.)(?:assert\w*|addToAssertionCount|expect(?!NotToPerform)\w*|should(?:Not)?(?:Receive|HaveReceived)|fail)(?:\.|$)/,
  table: { list: /^with$/, row: /^TestWith$/ },
  skips: /(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(/g,
  conditionsInComments: /@requires .*/g,
  tags: /(?:@group +|\bGroup\(['"])([\w-]+)/g,
  isCollected: ({ kind, start, offset }, _, { code }) =>
    kind === 'suite' || !/\b(?:private|protected)\b/.test(code.slice(start, offset)),
  catchesFailure: /\b(?:Throwable|Exception|AssertionFailedError|ExpectationFailedException)\b/,
  stubs: methodStubs(
    /\b(?:willReturn|andReturn)\w*$/,
    /^(?:\$this\.)?(\$?\w+)\..*?\b(?:method|shouldReceive|allows)\("(\w+)"/,
  ),
  lenientMatchers: [
    ['assertExactJson', 'assertJson'],
    ['assertSame', 'assertEquals'],
    ['toBe', 'toEqual'],
  ],
  checksOtherwise: /[dD]oesNotPerformAssertions|->throws\w*\(|->should\w+\(/,
};
