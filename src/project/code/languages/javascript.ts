import type { Language } from '../language.js';

/** Jest, Vitest, Mocha, Jasmine, node:test, AVA, tap, QUnit, Playwright, Cypress and Deno, with Chai and Sinon. */
export const javascript: Language = {
  grammar: 'javascript',
  files: /\.(?:[cm]?js|jsx)$/,
  nodes: {
    strings: 'string template_string regex jsx_text',
    calls: 'call_expression',
    lambdas: 'arrow_function function_expression generator_function',
    annotations: 'decorator',
    classes:
      'class_declaration abstract_class_declaration interface_declaration enum_declaration type_alias_declaration',
    functions: 'function_declaration generator_function_declaration method_definition',
    variables: 'variable_declarator assignment_expression pair field_definition public_field_definition',
  },
  titled: {
    suite:
      /^(?:(?:test|t)\.)?[xf]?describe\b(?!\.configure)|^x?(?:context|suite|feature|group|QUnit\.module)(?:\.(?:skip|only|todo|each|concurrent|skipIf|runIf|timeout))*$/,
    untitled: /^test(?:\.describe)?$/,
    test: /^(?:(?:Deno|QUnit|t|tap)\.)?[xf]?(?:it|test|specify|[sS]cenario)\b(?!\.(?:use|info|step|extend|describe|set|before|after))|^QUnit\.(?:skip|only|todo)$/,
  },
  // A plain script, or a class under a decorator library.
  isTest: ({ name }, { annotated, fileHasTitledTests }) =>
    annotated(/^test$/i) || (!fileHasTitledTests && /^test[A-Z_\d]/.test(name)),
  marks: {
    skipped:
      /^x|^[\w.]*\.(?:skip|todo|fixme|ignore)\b|^[\w.]*\.(?:skipIf\(true|runIf\(false)\b|[{,](?:skip|todo|ignore):(?:true|")[,}]|^(?:it|specify)\("\)/,
    focused: /^f(?:it|describe)|^[\w.]*\.only\b|[{,]only:true/,
    expectedFailure: /^[\w.]*\.fail(?:s|ing)?\b|[{,](?:fails|expectFailure):true/,
    conditional: /^[\w.]*\.(?:skipIf|runIf|todoIf|if)\b|[{,](?:skip|ignore):(?!false)/,
  },
  skipStatement: /^(?:(?:this|t|ctx|context|test)\.(?:skip|fixme)|pending)\(\s*(?:(?:"|true\b)[\s",]*)?\)/,
  assertion:
    /^(?:\w+\.)?expect\b(?!\.(?:any|anything|\w+(?:Containing|Matching)|closeTo|extend|not\.\w+(?:Containing|Matching))$)|^(?:\w+\.)?(?:assert|expect[A-Z])|(?:^|\.)(?:should|verify|expect)\b(?!\.any|.*(?:Containing|Matching|closeTo|extend)$)|^t\.(?:is|not\w*|ok|true|false|truthy|falsy|equals?|same|strict\w+|deepEquals?|like|match|regex|throws\w*|rejects|snapshot|fail)$|^(?:(?:deepS|s)trictEqual|deepEqual|fail)$/,
  table: { list: /\b(?:each|for)$/ },
};
