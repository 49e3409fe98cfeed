import type { Language } from '../language.js';
import type { SourceText } from '../source-text.js';
import { methodStubs } from './stubs.js';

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
  skipStatement: /^(?:(?:this|t|ctx|context|test)\.(?:skip|fixme)|pending)\(\s*(?:true\s*[,)]|(?:"[\s",+]*)?\))/,
  assertion:
    /^(?:\w+\.)?expect\b(?!\.(?:any|anything|\w+(?:Containing|Matching)|closeTo|extend|not\.\w+(?:Containing|Matching))$)|^(?:\w+\.)?(?:assert|expect[A-Z])|(?:^|\.)(?:should|verify|expect)\b(?!\.any|.*(?:Containing|Matching|closeTo|extend)$)|^t\.(?:is|not\w*|ok|true|false|truthy|falsy|equals?|same|strict\w+|deepEquals?|like|match|regex|throws\w*|rejects|snapshot|fail|pass|assert|has|type)$|^(?:(?:deepS|s)trictEqual|deepEqual|fail)$/,
  table: { list: /\b(?:each|for)$/ },
  skips:
    /(?<![\w.])(?:(?:this|t|ctx|context|test|testInfo)\.(?:skip|fixme|todo)|test\.fail|pending|skip)\((?<assumes>(?!\s*(?:\)|"|true\b)))?/g,
  tags: /(?:\btags?: *\[?["']|(?<=["' ])@)([\w@-]+)/g,
  otherAssertions: /(?<=^[ \t]*)[\w$.]{1,80}\.should(?:\.\w+)+(?=;?$)/gm,
  catchesFailure: /^catch/,
  swallows:
    /\.catch\(\s*(?:\(\w*\)|\w+) *=> *(?:\{\s*\}|undefined|null|console\.\w+\([^()]*\))\s*\)|\.catch\(console\.\w+\)/g,
  asynchronous: ({ text }) =>
    /@playwright\/test/.test(text.slice(0, 2000))
      ? /^expect\..*(?:rejects|resolves|poll|toPass|toBe(?:Visible|Hidden|Enabled|Disabled|Checked|Attached|Focused)|toHave(?!Length|Property|Been)|toContainText)/
      : /\.(?:rejects|resolves|eventually|rejected(?:With)?|doesNotReject|(?:notT|t)hrowsAsync)\b|^expectAsync\.|^(?:vi\.)?waitFor$|^(?!cy\.).*\.then$|^setTimeout$/,
  stubs: {
    callee:
      /\.(?:mock|doMock|fn|stub|method|replace|mock(?:Return|Resolved|Implementation)\w*|returns|resolves|returnValue|callFake)$/,
    targets: (call, source) => [...stubbedMethods.targets(call, source), ...mockedImports(call, source)],
  },
  countsDigits: /\.toBeCloseTo\(/,
  lenientMatchers: [
    ['every', 'some'],
    ['toStrictEqual', 'toEqual'],
    ['deepStrictEqual', 'deepEqual'],
    ['strictEqual', 'equal'],
  ],
  checksOtherwise:
    /\b(?:done|cy|browser|satisfies|fc|expectTypeOf|assertType)\b|@ts-expect-error|\btype \w+ =|\b(?:const|let) \w+: |\.(?:get|find)(?:All)?By|[(,] ?t[,)](?! *=>| *\{)/,
};

const stubbedMethods = methodStubs(
  /./,
  /^(\w+)\.(\w+)=/,
  /\b(?:spyOn|stub|replace)\((\w+)(?:\.prototype)?,"(\w+)"/,
  /\bmock\.method\((\w+),"(\w+)",/,
);

/** The names that the file imports from a module which the call replaces. */
function mockedImports(call: string, { text }: SourceText): string[] {
  const module = /^(?:jest|vi)\.(?:mock|doMock)\((?:import\()?"(\.[^"]+|[@~]\/[^"]+)"/.exec(call)?.[1];
  if (module === undefined || call.includes('spy:true')) return [];
  const imports = text
    .slice(0, 10_000)
    .matchAll(/\b(?:import|const) ([^;'"=()]{1,300})(?:from |= require\()['"]([^'"]+)/g);
  const names = [...imports].flatMap(([, clause = '', from]) => (from === module ? (clause.match(/\w+/g) ?? []) : []));
  return /Actual|Original/.test(call) ? names.filter((name) => call.includes(`${name}:`)) : names;
}
