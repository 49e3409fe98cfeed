import type { Language } from '../language.js';

/** The testing package, with testify, gotest.tools, quicktest, Ginkgo and Gomega. */
export const go: Language = {
  grammar: 'go',
  files: /\.go$/,
  nodes: {
    strings: 'interpreted_string_literal raw_string_literal rune_literal',
    calls: 'call_expression',
    lambdas: 'func_literal',
    classes: 'type_spec',
    functions: 'function_declaration method_declaration',
    variables: 'var_spec const_spec',
    handlers: 'if_statement',
  },
  titled: {
    suite: /^(?:ginkgo\.)?[FPX]?(?:Describe(?:Table)?|Context|When)$/,
    test: /^(?:ginkgo\.)?[FPX]?(?:It|Specify|Entry)$|^\w{1,9}\.Run$/,
  },
  isTest: ({ name }) => /^(?:Test|Benchmark|Fuzz|Example)(?![a-z]|Main$)/.test(name),
  marks: { skipped: /^(?:ginkgo\.)?[PX][A-Z]\w+\(|,Pending[,)]/, focused: /^(?:ginkgo\.)?F[A-Z]\w+\(|,Focus[,)]/ },
  skipStatement: /^(?:\w+\.(?:T\(\)\.)?)?Skip(?:f|Now)?\(/,
  isFileSkipped: ({ text }) => /^\/\/(?:go:build| \+build) ignore$/m.test(text.slice(0, text.search(/^package /m))),
  assertion:
    /^(?:t|b|f|tb)\.(?:Error|Fatal|Fail)(?:f|Now)?$|^(?:\w+\.)?(?:[aA]ssert|[rR]equire)\b|^is\.|^(?:s|suite)\.(?:Equal|Not|No|Nil|True|False|Error|Len|Contains|Empty|Greater|Less|In[DE]|Elements|Panics|Zero|Positive|Regexp|IsType|Same|Subset|JSONEq)|^(?:c|qt)\.Check$|^So$|^(?:\w+\.)?(?:Ω|Expect|Eventually|Consistently)\.|\.Assert\w+$/,
  table: {
    // The first slice or map whose elements are written as structs.
    inBody: (test) =>
      test
        .descendantsOfType('composite_literal')
        .filter((literal) => /^(?:slice|map|implicit_length_array)_type$/.test(literal.firstNamedChild?.type ?? ''))
        .map((literal) => literal.lastNamedChild?.namedChildren.filter(({ type }) => type !== 'comment') ?? [])
        .find(([row]) => row?.lastChild?.text.endsWith('}')) ?? [],
  },
  skips:
    /(?<![\w.])(?:(?:t|b|f|tb|ginkgo|\w+\.T\(\))\.)?Skip(?:f|Now)?\(|\b(?<assumes>[sS]kip(?:If|Unless|On|In)\w*|skip\.If)\(/g,
  fileConditions:
    /^\/\/go:build .*|^\/\/ \+build (?<!go:build .*\n.*).*|^func TestMain\((?![^]*\.Run\(\)|[^]*\(m[,)]).*/gm,
  tags: /\bLabel\(([^)\n]+)\)/g,
  isCollected: ({ name, offset, end }, _, { text }) =>
    !name.startsWith('Example') || /\/\/\s*(?:unordered )?output:/i.test(text.slice(offset, end)),
  checksOtherwise:
    /^func (?:Benchmark|Fuzz|Example)|[(,] ?(?:t|tb)[,)]|\bpanic\(|\bgo func\b|\.EXPECT\(|\bMust\w*\(|\bvar _ /,
};
