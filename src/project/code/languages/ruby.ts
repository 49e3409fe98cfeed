import type { Language } from '../language.js';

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
  isTest: ({ name }) => name.startsWith('test_'),
  marks: {
    // An example without a block is pending.
    skipped: /^x|,(?::skip|skip:(?:true|"))[,)]|^\w+\("\)/,
    focused: /^f(?!eature)|,(?::focus|focus:true)[,)]/,
    expectedFailure: /,(?::pending|pending:(?:true|"))[,)]/,
    conditional: /,(?:skip|if|unless):(?!false)/,
  },
  skipStatement: /^(?:skip|pending|omit)(?:[ (]*"[ )]*)?$/,
  assertion: /^(?:expect\w*|is_expected)\.|^(?:assert|refute|flunk)\w*$|(?:^|\.)(?:(?:must|wont)_\w+|should(?:_not)?)$/,
  takesMatcher: /(?:^|\.)(?:to|not_to|to_not|should|should_not)$/,
};
