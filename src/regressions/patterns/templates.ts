import type { Category } from '../faults/categories.js';

export interface FixTemplate {
  /** Also its file's name in an export. */
  name: string;
  /** How to fix such a fault. */
  fix: string;
  /** What to look for in a change, before it becomes one. */
  check: string;
  /** The form of the fix, in no particular language. */
  sketch: string;
}

export const templates: Record<Category, FixTemplate> = {
  null_undefined_access: {
    name: 'null-check',
    fix: 'Find out why the value is missing. If it may be, handle that case before its first use.',
    check: 'Try it with each optional value missing.',
    sketch: 'if <value> is missing:\n  return <default>, or fail and name <value>\nuse <value>.<member>',
  },
  type_mismatch: {
    name: 'type-validation',
    fix: 'Convert or check the value once, where it enters, and declare its type from there on.',
    check: 'Check the types of values that come from outside, and of what the change returns.',
    sketch: '<value> = convert <input> to <type>\nif that failed:\n  fail and name <input> and <type>',
  },
  off_by_one: {
    name: 'bounds',
    fix: 'Decide whether the limit is included, and make every comparison with it agree.',
    check: 'Try it with no item, one item, and exactly the limit.',
    sketch: 'for <index> from <first> while <index> < <length>:\n  use <items>[<index>]',
  },
  race_condition: {
    name: 'synchronisation',
    fix: 'Make the check and the update one step, or wait for the work that the next step relies on.',
    check: 'Look for shared state that is read and written across a wait, and for work that nothing waits for.',
    sketch: 'holding <lock>:\n  read <state>\n  update <state>',
  },
  missing_validation: {
    name: 'input-validation',
    fix: 'Refuse bad input at the boundary, before anything has changed.',
    check: 'Try it with empty, oversized and malformed input.',
    sketch: 'if <input> breaks <rule>:\n  fail and name <input> and <rule>',
  },
  logic_error: {
    name: 'logic',
    fix: 'Write the failing case as a test, and correct the rule rather than that one case.',
    check: 'Test both sides of each condition that changed.',
    sketch: 'test: <input> gives <expected>\ncorrect <condition or formula>',
  },
  resource_leak: {
    name: 'release',
    fix: 'Release the resource exactly once on every way out, errors included.',
    check: 'Follow each early return and error path to the release of what it holds.',
    sketch: '<resource> = acquire\ntry:\n  use <resource>\nfinally:\n  release <resource>',
  },
  api_misuse: {
    name: 'api-call',
    fix: 'Compare the call with the documentation of the installed version, and fix its other callers too.',
    check: 'Check the arguments and the order of each new call against its documentation.',
    sketch: '<result> = <function>(<arguments as documented>)\ncheck <result> as documented',
  },
  configuration_error: {
    name: 'configuration',
    fix: 'Correct the setting in every environment, and check it at start-up.',
    check: 'Run it with the settings of each environment that it ships to.',
    sketch: '<value> = read <setting>\nif <value> is missing or invalid:\n  stop and name <setting>',
  },
  missing_error_handling: {
    name: 'error-handling',
    fix: 'Handle the failure where something can be done about it, and pass on the rest with its cause.',
    check: 'Make each call that can fail do so in a test.',
    sketch: 'try:\n  <operation>\non <expected failure>:\n  recover, or fail with its cause',
  },
  dependency_issue: {
    name: 'dependency',
    fix: 'Declare the versions that work, update the lockfile, and try a clean install.',
    check: 'Try a clean install, and read the release notes of what moves.',
    sketch: 'require <package> at <versions that work>\nupdate the lockfile',
  },
  other: {
    name: 'general',
    fix: 'Reproduce the failure in a test before changing the code.',
    check: 'Cover the changed lines with a test.',
    sketch: 'test: <input> gives <expected>\nfix the cause',
  },
};
