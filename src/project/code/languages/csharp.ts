import type { Language } from '../language.js';

/** xUnit, NUnit and MSTest, with FluentAssertions, Shouldly, Moq and NSubstitute. */
export const csharp: Language = {
  grammar: 'c-sharp',
  files: /\.cs$/,
  nodes: {
    strings:
      'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression character_literal',
    calls: 'invocation_expression',
    lambdas: 'lambda_expression anonymous_method_expression',
    annotations: 'attribute',
    classes: 'class_declaration struct_declaration interface_declaration enum_declaration record_declaration',
    functions: 'method_declaration constructor_declaration local_function_statement',
  },
  isTest: (_, { annotated }) => annotated(/(?:Fact|Theory|Test|TestMethod|^TestCase(?:Source)?)(?:Attribute)?$/),
  marks: {
    conditional: /\bSkip(?:When|Unless)=|^@(?:Platform|OSCondition)\(/,
    skipped: /^@(?:\w+\.)*(?:Ignore|Explicit)\(|^@\w*(?:Fact|Theory)\(.*\b(?:Skip=(?!null)|Explicit=true)/,
  },
  skipStatement: /^Assert\.(?:Ignore|Inconclusive|Skip)\(/,
  assertion: /(?:^|\.)\w*Assert\.(?!Ignore|Inconclusive|Skip)|(?:^|\.)(?:Should\w*|Verify\w*|Received|DidNotReceive)\b/,
  takesMatcher: /\bAssert\.That$/,
  table: { row: /^(?:InlineData|TestCase|DataRow|Arguments)$/ },
};
