import type { Language } from '../language.js';
import { java } from './java.js';
import { methodStubs } from './stubs.js';

/** Java's frameworks, and kotlin.test, Kotest, Spek and MockK. */
export const kotlin: Language = {
  ...java,
  grammar: 'kotlin',
  files: /\.kts?$/,
  nodes: {
    strings: 'string_literal multiline_string_literal character_literal',
    calls: 'call_expression infix_expression constructor_invocation',
    lambdas: 'annotated_lambda lambda_literal anonymous_function',
    annotations: 'annotation',
    classes: 'class_declaration object_declaration',
    functions: 'function_declaration',
    variables: 'property_declaration',
  },
  titled: {
    suite: /^[xf]?(?:describe|context|feature|[gG]iven|[wW]hen)(?:\.config)?$/,
    // In `"title" { … }` the callee has no name.
    test: /^(?:[xf]?(?:it|test|should|scenario|[tT]hen)(?:\.config)?|config|)$/,
  },
  marks: {
    ...java.marks,
    skipped: /^@(?:\w+\.)*(?:Disabled|Ignored?)\(|^x|^(?:@Test|[\w.]*config)\(.*\benabled=false/,
    conditional: /^@(?:\w+\.)*(?:Disabled|Enabled)[A-Z]|\benabled(?:If|OrReasonIf)?=(?!true)/,
  },
  assertion:
    /(?:^|\.)(?:assert(?!All$|Softly$)\w*|(?:coV|v)erify\w*|fail|expectThat|expectThrows|should[A-Z]\w*)(?:\.|$)|\.should$/,
  // The grammar reads `shouldThrow<A> { … }` as two comparisons.
  otherAssertions: /\b(?:should|assert)\w+<[\w.]+> *\{.*/g,
  swallows: /(?<=^[ \t]*)runCatching\b(?![^]{0,400}?\}\s*\.(?:getOrThrow|onFailure|exceptionOrNull))/gm,
  stubs: methodStubs(
    /\b(?:returns|answers|thenReturn|doReturn)\b/,
    /^(?:coE|e)very\{(\w+)\.(\w+)\(/,
    /^(?:whenever|given|`when`)\((\w+)\.(\w+)\(/,
  ),
  titleMarks: { skipped: /^!/, focused: /^f:/ },
};
