import type { Language } from '../language.js';
import { methodStubs } from './stubs.js';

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
    conditional: /\bSkip(?:When|Unless)=|^@(?:Platform|Culture|(?:OS|CI)Condition|\w+OnlyFact)\(/,
    skipped:
      /^@(?:\w+\.)*(?:Ignore|Explicit|Skip)(?:Attribute)?\(|^@TestFixture\(.*\b(?:Ignore=|Explicit=true)|^@\w*(?:Fact|Theory)\(.*\b(?:Skip=(?!null)|Explicit=true)/,
  },
  skipStatement: /^Assert\.(?:Ignore|Inconclusive|Skip)\(/,
  assertion:
    /(?:^|\.)\w*Assert\.(?!Ignore|Inconclusive|Skip|Multiple|EnterMultiple)|(?:^|\.)(?:Should\w*|Verify\w*|Received|DidNotReceive)\b/,
  table: { row: /^(?:InlineData|TestCase|DataRow|Arguments)$/ },
  skips:
    /\bAssert\.(?:Ignore|Inconclusive|Skip|Pass(?=\([^)]*\);\s*[^\s}]))\(|\bthrow new (?:Skip|Ignore)\w*Exception\b|\b(?<assumes>Assume\.That|Assert\.Skip(?:When|Unless)|Skip\.If(?:Not)?)\(/g,
  fileConditions: /^\[assembly: *(?:Ignore|Explicit)\b.*/gm,
  tags: /\b(?:(?:Test)?Category\(|Trait\("\w+", *)"([^"\n]+)"\)/g,
  isCollected({ kind, start, offset, annotations }, parent, { code, text }) {
    const isMsTest = annotations.some(({ callee }) => /TestMethod$/.test(callee));
    if (
      kind === 'suite' ||
      /\bXunit\b/.test(text.slice(0, 2000)) ||
      annotations.some(({ callee }) => /Fact|Theory/.test(callee))
    )
      return true;
    const isInTestClass = /TestClass|abstract|partial/.test(code.slice(parent?.start, parent?.offset));
    return /\bpublic\b/.test(code.slice(start, offset)) && (!isMsTest || isInTestClass);
  },
  findsTestsAnywhere: true,
  expectsError: /^ExpectedException/,
  catchesFailure: /^catch\s*(?:\(\s*(?:\w+\.)*(?:Exception|\w*(?:Assert|Xunit|Equal|True)\w*Exception)\b[^)]*\))?$/,
  asynchronous: ({ text }) =>
    /\bNUnit\b/.test(text.slice(0, 2000))
      ? /\.Should\w*\..*Async$|^Task\.Run$/
      : /\b(?:Assert\.|Should).*Throw\w*Async(?:\.With\w+)*$|^Task\.Run$/,
  stubs: methodStubs(/\.Returns\w*$/, /^(\w+)\.(\w+)\(.*\)\.Returns/, /^(\w+)\.Setup\(\w+=>\w+\.(\w+)/),
  lenientMatchers: [['CollectionAssert.AreEqual', 'CollectionAssert.AreEquivalent']],
  assertsCondition: /\bAssert\.That\(/,
  countsDigits: /^Assert\.Equal\(/,
};
