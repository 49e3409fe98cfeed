import type { Language } from '../language.js';

/** The built-in harness, with Tokio, rstest, test-case, insta and proptest's assertions. */
export const rust: Language = {
  grammar: 'rust',
  files: /\.rs$/,
  nodes: {
    strings: 'string_literal raw_string_literal char_literal',
    calls: 'call_expression macro_invocation attribute',
    lambdas: 'closure_expression',
    annotations: 'attribute_item',
    classes: 'mod_item struct_item enum_item trait_item impl_item',
    functions: 'function_item',
    variables: 'const_item static_item',
  },
  isTest: (_, { annotated }) => annotated(/^(?:\w+_)?(?:test|rstest|test_case|quickcheck|bench)$/),
  marks: {
    skipped: /^@ignore\(|^@cfg\((?:any\(\)|false)\)/,
    conditional: /^@cfg_attr\(.*,ignore\b|^@cfg\((?!test\))|^@test_with\./,
  },
  assertion: /(?:^|\.)(?:debug_|prop_)?assert\w*(?:\.|$)|^(?:panic|unreachable)$|\.(?:unwrap_err|expect_err)$/,
  table: { row: /^(?:case|test_case)\b/ },
  fileConditions: /^#!\[cfg\((?!test\)).*/gm,
  generatesTests: /\bmacro_rules!|\b(?:proptest|quickcheck)!/,
  findsTestsAnywhere: true,
  expectsError: /^#should_panic/,
  swallows: /\blet _ = (?:\w+::)*catch_unwind\b/g,
  lenientMatchers: [['all', 'any']],
  checksOtherwise:
    /\.(?:unwrap|expect)\w*\(|\?[;.)]|\w!\s*[({](?<!(?:println|vec|format|dbg)!\s*[({])|->|#\[bench|::<|\blet _\w*: /,
};

/** Rust keeps unit tests in the file that they test. This needs no parse, so a part of a file will do. */
export function countInlineTests(code: string): number {
  return code.match(/#\[(?:\w+::)*(?:\w+_)?(?:test|rstest|test_case|quickcheck)\b/g)?.length ?? 0;
}
