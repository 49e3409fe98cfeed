import type { Node } from 'web-tree-sitter';
import type { Definition, Mark, TestDeclaration } from './model.js';
import type { SourceText } from './source-text.js';

type LanguageNodeKind =
  'strings' | 'calls' | 'lambdas' | 'annotations' | 'classes' | 'functions' | 'variables' | 'handlers';

/** All that is particular to one language and its test frameworks. */
export interface Language {
  /** The NAME of the asset grammars/tree-sitter-NAME.wasm. */
  grammar: string;
  files: RegExp;
  /** The grammar's node types of each kind, separated by spaces. */
  nodes: Partial<Record<LanguageNodeKind, string>>;
  /** The callees that declare a test or a suite by its title, and those of them that may have only a body. */
  titled?: { test: RegExp; suite: RegExp; untitled?: RegExp };
  /** Whether a function is a test. `annotated` tries a pattern on the last name of each of its annotations. */
  isTest(definition: Definition, facts: TestFacts): boolean;
  /**
   * Tried on a test's or suite's call and on each annotation, written with no spaces, `"` for a string and `fn` for a
   * function: `it(",{skip:true},fn)`, `@Fact(Skip=")`. The first that matches counts.
   */
  marks: Partial<Record<Mark['kind'], RegExp>>;
  /** The same for a title. */
  titleMarks?: Language['marks'];
  /** How a statement starts that skips the test in whose body it stands. */
  skipStatement?: RegExp;
  isFileSkipped?(source: SourceText): boolean;
  /** The callees of assertions. */
  assertion: RegExp;
  /** The assertions that the grammar does not take for calls, such as `a.should.be.ok`. */
  otherAssertions?: RegExp;
  /** The names of the calls and annotations that take a list of a test's cases, and of those that are one case. */
  table?: { list?: RegExp; row?: RegExp; inBody?(test: Node): Node[] };

  // The fields below serve `readChecks`. Patterns with the flag `g` are searched for in the code, without its strings.
  /** The calls that skip a test from within. The group `assumes` matches where the call holds its own condition. */
  skips?: RegExp;
  /** What keeps a whole file's tests from running. It is searched for in the text. */
  fileConditions?: RegExp;
  /** Conditions that are written in the comment above a test or suite. */
  conditionsInComments?: RegExp;
  /** A line that makes tests which the file does not spell out. */
  generatesTests?: RegExp;
  /** Tags, by which a runner can be told to leave a test out. The first group has their names. */
  tags?: RegExp;
  /** False for a function or class that looks like a test or suite, and that the runner does not find. */
  isCollected?(test: TestDeclaration, parent: TestDeclaration | undefined, source: SourceText): boolean;
  /** The runner finds tests in any file, whatever its name. */
  findsTestsAnywhere?: boolean;
  /** A second function of the same name silently replaces the first. */
  redefinesTests?: boolean;
  /** The annotations that expect an error. */
  expectsError?: RegExp;
  /** The first line of a handler that catches the failure of an assertion. */
  catchesFailure?: RegExp;
  /** What drops the failures in the statement that it is part of. */
  swallows?: RegExp;
  /** The callees whose result must be awaited for the assertions in them to count. */
  asynchronous?(source: SourceText): RegExp;
  /** The calls that replace a function, and the ways in which a test may call what one of them replaces. */
  stubs?: { callee: RegExp; targets(call: string, source: SourceText): string[] };
  /** Calls such as `Assert.That(a)` that need no matcher. */
  assertsCondition?: RegExp;
  /** The assertions whose tolerance, if it is a whole number, counts decimal places. */
  countsDigits?: RegExp;
  /** Pairs of one library's matchers: the strict one, and the lenient one. */
  lenientMatchers?: [strict: string, lenient: string][];
  /** How a test that has no assertion may still fail on purpose, or is not meant to. It is tried on its text. */
  checksOtherwise?: RegExp;
  /** `assert (a, "message")` asserts a tuple, which always holds. */
  hasTuples?: boolean;
  callsWithoutParentheses?: boolean;

  hasDocstrings?: boolean;
  /** For speed: the text at the same offsets, with each long run of `#` comments on one line. */
  joinComments?(text: string): string;
  /** For speed: the text at the same offsets, without the code in functions that `matters` rejects. */
  abridge?(source: SourceText, matters: (code: string) => boolean): string;
}

interface TestFacts {
  /** The line on which the function starts. */
  firstLine: string;
  annotated: (name: RegExp) => boolean;
  /** The comments directly above it. */
  comments: string;
  fileHasTitledTests: boolean;
}

/** The matches of a pattern that not every language has. */
export function matchesIn(text: string, pattern: RegExp | undefined): RegExpExecArray[] {
  return pattern ? [...text.matchAll(pattern)] : [];
}
