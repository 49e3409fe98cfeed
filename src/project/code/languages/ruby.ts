import type { Language } from '../language.js';
import { methodStubs } from './stubs.js';

/** RSpec, Minitest, test-unit and Rails. */
export const ruby: Language = {
  grammar: 'ruby',
  files: /\.rb$/,
  nodes: {
    strings: 'string heredoc_body regex string_array subshell',
    calls: 'call',
    lambdas: 'do_block block lambda',
    classes: 'class module',
    functions: 'method singleton_method',
    variables: 'assignment',
  },
  titled: {
    suite: /^(?:RSpec\.)?[xf]?(?:describe|context|feature|shared_examples(?:_for)?)$/,
    test: /^[xf]?(?:it|its|specify|example|scenario|test|should)$/,
    untitled: /^[xf]?(?:it|specify|example)$/,
  },
  // A test takes no argument but test-unit's `data`.
  isTest: ({ name }, { firstLine }) => name.startsWith('test_') && !/^def test_\w+\((?!data\))\w+[,)]/.test(firstLine),
  marks: {
    // An example without a block is pending.
    skipped: /^x|,(?::skip|skip:(?:true|")|if:false|unless:true)[,)]|^\w+\("\)/,
    focused: /^f(?!eature)|,(?::focus|focus:true)[,)]/,
    expectedFailure: /,(?::pending|pending:(?:true|"))[,)]/,
    conditional: /,(?:skip|if|unless):(?!false)/,
  },
  skipStatement: /^(?:skip|pending|omit)(?:[ (]*"[ )]*)?$/,
  assertion:
    /^(?:expect\w*|is_expected)\.|^(?:assert|refute|flunk)\w*$|(?:^|\.)(?:(?:must|wont)_\w+|should(?:_not)?)$|\.expects\b/,
  skips:
    /(?<![\w.:@$])(?:skip|pending|omit|pend|(?<assumes>omit_(?:if|unless)|skip_\w+))(?=[ (]*(?:"|\)|$|if\b|unless\b)|(?<=_\w+)[ (])/gm,
  tags: /, *:?(\w+)(?:: true)?(?=,| do\b| *$)/g,
  generatesTests: /\b(?:it_behaves_like|include_examples)\b/,
  redefinesTests: true,
  catchesFailure: /\b(?:Exception|Assertion|ExpectationNotMetError|AssertionFailedError)\b/,
  stubs: methodStubs(
    /^allow\w*\.to$|\.stubs?\b/,
    /^allow\w*\(@?(\w+)\)\.to receive\(:(\w+)\)(?!\.and_call_original)/,
    /^@?(\w+)(?:\.any_instance)?\.stubs?\(?:(\w+)/,
  ),
  checksOtherwise: /\.verify\b|\b(?:it_behaves_like|include_examples|find)\b/,
  callsWithoutParentheses: true,
};
